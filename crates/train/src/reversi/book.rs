//! Growing the opening book: first where people's games go, and then where best play does.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use outflank_engines::engine::Goal;
use outflank_engines::reversi::book::{BOOK_DEPTH, Book};
use outflank_engines::reversi::iteration::Limits;
use outflank_engines::reversi::score::DISC;
use outflank_rules::encoding::decode;
use outflank_rules::game::Setup;
use outflank_rules::game::files::{GameFile, GameFiles};
use outflank_rules::reversi::Reversi;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::{Square, Squares};

use super::player::Player;
use crate::Outcome;
use crate::checkpoint::write_whole;

/// A line costs what its moves lose, and this much for each ply.
const COST_OF_A_PLY: i32 = DISC * 3 / 4;
/// Games are followed for this many moves.
const LONGEST_GAME_LINE: usize = 16;
/// A move that a search `SCREENING_PLIES` short of the full depth puts this far behind keeps that score.
const BLUNDER: i32 = 6 * DISC;
const SCREENING_PLIES: u32 = 8;
/// The book grows by one part in so many before its scores are backed up, and it is saved.
const PARTS: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Options {
    pub file: PathBuf,
    #[arg(long)]
    pub positions: usize,
    /// Files of games, such as WTHOR's. Their most frequent positions are added first.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub games: Vec<PathBuf>,
    /// The fewest of those games that must reach a position.
    #[arg(long, default_value_t = 10)]
    pub reached_by: u32,
    #[arg(skip = BOOK_DEPTH)]
    pub depth: u32,
}

pub(super) fn grow_file(options: &Options, player: &mut Player) -> Outcome {
    let Options { file, positions, .. } = options;
    let stored = if file.exists() { std::fs::read_to_string(file)? } else { String::new() };
    let mut book = Book::read(&stored).ok_or("the file is not a book")?;
    let popular = popular_positions(&read_games(&options.games)?, options.reached_by);

    player.budget.goal = Goal::EVERY_MOVE;
    while book.0.len() < *positions {
        let wanted = (1 + book.0.len() / PARTS).min(positions - book.0.len());
        let unknown = popular.iter().copied().filter(|discs| !book.0.contains_key(discs));
        let mut additions: Vec<Discs> = unknown.take(wanted).collect();
        if additions.is_empty() {
            additions = cheapest_unknown(&book, wanted);
        }

        for discs in additions {
            book.0.insert(discs, score_moves(discs, options.depth, player));
        }
        back_up(&mut book);
        write_whole(file, text(&book).as_bytes())?;
    }
    Ok(())
}

/// Prints the share of some games that are still in a book after each number of moves.
pub(super) fn print_coverage(file: &Path, games: &[PathBuf]) -> Outcome {
    let book = Book::read(&std::fs::read_to_string(file)?).ok_or("the file is not a book")?;
    let games = read_games(games)?;
    println!("moves  of {} games", games.len());
    for moves in (2..=LONGEST_GAME_LINE).step_by(2) {
        let is_covered = |game: &&Vec<Discs>| game.get(moves).is_some_and(|discs| book.0.contains_key(discs));
        let covered = games.iter().filter(is_covered).count();
        println!("{moves:>5}  {:.1}%", 100.0 * covered as f64 / games.len().max(1) as f64);
    }
    Ok(())
}

/// Each game's first positions, in canonical form. A game that breaks the rules is left out.
fn read_games(paths: &[PathBuf]) -> Result<Vec<Vec<Discs>>, String> {
    let mut games = Vec::new();
    for path in paths {
        let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let text = decode(&bytes);
        let file = GameFile::new(&bytes, &text);
        let before = games.len();
        for record in Reversi::read_file(&file, &Setup::default()).filter_map(|game| game.record.ok()) {
            let positions = record.history().map(|(game, _)| game.discs().canonical().0);
            games.push(positions.take(LONGEST_GAME_LINE + 1).collect());
        }
        if games.len() == before {
            return Err(format!("{}: no game in it could be read", path.display()));
        }
    }
    Ok(games)
}

