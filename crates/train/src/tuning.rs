//! A search's constants on the command line, and tuning them together.

use outflank_engines::tuning::{Constant, Tunable};
use outflank_rules::game::rng::Rng;

use crate::spsa::{self, Parameter};

pub(super) fn constant_named<T: Tunable>(name: &str) -> Result<&'static Constant<T>, String> {
    T::CONSTANTS.iter().find(|constant| constant.name == name).ok_or_else(|| {
        let names: Vec<_> = T::CONSTANTS.iter().map(|constant| constant.name).collect();
        format!("`{name}` is not one of the search's constants, which are {}", names.join(", "))
    })
}

/// Reads changes to the engine's constants, such as `aspiration=200,reply_penalty=80`.
pub(super) fn parse_tuning<T: Tunable>(text: &str) -> Result<T, String> {
    let mut tuning = T::BEST;
    for change in text.split(',').filter(|change| !change.is_empty()) {
        let (name, value) = change.split_once('=').ok_or(format!("`{change}` is not NAME=VALUE"))?;
        let Constant { range, field, .. } = constant_named(name)?;
        *field(&mut tuning) = (value.parse().ok().filter(|value| range.contains(value))).ok_or(format!(
            "`{name}` must be a whole number from {} to {}",
            range.start(),
            range.end()
        ))?;
    }
    Ok(tuning)
}

/// What a `tune` command is told, in any game.
#[derive(clap::Args)]
pub(super) struct Tuner<T: Tunable> {
    /// The constants to tune [default: all].
    #[arg(value_parser = constant_named::<T>)]
    pub constants: Vec<&'static Constant<T>>,
    /// Changes to the constants, from which to begin.
    #[arg(long, value_name = "NAME=VALUE,...", default_value = "", value_parser = parse_tuning::<T>)]
    pub from: T,
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub trials: u32,
    /// The steps that a constant moves when a trial is won by as much as twice the time would gain.
    #[arg(long, default_value_t = 0.0005)]
    pub rate: f64,
}

impl<T: Tunable> Tuner<T> {
    /// Returns the tuned constants, in the form that `parse_tuning` reads. `compare` tells how much better
    /// its first setting is than its second, in doublings of the time.
    pub(super) fn tune(&self, rng: &mut Rng, mut compare: impl FnMut([T; 2]) -> f64) -> String {
        let mut constants = self.constants.clone();
        if constants.is_empty() {
            constants.extend(T::CONSTANTS);
        }
        let parameter = |Constant { step, range, field, .. }: &Constant<T>| Parameter {
            value: (*field(&mut { self.from })).into(),
            step: (*step).into(),
            range: (*range.start()).into()..=(*range.end()).into(),
        };
        let setting = |values: Vec<f64>| {
            let mut tuning = self.from;
            for (constant, value) in constants.iter().zip(values) {
                *(constant.field)(&mut tuning) = value.round() as i32;
            }
            tuning
        };

        let parameters = constants.iter().copied().map(parameter).collect();
        let values = spsa::tune(parameters, self.trials, self.rate, rng, |pair| compare(pair.map(setting)));
        let mut tuned = setting(values);
        let changes =
            constants.iter().map(|Constant { name, field, .. }| format!("{name}={}", field(&mut tuned)));
        changes.collect::<Vec<_>>().join(",")
    }
}
