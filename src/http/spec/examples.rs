//! Examples of a request in every game, made from the handler's own, which is for Reversi.

use outflank_engines::catalog::{self, games};
use outflank_engines::erased::GameType;
use outflank_rules::game::Settings;
use serde_json::{Map, Value, json};

use crate::ops::catalog::sample_state;

/// An example that is right for every game stays as it is.
pub(super) fn add_for_each_game(operation: &mut Value) {
    let Some(Value::Object(body)) = operation.pointer_mut("/requestBody/content/application~1json") else {
        return;
    };
    let Some(own) = body.get("example").cloned() else { return };

    let mut examples = Map::new();
    let mut differs = false;
    for (number, &game_type) in (1..).zip(games()) {
        let is_default = game_type.name == catalog::DEFAULT.name;
        let mut value =
            if is_default { own.clone() } else { translated(&own, &json!(sample_state(game_type))) };
        if !is_default && plays_whole_games(&own) {
            add_quick_settings(&mut value, game_type);
        }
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

fn plays_whole_games(example: &Value) -> bool {
    example.get("black").or(example.get("bots")).is_some()
}

/// Those of the game's rating scale, under which a game is soon over.
fn add_quick_settings(example: &mut Value, game_type: GameType) {
    let mut settings = Settings::default();
    (game_type.apply_scale_defaults)(&mut settings);
    for (name, value) in settings.iter() {
        example[name] = json!(value);
    }
}

/// The `example`, with every field that names a position or a move taken from `state`.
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
