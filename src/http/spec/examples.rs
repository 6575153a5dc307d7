//! Examples of a request in every game, made from the handler's own, which is for Reversi.

use serde_json::{Map, Value, json};

use crate::game::Settings;
use crate::games::any::Kind;
use crate::games::{self, CATALOG};
use crate::ops::catalog::sample_state;

/// An example that is right for every game stays as it is.
pub(super) fn add_for_each_game(operation: &mut Value) {
    let Some(Value::Object(body)) = operation.pointer_mut("/requestBody/content/application~1json") else {
        return;
    };
    let Some(own) = body.get("example").cloned() else { return };

    let mut examples = Map::new();
    let mut differs = false;
    for (number, &kind) in (1..).zip(CATALOG) {
        let facts = kind.facts();
        let is_default = facts.name == games::DEFAULT.facts().name;
        let mut value = if is_default { own.clone() } else { translated(&own, &json!(sample_state(kind))) };
        if !is_default && plays_whole_games(&own) {
            add_quick_settings(&mut value, kind);
        }
        differs |= value != own;
        // The keys are sorted, and a browser opens at the first, as it does at the first game.
        examples.insert(format!("{number}-{}", facts.name), json!({"summary": facts.title, "value": value}));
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
fn add_quick_settings(example: &mut Value, kind: Kind) {
    let mut settings = Settings::default();
    kind.apply_scale_defaults(&mut settings);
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
