//! From an SGF main line to a game.

use std::str::FromStr;

use super::syntax::{MainLine, Property};
use crate::game::text::quote;
use crate::game::{Record, Refusal, Settings, Setup, Side};
use crate::games::go::bits::Cells;
use crate::games::go::board::Board;
use crate::games::go::move_list::play_recorded;
use crate::games::go::point::{Size, off_board};
use crate::games::go::terms::{first_turn, is_komi};
use crate::games::go::{Go, Move, illegal};

/// Replays a main line. `asked` supplies what the file leaves out, and must agree with the rest.
pub(in crate::games::go) fn read(game: &MainLine, asked: &Setup) -> Result<Record<Go>, Refusal> {
    let asked_board = asked.board.as_deref().map(Board::read).transpose()?;
    let (size, mut settings) = game.settings(&asked.settings)?;
    let mut moves = game.moves();
    let (mut board, mut turn) = game.setup(size)?;

    // Some servers write free handicap stones as moves.
    let handicap = usize::from(settings.handicap.unwrap_or(0));
    if handicap >= 2
        && board.is_none()
        && let Some(stones) = moves.get(..handicap)
        && stones.iter().all(|(side, _)| *side == Side::Black)
    {
        let mut placed = Board::empty(size);
        for (_, stone) in stones {
            placed.stones.black |= stone.cells(size)?;
        }
        board = Some(placed);
        turn = Some(Side::White);
        moves.drain(..handicap);
    }

    if board.zip(asked_board).is_some_and(|(file, asked)| file != asked) {
        return Err(Refusal::mismatch("`start_board` differs from the file's setup stones."));
    }
    let turn = turn.or(moves.first().map(|(side, _)| *side));
    if let Some((file, asked)) = turn.zip(asked.turn).filter(|(file, asked)| file != asked) {
        return Err(Refusal::mismatch(format!("`start_turn` is {asked}, but the file begins with {file}.")));
    }

    let board = board.or(asked_board);
    let usual_turn = board.map(|_| first_turn(handicap as u8));
    settings.ko.get_or_insert_with(|| "simple".to_owned());
    let turn = turn.or(asked.turn).or(usual_turn);
    let setup = Setup { board: board.map(|board| board.text()), turn, settings, ..asked.clone() };
    let mut record = Record::<Go>::start(&setup)?;

    for (index, (side, property)) in moves.into_iter().enumerate() {
        let chosen = property.as_move(size).map_err(|refusal| refusal.at(index))?;
        play_recorded(&mut record, Some(side), chosen).map_err(|refusal| {
            refusal.within(format!("Line {}, move {}", property.line, index + 1)).at(index)
        })?;
    }
    record.set_recorded_result(game.find("RE").map(Property::text));
    Ok(record)
}

