//! The OpenAPI spec: the handlers' own annotations, plus what follows from the routes and the catalog.

mod examples;
mod schemas;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use outflank_arena::wire::{ErrorCode, Problem};
use outflank_engines::catalog::{self, games};
use outflank_rules::game::Cause;
use outflank_rules::game::settings::{Setting, ValueType};
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::reply::PROBLEM_JSON;
use super::route::{Access, Route};
use super::routes::ROUTES;
use schemas::reference;

#[derive(OpenApi)]
#[openapi(
    info(title = "Outflank", license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0")),
    components(schemas(Problem)),
    tags(
        (name = "bot", description = "Outflank as a bot, and the protocols that it speaks to yours."),
        (name = "rules", description = "Reading games, and making moves."),
        (name = "engine", description = "Moves, analysis and review."),
        (name = "referee", description = "The routes that call bots."),
        (name = "files", description = "Reading files of games and rosters, and reporting on stored games."),
        (name = "service", description = "The server itself."),
    ),
)]
struct Api;

const INTRODUCTION: &str = "Outflank plays and referees board games, and stores nothing between requests.

A request names its game by `board` and `turn`, by `transcript`, or by `events`; with none of them the game \
is new. A state that the service returned is valid input as it stands. Where an operation has an \
example for each game, choose the same one as `game`.

To write a bot, serve the `botMove` operation at any URL, and answer with any entry of `legal`.

Errors are `application/problem+json`, with a stable `code` and a `detail` that names the cause.";

const START: &str = "...........................OX......XO...........................";

/// Returns the spec, as `openapi/openapi.json` has it.
pub(crate) fn json() -> &'static str {
    static SPEC: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", build()));
    &SPEC
}

/// The errors of every route of a game.
const ERRORS: &[(ErrorCode, &str)] = &[
    (
        ErrorCode::Refused(Cause::BadRequest),
        "Not JSON, a wrong type, an unknown or missing field, or a value out of range.",
    ),
    (ErrorCode::NotFound, "There is no such game."),
    (ErrorCode::MethodNotAllowed, "The route does not take this method for this game."),
    (ErrorCode::RequestTimeout, "The body did not arrive in time."),
    (ErrorCode::Refused(Cause::TooLarge), "The request is beyond one of the server's limits."),
    (ErrorCode::UnsupportedMediaType, "The body is compressed."),
    (ErrorCode::Refused(Cause::BadTranscript), "The game refuses; `code` says why."),
    (ErrorCode::OverBudget { retry_after_seconds: 1 }, "The caller has used its budget of thinking time."),
    (ErrorCode::Overloaded, "The server is full."),
];

/// The errors of a route that reads a file.
const ERRORS_OF_FILES: &[(ErrorCode, &str)] = &[
    (
        ErrorCode::Refused(Cause::BadRequest),
        "The file is empty or in no known format, or the query is wrong.",
    ),
    (ErrorCode::RequestTimeout, "The file did not arrive in time."),
    (ErrorCode::Refused(Cause::TooLarge), "The file is beyond one of the server's limits."),
    (ErrorCode::UnsupportedMediaType, "The file is sent compressed."),
    (ErrorCode::Overloaded, "The server is full."),
];

/// The further errors of a route that calls bots.
const ERRORS_OF_CALLING_BOTS: &[(ErrorCode, &str)] = &[
    (ErrorCode::AddressNotAllowed, "A bot's address, the request's `Host` or its key is not allowed."),
    (ErrorCode::UnsupportedMediaType, "The content type is not `application/json`."),
];

/// The fields that name a game in a query, besides its settings, `board`, `turn` and `transcript`.
const REST_OF_GAME: &[&str] = &["start_board", "start_turn", "events", "seed", "dice"];

