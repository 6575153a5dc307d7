//! Midgame positions whose moves have been searched deeply, against which a quick search is marked.
//!
//! A problem takes one search where a game takes fifty, and its mark is finer than a win or a loss. But
//! the marks only stand in for strength, so a change that they favour must still win a duel.

use std::path::{Path, PathBuf};
use std::time::Duration;

use outflank_engines::engine::Goal;
use outflank_engines::reversi::book::Book;
use outflank_engines::reversi::iteration::Limits;
use outflank_engines::reversi::root::RootMove;
use outflank_engines::reversi::score::DISC;
use outflank_engines::reversi::tuning::Tuning;
use outflank_engines::tuning::Tunable;
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::{Discs, reflect};
use outflank_rules::reversi::square::Square;

use super::contestant::{Contestant, Work, cpu_time};
use super::player::Player;
use crate::tuning::parse_tuning;

/// The moves that a search to `SCREENING_DEPTH` puts within this of the best are searched deeply.
const CONTENDING: i32 = 4 * DISC;
const SCREENING_DEPTH: u32 = 6;

/// These keep one wild position from outweighing many others. They are in discs.
const GREATEST_LOSS: f64 = 5.0;
const SQUARED_UP_TO: f64 = 1.5;
/// What twice the nodes take off each mark, as measured from 10,000.
const LOSS_PER_DOUBLING: f64 = 0.06;
const ERROR_PER_DOUBLING: f64 = 0.36;
/// The loss's weight beside the error. It is the mark that matters, but also the noisier one.
const WEIGHT_OF_LOSS: f64 = 0.4;

pub(super) struct Problem {
    discs: Discs,
    /// Every legal move, with its score.
    moves: Vec<(Square, i32)>,
}

pub(super) struct Marks {
    /// The discs by which the chosen move is worse than the best.
    pub loss: f64,
    /// The Huber loss of the score, in discs.
    pub error: f64,
    time: Duration,
}

impl Marks {
    /// The marks as one cost, in doublings of the time. Only its differences have a meaning.
    pub(super) fn doublings(&self) -> f64 {
        WEIGHT_OF_LOSS * self.loss / LOSS_PER_DOUBLING
            + (1.0 - WEIGHT_OF_LOSS) * self.error / ERROR_PER_DOUBLING
            + (self.time.as_secs_f64() * 1e6).max(1.0).log2()
    }
}

impl Problem {
    pub(super) fn reflected(&self, symmetry: u8) -> Problem {
        let image =
            |&(square, score): &(Square, i32)| (Square::first_of(reflect(square.bit(), symmetry)), score);
        Problem { discs: self.discs.reflected(symmetry), moves: self.moves.iter().map(image).collect() }
    }

    pub(super) fn put_to(&self, contestant: &mut Contestant) -> Marks {
        contestant.forget();
        let start = cpu_time();
        let answer = contestant.search(self.discs);
        let time = cpu_time() - start;

        let best = self.moves.iter().map(|&(_, score)| score).max().unwrap_or(0);
        let chosen = self.moves.iter().find(|(square, _)| *square == answer.square);
        let discs_from_best = |score: i32| f64::from((best - score).abs()) / f64::from(DISC);
        let miss = discs_from_best(answer.score);
        Marks {
            loss: chosen.map_or(GREATEST_LOSS, |&(_, score)| discs_from_best(score).min(GREATEST_LOSS)),
            error: miss * miss - (miss - SQUARED_UP_TO).max(0.0).powi(2),
            time,
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long)]
    pub count: usize,
    /// The nodes for each move that may be the best.
    #[arg(long, default_value_t = 100_000)]
    pub nodes: u64,
    /// The fewest empty squares. Most games are decided between the two defaults.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(10..=52))]
    pub from_empties: u32,
    #[arg(long, default_value_t = 44, value_parser = clap::value_parser!(u32).range(10..=52))]
    pub to_empties: u32,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// Makes problems, in the form of a book.
pub(super) fn make(player: &mut Player, options: &Options) -> Result<Book, &'static str> {
    let &Options { count, nodes, from_empties, to_empties, seed } = options;
    let span = to_empties.checked_sub(from_empties).ok_or("--to-empties is below --from-empties")?;
    let mut rng = Rng::new(seed);
    let mut problems = Book::default();
    while problems.0.len() < count {
        let empties = from_empties + rng.below(span as usize + 1) as u32;
        let discs = player.level_position(empties, &mut rng);

        player.budget.goal = Goal::EVERY_MOVE;
        let screened = player.search(discs, Limits::to_depth(SCREENING_DEPTH)).moves;
        let contenders = screened.partition_point(|root| root.score >= screened[0].score - CONTENDING);
        if contenders > 1 {
            let limits = Limits { nodes: nodes.saturating_mul(contenders as u64), ..Limits::NONE };
            let deep = player.prepare(limits).run(discs, screened[..contenders].to_vec()).moves;
            // The others stay as far behind the best as they were.
            let shift = deep[0].score - screened[0].score;
            let others =
                screened[contenders..].iter().map(|root| RootMove { score: root.score + shift, ..*root });
            problems.0.insert(
                discs,
                deep.into_iter().chain(others).map(|root| (root.square, root.score)).collect(),
            );
        }
        player.budget.goal = Goal::BestMove;
    }
    Ok(problems)
}

