//! Backgammon as a [`Game`]: whose turn it is, where its dice come from, and its log.

use std::collections::HashMap;

use super::board::Board;
use super::notation::WrittenTurn;
use super::position::{BAR, HalfBoard, OFF};
use super::state::Origin;
use super::turn::{Sequence, distinct, sequences};
use super::{Backgammon, Dice, Turn, dice, transcript};
use crate::game::match_score::MatchScore;
use crate::game::refereed::Refereed;
use crate::game::rules::{Rules, check_turn};
use crate::game::{BySide, Cause, Event, Game, Outcome, Record, Refusal, Seed, Setup, Side};

impl Game for Backgammon {
    type Move = Turn;

    const NAME: &'static str = "backgammon";

    fn turn(&self) -> Option<Side> {
        self.winner().is_none().then_some(self.board.mover)
    }

    fn legal(&self) -> Vec<Turn> {
        self.dice.map_or_else(Vec::new, |dice| distinct(sequences(self.board.position, dice)))
    }

    fn read_move(&self, text: &str) -> Result<Turn, Refusal> {
        self.read_turn(text, None)
    }

    fn board(&self) -> String {
        self.board.text()
    }

    fn counts(&self) -> BySide<u32> {
        self.board.halves().map(HalfBoard::pips)
    }

    fn outcome(&self) -> Option<Outcome> {
        let winner = self.winner()?;
        let points = self.board.halves()[!winner].points_lost();
        Some(Outcome {
            score: Some(BySide::from_fn(|side| if side == winner { points.into() } else { 0.0 })),
            margin: Some(Self::MARGINS[usize::from(points) - 1]),
            ..Outcome::new(Some(winner), "borne_off")
        })
    }

    fn dice(&self) -> Option<[u8; 2]> {
        self.dice.map(Dice::faces)
    }
}