fn build() -> Value {
    let mut api = Api::openapi();
    for part in ROUTES.iter().flat_map(|route| route.endpoints).filter_map(|endpoint| endpoint.spec) {
        api.merge(part());
    }

    let mut spec = json!(api);
    spec["info"]["description"] = INTRODUCTION.into();
    spec["components"]["securitySchemes"]["bearer"] = json!({
        "type": "http", "scheme": "bearer", "description": "A key, where the server has keys; or its token, for the routes that call bots.",
    });
    complete_schemas(&mut spec["components"]["schemas"]);

    let fields = spec["components"]["schemas"]["EngineRequest"]["properties"].clone();
    parameters(&mut spec["paths"]["/v1/{game}/board.svg"]["get"])
        .extend(query_of(&fields, REST_OF_GAME).chain(settings_query()));
    add_engine_query(&mut spec["paths"]["/v1/{game}/move"]["get"], &fields, &[]);
    add_engine_query(&mut spec["paths"]["/v1/{game}/analyse"]["get"], &fields, &["top"]);
    parameters(&mut spec["paths"]["/v1/games/read"]["post"]).extend(settings_query());
    spec["paths"]["/bot/{game}"]["get"]["responses"]["200"]["headers"] =
        header("Outflank-Error", "string", "Why `board` or `piece` was refused.");
    add_fragment_form(&mut spec["paths"]["/bot/{game}"]);

    for route in ROUTES {
        for endpoint in route.endpoints.iter().filter(|endpoint| endpoint.spec.is_some()) {
            let operation = spec["paths"][route.path].get_mut(endpoint.method.as_str().to_lowercase());
            complete_operation(
                route,
                operation.expect("a handler is annotated with its route's path and method"),
            );
        }
    }
    spec
}

/// `POST /bot/{game}` takes a form too, and answers it as it does a `GET`.
fn add_fragment_form(path: &mut Value) {
    let board = path["get"]["responses"]["200"].clone();
    let post = &mut path["post"];
    post["requestBody"]["content"]["application/x-www-form-urlencoded"] =
        json!({"schema": reference("FragmentForm")});
    // OpenAPI Generator makes no model of a schema that only a form uses, though its TypeScript imports one.
    parameters(post).push(json!({
        "name": "form", "in": "query", "style": "form", "explode": true, "schema": reference("FragmentForm"),
        "description": "The fields that a form in the body leaves out.",
    }));
    post["responses"]["200"]["content"]["text/plain"] = board["content"]["text/plain"].clone();
    post["responses"]["200"]["headers"] = board["headers"].clone();
}

fn complete_schemas(schemas: &mut Value) {
    schemas["GameName"] =
        json!({"type": "string", "description": "A game's name in routes.", "enum": catalog::names()});
    schemas["Problem"]["properties"]["code"]["description"] = describe_codes().into();

    for (name, schema) in members(schemas) {
        for setting in catalog::settings() {
            if has_setting(name, schema, setting) {
                let fields = schema["properties"].as_object_mut().expect("a message is an object");
                fields.entry(setting.name).or_insert_with(|| setting_schema(setting));
            }
        }
        for (name, field) in schema.get_mut("properties").into_iter().flat_map(members) {
            add_example(name, field);
        }
    }
    schemas::add_to(schemas);
}

/// Tells whether the schema called `name` takes `setting`. Settings are not fields of the Rust types, so the
/// derived schemas lack them.
fn has_setting(name: &str, schema: &Value, setting: &Setting) -> bool {
    match name {
        "State" => true,
        "ReportRequest" => false,
        "BotRequest" => setting.is_told_to_bots,
        // `request_with_settings!` gives a request its seed and its settings together.
        _ => name.ends_with("Request") && schema["properties"].get("seed").is_some(),
    }
}

fn setting_schema(setting: &Setting) -> Value {
    let mut schema = json!({
        "type": [setting.value_type.json_type(), "null"],
        "description": format!("{}.", catalog::describe_setting(setting.name)),
    });
    match setting.value_type {
        ValueType::Word => {}
        ValueType::Count => {
            schema["format"] = "int32".into();
            schema["minimum"] = 0.into();
        }
        ValueType::Number { .. } => schema["format"] = "double".into(),
    }
    schema
}

/// Lists the error codes for a description. `code` is a string and not an enum, so that a generated client
/// survives a code that is added later.
fn describe_codes() -> String {
    let mut lines = vec!["A stable name for the cause. Later releases may add others.\n".to_owned()];

    let mut by_status = BTreeMap::<u16, Vec<&str>>::new();
    for code in Cause::SHARED.map(ErrorCode::Refused).into_iter().chain(ErrorCode::SERVICE_CODES) {
        let (status, _) = code.status();
        by_status.entry(status).or_default().push(code.name());
    }
    for (status, names) in by_status {
        lines.push(format!("- {status}: `{}`", names.join("`, `")));
    }

    for game_type in games() {
        let names: Vec<_> = game_type.rule_causes.iter().map(|cause| cause.code()).collect();
        if !names.is_empty() {
            lines.push(format!("- 422 in {}: `{}`", game_type.name, names.join("`, `")));
        }
    }
    lines.join("\n")
}