impl MainLine<'_> {
    /// The first value of a property that is not blank.
    fn find(&self, name: &str) -> Option<&Property<'_>> {
        self.properties.iter().find(|property| property.name == name && !property.text().is_empty())
    }

    /// Whether the tree names no other game than Go.
    pub(in crate::games::go) fn is_go(&self) -> bool {
        self.find("GM").is_none_or(|game| game.text() == "1")
    }

    fn number<T: FromStr>(
        &self,
        name: &str,
        is_valid: impl Fn(&T) -> bool,
        fault: &str,
    ) -> Result<Option<T>, Refusal> {
        let Some(property) = self.find(name) else { return Ok(None) };

        // Some servers write a decimal comma.
        let number = property.text().replace(',', ".").parse().ok();
        number.filter(is_valid).map(Some).ok_or_else(|| property.refuse(fault))
    }

    fn settings(&self, asked: &Settings) -> Result<(Size, Settings), Refusal> {
        self.number("GM", |&game: &u8| game == 1, "is another game than Go")?;
        let size = self.find("SZ").map_or(Ok(Size::Nineteen), |property| {
            let is_named = |size: &Size| {
                [size.lines().to_string(), format!("{0}:{0}", size.lines())].contains(&property.text())
            };
            Size::ALL.into_iter().find(is_named).ok_or_else(|| property.refuse("is not 9, 13 or 19"))
        })?;

        let komi = self.number("KM", |&komi| is_komi(komi), "is not a multiple of 0.5 from -1000 to 1000")?;
        let handicap = self.number("HA", |_: &u8| true, "is not a number of stones")?;

        let written = Settings { size: Some(size.lines() as u8), komi, handicap, ..Settings::default() };
        asked.check_agree(&written)?;
        let komi = komi.or(asked.komi);
        let handicap = handicap.or(asked.handicap);
        Ok((size, Settings { komi, handicap, ko: asked.ko.clone(), ..written }))
    }

    fn moves(&self) -> Vec<(Side, &Property<'_>)> {
        self.properties.iter().filter_map(|property| Some((property.mover()?, property))).collect()
    }

    /// The stones that are set up before the first move, if any are, and the side that `PL` names.
    fn setup(&self, size: Size) -> Result<(Option<Board>, Option<Side>), Refusal> {
        let first_move = self.properties.iter().find(|property| property.mover().is_some());
        let mut board = None;
        let mut turn = None;
        let mut last_line = 0;

        for property in &self.properties {
            let is_late = first_move.is_some_and(|first| property.node > first.node);
            let colour = match property.name.as_str() {
                "AB" => Some(Side::Black),
                "AW" => Some(Side::White),
                "AE" => None,
                "PL" if !is_late => {
                    turn = Some(property.side()?);
                    continue;
                }
                _ => continue,
            };

            let cells = property.cells(size)?;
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
        Ok((board.map_err(|refusal| refusal.within(format!("Line {last_line}")))?, turn))
    }
}

impl Property<'_> {
    fn mover(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.name.eq_ignore_ascii_case(side.letter()))
    }

    fn side(&self) -> Result<Side, Refusal> {
        match self.text().as_str() {
            "1" => Ok(Side::Black),
            "2" => Ok(Side::White),
            text => text.parse().map_err(|_| self.refuse("is not B or W")),
        }
    }

    fn as_move(&self, size: Size) -> Result<Move, Refusal> {
        let text = self.text().to_ascii_lowercase();
        if matches!(text.as_str(), "" | "tt" | "pass") {
            return Ok(Move::Pass);
        }
        let (column, row) = self.place(&text, size).map_err(|refusal| match refusal.cause() {
            illegal::OFF_BOARD => refusal,
            _ => Refusal::not_a_move(refusal.detail),
        })?;
        Ok(Move::Play(size.point(size.cell_at(column, row))))
    }

    /// A point, or a rectangle given by two corners.
    fn cells(&self, size: Size) -> Result<Cells, Refusal> {
        let text = self.text().to_ascii_lowercase();
        if text.is_empty() {
            return Ok(Cells::NONE);
        }
        let (from, to) = text.split_once(':').unwrap_or((&text, &text));
        let (from, to) = (self.place(from, size)?, self.place(to, size)?);

        let span = |a: usize, b: usize| a.min(b)..=a.max(b);
        Ok(span(from.0, to.0)
            .flat_map(|column| span(from.1, to.1).map(move |row| size.cell_at(column, row)))
            .collect())
    }

    /// The column and row that two small letters name.
    fn place(&self, text: &str, size: Size) -> Result<(usize, usize), Refusal> {
        let &[column @ b'a'..=b'z', row @ b'a'..=b'z'] = text.trim().as_bytes() else {
            return Err(self.refuse("is not a point"));
        };
        let (column, row) = (usize::from(column - b'a'), usize::from(row - b'a'));
        if column.max(row) >= size.lines() {
            return Err(off_board(quote(text)).within(format!("Line {}", self.line)));
        }
        Ok((column, row))
    }
}
