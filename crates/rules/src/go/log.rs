//! The event log: how a game begins in it, and the moves that its events make.

use serde_json::Value;

use super::board::Board;
use super::cells::Cells;
use super::point::Size;
use super::rule_set::RuleSet;
use super::terms::{Terms, first_turn};
use super::{Action, Counting, Go, Move, Point};
use crate::game::text::{quote, tidy};
use crate::game::{Actor, BySide, Event, Place, Record, Refusal, Settings, Side};

/// Starts a game on `board` or else with its handicap stones, and logs that.
pub(super) fn begin(terms: Terms, board: Option<Board>, turn: Option<Side>, log: &mut Vec<Event>) -> Go {
    log.push(start_event(terms, Side::Black));
    set_up(terms, board, turn, first_turn(terms.handicap), log)
}

fn start_event(terms: Terms, first: Side) -> Event {
    let Terms { size, komi, handicap, ko, rule_set } = terms;
    // A whole komi is logged as `7`, not `7.0`.
    let komi = if komi.fract() == 0.0 { Value::from(komi as i64) } else { Value::from(komi) };

    let mut start = Event::system("start").with("size", size.lines()).with("komi", komi);
    start = start.with("handicap", handicap).with("ko", ko.name()).with("first", first.letter());
    if terms.scoring() == Counting::Area {
        start = start.with("scoring", Counting::Area.name());
    }
    if rule_set != RuleSet::usual_for(terms.scoring()) {
        start = start.with("rules", rule_set.name());
    }
    start
}

/// Logs the first position. `usual_turn` is the side that begins as far as the `start` event tells.
fn set_up(
    terms: Terms,
    board: Option<Board>,
    turn: Option<Side>,
    usual_turn: Side,
    log: &mut Vec<Event>,
) -> Go {
    let Terms { size, handicap, .. } = terms;
    let turn = turn.unwrap_or(usual_turn);
    let handicap_cells = if board.is_none() { size.handicap_cells(handicap) } else { Vec::new() };
    let black = handicap_cells.iter().copied().collect();
    let first = board.unwrap_or(Board { size, stones: BySide { black, white: Cells::NONE } });

    if board.is_some() || turn != usual_turn {
        let setup = Event::system("setup").with("b", first.stones.black.to_vec());
        log.push(setup.with("w", first.stones.white.to_vec()).with("turn", turn.letter()));
    } else {
        let stone = |cell| {
            Event::player(Side::Black, "handicap", Action::Handicap(size.point(cell))).with("pt", cell)
        };
        log.extend(handicap_cells.into_iter().map(stone));
    }
    Go::new(terms, first, turn)
}

/// Starts the game that the head of a log describes.
pub(super) fn begin_from_log(given: &[Event], log: &mut Vec<Event>) -> Result<Go, Refusal> {
    let start = &given[0];
    let settings = Settings {
        size: start.field("size")?,
        komi: start.field("komi")?,
        handicap: start.field("handicap")?,
        ko: start.field("ko")?,
        scoring: start.field("scoring")?,
        ..Settings::default()
    };

    let as_mismatch = |refusal: Refusal| Refusal::log_mismatch(refusal.detail);
    let (board, turn) = match given.get(1).filter(|event| event.kind == "setup") {
        Some(setup) => {
            let size =
                Terms::new(&Settings { handicap: None, ..settings.clone() }, None).map_err(as_mismatch)?.size;
            let (board, turn) = read_setup(setup, size)
                .map_err(|refusal| refusal.within(Place::Other("The setup".to_owned())).at(1))?;
            // Game::Go's own `setup` names no side.
            let first_mover = given.iter().find(|event| matches!(event.kind.as_str(), "play" | "pass"));
            (Some(board), turn.or(first_mover.and_then(|event| event.actor.side())))
        }
        None => (None, None),
    };

    let rule_set = start.field("rules")?.and_then(RuleSet::read);
    let terms = Terms::new(&settings, board.as_ref()).map_err(as_mismatch)?.named(rule_set);

    // Game::Go can say in `first` that White begins, where Outflank logs a `setup`.
    let first = start.field("first")?.unwrap_or(Side::Black);
    let usual_turn = if first == Side::White { first } else { first_turn(terms.handicap) };
    let mut own_start = start_event(terms, first);
    if settings.scoring.is_some() {
        own_start = own_start.with("scoring", terms.scoring().name());
    }
    log.push(own_start);

    let game = set_up(terms, board, turn, usual_turn, log);
    for (index, (given, actual)) in given.iter().zip(log.iter()).enumerate() {
        check_handicap_notation(given, actual).map_err(|refusal| refusal.at(index))?;
    }
    Ok(game)
}

fn read_setup(setup: &Event, size: Size) -> Result<(Board, Option<Side>), Refusal> {
    let mut board = Board::empty(size);
    for side in Side::BOTH {
        for number in setup.field::<Vec<i64>>(side.letter())?.unwrap_or_default() {
            board.stones[side].insert(size.logged_cell(number)?);
        }
    }
    Ok((board.checked()?, setup.field("turn")?))
}

/// A handicap stone is never played as a move, so nothing else reads its notation.
fn check_handicap_notation(given: &Event, actual: &Event) -> Result<(), Refusal> {
    let (Some(said), Some(truth)) = (given.notation.as_deref(), actual.notation.as_deref()) else {
        return Ok(());
    };
    let spellings = [truth, truth.trim_start_matches("handicap ")];
    if spellings.iter().any(|spelling| tidy(said).eq_ignore_ascii_case(spelling)) {
        return Ok(());
    }
    Err(Refusal::log_mismatch(format!("The log has {} where the rules give `{truth}`.", quote(said))))
}

/// The move that a player's event makes, going by its payload.
pub(super) fn read_payload(game: &Go, event: &Event) -> Result<Option<Move>, Refusal> {
    Move::of_kind(&event.kind, || {
        game.check_phase(&event.kind)?;
        logged_point(event, game.terms.size)
    })
}

fn logged_point(event: &Event, size: Size) -> Result<Point, Refusal> {
    let key = match event.kind.as_str() {
        "mark" | "unmark" => "chain",
        "seki" | "unseki" => "region",
        _ => "pt",
    };
    Ok(size.point(size.logged_cell(event.required(key)?)?))
}

impl Record<Go> {
    /// All that the players have done, in order, from the handicap stones to a resignation.
    pub fn actions(&self) -> Vec<(Side, Action)> {
        let action = |event: &Event| {
            let point = || logged_point(event, self.game().terms.size);
            match event.kind.as_str() {
                "handicap" => point().ok().map(Action::Handicap),
                "resign" => Some(Action::Resign),
                kind => Move::of_kind(kind, point).ok()?.map(Action::Move),
            }
        };
        self.events().iter().filter_map(|event| Actor::side(event.actor).zip(action(event))).collect()
    }
}
