//! Asking an outside engine over the Go Text Protocol.

use outflank_rules::game::refereed::Refereed;
use outflank_rules::game::text::quote;
use outflank_rules::game::{Record, Side};
use outflank_rules::go::cells::Cells;
use outflank_rules::go::confirmation::{Marks, Proposal};
use outflank_rules::go::position::Stage;
use outflank_rules::go::{Counting, Go, Move};

use super::session::GoSession;
use crate::clock::TimeLeft;
use crate::protocols::console::{Console, Controller, LineProtocol};
use crate::protocols::gtp::controller::{greet, gtp, tell_time, try_gtp};
use crate::protocols::gtp::server;

pub(crate) const GTP: Controller<Go> = Controller {
    protocol: LineProtocol { name: "gtp", greet, serve: server::serve::<GoSession> },
    check: |_| Ok(()),
    ask,
};

fn ask(record: &Record<Go>, time: TimeLeft, console: &mut dyn Console) -> Result<String, String> {
    let game = record.game();
    send_game(record, console)?;
    match game.stage {
        Stage::Playing { turn, .. } => generate(game, turn, time, console),
        Stage::Proposing(proposal) => {
            let engine_marks = engine_marks(game, console)?.unwrap_or_default();
            Ok(proposal.step_towards(&game.board, &engine_marks).to_string())
        }
        Stage::Answering(proposal) => {
            let agrees = engine_marks(game, console)?
                .is_none_or(|engine_marks| agrees(game, &proposal, &engine_marks));
            Ok(if agrees { Move::Accept } else { Move::Dispute }.to_string())
        }
        Stage::Scored(..) => Err("The game is over.".to_owned()),
    }
}

/// Plays the whole game into the engine, which thus knows the captures and the ko.
fn send_game(record: &Record<Go>, console: &mut dyn Console) -> Result<(), String> {
    let first = record.first_position();
    gtp(console, &format!("boardsize {}", first.size()))?;
    gtp(console, "clear_board")?;
    gtp(console, &format!("komi {}", first.komi()))?;
    // GTP itself has no command for the rules. An engine without this extension needs its own flag.
    try_gtp(console, &format!("kgs-rules {}", kgs_rules(first)))?.ok();

    let setup = Side::BOTH.into_iter().flat_map(|side| {
        first.board.stones[side].iter().map(move |cell| (side, Move::Play(first.terms.size.point(cell))))
    });
    for (side, played) in setup.chain(record.plies().iter().map(|ply| (ply.side, ply.played))) {
        if matches!(played, Move::Play(_) | Move::Pass) {
            gtp(console, &format!("play {side} {played}"))?;
        }
    }
    Ok(())
}

/// Names the rules by which the game that begins at `first` is counted. The referee gives White nothing for
/// Black's first stones, as New Zealand's rules do and China's do not.
fn kgs_rules(first: &Go) -> &'static str {
    let stones = &first.board.stones;
    let is_handicap_board = !stones.black.is_empty() && stones.white.is_empty();
    match first.terms.scoring() {
        Counting::Territory => "japanese",
        Counting::Area if first.terms.handicap > 0 || is_handicap_board => "new_zealand",
        Counting::Area => "chinese",
    }
}

fn generate(game: &Go, turn: Side, time: TimeLeft, console: &mut dyn Console) -> Result<String, String> {
    tell_time(console, turn, time, game.moves_left())?;

    // Where nothing will be removed, the engine must capture what it holds to be dead.
    if !game.will_mark_dead_stones()
        && let Ok(reply) = try_gtp(console, &format!("kgs-genmove_cleanup {turn}"))?
    {
        return Ok(reply);
    }
    gtp(console, &format!("genmove {turn}"))
}

/// The marks that the engine would make, or `None` if it cannot list dead stones.
fn engine_marks(game: &Go, console: &mut dyn Console) -> Result<Option<Marks>, String> {
    let Some(dead) = chains_with_status(game, "dead", console)? else { return Ok(None) };
    if game.counting() == Counting::Area {
        return Ok(Some(Marks { dead, seki: Cells::NONE }));
    }
    let in_seki = chains_with_status(game, "seki", console)?.unwrap_or_default();
    Ok(Some(Marks::with_seki_eyes(&game.board, dead, in_seki)))
}

/// Asks the engine for the chains with this status. Some engines list every stone of a chain, and some just
/// one.
fn chains_with_status(game: &Go, status: &str, console: &mut dyn Console) -> Result<Option<Cells>, String> {
    let Ok(list) = try_gtp(console, &format!("final_status_list {status}"))? else { return Ok(None) };
    let chain = |word: &str| {
        let cell = word.parse().and_then(|point| game.terms.size.cell(point));
        let cell =
            cell.map_err(|_| format!("The engine listed {} as {status}, which is no point.", quote(word)))?;
        Ok(game.board.stone(cell).map_or(Cells::NONE, |_| game.board.component_at(cell)))
    };
    list.split_whitespace().map(chain).collect::<Result<Cells, String>>().map(Some)
}

