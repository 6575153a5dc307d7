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

const INTRODUCTION: &str = "Outflank plays and referees board games, and stores nothing between requests.

A request names its game by `board` and `turn`, by `transcript`, or by `events`; with none of them the game \
is new. A state that the service returned is valid input as it stands. The examples are for Reversi.

To write a bot, serve the `botMove` operation at any URL, and answer with any entry of `legal`.

Errors are `application/problem+json`, with a stable `code` and a `detail` that names the cause.";

const START: &str = "...........................OX......XO...........................";

/// The spec, as `openapi/openapi.json` has it.
pub(crate) fn json() -> &'static str {
    static SPEC: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", build()));
    &SPEC
}

fn build() -> Value {
    let mut spec = json!(Api::openapi());
    spec["info"]["description"] = INTRODUCTION.into();
    spec["components"]["securitySchemes"]["bearer"] = json!({"type": "http", "scheme": "bearer", "description": "Needed where the server has a `--token`."});
    spec["components"]["schemas"]["GameName"] =
        json!({"type": "string", "description": "A game's name in routes.", "enum": crate::games::names()});
    spec["components"]["schemas"]["StreamLine"] = stream_line();
    for (_, schema) in members(&mut spec["components"]["schemas"]) {
        for (name, field) in schema.get_mut("properties").into_iter().flat_map(members) {
            add_example(name, field);
        }
    }
    let naming = spec["components"]["schemas"]["StateRequest"]["properties"].clone();
    add_naming_query(&mut spec["paths"]["/v1/{game}/board.svg"]["get"], &naming);
    spec["paths"]["/bot/{game}"]["get"]["responses"]["200"]["headers"] =
        header("Outflank-Error", "string", "Why `board` or `piece` was refused.");
    for (path, item) in members(&mut spec["paths"]).filter(|(path, _)| path.contains("{game}")) {
        members(item).for_each(|(_, operation)| complete(path, operation));
    }
    spec
}

fn members(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}

fn reference(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}

fn header(name: &str, kind: &str, description: &str) -> Value {
    json!({name: {"description": description, "schema": {"type": kind}}})
}

/// Gives an example to a field whose type does not show its form. A name means the same in every schema.
fn add_example(name: &str, field: &mut Value) {
    let example = match name {
        // The fields that a request ignores have no type.
        _ if field.get("type").is_none() => return,
        "board" | "start_board" => json!(START),
        "transcript" | "opening" => json!("f5d6c3"),
        "openings" => json!(["f5d6c3", "f5f6e6"]),
        "move" | "best" => json!("f5"),
        "legal" => json!(["d3", "c4", "f5", "e6"]),
        "pv" => json!(["f5", "d6", "c3"]),
        "seed" => json!("9f86d081884c7d659a2feaa0c55ad015"),
        "variant" => json!("othello"),
        "dice" if field.get("items").is_some() => json!([3, 1]),
        "komi" => json!(6.5),
        "headers" => json!({"X-Api-Key": "the bot's own key"}),
        "payload" => json!({"square": 29, "flips": [28]}),
        _ => return,
    };
    field["examples"] = json!([example]);
}

/// The fields of a body that a query may have as well, beyond those that the handler lists.
fn add_naming_query(operation: &mut Value, naming: &Value) {
    let fields = [
        ("start_board", "string"),
        ("start_turn", "string"),
        ("events", "string"),
        ("seed", "string"),
        ("dice", "string"),
        ("variant", "string"),
        ("size", "integer"),
        ("komi", "number"),
        ("handicap", "integer"),
        ("ko", "string"),
    ];
    let parameters = fields.map(|(name, kind)| {
        let described = naming[name].pointer("/oneOf/0").unwrap_or(&naming[name]);
        json!({"name": name, "in": "query", "description": described["description"], "schema": {"type": kind}})
    });
    operation["parameters"].as_array_mut().expect("the handler lists parameters").extend(parameters);
}

/// One flat object, since generators mishandle unions. No reply refers to it, for the same reason:
/// a second content type would make a union of every generated `tournament` call's result.
fn stream_line() -> Value {
    let field = |kind: &str, description: &str| json!({"type": kind, "description": description});
    json!({
        "type": "object",
        "description": "A line of what `referee` and `tournament` send for `Accept: application/x-ndjson`.",
        "required": ["type"],
        "properties": {
            "type": field("string", "`start`, `move`, `game` or `ping`; and last `end`, or else `error`."),
            "version": field("integer", "`start`: the version of this format."),
            "players": {"type": "array", "items": {"type": "string"}, "description": "`start`: the bots' names."},
            "games": field("integer", "`start`: how many games there will be."),
            "seed": {"type": ["string", "null"], "description": "`start`: a tournament's seed."},
            "index": field("integer", "`move`: which game it belongs to."),
            "side": reference("Side"),
            "move": field("string", "`move`: what `side` played."),
            "board": field("string", "`move`: the position after it."),
            "game": {"description": "`start`: the game's name. `game`: a `TournamentGame`."},
            "report": {"description": "`end`: the `GameReport` or `TournamentReport`."},
            "problem": reference("Problem"),
        },
    })
}

/// Adds the `game` parameter and the error replies to one of a game's operations.
fn complete(path: &str, operation: &mut Value) {
    let game = json!({
        "name": "game", "in": "path", "required": true, "description": "The game.", "example": "reversi",
        "schema": reference("GameName"),
    });
    let own = operation["parameters"].as_array().cloned().unwrap_or_default();
    operation["parameters"] = std::iter::once(game).chain(own).collect();

    let mut errors = vec![
        ("bad_request", "Not JSON, a wrong type, an unknown or missing field, or a value out of range."),
        ("not_found", "There is no such game."),
        ("method_not_allowed", "The route does not take this method for this game."),
        ("request_timeout", "The body did not arrive in time."),
        ("too_large", "The request is beyond one of the server's limits."),
        ("bad_transcript", "The game refuses; `code` says why."),
        ("overloaded", "The server is full."),
    ];
    if calls_bots(path) {
        operation["security"] = json!([{}, {"bearer": []}]);
        errors.extend([
            ("unauthorized", "The server's token is missing or wrong."),
            ("address_not_allowed", "A bot's address is not allowed."),
            ("unsupported_media_type", "The content type is not `application/json`."),
        ]);
    }
    for (code, description) in errors {
        let example = Problem::new(code, description);
        let content = json!({PROBLEM_JSON: {"schema": reference("Problem"), "example": example}});
        operation["responses"][example.status.to_string()] =
            json!({"description": description, "content": content});
    }
    operation["responses"]["503"]["headers"] = header("Retry-After", "integer", "The seconds to wait.");
}
