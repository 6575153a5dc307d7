//! Every public Rust item of release 88ba862, with its type. Nothing here runs: a break fails to compile.
//!
//! The supertrait that seals `Game` was never documented, so only its `Move` is here.

#![allow(dead_code, reason = "compiling is the test")]
#![allow(clippy::type_complexity, reason = "signatures are spelled out in full")]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Index, IndexMut, Not};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use outflank::game::{
    Actor, BySide, Event, Game, Outcome, Ply, Record, Refusal, Seed, Settings, Setup, Side, Stop,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The type has these traits, besides those that every public type has.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + $($bounds)+>() {}
        check::<$type>();
    }};
}

/// The struct has these public fields, of exactly these types.
macro_rules! has_fields {
    ($type:ty { $($field:ident: $field_type:ty),+ $(,)? }) => {
        $(let _: fn($type) -> $field_type = |value| value.$field;)+
    };
}

/// The enum has these variants and no others, and each casts to the number that it did.
macro_rules! has_discriminants {
    ($type:ty { $($variant:ident = $number:literal),+ }) => {
        let _ = |value: $type| match value { $(<$type>::$variant => ()),+ };
        const { $(assert!(<$type>::$variant as u8 == $number);)+ }
    };
}

fn sides() {
    implements!(Side: Copy + Ord + Hash + Display + Not<Output = Side> + FromStr<Err = Refusal>);
    implements!(Side: Serialize + DeserializeOwned);
    has_discriminants!(Side { Black = 0, White = 1 });
    const _: [Side; 2] = Side::BOTH;
    const _: &str = Side::Black.name();
    const _: &str = Side::Black.letter();

    implements!(BySide<u8>: Copy + Default + Eq + Hash + Serialize + DeserializeOwned);
    implements!(BySide<String>: Index<Side, Output = String> + IndexMut<Side>);
    let _ = BySide { black: 0, white: 0 };
}

fn by_side<T, U>(value_of: impl FnMut(Side) -> T, convert: impl FnMut(T) -> U) -> BySide<U> {
    BySide::<T>::from_fn(value_of).map::<U>(convert)
}

fn events() {
    implements!(Actor: Copy + Eq + From<Side> + Serialize + DeserializeOwned);
    has_discriminants!(Actor { Black = 0, White = 1, System = 2 });
    let _: fn(Actor) -> Option<Side> = Actor::side;

    implements!(Event: Eq + Serialize + DeserializeOwned);
    has_fields!(Event { actor: Actor, kind: String, notation: Option<String>, payload: Map<String, Value> });
}

#[cfg(feature = "service")]
fn schemas() {
    implements!(Side: utoipa::ToSchema);
    implements!(Actor: utoipa::ToSchema);
    implements!(Event: utoipa::ToSchema);
}

