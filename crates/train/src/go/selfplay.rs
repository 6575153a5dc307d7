//! Games of the network against itself, which teach it who will own each point and what a search prefers.
//!
//! A new game begins with careless play, so that the network meets the bad moves and the lopsided positions that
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

const CAREFUL: Manner = Manner::Drawn(Temperature { sixteenths: 40 });
/// A move that strays is plausible, but seldom the best.
const STRAYING: Manner = Manner::Drawn(Temperature { sixteenths: 10 });
/// The share of the moves that stray, in a game that is not searched.
const STRAYING_SHARE: f64 = 0.04;
/// The moves that are added to a recorded game. They are few, so that a run meets many different games.
const CONTINUED_MOVES: usize = 36;
const USUAL_KOMI: f32 = 7.0;
/// A lead of this many points for each line of the board is a rout, on which no search is spent.
const ROUT_PER_LINE: f32 = 3.0;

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
    play_for(2 * size.area(), record, visits, network, rng)
}

/// Plays a stretch of moves that might have followed those of a record, and returns its positions.
pub(super) fn play_on(
    record: Record<Go>,
    visits: u32,
    network: &Network,
    rng: &mut Rng,
) -> Result<Vec<Sample>, Refusal> {
    play_for(CONTINUED_MOVES, record, visits, network, rng)
}

/// Plays until the game is over, or for so many `moves`.
fn play_for(
    moves: usize,
    mut record: Record<Go>,
    visits: u32,
    network: &Network,
    rng: &mut Rng,
) -> Result<Vec<Sample>, Refusal> {
    let size = record.game().terms.size;
    let mut steps: Vec<Step> = Vec::new();
    loop {
        let turn = record.require_turn()?;
        let is_careful = visits > 0 || rng.unit() >= STRAYING_SHARE;
        let is_rout = steps.last().is_some_and(|step| is_rout(&step.study.expectation, size));
        let manner = match visits {
            0 if is_careful => CAREFUL,
            0 => STRAYING,
            _ if is_rout => CAREFUL,
            _ => Manner::Searched(visits),
        };

        let study = labels::study(record.game(), turn, network, manner, rng);
        let Some(stone) = study.stone else {
            steps.push(Step { turn, study, is_careful: true });
            let count = count(record.game(), turn, network, rng);
            let ending = Ending::Exactly(count.area_lead);
            return Ok(label(steps, record.game(), count, Some(ending)));
        };
        if steps.len() == moves {
            return Ok(label(steps, record.game(), study.expectation, None));
        }
        steps.push(Step { turn, study, is_careful });
        record.play(turn, stone)?;
    }
}

/// Whether one side leads by far more than a game between equals would be won by.
fn is_rout(expectation: &Expectation, size: Size) -> bool {
    (expectation.area_lead - USUAL_KOMI).abs() > ROUT_PER_LINE * size.lines() as f32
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
    let (moves, sixteenths) = if is_beginner {
        (area * rng.unit(), 2 + 2 * rng.below(4) as u8)
    } else {
        (0.3 * area * rng.unit().powi(2), 14)
    };
    for _ in 0..=moves as usize {
        let turn = record.require_turn()?;
        let manner = Manner::Drawn(Temperature { sixteenths });
        let Some(stone) = labels::study(record.game(), turn, network, manner, rng).stone else { break };
        record.play(turn, stone)?;
    }
    Ok(())
}

/// What Black has in a game that is over, with `turn` to move.
fn count(end: &Go, turn: Side, network: &Network, rng: &mut Rng) -> Expectation {
    let [dead, ..] = labels::dead_stones(end, turn, network, rng);
    let ownership: Vec<f32> = finish::owners(&end.board, dead).into_iter().map(f32::from).collect();
    Expectation { area_lead: ownership.iter().sum(), ownership }
}

/// Carries what lies `ahead` of the last step back through the steps of `game`, last first. `ending` is Black's.
fn label(steps: Vec<Step>, game: &Go, mut ahead: Expectation, ending: Option<Ending>) -> Vec<Sample> {
    let size = game.terms.size;
    // A label looks about two thirds as many moves ahead as the board has lines.
    let own_share = 1.5 / size.lines() as f32;

    let mut samples = Vec::new();
    let mut reply: Option<Move> = None;
    for Step { turn, study, is_careful } in steps.into_iter().rev() {
        if is_careful {
            let searched_reply = reply.filter(|_| study.policy.is_some());
            samples.push(Sample {
                planes: study.planes,
                reply: searched_reply.and_then(|reply| Some(only(labels::index(game, reply)?, size.area()))),
                policy: study.policy,
                ownership: Some(ownership_for(turn, &ahead.ownership)),
                area_lead: Some(for_side(turn, ahead.area_lead)),
                ending: ending.map(|ending| ending.for_side(turn)),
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
