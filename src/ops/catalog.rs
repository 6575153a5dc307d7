//! Listing the games, their settings and the limits.

use super::Context;
use crate::game::engine::TOP_LEVEL;
use crate::game::settings::{Setting, ValueType};
use crate::game::{Refusal, Settings, Setup};
use crate::games::CATALOG;
use crate::games::any::Kind;
use crate::wire::Limits;
use crate::wire::catalog::{Catalog, Choice, Control, GameInfo};
use crate::wire::json::MAX_NESTING;
use crate::wire::referee::Protocol;
use crate::wire::state::State;

pub(crate) fn catalog(context: &Context) -> Catalog {
    Catalog {
        games: CATALOG.iter().map(|&kind| describe(kind, &context.limits)).collect(),
        levels: (0..=TOP_LEVEL.into()).collect(),
        limits: context.limits.clone(),
        max_nesting: MAX_NESTING,
        search_slots: context.pool().slots(),
    }
}

/// A game after its first few moves, for the spec's examples. It is always the same.
pub(crate) fn sample_state(kind: Kind) -> State {
    const MOVES: usize = 3;

    let play = || {
        let mut setup = Setup::default().with_seed("9f86d081884c7d659a2feaa0c55ad015".parse()?);
        kind.apply_scale_defaults(&mut setup.settings);
        let mut record = kind.start(&setup)?;
        for _ in 0..MOVES {
            let legal = record.legal();
            record.play_as_player(&legal[legal.len() / 2])?;
        }
        Ok::<_, Refusal>(record)
    };
    State::of(play().expect("a game starts, and takes its legal moves"))
}

fn describe(kind: Kind, limits: &Limits) -> GameInfo {
    let facts = kind.facts();

    // The defaults are read off a new game, so they cannot differ from what the rules do.
    let defaults = kind.start(&Setup::default()).map(|record| record.settings()).unwrap_or_default();
    let controls: Vec<Control> = facts.settings.iter().map(|setting| control(setting, &defaults)).collect();

    GameInfo {
        name: facts.name,
        title: facts.title,
        variants: controls
            .iter()
            .find(|control| control.name == "variant")
            .map(default_first)
            .unwrap_or_default(),
        settings: controls.iter().map(|control| control.name).collect(),
        controls,
        protocols: match facts.fragment {
            Some(_) => vec![Protocol::Fragment, Protocol::Json],
            None => vec![Protocol::Json],
        },
        dice: facts.rolls_dice,
        score_unit: facts.score_unit,
        count_unit: facts.count_unit,
        max_nodes: limits.nodes(kind),
        level_elos: kind.scale().levels(),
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

fn default_first(control: &Control) -> Vec<&'static str> {
    let mut values: Vec<_> = control.choices.iter().map(|choice| choice.value).collect();
    values.sort_by_key(|&value| control.default.as_deref() != Some(value));
    values
}