/// The positions that at least `reached_by` games reach, most frequent first.
fn popular_positions(games: &[Vec<Discs>], reached_by: u32) -> Vec<Discs> {
    let mut counts = HashMap::new();
    for &discs in games.iter().flatten().filter(|discs| discs.legal() != 0) {
        *counts.entry(discs).or_insert(0) += 1;
    }
    let mut popular: Vec<Discs> =
        counts.keys().copied().filter(|discs| counts[discs] >= reached_by).collect();
    popular.sort_by_key(|&discs| (Reverse(counts[&discs]), Reverse(discs.empty_count()), discs));
    popular
}

fn score_moves(discs: Discs, depth: u32, player: &mut Player) -> Vec<(Square, i32)> {
    // Placements take their scores from the positions that they lead to, which are the cheapest to add.
    if discs.free_centre() != 0 {
        return Squares(discs.legal()).map(|square| (square, 0)).collect();
    }

    player.table.age();
    let mut moves =
        player.search(discs, Limits::to_depth(depth.saturating_sub(SCREENING_PLIES).max(1))).moves;
    let mut deepened = 0;
    // Where the deep search marks the best moves down, a blunder may be one no longer.
    let mut best = moves[0].score;
    while let contenders = moves[deepened..].partition_point(|root| root.score >= best - BLUNDER)
        && contenders > 0
    {
        let batch = &mut moves[deepened..deepened + contenders];
        batch.copy_from_slice(&player.prepare(Limits::to_depth(depth)).run(discs, batch.to_vec()).moves);
        deepened += contenders;
        best = moves[..deepened].iter().map(|root| root.score).max().unwrap_or(best);
    }
    moves.iter().map(|root| (root.square, root.score)).collect()
}

/// Drop-out expansion: Dijkstra's search from the empty board, to the first positions that the book lacks.
fn cheapest_unknown(book: &Book, count: usize) -> Vec<Discs> {
    let mut queue = BTreeSet::from([(0, Discs::default())]);
    let mut seen = BTreeSet::new();
    let mut unknown = Vec::new();
    while let Some((cost, discs)) = queue.pop_first().filter(|_| unknown.len() < count) {
        if !seen.insert(discs) {
            continue;
        }
        let Some(moves) = book.0.get(&discs) else {
            unknown.push(discs);
            continue;
        };

        let best = moves.iter().map(|&(_, score)| score).max().unwrap_or(0);
        for &(square, score) in moves {
            // Any placement may be met, so the six starts are equally cheap.
            let step = if discs.free_centre() == 0 { best - score + COST_OF_A_PLY } else { 0 };
            let child = discs.played(square).canonical().0;
            if child.legal() != 0 {
                queue.insert((cost + step, child));
            }
        }
    }
    unknown
}

/// Negamax over the book, from its leaves: a move into it takes the value of the position that it reaches.
fn back_up(book: &mut Book) {
    let mut positions: Vec<_> = book.0.iter_mut().collect();
    positions.sort_by_key(|(discs, _)| discs.empty_count());

    let mut values: HashMap<Discs, i32> = HashMap::new();
    for (&discs, moves) in positions {
        for (square, score) in moves.iter_mut() {
            *score = values.get(&discs.played(*square).canonical().0).map_or(*score, |value| -value);
        }
        values.extend(moves.iter().map(|&(_, score)| score).max().map(|value| (discs, value)));
    }
}

pub(super) fn text(book: &Book) -> String {
    let line = |(discs, moves): (&Discs, &Vec<_>)| {
        let moves: String = moves.iter().map(|(square, score)| format!(" {square}:{score}")).collect();
        format!("{:x} {:x}{moves}\n", discs.own, discs.other)
    };
    book.0.iter().map(line).collect::<BTreeSet<String>>().into_iter().collect()
}
