//! Games as a referee plays them, from the openings that tournaments use.

use outflank_engines::engine::{Budget, Effort};
use outflank_engines::erased::Playable;
use outflank_rules::game::rng::mix;
use outflank_rules::game::{Record, Refusal, Seed, Settings, Setup, Side};

/// The opening and the dice of the game with this number. The scale's settings fill in those that are not given.
pub(super) fn start<G: Playable>(number: u64, settings: &Settings) -> Result<Record<G>, Refusal> {
    let seed: Seed = format!("{:016x}", mix(number)).parse()?;
    let mut setup = Setup { seed: Some(seed), settings: settings.clone(), ..Setup::default() };
    (G::TYPE.apply_scale_defaults)(&mut setup.settings);

    let openings: Vec<&str> = (G::TYPE.openings)(&setup.settings).lines.lines().collect();
    match openings[mix(number) as usize % openings.len()] {
        "" => Record::start(&setup),
        opening => Record::from_transcript(opening, &setup),
    }
}

/// Plays to the end, and returns Black's points. `choose` is given a budget whose effort it has to set.
pub(super) fn play_out<G: Playable>(
    mut record: Record<G>,
    variety: u64,
    mut choose: impl FnMut(&Record<G>, Side, Budget) -> G::Move,
) -> Result<f64, Refusal> {
    while let Some(side) = record.turn() {
        let variety = Some(mix(variety) ^ record.plies().len() as u64);
        let budget = Budget { variety, ..Budget::new(Effort::Level(1)) };
        let chosen = record.game().automatic_move().unwrap_or_else(|| choose(&record, side, budget));
        record.play(side, chosen)?;
    }
    let winner = record.outcome().and_then(|outcome| outcome.winner);
    Ok(winner.map_or(0.5, |winner| f64::from(winner == Side::Black)))
}
