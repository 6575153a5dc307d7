//! The three texts of a position: 26 counts, GNU Backgammon's IDs, and the XGID.

use std::ops::Range;

use super::position::{BAR, CHECKERS, HalfBoard, OFF, Position};
use super::{Dice, diagram};
use crate::game::match_score::MatchScore;
use crate::game::rules::check_turn;
use crate::game::text::{is_blank, quote, tidy};
use crate::game::{BySide, Refusal, Setup, Side};

/// Black's bar, points 1 to 24 as White numbers them, and White's bar. White is positive.
type Counts = [i32; BAR as usize + 1];

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const ID_CHARACTERS: usize = 14;
const MATCH_ID_CHARACTERS: usize = 12;
/// A diagram with its analysis is far shorter than this.
const MAX_DIAGRAM_LINES: usize = 500;

/// A position, with its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub position: Position,
    pub mover: Side,
}

/// What a board text says, before the side to move is known for certain.
struct Parsed {
    checkers: Checkers,
    turn: Option<Side>,
    circumstances: Circumstances,
}

enum Checkers {
    Coloured(BySide<HalfBoard>),
    /// As the side on roll sees them.
    Relative(Position),
}

/// What an XGID or a match ID says beside the board.
#[derive(Clone, Copy, Default)]
pub(super) struct Circumstances {
    /// The roll to play.
    pub dice: Option<Dice>,
    pub match_score: Option<MatchScore>,
}

impl From<Checkers> for Parsed {
    fn from(checkers: Checkers) -> Parsed {
        Parsed { checkers, turn: None, circumstances: Circumstances::default() }
    }
}

impl Board {
    /// Reads a position to play from.
    pub(super) fn read(text: &str, setup: &Setup) -> Result<(Board, Circumstances), Refusal> {
        let Parsed { checkers, turn, circumstances } = parse(text)?;
        let mover = turn.map_or_else(|| setup.required_turn(), Ok)?;
        check_turn(setup.turn.unwrap_or(mover), mover)?;

        let position = match checkers {
            Checkers::Relative(position) => position,
            Checkers::Coloured(halves) => Position { mover: halves[mover], opponent: halves[!mover] },
        };
        let board = Board { position, mover };

        let can_move = |position: Position| (1..=6).any(|die| position.can_play(die));
        if !can_move(board.position) && !can_move(board.position.flipped()) {
            return Err(Refusal::bad_board("Neither side can ever move on this board."));
        }
        Ok((board, circumstances))
    }

    /// Whether `text` has these checkers.
    pub(super) fn is_written_as(self, text: &str) -> Result<bool, Refusal> {
        Ok(match parse(text)?.checkers {
            Checkers::Coloured(halves) => halves == self.halves(),
            Checkers::Relative(position) => position == self.position,
        })
    }

    pub(super) fn halves(self) -> BySide<HalfBoard> {
        BySide::from_fn(|side| if side == self.mover { self.position.mover } else { self.position.opponent })
    }

    fn counts(self) -> Counts {
        let BySide { black, white } = self.halves();
        let on = |half: HalfBoard, place| if place == OFF { 0 } else { i32::from(half.count(place)) };
        std::array::from_fn(|index| on(white, index as u8) - on(black, BAR - index as u8))
    }

    pub(super) fn text(self) -> String {
        self.counts().map(|count| count.to_string()).join(",")
    }

    /// Each count in unary and then a 0, lowest bit first, with the bytes in base 64.
    pub(super) fn position_id(self) -> String {
        let mut bits = 0u128;
        let mut length = 0;
        for half in [self.position.opponent, self.position.mover] {
            for place in 1..=BAR {
                bits |= ((1 << half.count(place)) - 1) << length;
                length += half.count(place) + 1;
            }
        }

        let bytes = bits.swap_bytes();
        (1..=ID_CHARACTERS)
            .map(|place| char::from(BASE64[(bytes >> (128 - 6 * place)) as usize % 64]))
            .collect()
    }

    pub(super) fn xgid(self, Circumstances { dice, match_score }: Circumstances) -> String {
        let characters = self.counts().map(|count| match count {
            0 => '-',
            1.. => char::from(b'A' + count as u8 - 1),
            _ => char::from(b'a' + -count as u8 - 1),
        });
        let turn = if self.mover == Side::White { 1 } else { -1 };
        let [first, second] = dice.map_or([0, 0], Dice::faces);
        let money = MatchScore { length: 0, black: 0, white: 0, cube: 1, crawford: false };
        let MatchScore { length, black, white, cube, crawford } = match_score.unwrap_or(money);
        let (checkers, doublings, crawford) =
            (String::from_iter(characters), cube.ilog2(), u8::from(crawford));
        format!("XGID={checkers}:{doublings}:0:{turn}:{first}{second}:{white}:{black}:{crawford}:{length}:10")
    }
}

