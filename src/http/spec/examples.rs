//! Examples of a request in every game, made from the handler's own, which is for Reversi.

use outflank_engines::catalog::{self, games};
use outflank_engines::erased::GameType;
use outflank_rules::game::Settings;
use serde_json::{Map, Value, json};

use crate::ops::catalog::sample_state;

/// Replaces an operation's example with one for each game. An example that is right for every game stays as
/// it is.
pub(super) fn add_for_each_game(operation: &mut Value) {
    let plays_whole_games = matches!(operation["operationId"].as_str(), Some("referee" | "tournament"));
    let Some(Value::Object(body)) = operation.pointer_mut("/requestBody/content/application~1json") else {
        return;
    };
    let Some(own) = body.get("example").cloned() else { return };

    let mut examples = Map::new();
    let mut differs = false;
    for (number, &game_type) in (1..).zip(games()) {
        let value = if game_type.name == catalog::DEFAULT.name {
            own.clone()
        } else {
            for_game(&own, game_type, plays_whole_games)
        };
        differs |= value != own;
        // The keys are sorted, and a browser opens at the first, as it does at the first game.
        examples.insert(
            format!("{number}-{}", game_type.name),
            json!({"summary": game_type.title, "value": value}),
        );
    }

    if differs {
        body.remove("example");
        body.insert("examples".to_owned(), examples.into());
    }
}

/// Turns the default game's example into one for `game_type`.
///
/// A request that names bots to play whole games also gets the settings of the game's rating scale, such as a
/// small Go board, so that trying it out is soon over.
fn for_game(example: &Value, game_type: GameType, plays_whole_games: bool) -> Value {
    let mut example = translated(example, &json!(sample_state(game_type)));
    if plays_whole_games {
        let mut settings = Settings::default();
        (game_type.apply_scale_defaults)(&mut settings);
        for (name, value) in settings.iter() {
            example[name] = json!(value);
        }
    }
    example
}

/// Copies `example`, but takes every field that names a position or a move from `state`.
fn translated(example: &Value, state: &Value) -> Value {
    let fields = match example {
        Value::Array(items) => return items.iter().map(|item| translated(item, state)).collect(),
        Value::Object(fields) => fields,
        _ => return example.clone(),
    };

    let mut result = Map::new();
    for (name, value) in fields {
        let value = match name.as_str() {
            "game" | "transcript" | "board" | "turn" | "legal" => state[name].clone(),
            "move" => state["legal"][0].clone(),
            _ => translated(value, state),
        };
        result.insert(name.clone(), value);
    }
    if let Some(dice) = state.get("dice").filter(|_| fields.contains_key("board")) {
        result.insert("dice".to_owned(), dice.clone());
    }
    result.into()
}
