//! From an SGF main line to a game.

use super::settings::FileSettings;
use crate::game::sgf::{MainLine, Property};
use crate::game::text::quote;
use crate::game::{Place, Record, Refusal, Setup, Side};
use crate::go::board::Board;
use crate::go::cells::Cells;
use crate::go::move_list::{play_recorded, resume_play};
use crate::go::point::{Size, off_board};
use crate::go::terms::Terms;
use crate::go::{Go, Move, illegal, log};

type WrittenMove<'a> = (Side, &'a Property<'a>);

/// Replays a main line. `asked` supplies what the file leaves out, and must agree with the rest.
pub(in crate::go) fn read(game: &MainLine, asked: &Setup) -> Result<Record<Go>, Refusal> {
    game.require_game("Go")?;
    let mut moves = game.moves();

    let mut record = start(game, asked, &mut moves)?;
    let size = record.game().terms.size;
    for (index, (side, property)) in moves.into_iter().enumerate() {
        let chosen = read_move(property, size).map_err(|refusal| refusal.at(index).after(record.events()))?;
        play(&mut record, side, chosen).map_err(|refusal| {
            refusal
                .within(Place::MoveOnLine { number: index + 1, line: property.line })
                .at(index)
                .after(record.events())
        })?;
    }
    Ok(record.with_header(game.header()))
}

/// The game before its first move. Any `moves` that only place handicap stones are taken out.
fn start(game: &MainLine, asked: &Setup, moves: &mut Vec<WrittenMove>) -> Result<Record<Go>, Refusal> {
    let asked_board = asked.board.as_deref().map(Board::read).transpose()?;
    let file = FileSettings::read(game)?;
    let settings = file.with(&asked.settings)?;
    let (mut board, mut turn) = read_setup(game, file.size)?;

    let handicap = usize::from(settings.handicap.unwrap_or(0));
    if board.is_none() && handicap >= 2 {
        if file.is_own && file.handicap.is_some() {
            // Outflank lists every stone that a game begins with, so there is none.
            board = Some(Board::empty(file.size));
        } else if let Some(length) = handicap_moves(moves, handicap, file.size) {
            board = Some(place_handicap(&moves[..length], file.size)?);
            turn = Some(Side::White);
            moves.drain(..length);
        }
    }

    if board.zip(asked_board).is_some_and(|(file, asked)| file != asked) {
        return Err(
            Refusal::mismatch("`start_board` differs from the file's setup stones.").about("start_board")
        );
    }
    let turn = turn.or(moves.first().map(|(side, _)| *side));
    if let Some((file, asked)) = turn.zip(asked.turn).filter(|(file, asked)| file != asked) {
        return Err(Refusal::mismatch(format!("`start_turn` is {asked}, but the file begins with {file}."))
            .about("start_turn"));
    }

    let board = board.or(asked_board);
    let terms = Terms::new(&settings, board.as_ref())?.named(file.rule_set);
    let mut events = Vec::new();
    let first = log::begin(terms, board, turn.or(asked.turn), &mut events);
    Ok(Record::begin(first, events, asked.seed.clone()).limited_by(asked))
}

/// Some servers write free handicap stones as Black's moves, with or without White's passes between them. Returns
/// how many of the first `moves` do that.
fn handicap_moves(moves: &[WrittenMove], handicap: usize, size: Size) -> Option<usize> {
    let is_pass = |property| read_move(property, size) == Ok(Move::Pass);
    let opening = moves.iter().take_while(|&&(side, property)| is_pass(property) == (side == Side::White));
    let mut stones = (1..).zip(opening).filter(|(_, (side, _))| *side == Side::Black);
    stones.nth(handicap - 1).map(|(length, _)| length)
}

fn place_handicap(moves: &[WrittenMove], size: Size) -> Result<Board, Refusal> {
    let mut board = Board::empty(size);
    for (_, stone) in moves.iter().filter(|(side, _)| *side == Side::Black) {
        board.stones.black |= read_cells(stone, size)?;
    }
    board.checked()
}

/// Many programs leave passes out, so a side that moves twice running was given its turn by one.
fn play(record: &mut Record<Go>, side: Side, chosen: Move) -> Result<(), Refusal> {
    resume_play(record)?;
    if record.turn() == Some(!side) {
        record.play(!side, Move::Pass)?;
    }
    play_recorded(record, Some(side), chosen)
}

/// The stones that are set up before the first move, if any are, and the side that `PL` names.
fn read_setup(game: &MainLine, size: Size) -> Result<(Option<Board>, Option<Side>), Refusal> {
    let first_move = game.properties.iter().find(|property| property.mover().is_some());
    let mut board = None;
    let mut turn = None;
    let mut last_line = 0;

    for property in &game.properties {
        let is_late = first_move.is_some_and(|first| property.node > first.node);
        let colour = match property.name.as_str() {
            "AB" => Some(Side::Black),
            "AW" => Some(Side::White),
            "AE" => None,
            "PL" if !is_late && !property.text().is_empty() => {
                turn = Some(read_side(property)?);
                continue;
            }
            _ => continue,
        };

        let cells = read_cells(property, size)?;
        if is_late && !cells.is_empty() {
            return Err(property.refuse("changes the board after play has begun"));
        }
        let edited = board.get_or_insert(Board::empty(size));
        *edited = edited.without(cells);
        if let Some(side) = colour {
            edited.stones[side] |= cells;
        }
        last_line = property.line;
    }

    let board = board.filter(|board| *board != Board::empty(size)).map(Board::checked).transpose();
    Ok((board.map_err(|refusal| refusal.on_line(last_line))?, turn))
}

fn read_side(property: &Property) -> Result<Side, Refusal> {
    match property.text().as_str() {
        "1" => Ok(Side::Black),
        "2" => Ok(Side::White),
        text => text.parse().map_err(|_| property.refuse("is not B or W")),
    }
}

fn read_move(property: &Property, size: Size) -> Result<Move, Refusal> {
    let text = property.text().to_ascii_lowercase();
    if matches!(text.as_str(), "" | "tt" | "pass") {
        return Ok(Move::Pass);
    }
    let (column, row) = read_point(property, &text, size).map_err(|refusal| match refusal.cause() {
        illegal::OFF_BOARD => refusal,
        _ => Refusal::not_a_move(refusal.detail),
    })?;
    Ok(Move::Play(size.point(size.cell_at(column, row))))
}

/// A point, or a rectangle given by two corners.
fn read_cells(property: &Property, size: Size) -> Result<Cells, Refusal> {
    let text = property.text().to_ascii_lowercase();
    if text.is_empty() {
        return Ok(Cells::NONE);
    }
    let (from, to) = text.split_once(':').unwrap_or((&text, &text));
    let from = read_point(property, from, size)?;
    let to = read_point(property, to, size)?;

    let span = |a: usize, b: usize| a.min(b)..=a.max(b);
    Ok(span(from.0, to.0)
        .flat_map(|column| span(from.1, to.1).map(move |row| size.cell_at(column, row)))
        .collect())
}

/// The column and row that two small letters name.
fn read_point(property: &Property, text: &str, size: Size) -> Result<(usize, usize), Refusal> {
    let &[column @ b'a'..=b'z', row @ b'a'..=b'z'] = text.trim().as_bytes() else {
        return Err(property.refuse("is not a point"));
    };
    let column = usize::from(column - b'a');
    let row = usize::from(row - b'a');
    if column.max(row) >= size.lines() {
        return Err(off_board(quote(text)).on_line(property.line));
    }
    Ok((column, row))
}