/// Reads a board's text, or else the one ID of a pasted diagram.
fn parse(text: &str) -> Result<Parsed, Refusal> {
    let lines: Vec<_> = (1..).zip(text.lines()).take(MAX_DIAGRAM_LINES).collect();
    let ids: Vec<_> = diagram::ids(&lines).collect();
    match &ids[..] {
        [(_, id)] if lines.len() > 1 => parse_bare(id),
        [(_, id)] => parse_bare(text).or_else(|_| parse_bare(id)),
        _ => parse_bare(text),
    }
}

fn parse_bare(text: &str) -> Result<Parsed, Refusal> {
    let text = tidy(text);
    let after_prefix = text.split_at_checked(5).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("xgid="));
    let parsed = match (after_prefix, two_ids(text)) {
        (Some((_, xgid)), _) => parse_xgid(xgid),
        _ if text.contains(',') => parse_counts(text),
        (_, Some((position_id, match_id))) => parse_two_ids(position_id, match_id),
        _ if text.split(':').count() > 2 => parse_xgid(text),
        _ if text.len() == ID_CHARACTERS => {
            parse_position_id(text).map(|position| Checkers::Relative(position).into())
        }
        _ => Err(format!(
            "{} is not 26 counts with commas between them, a position ID of {ID_CHARACTERS} letters, or an XGID",
            quote(text)
        )),
    };
    parsed.map_err(|cause| Refusal::bad_board(format!("The board cannot be read: {cause}.")))
}

fn parse_counts(text: &str) -> Result<Parsed, String> {
    let count = |(index, field): (usize, &str)| {
        let count = tidy(field).parse::<i16>().map(i32::from);
        count.map_err(|_| format!("entry {index}, {}, is not a count of checkers", quote(tidy(field))))
    };
    let counts: Vec<i32> = text.split(',').enumerate().map(count).collect::<Result<_, _>>()?;
    Ok(Checkers::Coloured(halves(&counts)?).into())
}

fn parse_xgid(text: &str) -> Result<Parsed, String> {
    let fields: Vec<&str> = text.splitn(10, ':').map(tidy).collect();
    let count = |(index, character): (usize, char)| match character {
        '-' => Ok(0),
        'A'..='Z' => Ok(character as i32 - 'A' as i32 + 1),
        'a'..='z' => Ok('a' as i32 - character as i32 - 1),
        _ => Err(format!("entry {index} of the XGID, {character:?}, is not a letter or `-`")),
    };
    let counts: Vec<i32> = fields[0].chars().enumerate().map(count).collect::<Result<_, _>>()?;

    let turn = match fields.get(3).copied() {
        None => None,
        Some("1") => Some(Side::White),
        Some("-1") => Some(Side::Black),
        Some(other) => return Err(format!("the XGID's turn is {}, not 1 or -1", quote(other))),
    };
    let dice = match fields.get(4).copied() {
        // The letters stand for cube actions.
        None | Some("00" | "D" | "B" | "R" | "d" | "b" | "r") => None,
        Some(dice) => {
            Some(Dice::read(dice).ok_or_else(|| format!("the XGID's {} is not a roll", quote(dice)))?)
        }
    };
    let circumstances = Circumstances { dice, match_score: score_in_xgid(&fields)? };
    Ok(Parsed { checkers: Checkers::Coloured(halves(&counts)?), turn, circumstances })
}

/// An XGID's fields are the checkers, the cube's logarithm, its owner, the turn, the dice, White's score,
/// Black's score, the Crawford flag, the match's length and the highest cube.
fn score_in_xgid(fields: &[&str]) -> Result<Option<MatchScore>, String> {
    /// The length by which eXtreme Gammon sometimes means a money game.
    const UNLIMITED: &str = "99999";

    let &[_, doublings, _, _, _, white, black, crawford, length, ..] = fields else { return Ok(None) };
    if ["", "0", UNLIMITED].contains(&length) {
        return Ok(None);
    }
    let number = |name: &str, text: &str| {
        text.parse::<u32>().map_err(|_| format!("the XGID's {name} is {}, not a whole number", quote(text)))
    };
    let points = BySide { black: number("score", black)?, white: number("score", white)? };
    let is_crawford = number("Crawford flag", crawford)? == 1;
    pasted_score(number("match length", length)?, points, number("cube", doublings)?, is_crawford).map(Some)
}

/// Some programs raise the flag for as long as the Crawford rule applies, so it counts only where it can be true.
fn pasted_score(length: u32, points: BySide<u32>, doublings: u32, flag: bool) -> Result<MatchScore, String> {
    let BySide { black, white } = points;
    let score = MatchScore { length, black, white, cube: 2u32.saturating_pow(doublings), crawford: false };
    let score = MatchScore { crawford: flag && score.is_at_match_point() && doublings == 0, ..score };
    score
        .checked()
        .map_err(|refusal| format!("its score is impossible. {}", refusal.detail.trim_end_matches('.')))
}