pub(super) fn read(path: &Path) -> Result<Vec<Problem>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let has_moves = |discs: &Discs| discs.own & discs.other == 0 && discs.legal() != 0;
    let book = Book::read(&text).filter(|book| !book.0.is_empty() && book.0.keys().all(has_moves));
    let book = book.ok_or(format!("{}: not a file of problems", path.display()))?;
    let mut problems: Vec<_> = book.0.into_iter().map(|(discs, moves)| Problem { discs, moves }).collect();
    problems.sort_by_key(|problem| problem.discs);
    Ok(problems)
}

#[derive(clap::Args)]
pub(crate) struct QuizOptions {
    problems: PathBuf,
    /// Changes to the constants. Each is compared with the engine as it is.
    #[arg(value_name = "NAME=VALUE,...")]
    settings: Vec<String>,
    #[command(flatten)]
    work: Work,
}

/// Prints each setting's marks, and its gain in doublings of the time, with a 95% interval.
pub(super) fn quiz(options: &QuizOptions) -> Result<(), String> {
    let problems = read(&options.problems)?;
    let names: Vec<&str> = std::iter::once("").chain(options.settings.iter().map(String::as_str)).collect();
    let tunings = names.iter().map(|name| parse_tuning(name)).collect::<Result<Vec<_>, _>>()?;
    let mut contestant = Contestant::new(None, Tuning::BEST, options.work)?;

    // The settings take turns, so that a change in the machine's speed falls on all of them. A turn is
    // long enough that none finds its evaluations cached by the one before.
    let mut marks: Vec<Vec<Marks>> = tunings.iter().map(|_| Vec::new()).collect();
    for turn in problems.chunks(100) {
        for (tuning, marks) in tunings.iter().zip(&mut marks) {
            contestant.model.tuning = *tuning;
            marks.extend(turn.iter().map(|problem| problem.put_to(&mut contestant)));
        }
    }

    println!("  loss   error      ms  gain in doublings");
    let count = problems.len() as f64;
    for (name, own) in names.iter().zip(&marks) {
        let mean = |mark: fn(&Marks) -> f64| own.iter().map(mark).sum::<f64>() / count;
        let [loss, error] = [mean(|marks| marks.loss), mean(|marks| marks.error)];
        let millis = mean(|marks| marks.time.as_secs_f64() * 1e3);

        let gains = || marks[0].iter().zip(own).map(|(base, own)| base.doublings() - own.doublings());
        let gain = gains().sum::<f64>() / count;
        let margin = 1.96 * gains().map(|each| (each - gain).powi(2)).sum::<f64>().sqrt() / count;
        println!("{loss:>6.3} {error:>7.3} {millis:>7.3}  {gain:+.2} ± {margin:.2}  {name}");
    }
    Ok(())
}
