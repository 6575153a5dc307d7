//! Games of the network against itself, which teach it who will own each point and what a search prefers.
//!
//! A game begins with careless play, so that the network meets the bad moves and the weak groups that a search
//! or a review asks it about. It learns from the careful play after that, which goes on to the end of the game.
//! A position's labels blend the count with the network's opinions of the positions that followed (TD(λ)).

use outflank_engines::go::labels::{self, Expectation, Manner, Study, Temperature, for_side};
use outflank_engines::go::network::Network;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Record, Refusal, Settings, Setup, Side};
use outflank_rules::go::point::Size;
use outflank_rules::go::{Go, Move};

use super::finish;
use super::sample::{Ending, Sample, only, ownership_for};

/// How a move is chosen that is not searched for.
const AT_A_GLANCE: Manner = Manner::Drawn(Temperature { sixteenths: 48 });
const USUAL_KOMI: f32 = 7.0;
/// A lead of this many points for each line of the board is a rout, in which few moves are searched for.
const ROUT_PER_LINE: f32 = 3.0;
/// The most careless moves that are added to a recorded game, and how they are drawn.
const MOST_STRAYS: usize = 5;
const STRAYING: Temperature = Temperature { sixteenths: 6 };
/// The share of the moves that are searched for in any case, where a recorded game is played on.
const SEARCHED_SHARE: f64 = 0.04;
/// A move is regretted if it seems to have lost the sum of these. Less may be the network's noise.
const REGRET_IN_POINTS: f32 = 1.5;
const REGRET_IN_SPREADS: f32 = 0.4;
/// How many moves ahead a label looks: for the lead, by the board's lines, and for the owners, by its points. A
/// dead group may look alive for most of a game, and only the distant end then tells the network that it is wrong.
const LEAD_HORIZON: f32 = 0.7;
const OWNERSHIP_HORIZON: f32 = 0.15;

/// Which of a game's moves are searched for, beside those that are regretted.
#[derive(Clone, Copy)]
struct Searching {
    visits: u32,
    share: f64,
}

struct Step {
    /// The game before the move.
    record: Record<Go>,
    turn: Side,
    study: Study,
}

/// Plays a new game, with a search of so many `visits` for each move, and returns its positions.
pub(super) fn play(
    size: Size,
    visits: u32,
    network: &Network,
    rng: &mut Rng,
) -> Result<Vec<Sample>, Refusal> {
    let mut record = start(size, rng)?;
    let (moves, temperature) = careless_opening(size, rng);
    play_carelessly(&mut record, moves, temperature, network, rng)?;
    play_out(record, Searching { visits, share: 1.0 }, network, rng)
}

/// Plays a game on to its end, and returns the new positions. A search for every move of a long game would
/// leave time for too few games, so most moves are played at a glance.
pub(super) fn play_on(
    mut record: Record<Go>,
    visits: u32,
    network: &Network,
    rng: &mut Rng,
) -> Result<Vec<Sample>, Refusal> {
    play_carelessly(&mut record, rng.below(MOST_STRAYS + 1), STRAYING, network, rng)?;
    play_out(record, Searching { visits, share: SEARCHED_SHARE }, network, rng)
}

fn play_out(
    mut record: Record<Go>,
    searching: Searching,
    network: &Network,
    rng: &mut Rng,
) -> Result<Vec<Sample>, Refusal> {
    let size = record.game().terms.size;
    let mut steps: Vec<Step> = Vec::new();
    let mut is_second_try = false;
    loop {
        let turn = record.require_turn()?;
        let is_rout = steps.last().is_some_and(|step| is_rout(&step.study.expectation, size));
        let is_searched = is_second_try || !is_rout && rng.unit() < searching.share;
        let manner = if is_searched { Manner::Searched(searching.visits) } else { AT_A_GLANCE };
        let study = labels::study(record.game(), turn, network, manner, rng);

        let regretted = regretted(&steps, &study.expectation);
        is_second_try = regretted.is_some();
        if let Some(number) = regretted {
            record = steps.split_off(number).swap_remove(0).record;
            continue;
        }

        let stone = study.stone.filter(|_| steps.len() < 2 * size.area());
        steps.push(Step { record: record.clone(), turn, study });
        match stone {
            Some(stone) => record.play(turn, stone)?,
            None => return Ok(label(steps, count(record.game(), turn, network, rng))),
        }
    }
}

/// The number of the move before last, if it was played at a glance and its mover now expects much less than it
/// did. Such a move is taken back and searched for, since a blunder would spoil the labels of the whole game, and
/// since the priors have most to learn there.
fn regretted(steps: &[Step], now: &Expectation) -> Option<usize> {
    let number = steps.len().checked_sub(2)?;
    let Step { turn, study, .. } = &steps[number];
    let loss = for_side(*turn, study.expectation.area_lead - now.area_lead);
    (study.policy.is_none() && loss > REGRET_IN_POINTS + REGRET_IN_SPREADS * study.spread).then_some(number)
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

/// The length of a new game's opening, and how its moves are drawn. It is mostly a few natural moves, but one
/// game in eight plays much of its length as a beginner would.
fn careless_opening(size: Size, rng: &mut Rng) -> (usize, Temperature) {
    let (share_of_area, sixteenths) = if rng.below(8) == 0 {
        (0.7 * rng.unit(), 2 + rng.below(8) as u8)
    } else {
        (0.3 * rng.unit().powi(2), 14)
    };
    (1 + (share_of_area * size.area() as f64) as usize, Temperature { sixteenths })
}

fn play_carelessly(
    record: &mut Record<Go>,
    moves: usize,
    temperature: Temperature,
    network: &Network,
    rng: &mut Rng,
) -> Result<(), Refusal> {
    for _ in 0..moves {
        let turn = record.require_turn()?;
        let study = labels::study(record.game(), turn, network, Manner::Drawn(temperature), rng);
        let Some(stone) = study.stone else { break };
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

/// Carries the `count` back through the steps of a game, last first.
fn label(steps: Vec<Step>, count: Expectation) -> Vec<Sample> {
    let ending = Ending::Exactly(count.area_lead);
    let mut ahead = count;
    let mut samples = Vec::new();
    let mut reply: Option<Move> = None;
    for Step { record, turn, study } in steps.into_iter().rev() {
        let size = record.game().terms.size;
        let searched_reply = reply.filter(|_| study.policy.is_some());
        samples.push(Sample {
            planes: study.planes,
            reply: searched_reply
                .and_then(|reply| Some(only(labels::index(record.game(), reply)?, size.area()))),
            policy: study.policy,
            ownership: Some(ownership_for(turn, &ahead.ownership)),
            area_lead: Some(for_side(turn, ahead.area_lead)),
            ending: Some(ending.for_side(turn)),
        });

        let horizon = LEAD_HORIZON * size.lines() as f32;
        ahead.area_lead += (study.expectation.area_lead - ahead.area_lead) / horizon;
        let horizon = OWNERSHIP_HORIZON * size.area() as f32;
        for (label, own) in ahead.ownership.iter_mut().zip(study.expectation.ownership) {
            *label += (own - *label) / horizon;
        }
        reply = study.stone;
    }
    samples
}
