//! The OpenAPI spec: the handlers' own annotations, plus what many routes have in common.

use std::sync::LazyLock;

use serde_json::{Value, json};
use utoipa::OpenApi;

use super::envelope::calls_bots;
use super::reply::PROBLEM_JSON;
use super::{bot, engine, games, picture, refereeing, system};
use crate::wire::Problem;

#[derive(OpenApi)]
#[openapi(
    info(title = "Outflank", license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0")),
    paths(
        bot::get_bot, bot::post_bot, games::state, games::play, picture::get_board, picture::post_board,
        engine::best_move, engine::analyse, engine::review, refereeing::referee, refereeing::tournament,
        refereeing::check, refereeing::ask, games::list, system::health, system::metrics,
    ),
    components(schemas(Problem)),
    tags(
        (name = "bot", description = "Outflank as a bot, and the protocols that it speaks to yours."),
        (name = "rules", description = "Reading games, and making moves."),
        (name = "engine", description = "Moves, analysis and review."),
        (name = "referee", description = "The routes that call bots."),
        (name = "service", description = "The server itself."),
    ),
)]
struct Api;

/// The spec, as `openapi/openapi.json` has it.
pub(crate) fn json() -> &'static str {
    static SPEC: LazyLock<String> = LazyLock::new(|| {
        let mut spec = json!(Api::openapi());
        spec["components"]["securitySchemes"] = json!({"bearer": {"type": "http", "scheme": "bearer", "description": "Needed where the server has a `--token`."}});
        for (path, item) in
            spec["paths"].as_object_mut().into_iter().flatten().filter(|(path, _)| path.contains("{game}"))
        {
            item.as_object_mut().into_iter().flatten().for_each(|(_, operation)| complete(path, operation));
        }
        format!("{spec:#}\n")
    });
    &SPEC
}

/// Adds the `game` parameter and the error replies to one of a game's operations.
fn complete(path: &str, operation: &mut Value) {
    let game = json!({
        "name": "game", "in": "path", "required": true, "description": "The game.", "example": "reversi",
        "schema": {"type": "string", "enum": crate::games::names()},
    });
    let own = operation["parameters"].as_array().cloned().unwrap_or_default();
    operation["parameters"] = std::iter::once(game).chain(own).collect();

    let mut errors = vec![
        ("400", "Not JSON, a wrong type, an unknown or missing field, or a value out of range."),
        ("404", "There is no such game."),
        ("405", "The route does not take this method for this game."),
        ("408", "The body did not arrive in time."),
        ("413", "The request is beyond one of the server's limits."),
        ("422", "The game refuses; `code` says why."),
        ("503", "The server is full; `Retry-After` says when to try again."),
    ];
    if calls_bots(path) {
        operation["security"] = json!([{}, {"bearer": []}]);
        errors.extend([
            ("401", "The server's token is missing or wrong."),
            ("403", "A bot's address is not allowed."),
            ("415", "The content type is not `application/json`."),
        ]);
    }
    for (status, description) in errors {
        let content = json!({PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}});
        operation["responses"][status] = json!({"description": description, "content": content});
    }
}
