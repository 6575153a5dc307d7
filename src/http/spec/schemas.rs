//! The schemas that no Rust type gives: a stream's lines, an event's payload, and the `fragment` form.

use serde_json::{Map, Value, json};

pub(super) fn reference(schema: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{schema}")})
}

fn field(json_type: impl Into<Value>, description: &str) -> Value {
    json!({"type": json_type.into(), "description": description})
}

pub(super) fn add_to(schemas: &mut Value) {
    schemas["StreamLine"] = stream_line();
    for request in ["TournamentRequest", "ReportRequest"] {
        // A generated `StreamLine` could drop or rename a field, and a journal has to come back as it was sent.
        schemas[request]["properties"]["journal"]["items"] =
            json!({"type": "object", "additionalProperties": true});
    }
    schemas["StartLine"] = line("start", field("string", "The game's name."));
    schemas["GameLine"] = line("game", reference("TournamentGame"));
    schemas["AnalysisLine"] = finding_line(schemas, "analyse", "analysis", "Analysis", "Analysis");
    schemas["ReviewLine"] = finding_line(schemas, "review", "move", "ReviewedMove", "Review");
    schemas["BatchResult"] = batch_result(schemas);
    schemas["BatchReply"]["properties"]["results"]["items"] = reference("BatchResult");
    schemas["FragmentForm"] = fragment_form();

    schemas["Event"]["properties"]["changed"] = json!({
        "type": "array",
        "items": {"type": "string"},
        "description": "On a player's event: the squares flipped or captured, in the game's notation. It is ignored in a request.",
    });
    let payload = &mut schemas["Event"]["properties"]["payload"];
    // With both named and additional properties, some generated clients send each key back in two spellings.
    *payload = json!({"type": "object", "examples": payload["examples"], "properties": payload_fields()});
    payload["properties"]["match"] = reference("MatchScore");
    payload["description"] =
        "The facts that go with this kind of event. Each game's page lists its events.".into();
}

/// Describes all of a stream's lines as one flat object, since generators mishandle unions. No reply refers
/// to it, for the same reason: a second content type would make a union of every generated `tournament`
/// call's result.
fn stream_line() -> Value {
    json!({
        "type": "object",
        "description": "A line of what `referee` and `tournament` send for `Accept: application/x-ndjson`.",
        "required": ["type"],
        "properties": {
            "type": field("string", "`start`, `stage`, `move`, `game`, `excluded`, `absent` or `ping`; one of the rulings `rerun`, `rerun_end`, `same`, `withdraw` and `admit`; and last `end`, or else `error`."),
            "version": field("integer", "`start`: the version of this format."),
            "players": {"type": "array", "items": {"type": "string"}, "description": "`start`: the bots' names."},
            "games": field("integer", "`start`: how many games there will be."),
            "seed": field(["string", "null"], "`start`: a tournament's seed."),
            "opening_list": field(["string", "null"], "`start`: the name of a tournament's frozen list."),
            "format": reference("Format"),
            "games_per_pair": field("integer", "`start`: as a tournament's report has it."),
            "stages": field("integer", "`start`: those of a Swiss."),
            "unnamed": {"type": "array", "items": {"type": "string"}, "description": "`start`: the `players` that were given no name."},
            "built_in": {"type": "array", "items": {"type": "string"}, "description": "`start`: the `players` that are Outflank's own engine."},
            "sprt": reference("Sprt"),
            "name": field("string", "A ruling: the bot that it is about."),
            "hash": field("string", "`rerun` and `same`: the hash that the bot has now."),
            "bot_version": field("string", "`rerun` and `same`: the version that the bot has now."),
            "stage": field("integer", "`stage`: the one that begins, in a Swiss or a knockout."),
            "pairings": {"type": "array", "items": reference("Pairing"), "description": "`stage`: who meets whom in it."},
            "index": field("integer", "`move`: which game it belongs to."),
            "black": field("string", "`move`: Black's name."),
            "white": field("string", "`move`: White's name."),
            "side": reference("Side"),
            "move": field("string", "`move`: what `side` played."),
            "board": field("string", "`move`: the position after it."),
            "game": {"description": "A name in a `start` line, and a `TournamentGame` in a `game` line. `StartLine` and `GameLine` give each its type."},
            "report": {
                "description": "`end`: the route's usual reply.",
                "oneOf": [reference("GameReport"), reference("TournamentReport")],
            },
            "bot": reference("Excluded"),
            "problem": reference("Problem"),
        },
    })
}

