//! Games of the network against itself, which teach it who will own each point and what a search prefers.
//!
//! Each game begins with careless play, so that the network meets the bad moves and the lopsided positions that
//! a search or a review asks it about. It learns from the careful play after that. A position's labels blend
//! the network's opinions of the positions that followed, and in the end the count (TD(λ)).

use outflank_engines::go::labels::{self, Expectation, Manner, Study, Temperature, for_side};
use outflank_engines::go::network::Network;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Record, Refusal, Settings, Setup, Side};
use outflank_rules::go::point::Size;
use outflank_rules::go::{Go, Move};

use super::finish;
use super::sample::{Ending, Sample, only, ownership_for};

const CAREFUL: Manner = Manner::Drawn(Temperature { eighths: 20 });
/// A move that strays is plausible, but seldom the best.
const STRAYING: Manner = Manner::Drawn(Temperature { eighths: 5 });
/// The share of the moves that stray, in a game that is not searched.
const STRAYING_SHARE: f64 = 0.04;

struct Step {
    turn: Side,
    study: Study,
    /// Whether its move was as good as the player could find, so that what followed says something of it.
    is_careful: bool,
}

/// Plays a game, and returns its positions. With no `visits`, the moves are drawn by their priors, and the
/// positions teach no policy.
pub(super) fn play(
    size: Size,
    visits: u32,
    network: &Network,
    rng: &mut Rng,
) -> Result<Vec<Sample>, Refusal> {
    let mut record = start(size, rng)?;
    play_carelessly(&mut record, network, rng)?;

    let mut steps = Vec::new();
    loop {
        let turn = record.require_turn()?;
        let is_careful = visits > 0 || rng.unit() >= STRAYING_SHARE;
        let manner = match visits {
            0 if is_careful => CAREFUL,
            0 => STRAYING,
            _ => Manner::Searched(visits),
        };
        let study = labels::study(record.game(), turn, network, manner, rng);
        let stone = study.stone.filter(|_| record.plies().len() < 2 * size.area());
        steps.push(Step { turn, study, is_careful: is_careful || stone.is_none() });
        match stone {
            Some(stone) => record.play(turn, stone)?,
            None => return Ok(label(steps, record.game(), turn, network, rng)),
        };
    }
}

/// One game in eight has a handicap.
fn start(size: Size, rng: &mut Rng) -> Result<Record<Go>, Refusal> {
    let handicap = (rng.below(8) == 0).then(|| 2 + rng.below(usize::from(size.max_handicap()) - 1) as u8);
    let settings = Settings {
        size: Some(size.lines() as u8),
        handicap,
        scoring: Some("area".into()),
        ..Settings::default()
    };
    Record::start(&Setup { settings, ..Setup::default() })
}

/// Mostly a few natural moves. One game in eight plays much of its length as a beginner would.
fn play_carelessly(record: &mut Record<Go>, network: &Network, rng: &mut Rng) -> Result<(), Refusal> {
    let area = record.game().terms.size.area() as f64;
    let is_beginner = rng.below(8) == 0;
    let (moves, eighths) = if is_beginner {
        (area * rng.unit(), 1 + rng.below(4) as u8)
    } else {
        (0.3 * area * rng.unit().powi(2), 7)
    };
    for _ in 0..=moves as usize {
        let turn = record.require_turn()?;
        let manner = Manner::Drawn(Temperature { eighths });
        let Some(stone) = labels::study(record.game(), turn, network, manner, rng).stone else { break };
        record.play(turn, stone)?;
    }
    Ok(())
}

/// Carries the count back through the steps, last first. `turn` is to move in the last position, `end`.
fn label(steps: Vec<Step>, end: &Go, turn: Side, network: &Network, rng: &mut Rng) -> Vec<Sample> {
    let size = end.terms.size;
    let [dead, ..] = labels::dead_stones(end, turn, network, rng);
    let ownership: Vec<f32> = finish::owners(&end.board, dead).into_iter().map(f32::from).collect();
    let final_lead: f32 = ownership.iter().sum();
    // A label looks about as many moves ahead as the board has lines.
    let own_share = 1.0 / size.lines() as f32;

    let mut samples = Vec::new();
    let mut ahead = Expectation { ownership, area_lead: final_lead };
    let mut reply: Option<Move> = None;
    for Step { turn, study, is_careful } in steps.into_iter().rev() {
        if is_careful {
            let searched_reply = reply.filter(|_| study.policy.is_some());
            samples.push(Sample {
                planes: study.planes,
                reply: searched_reply.and_then(|reply| Some(only(labels::index(end, reply)?, size.area()))),
                policy: study.policy,
                ownership: Some(ownership_for(turn, &ahead.ownership)),
                area_lead: Some(for_side(turn, ahead.area_lead)),
                ending: Ending::Exactly(final_lead).for_side(turn),
            });
        }

        let share = if is_careful { own_share } else { 1.0 };
        ahead.area_lead += share * (study.expectation.area_lead - ahead.area_lead);
        for (label, own) in ahead.ownership.iter_mut().zip(study.expectation.ownership) {
            *label += share * (own - *label);
        }
        reply = study.stone;
    }
    samples
}