/// Returns an operation's list of parameters, and first adds an empty one if it has none.
fn parameters(operation: &mut Value) -> &mut Vec<Value> {
    if operation.get("parameters").is_none() {
        operation["parameters"] = json!([]);
    }
    operation["parameters"].as_array_mut().expect("parameters are a list")
}

fn members(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}

fn header(name: &str, json_type: &str, description: &str) -> Value {
    json!({name: {"description": description, "schema": {"type": json_type}}})
}

/// Gives an example to a field whose type does not show its form. A name means the same in every schema.
fn add_example(name: &str, field: &mut Value) {
    let example = match name {
        // The fields that a request ignores have no type.
        _ if field.get("type").is_none() || field.get("examples").is_some() => return,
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

/// Makes query parameters of some of a body's `fields`. A list or an object is given as JSON text.
fn query_of(fields: &Value, names: &[&str]) -> impl Iterator<Item = Value> {
    names.iter().map(|&name| {
        // An optional reference has its description inside the `oneOf`.
        let field = fields[name].pointer("/oneOf/0").unwrap_or(&fields[name]);
        let plain_type = field["type"][0].as_str().filter(|&json_type| json_type != "array");
        query_parameter(name, plain_type.unwrap_or("string"), &field["description"])
    })
}

/// Completes the `GET` form of one of the engine's routes, which has its `own` fields beside those of all.
fn add_engine_query(operation: &mut Value, fields: &Value, own: &[&str]) {
    let strength = ["level", "time_ms", "nodes", "elo", "book"];
    let names = [&["board", "turn", "transcript"], &strength[..], own, REST_OF_GAME, &["match"]].concat();
    parameters(operation).extend(query_of(fields, &names).chain(settings_query()));

    let responses = &mut operation["responses"];
    responses["200"]["headers"] = header("ETag", "string", "For fixed work. It changes with the engine.");
    responses["304"] = json!({"description": "The reply that has the tag in `If-None-Match` still holds."});
}

fn settings_query() -> impl Iterator<Item = Value> {
    catalog::settings().iter().map(|setting| {
        query_parameter(setting.name, setting.value_type.json_type(), &setting_schema(setting)["description"])
    })
}

fn query_parameter(name: &str, json_type: &str, description: &Value) -> Value {
    json!({"name": name, "in": "query", "description": description, "schema": {"type": json_type}})
}

/// Adds what follows from the table of routes: the `game` parameter, the token, and the error replies.
fn complete_operation(route: &Route, operation: &mut Value) {
    if route.is_per_game() {
        let game = json!({
            "name": "game", "in": "path", "required": true, "description": "The game.",
            "example": catalog::DEFAULT.name, "schema": reference("GameName"),
        });
        parameters(operation).insert(0, game);

        examples::add_for_each_game(operation);
        add_errors(operation, ERRORS);
    } else if operation.get("requestBody").is_some() {
        // Generators know a body of bytes by this format, which OpenAPI 3.1 no longer asks for.
        operation["requestBody"]["content"]["application/octet-stream"]["schema"]["format"] = "binary".into();
        add_errors(operation, ERRORS_OF_FILES);
    }
    for status in ["429", "503"] {
        if let Some(response) = operation["responses"].get_mut(status) {
            response["headers"] = header("Retry-After", "integer", "The seconds to wait.");
        }
    }

    if ["/v1/", "/bot/"].iter().any(|prefix| route.path.starts_with(prefix)) {
        operation["security"] = json!([{}, {"bearer": []}]);
        add_errors(operation, &[(ErrorCode::Unauthorized, "The key or the token is missing or wrong.")]);
    }
    if route.access == Access::CallsBots {
        add_errors(operation, ERRORS_OF_CALLING_BOTS);
    }
}

fn add_errors(operation: &mut Value, errors: &[(ErrorCode, &str)]) {
    for &(code, description) in errors {
        let example = Problem::new(code, description.replace('`', ""));
        let content = json!({PROBLEM_JSON: {"schema": reference("Problem"), "example": example}});
        operation["responses"][example.status.to_string()] =
            json!({"description": description, "content": content});
    }
}