/// The dead stones must be the engine's. Engines differ on what seki is, so seki marks are held
/// against a proposal only where they cost the engine points.
fn agrees(game: &Go, proposal: &Proposal, engine_marks: &Marks) -> bool {
    let lead = |marks| game.count(marks).lead(!proposal.proposer);
    proposal.marks.dead == engine_marks.dead - proposal.alive && lead(&proposal.marks) >= lead(engine_marks)
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::time::Duration;

    use outflank_rules::game::Setup;

    use super::*;

    /// An engine with set replies to the commands that begin in some way, which accepts the others.
    struct Scripted {
        replies: &'static [(&'static str, &'static str)],
        heard: Vec<String>,
        unread: VecDeque<String>,
    }

    impl Console for Scripted {
        fn send(&mut self, line: &str) -> Result<(), String> {
            let reply = self
                .replies
                .iter()
                .find(|(start, _)| line.starts_with(start))
                .map_or("=", |(_, reply)| reply);
            self.unread.extend(reply.lines().chain([""]).map(str::to_owned));
            self.heard.push(line.to_owned());
            Ok(())
        }

        fn receive(&mut self) -> Result<String, String> {
            self.unread.pop_front().ok_or_else(|| "silence".to_owned())
        }
    }

    /// The answer after some moves, and the commands that led to it.
    fn answer(moves: &str, replies: &'static [(&str, &str)]) -> (Result<String, String>, Vec<String>) {
        let record =
            Record::from_transcript(moves, &Setup::from_board(format!("{:.<81}", "X.O"), Side::Black));
        let mut engine = Scripted { replies, heard: Vec::new(), unread: VecDeque::new() };
        (ask(&record.unwrap(), TimeLeft::for_move(Duration::from_millis(250)), &mut engine), engine.heard)
    }

    #[test]
    fn the_engine_is_shown_the_whole_game() {
        let (reply, heard) = answer("E5 pass", &[("time", "? unknown command"), ("genmove", "= d4")]);
        assert_eq!(reply.unwrap(), "d4");
        let expected = "boardsize 9, clear_board, komi 6.5, kgs-rules japanese, play black A9, play white C9, \
                        play black E5, play white pass, time_settings 0 1 4, time_left black 1 4, genmove black";
        assert_eq!(heard.join(", "), expected);
    }

    #[test]
    fn its_dead_stones_make_and_judge_a_proposal() {
        let reply = |moves| answer(moves, &[("final_status_list dead", "= C9\nD9")]).0.unwrap();
        assert_eq!([reply("pass pass"), reply("pass pass mark C9")], ["mark C9", "done"]);
        assert_eq!([reply("pass pass done"), reply("pass pass mark C9 done")], ["dispute", "accept"]);
        let steals_territory =
            answer("pass pass mark A9 seki E5 done", &[("final_status_list dead", "= A9")]);
        assert_eq!(steals_territory.0.unwrap(), "dispute");
    }

    #[test]
    fn an_engine_with_no_opinion_agrees_and_a_garbled_one_is_an_error() {
        let reply = |moves| answer(moves, &[("final", "? unknown command")]).0.unwrap();
        assert_eq!([reply("pass pass"), reply("pass pass done")], ["done", "accept"]);
        assert!(answer("pass pass", &[("final", "= T19")]).0.unwrap_err().contains("`T19`"));
    }

    #[test]
    fn under_area_scoring_it_is_told_the_rules_and_marks_no_seki() {
        let ask_after = |moves: &str| {
            let text = format!("(;SZ[9]RU[Chinese]AB[ba][ab]AW[ee]{moves})");
            let record = Record::from_transcript(&text, &Setup::default()).unwrap();
            let replies =
                &[("kgs-rules", "? unknown"), ("genmove", "= d4"), ("final_status_list seki", "= B9")];
            let mut engine = Scripted { replies, heard: Vec::new(), unread: VecDeque::new() };
            (ask(&record, TimeLeft::for_move(Duration::from_secs(1)), &mut engine).unwrap(), engine.heard)
        };

        let (reply, heard) = ask_after("");
        assert_eq!((reply.as_str(), heard[3].as_str()), ("d4", "kgs-rules chinese"));
        assert_eq!(ask_after(";B[];W[]").0, "done");
    }

    #[test]
    fn a_handicap_under_area_scoring_is_not_told_as_chinese() {
        for root in ["HA[2]AB[cc][gg]", "AB[cc][gg]PL[W]"] {
            let record =
                Record::<Go>::from_transcript(&format!("(;SZ[9]RU[Chinese]{root})"), &Setup::default());
            assert_eq!(kgs_rules(record.unwrap().first_position()), "new_zealand");
        }
    }

    #[test]
    fn before_area_counting_it_is_asked_to_capture_dead_stones() {
        let moves = "pass pass done dispute ".repeat(3);
        assert_eq!(answer(&moves, &[("kgs-genmove_cleanup", "= B9")]).0.unwrap(), "B9");
        assert_eq!(answer(&moves, &[("kgs", "? no"), ("genmove", "= pass")]).0.unwrap(), "pass");
    }
}