/// The position ID and the match ID of a text that has both, in either order and with or without their labels.
fn two_ids(text: &str) -> Option<(&str, &str)> {
    let is_label = |word: &str| {
        ["position", "match", "gnubg", "gnubgid", "id"].iter().any(|label| word.eq_ignore_ascii_case(label))
    };
    let words = text.split(|character| character == ':' || is_blank(character));
    let ids: Vec<&str> = words.filter(|word| !word.is_empty() && !is_label(word)).take(3).collect();

    let [first, second] = ids[..] else { return None };
    match (first.len(), second.len()) {
        (ID_CHARACTERS, MATCH_ID_CHARACTERS) => Some((first, second)),
        (MATCH_ID_CHARACTERS, ID_CHARACTERS) => Some((second, first)),
        _ => None,
    }
}

/// Reads GNU Backgammon's two IDs. The match ID's player 0 is White, as in a `.mat` file.
fn parse_two_ids(position_id: &str, match_id: &str) -> Result<Parsed, String> {
    const DOUBLINGS: Range<u32> = 0..4;
    const ON_ROLL: Range<u32> = 6..7;
    const CRAWFORD: Range<u32> = 7..8;
    const DICE: [Range<u32>; 2] = [15..18, 18..21];
    const LENGTH: Range<u32> = 21..36;
    const POINTS: BySide<Range<u32>> = BySide { white: 36..51, black: 51..66 };

    let id = read_base64(match_id)?;
    let field = |bits: Range<u32>| ((id % (1 << bits.end)) >> bits.start) as u32;
    let turn = if field(ON_ROLL) == 0 { Side::White } else { Side::Black };
    let dice = match DICE.map(|bits| field(bits) as u8) {
        [0, 0] => None,
        faces => Some(Dice::new(faces).map_err(|_| format!("the match ID's dice are {faces:?}"))?),
    };
    let match_score = match field(LENGTH) {
        0 => None,
        length => Some(pasted_score(length, POINTS.map(field), field(DOUBLINGS), field(CRAWFORD) == 1)?),
    };
    let checkers = Checkers::Relative(parse_position_id(position_id)?);
    Ok(Parsed { checkers, turn: Some(turn), circumstances: Circumstances { dice, match_score } })
}

/// The bytes of a short ID, with the first as the lowest.
fn read_base64(text: &str) -> Result<u128, String> {
    let mut bytes = 0u128;
    for (index, character) in text.chars().enumerate() {
        let value = BASE64.iter().position(|&known| char::from(known) == character);
        let value = value.ok_or_else(|| format!("an ID cannot hold {character:?}"))?;
        bytes |= (value as u128) << (122 - 6 * index);
    }
    Ok(bytes.swap_bytes())
}

/// A position ID has, for each side and place, a 1 for each checker and then a 0. The side on roll is second.
fn parse_position_id(text: &str) -> Result<Position, String> {
    let mut bits = read_base64(text)?;
    let mut next_count = |_| {
        let count = bits.trailing_ones();
        bits >>= count + 1;
        count as i32
    };
    let opponent = half_board("the side that waits", &mut next_count)?;
    let mover = half_board("the side on roll", &mut next_count)?;

    if let Some(point) = (1..BAR).find(|&point| mover.count(point) > 0 && opponent.count(BAR - point) > 0) {
        return Err(format!("both sides have checkers on the mover's point {point}"));
    }
    if bits != 0 {
        return Err("the position ID goes on after the last point".to_owned());
    }
    Ok(Position { mover, opponent })
}

fn halves(counts: &[i32]) -> Result<BySide<HalfBoard>, String> {
    let counts: Counts = counts.try_into().map_err(|_| format!("it has {} entries, not 26", counts.len()))?;
    if counts[0] > 0 {
        return Err(
            "the first entry is Black's bar, so it cannot hold White's checkers, which are positive".into()
        );
    }
    if counts[usize::from(BAR)] < 0 {
        return Err(
            "the last entry is White's bar, so it cannot hold Black's checkers, which are negative".into()
        );
    }

    let black = half_board("Black", |place| (-counts[usize::from(BAR - place)]).max(0))?;
    let white = half_board("White", |place| counts[usize::from(place)].max(0))?;
    Ok(BySide { black, white })
}

/// Asks for the count on each place in turn. The checkers that are left over have been borne off.
fn half_board(owner: &str, count_on: impl FnMut(u8) -> i32) -> Result<HalfBoard, String> {
    let counts: Vec<i32> = (1..=BAR).map(count_on).collect();
    let total: i32 = counts.iter().sum();
    if total > CHECKERS.into() {
        return Err(format!("{owner} has {total} checkers, and the most is {CHECKERS}"));
    }
    Ok((1..=BAR)
        .zip(counts)
        .fold(HalfBoard::ALL_OFF, |half, (place, count)| half.moved(count as u8, OFF, place)))
}