fn endings() {
    implements!(Outcome: PartialEq);
    has_fields!(Outcome {
        winner: Option<Side>,
        reason: &'static str,
        score: Option<BySide<f64>>,
        margin: Option<&'static str>,
    });
    let _: fn(&Outcome) -> BySide<u8> = Outcome::places;

    implements!(Stop: Eq);
    let _: [fn(Side) -> Stop; 3] = [Stop::Resign, Stop::Timeout, Stop::AbandonedBy];
    let _: fn(Side, String) -> Stop = Stop::Forfeit;
    let _: Stop = Stop::Abandon;

    implements!(Refusal: Eq + Error);
    has_fields!(Refusal { code: &'static str, detail: String, legal: Option<Vec<String>>, at: Option<usize> });
}

fn setups(board: impl Into<String>, variant: impl ToString) {
    implements!(Seed: Eq + From<[u8; 32]> + FromStr<Err = Refusal>);
    let _: fn(&Seed) -> &[u8] = Seed::as_bytes;
    let _: [fn(&Seed) -> String; 2] = [Seed::to_hex, Seed::sha256_hex];

    implements!(Settings: Default + PartialEq);
    has_fields!(Settings {
        variant: Option<String>,
        size: Option<u8>,
        komi: Option<f64>,
        handicap: Option<u8>,
        ko: Option<String>,
        scoring: Option<String>,
    });

    implements!(Setup: Default + PartialEq);
    has_fields!(Setup { board: Option<String>, turn: Option<Side>, seed: Option<Seed>, settings: Settings });
    let _: fn(Setup, Seed) -> Setup = Setup::with_seed;
    let _: Setup = Setup::with_variant(Setup::from_board(board, Side::Black), variant);
}

fn any_game<G: Game>() {
    fn is_position<T: Clone + Debug + Send + Sync + 'static>() {}
    fn is_move<T: Clone + Debug + Display + PartialEq + Send + Sync>() {}
    is_position::<G>();
    is_move::<G::Move>();

    let _: &'static str = <G as Game>::NAME;
    let _: fn(&G) -> Option<Side> = Game::turn;
    let _: fn(&G) -> Vec<G::Move> = Game::legal;
    let _: fn(&G, &str) -> Result<G::Move, Refusal> = Game::read_move;
    let _: fn(&G) -> String = Game::board;
    let _: fn(&G) -> BySide<u32> = Game::counts;
    let _: fn(&G) -> Option<Outcome> = Game::outcome;
    let _: fn(&G) -> &'static str = Game::phase;
    let _: fn(&G) -> Settings = Game::settings;
    let _: fn(&G) -> Option<[u8; 2]> = Game::dice;
}

fn any_record<G: Game>() {
    fn is_shareable<T: Clone + Debug + Send + Sync>() {}
    is_shareable::<Record<G>>();

    let _: fn(&Setup) -> Result<Record<G>, Refusal> = Record::start;
    let _: fn(&str, &Setup) -> Result<Record<G>, Refusal> = Record::from_transcript;
    let _: fn(&[Event], Option<&Seed>) -> Result<Record<G>, Refusal> = Record::from_events;
    let _: fn(&mut Record<G>, Side, G::Move) -> Result<(), Refusal> = Record::play;
    let _: fn(&mut Record<G>, Option<Side>, &str) -> Result<(), Refusal> = Record::play_text;
    let _: fn(&mut Record<G>, Stop) -> Result<(), Refusal> = Record::stop;
    let _: fn(&mut Record<G>, [u8; 2]) -> Result<(), Refusal> = Record::give_dice;
    let _: [fn(&Record<G>) -> &G; 2] = [Record::game, Record::first_position];
    let _: fn(&Record<G>) -> Option<Side> = Record::turn;
    let _: fn(&Record<G>) -> Vec<G::Move> = Record::legal;
    let _: fn(&Record<G>) -> Option<&Outcome> = Record::outcome;
    let _: fn(&Record<G>) -> &[Ply<G::Move>] = Record::plies;
    let _: fn(&Record<G>) -> &[Event] = Record::events;
    let _: fn(&Record<G>) -> String = Record::transcript;
    let _: fn(&Record<G>) -> Option<&Seed> = Record::seed;
    let _: [fn(&Record<G>) -> Option<&str>; 3] = [Record::recorded_result, Record::event, Record::date];
    let _: fn(&Record<G>, Side) -> Option<&str> = Record::player;

    implements!(Ply<u8>: PartialEq);
    has_fields!(Ply<G::Move> { side: Side, played: G::Move });
}

fn reversi() {
    use outflank::reversi::{Move, Reversi, Square, Variant};

    implements!(Reversi: Game + Copy + Eq + Hash);
    implements!(Record<Reversi>: Sized);
    let _: fn(&Reversi) -> Vec<Move> = Game::legal;
    let _: fn(&Reversi, Square) -> Option<Side> = Reversi::disc;
    let _: fn(&Reversi) -> Variant = Reversi::variant;
    let _: fn(&Reversi, Square) -> Vec<Square> = Reversi::flips;

    implements!(Variant: Copy + Default + Eq + Hash + Display + FromStr<Err = Refusal>);
    has_discriminants!(Variant { Historic = 0, Othello = 1 });

    implements!(Move: Copy + Eq + Hash + Display + FromStr<Err = Refusal>);
    let _: fn(Square) -> Move = Move::Place;
    let _: fn(Move) -> Option<Square> = Move::square;
    let _ = |played| match played {
        Move::Place(_) | Move::Pass => (),
    };

    implements!(Square: Copy + Ord + Hash + Display + FromStr<Err = Refusal>);
    const A1: Square = Square::from_index(0_usize).unwrap();
    const _: [usize; 3] = [Square::index(A1), Square::column(A1), Square::row(A1)];
}

fn checkers() {
    use outflank::checkers::{Checkers, Move, Piece, Position, Square};

    implements!(Checkers: Game + PartialEq);
    implements!(Record<Checkers>: Sized);
    let _: fn(&Checkers) -> Vec<Move> = Game::legal;
    let _: fn(&Checkers) -> Position = Checkers::position;
    let _: fn(&Checkers) -> usize = Checkers::quiet_plies;

    implements!(Position: Copy + Eq + Hash + Display);
    const _: Position = Position::START;
    let _: [fn(&str) -> Result<Position, Refusal>; 2] = [Position::from_fen, Position::from_fen_strict];
    let _: fn(&Position) -> Side = Position::turn;
    let _: fn(&Position, Square) -> Option<Piece> = Position::piece_at;
    let _: [fn(&Position, Side) -> u32; 2] = [Position::men, Position::kings];
    let _: fn(&Position) -> [i8; 33] = Position::to_array;
    let _: fn(&Position) -> Vec<Move> = Position::legal;
    let _: fn(&Position, Side) -> Box<dyn Iterator<Item = (Square, Piece)> + Send + Sync> =
        |position, side| Box::new(position.pieces(side));

    implements!(Move: Copy + Eq + Hash + Display);
    const _: Move = Move::DRAW;
    let _: fn(&Move) -> &[Square] = Move::path;
    let _: fn(&Move) -> bool = Move::is_jump;

    implements!(Square: Copy + Ord + Hash + Display);
    const FIRST: Square = Square::new(1_u8).unwrap();
    const _: [u8; 3] = [Square::number(FIRST), Square::row(FIRST), Square::column(FIRST)];
    let _: Box<dyn Iterator<Item = Square> + Send + Sync> = Box::new(Square::all());

    implements!(Piece: Copy + Eq + Hash);
    const _: Side = Piece::side(Piece::Man(Side::Black));
    const _: bool = Piece::is_king(Piece::King(Side::Black));
    let _ = |piece| match piece {
        Piece::Man(_) | Piece::King(_) => (),
    };
}

fn backgammon() {
    use outflank::backgammon::{Backgammon, Dice, Opening, Step, Turn};

    implements!(Backgammon: Game + Eq);
    implements!(Record<Backgammon>: Sized);
    let _: fn(&Backgammon) -> Vec<Turn> = Game::legal;
    let _: fn(&Backgammon, Side, u8) -> u8 = Backgammon::checkers;
    let _: [fn(&Backgammon) -> String; 2] = [Backgammon::position_id, Backgammon::xgid];

    implements!(Dice: Copy + Eq + Display);
    let _: fn([u8; 2]) -> Result<Dice, Refusal> = Dice::new;
    let _: fn(&Seed, u64) -> Dice = Dice::from_seed;
    let _: fn(Dice) -> [u8; 2] = Dice::faces;
    let _: fn(Dice) -> bool = Dice::is_double;

    implements!(Opening: Copy + Eq);
    has_fields!(Opening { first: Side, dice: Dice, number: u64 });
    let _: fn(&Seed) -> Opening = Opening::from_seed;

    implements!(Step: Copy + Default + Eq + Display);
    has_fields!(Step { from: u8, to: u8, hit: bool });

    implements!(Turn: Copy + Eq + Display);
    let _: fn(&Turn) -> Dice = Turn::dice;
    let _: fn(&Turn) -> &[Step] = Turn::steps;
}

fn go() {
    use outflank::go::{Action, Counting, Go, Move, Point, Score};

    implements!(Go: Game);
    let _: fn(&Go) -> Vec<Move> = Game::legal;
    let _: [fn(&Go) -> u8; 2] = [Go::size, Go::disputes];
    let _: fn(&Go) -> f64 = Go::komi;
    let _: fn(&Go, Point) -> Option<Side> = Go::stone;
    let _: [fn(&Go) -> Vec<Point>; 3] = [Go::unconditionally_alive, Go::dead, Go::seki];
    let _: fn(&Go) -> Option<Score> = Go::score;

    implements!(Record<Go>: Sized);
    let _: fn(&Record<Go>) -> Vec<(Side, Action)> = Record::actions;

    implements!(Move: Copy + Eq + Hash + Display + FromStr<Err = Refusal>);
    let _: [fn(Point) -> Move; 5] = [Move::Play, Move::Mark, Move::Unmark, Move::Seki, Move::Unseki];
    let _: fn(Move) -> &'static str = Move::kind;
    let _: fn(Move) -> Option<Point> = Move::point;
    let _ = |played| match played {
        Move::Play(_) | Move::Mark(_) | Move::Unmark(_) | Move::Seki(_) | Move::Unseki(_) => (),
        Move::Pass | Move::Done | Move::Accept | Move::Dispute => (),
    };

    implements!(Action: Copy + Eq + Hash + Display);
    let _: fn(Point) -> Action = Action::Handicap;
    let _: fn(Move) -> Action = Action::Move;
    let _: fn(Action, Side) -> String = Action::describe;
    let _ = |action| match action {
        Action::Handicap(_) | Action::Move(_) | Action::Resign => (),
    };

    implements!(Point: Copy + Eq + Hash + Display + FromStr<Err = Refusal>);
    let _: fn(u8, u8) -> Option<Point> = Point::new;
    let _: [fn(Point) -> u8; 2] = [Point::column, Point::row];

    implements!(Counting: Copy + Eq);
    has_discriminants!(Counting { Territory = 0, Area = 1 });
    let _: fn(Counting) -> &'static str = Counting::name;

    implements!(Score: Copy + PartialEq);
    has_fields!(Score {
        counting: Counting,
        totals: BySide<f64>,
        territory: BySide<u32>,
        prisoners: BySide<u32>,
        area: BySide<u32>,
        dame: u32,
    });
    let _: fn(&Score, Side) -> f64 = Score::lead;
    let _: fn(&Score) -> Option<Side> = Score::winner;
}
