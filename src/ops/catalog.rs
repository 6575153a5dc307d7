//! Listing the games, their settings and the limits.

use outflank_arena::wire::Limits;
use outflank_arena::wire::catalog::{Catalog, Choice, Control, GameInfo};
use outflank_arena::wire::json::MAX_NESTING;
use outflank_arena::wire::referee::Protocol;
use outflank_arena::wire::state::State;
use outflank_engines::catalog::games;
use outflank_engines::engine::TOP_LEVEL;
use outflank_engines::erased::GameType;
use outflank_rules::game::settings::{Setting, ValueType};
use outflank_rules::game::{Refusal, Settings, Setup};

use super::Context;

pub(crate) fn catalog(context: &Context) -> Catalog {
    Catalog {
        games: games().iter().map(|&game_type| describe(game_type, &context.limits)).collect(),
        levels: (0..=TOP_LEVEL.into()).collect(),
        limits: context.limits.clone(),
        max_nesting: MAX_NESTING,
        search_slots: context.pool().slots(),
    }
}

/// Returns a game after its first few moves, for the spec's examples. It is always the same game.
pub(crate) fn sample_state(game_type: GameType) -> State {
    const MOVES: usize = 3;

    let play = || {
        let mut setup = Setup::default().with_seed("9f86d081884c7d659a2feaa0c55ad015".parse()?);
        (game_type.apply_scale_defaults)(&mut setup.settings);
        let mut record = game_type.rules.start(&setup)?;
        for _ in 0..MOVES {
            let legal = record.legal();
            record.play_as_player(&legal[legal.len() / 2])?;
        }
        Ok::<_, Refusal>(record)
    };
    State::of(play().expect("a game starts, and takes its legal moves"))
}

fn describe(game_type: GameType, limits: &Limits) -> GameInfo {
    // The defaults are read off a new game, so they cannot differ from what the rules do.
    let defaults =
        game_type.rules.start(&Setup::default()).map(|record| record.settings()).unwrap_or_default();
    let controls: Vec<Control> =
        game_type.settings.iter().map(|setting| control(setting, &defaults)).collect();

    GameInfo {
        name: game_type.name,
        title: game_type.title,
        variants: controls
            .iter()
            .find(|control| control.name == "variant")
            .map(default_first)
            .unwrap_or_default(),
        settings: controls.iter().map(|control| control.name).collect(),
        controls,
        protocols: match game_type.fragment {
            Some(_) => vec![Protocol::Fragment, Protocol::Json],
            None => vec![Protocol::Json],
        },
        dice: game_type.rolls_dice,
        score_unit: game_type.score_unit,
        count_unit: game_type.count_unit,
        max_nodes: limits.nodes(game_type),
        level_elos: game_type.scale().levels(),
    }
}

fn control(setting: &Setting, defaults: &Settings) -> Control {
    Control {
        name: setting.name,
        label: setting.label,
        json_type: setting.value_type.json_type(),
        choices: setting.choices.iter().map(|&(value, title)| Choice { value, title }).collect(),
        step: match setting.value_type {
            ValueType::Word => None,
            ValueType::Count => Some(1.0),
            ValueType::Number { step } => Some(step),
        },
        default: defaults.get(setting.name).map(|value| value.to_string()),
    }
}

/// Lists a setting's choices, with its default first.
fn default_first(control: &Control) -> Vec<&'static str> {
    let mut values: Vec<_> = control.choices.iter().map(|choice| choice.value).collect();
    values.sort_by_key(|&value| control.default.as_deref() != Some(value));
    values
}