impl Rules<Turn> for Backgammon {
    const ROLLS_DICE: bool = true;
    const MARGINS: &'static [&'static str] = &["single", "gammon", "backgammon"];

    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        Backgammon::begin(setup, Origin::default(), log)
    }

    fn start_from_log(given: &[Event], seed: Option<&Seed>, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        let start = &given[0];
        let seed_sha256: Option<String> = start.field("seed_sha256")?;
        if let Some(hash) = &seed_sha256 {
            if hash.len() != 64 || !hash.bytes().all(|digit| digit.is_ascii_hexdigit()) {
                return Err(Refusal::log_mismatch("Its `seed_sha256` is not 64 hexadecimal digits."));
            }
            if seed.is_some_and(|seed| seed.sha256_hex() != *hash) {
                return Err(Refusal::log_mismatch("Its `seed_sha256` is not the hash of `seed`."));
            }
        }

        let first_player = given.iter().find(|event| event.kind == "play").and_then(|play| play.actor.side());
        let origin = Origin {
            first: start.field("first")?.or(first_player),
            unseeded_turns: start.field("unseeded_turns")?.unwrap_or(0),
            seed_sha256,
            match_score: start.field("match")?.map(MatchScore::checked).transpose()?,
        };
        let board = start.field("board")?;
        let turn = start.field("turn")?;
        Backgammon::begin(&Setup { board, turn, seed: seed.cloned(), ..Setup::default() }, origin, log)
    }

    fn read_event(&self, event: &Event) -> Result<Option<Turn>, Refusal> {
        let (Some(side), "play") = (event.actor.side(), event.kind.as_str()) else { return Ok(None) };
        check_turn(side, self.board.mover)?;

        let dice = event.field("dice")?.map(Dice::new).transpose();
        let dice = dice.map_err(|refusal| Refusal::log_mismatch(refusal.detail))?;
        if let Some(logged) = dice
            && let Some(rolled) = self.other_roll(logged)
        {
            return Err(Refusal::log_mismatch(format!(
                "Its dice are {logged}, but the seed rolls {rolled}."
            )));
        }

        let text =
            event.notation.as_deref().ok_or_else(|| Refusal::log_mismatch("A `play` needs its `move`."))?;
        self.read_turn(text, dice).map(Some)
    }

    fn play(&mut self, side: Side, chosen: &Turn, log: &mut Vec<Event>) -> Result<(), Refusal> {
        check_turn(side, self.board.mover)?;
        let dice = self.dice.unwrap_or(chosen.dice());
        let legal = sequences(self.board.position, chosen.dice());
        let is_chosen = |legal: &&Sequence| legal.turn == *chosen && dice.is_same_roll(chosen.dice());
        let Some(sequence) = legal.iter().find(is_chosen) else {
            return Err(Refusal::new(Cause::NotLegal, format!("`{chosen}` is not legal with {dice}.")));
        };

        let hits = chosen.steps().iter().filter(|step| step.hit).map(|step| step.to);
        log.push(Event::player(side, "play", chosen).with("dice", dice.faces().to_vec()).changing(hits));
        self.board = Board { position: sequence.end.flipped(), mover: !side };
        self.dice = None;
        self.turns_played += 1;
        Ok(())
    }

    fn read_transcript(text: &str, setup: &Setup) -> Result<Record<Self>, Refusal> {
        transcript::read(text, setup)
    }

    fn write_transcript(record: &Record<Self>) -> String {
        transcript::write(record)
    }

    fn has_board(&self, text: &str) -> Result<bool, Refusal> {
        self.board.is_written_as(text)
    }

    fn roll(&mut self, seed: &Seed) {
        if self.winner().is_none() && self.turns_played >= self.unseeded_turns {
            self.dice = Some(dice::for_turn(seed, self.turns_played + 1));
        }
    }

    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal> {
        let dice = Dice::new(dice)?;
        self.turn().ok_or_else(Refusal::game_over)?;
        self.dice = Some(dice);
        Ok(())
    }

    fn match_score(&self) -> Option<MatchScore> {
        self.match_score
    }

    fn give_match_score(&mut self, score: MatchScore) -> Result<(), Refusal> {
        self.match_score = Some(score);
        Ok(())
    }

    fn prepare_for(&mut self, chosen: &Turn) {
        self.dice = Some(chosen.dice());
    }
}

impl Refereed for Backgammon {
    fn automatic_move(&self) -> Option<Turn> {
        let position = self.board.position;
        let is_stuck = self.dice?.faces().into_iter().all(|die| !position.can_play(die));
        if is_stuck { self.legal().pop() } else { None }
    }

    /// A roll averages 8 pips, and a hit adds to them.
    fn moves_left(&self) -> u32 {
        self.board.position.mover.pips() / 8 + 12
    }

    /// `legal` has one turn for each position that can be reached, and any route there names it. A double
    /// can have thousands, so each text is tried only against those that leave the checkers where it does.
    fn find_among(&self, legal: &[Turn], texts: &[&str]) -> Vec<Option<Turn>> {
        let position = self.board.position;
        let Some(dice) = self.dice else { return vec![None; texts.len()] };

        let listed: HashMap<_, _> = legal.iter().map(|&turn| (turn.applied_to(position), turn)).collect();
        let mut by_checkers = HashMap::<_, Vec<_>>::new();
        for sequence in sequences(position, dice) {
            by_checkers.entry(sequence.end.mover).or_default().push(sequence);
        }

        let find = |text: &&str| {
            let written = WrittenTurn::parse(text).ok()?;
            let routes = by_checkers.get(&written.mover_after(position.mover)?)?;
            let named = written.choose(position, dice, routes).ok()?;
            listed.get(&named.applied_to(position)).copied()
        };
        texts.iter().map(find).collect()
    }

    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        let on = |place| self.board.halves().map(|half| half.count(place).into());
        vec![("bar", on(BAR)), ("off", on(OFF))]
    }
}