/// Describes the `StreamLine` of one `line_type`, with the schema that its `game` has.
fn line(line_type: &str, game: Value) -> Value {
    json!({
        "type": "object",
        "description": format!("The `game` of a `StreamLine` whose `type` is `{line_type}`."),
        "required": ["type", "game"],
        "properties": {"type": field("string", &format!("`{line_type}`.")), "game": game},
    })
}

/// Describes the lines of an engine's stream as one flat object. Those of `line_type` have the fields of the
/// schema `finding`.
fn finding_line(schemas: &Value, route: &str, line_type: &str, finding: &str, report: &str) -> Value {
    let mut properties = schemas[finding]["properties"].clone();
    properties["type"] = field(
        "string",
        &format!(
            "`{line_type}`, which has the fields of `{finding}`; `ping`; and last `end`, which has the `report`, or else `error`, which has the `problem`."
        ),
    );
    properties["report"] = reference(report);
    properties["problem"] = reference("Problem");
    json!({
        "type": "object",
        "description": format!("A line of what `{route}` sends for `Accept: application/x-ndjson`."),
        "required": ["type"],
        "properties": properties,
    })
}

/// Describes a batch's results as one flat object, since generators mishandle unions.
fn batch_result(schemas: &Value) -> Value {
    let mut properties = schemas["MoveReply"]["properties"].as_object().cloned().unwrap_or_default();
    properties.remove("state");
    properties.insert("moves".to_owned(), schemas["Analysis"]["properties"]["moves"].clone());
    properties.insert("problem".to_owned(), reference("Problem"));
    json!({
        "type": "object",
        "description": "What `/move` returns, without `state`; or what `/analyse` returns; or else the `problem` with this position.",
        "properties": properties,
    })
}

fn fragment_form() -> Value {
    json!({
        "type": "object",
        "description": "Reversi only: a request in the `fragment` protocol, which is answered with a board as text.",
        "properties": {
            "board": field("string", "64 of `X` (black), `O` and `.`, from a1 row by row."),
            "piece": field("string", "The side to move: `X` or `O`."),
        },
    })
}

/// The keys of an event's payload, each with its JSON type and its description. A key means the same in every
/// game that has it.
const PAYLOAD_KEYS: [(&str, &str, &str); 29] = [
    ("variant", "string", "`start`: Reversi's variant."),
    ("first", "string", "`start`, `resumed`: who moves first, as `b` or `w`."),
    ("board", "string", "`start`: the first position, where it is given."),
    ("turn", "string", "`start`, `setup`: the side to move in it."),
    ("auto_draws", "boolean", "`start`: false where repetition does not end a game of checkers."),
    ("seed_sha256", "string", "`start`: the hash of the seed that rolls the dice."),
    ("unseeded_turns", "integer", "`start`: the turns before those that the seed rolls."),
    ("size", "integer", "`start`: the lines of a Go board."),
    ("komi", "number", "`start`: the points that White is given."),
    ("handicap", "integer", "`start`: the stones that Black is given."),
    ("ko", "string", "`start`: the ko rule."),
    ("scoring", "string", "`start`: `area`, where a game of Go is not counted by territory."),
    ("rules", "string", "`start`: the rule set that an SGF file named, where `scoring` does not imply it."),
    ("b", "array", "`setup`: the points of Black's stones."),
    ("w", "array", "`setup`: the points of White's stones."),
    ("square", "integer", "`place`, `play`: Reversi's square, from a8 = 0."),
    ("flips", "array", "`play`: the squares that it flips."),
    ("dice", "array", "`play`: backgammon's roll."),
    ("pt", "integer", "`play`, `handicap`: Go's point."),
    ("caps", "array", "`play`: the points that it captures."),
    ("chain", "integer", "`mark`, `unmark`: the chain's lowest point."),
    ("region", "integer", "`seki`, `unseki`: the point with the mark."),
    ("colour", "string", "`pass`, `timeout`, `forfeit`, `abandon`: the side, as `b` or `w`."),
    ("p", "string", "`timeout`: the side, as Go writes it."),
    ("fault", "string", "`forfeit`: the fault's code."),
    ("margin", "string", "A stopped game's margin, where it is more than the smallest."),
    ("winner", "string", "`game_end`: `b`, `w` or null."),
    ("result", "string", "`game_end`: the reason."),
    ("scored_by", "string", "`game_end`: how a game of Go was counted."),
];

fn payload_fields() -> Map<String, Value> {
    let mut fields = Map::new();
    for (key, json_type, description) in PAYLOAD_KEYS {
        let mut schema = field([json_type, "null"], description);
        if json_type == "array" {
            schema["items"] = json!({"type": "integer"});
        }
        fields.insert(key.to_owned(), schema);
    }
    fields
}
