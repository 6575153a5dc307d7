//! A game with its history.

use super::header::{Field, Header};
use super::match_score::MatchScore;
use super::rules::check_turn;
use super::text::tidy;
use super::{Cause, Event, Game, Outcome, Refusal, Seed, Setup, Side, Stop, stop_note};

/// One move of a game, and who made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ply<M> {
    /// The side that moved. A ruling by the host has the side that was to move.
    pub side: Side,
    /// The move.
    pub played: M,
}

/// A game from its start: the position, the event log, and the result.
///
/// A refused call changes nothing.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    first: G,
    game: G,
    plies: Vec<Ply<G::Move>>,
    events: Vec<Event>,
    outcome: Option<Outcome>,
    seed: Option<Seed>,
    header: Header,
    /// The length of the log at which further moves are refused. It is set only while a transcript is read.
    max_events: Option<usize>,
}

impl<G: Game> Record<G> {
    /// Starts a game.
    pub fn start(setup: &Setup) -> Result<Self, Refusal> {
        setup.settings.check_declared(G::NAME, G::SETTINGS)?;
        let mut events = Vec::new();
        let game = G::start(setup, &mut events)?;
        Ok(Record::begin(game, events, setup.seed.clone()).limited_by(setup))
    }

    /// Refuses moves once the log is as long as `setup` allows.
    pub(crate) fn limited_by(self, setup: &Setup) -> Self {
        Record { max_events: setup.max_events, ..self }
    }

    /// Makes the record of a game that has just started, from the events that its start logged.
    pub(crate) fn begin(mut game: G, events: Vec<Event>, seed: Option<Seed>) -> Self {
        if let Some(seed) = &seed {
            game.roll(seed);
        }

        let mut record = Record {
            first: game.clone(),
            game,
            plies: Vec::new(),
            events,
            outcome: None,
            seed,
            header: Header::default(),
            max_events: None,
        };
        record.finish_if_over();
        record
    }

    /// Reads one game: a move list that begins at `setup`, or a file in the game's usual format.
    pub fn from_transcript(text: &str, setup: &Setup) -> Result<Self, Refusal> {
        setup.settings.check_declared(G::NAME, G::SETTINGS)?;
        Ok(Record { max_events: None, ..G::read_transcript(text, setup)? })
    }

    /// Makes a move for `side`.
    pub fn play(&mut self, side: Side, chosen: G::Move) -> Result<(), Refusal> {
        self.require_turn()?;
        if let Some(max) = self.max_events.filter(|&max| self.events.len() >= max) {
            return Err(Refusal::too_many_events(max));
        }
        if let Err(refusal) = self.game.play(side, &chosen, &mut self.events) {
            return Err(refusal.with_legal(|| self.legal_text()));
        }

        self.plies.push(Ply { side, played: chosen });
        if let Some(seed) = &self.seed {
            self.game.roll(seed);
        }
        self.finish_if_over();
        Ok(())
    }

    /// Makes a move given as text, for `side` or else the side to move. The text may also be
    /// `resign`, `timeout` or `abandon`.
    pub fn play_text(&mut self, side: Option<Side>, text: &str) -> Result<(), Refusal> {
        let turn = self.require_turn()?;
        let side = side.unwrap_or(turn);
        let text = tidy(text);

        let stops =
            [("resign", Stop::Resign(side)), ("timeout", Stop::Timeout(side)), ("abandon", Stop::Abandon)];
        if let Some((_, stop)) = stops.into_iter().find(|(word, _)| text.eq_ignore_ascii_case(word)) {
            return self.stop(stop);
        }

        match self.game.read_move(text) {
            Ok(chosen) => self.play(side, chosen),
            Err(refusal) => {
                // Out of turn, the text was read against the wrong side's position.
                check_turn(side, turn)?;
                Err(refusal.with_legal(|| self.legal_text()))
            }
        }
    }

    /// Ends the game without a move.
    pub fn stop(&mut self, stop: Stop) -> Result<(), Refusal> {
        self.concede(stop, None)
    }

    /// Ends the game without a move. The loser concedes `margin`, or by default the game's smallest margin.
    pub(crate) fn concede(&mut self, stop: Stop, margin: Option<&'static str>) -> Result<(), Refusal> {
        self.require_turn()?;

        let mut event = match &stop {
            Stop::Resign(side) => Event::player(*side, "resign", "resign"),
            Stop::Timeout(side) => Event::system("timeout").with(G::TIMEOUT_KEY, side.letter()),
            Stop::Forfeit(side, fault) => {
                Event::system("forfeit").with("colour", side.letter()).with("fault", fault.as_str())
            }
            Stop::Abandon => Event::system("abandon"),
            Stop::AbandonedBy(side) => Event::system("abandon").with("colour", side.letter()),
        };

        // The log names a margin only where it is not the smallest.
        let mut outcome = stop.outcome();
        let smallest = G::MARGINS.first().copied();
        outcome.margin = outcome.winner.and(margin.or(smallest));
        if outcome.margin.is_some() && outcome.margin != smallest {
            event = event.with("margin", outcome.margin);
        }

        self.events.push(event);
        self.finish(outcome);
        Ok(())
    }

    /// Sets the roll to play, in a game without a seed. A roll that is already waiting must be the same.
    pub fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal> {
        match self.game.dice() {
            None => self.game.give_dice(dice),
            Some([a, b]) if dice == [a, b] || dice == [b, a] => Ok(()),
            Some(rolled) => {
                Err(Refusal::mismatch(format!("`dice` is {dice:?}, but the roll is {rolled:?}."))
                    .about("dice"))
            }
        }
    }

    /// Makes the game one of a match, from its start. The score goes into the `start` event, so that it is kept
    /// wherever the log is. It replaces any that the game had.
    #[doc(hidden)]
    pub fn give_match_score(&mut self, score: MatchScore) -> Result<(), Refusal> {
        self.first.give_match_score(score.checked()?)?;
        self.game.give_match_score(score)?;
        self.events[0].payload.insert("match".to_owned(), serde_json::json!(score));
        Ok(())
    }

    /// The position now.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The position before the first move.
    pub fn first_position(&self) -> &G {
        &self.first
    }

    /// The side to move, or `None` once the game is over for any reason.
    pub fn turn(&self) -> Option<Side> {
        self.game.turn().filter(|_| self.outcome.is_none())
    }

    /// The legal moves. There are none once the game is over.
    pub fn legal(&self) -> Vec<G::Move> {
        if self.outcome.is_none() { self.game.legal() } else { Vec::new() }
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The moves so far. Turns that the rules forfeited are not among them.
    pub fn plies(&self) -> &[Ply<G::Move>] {
        &self.plies
    }

    /// The event log: the one form of a game that loses nothing. It never holds the seed.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The canonical transcript.
    pub fn transcript(&self) -> String {
        G::write_transcript(self)
    }

    /// The seed. Keep it from the players until the game is over.
    pub fn seed(&self) -> Option<&Seed> {
        self.seed.as_ref()
    }

    /// The result as the game's file wrote it, unchecked.
    pub fn recorded_result(&self) -> Option<&str> {
        self.header.get(Field::Result)
    }

    /// A player's name, where the game's file gave it.
    pub fn player(&self, side: Side) -> Option<&str> {
        self.header.get(Field::Player(side))
    }

    /// The tournament or other event, where the game's file gave it.
    pub fn event(&self) -> Option<&str> {
        self.header.get(Field::Event)
    }

    /// The date, as the game's file wrote it.
    pub fn date(&self) -> Option<&str> {
        self.header.get(Field::Date)
    }

    #[doc(hidden)]
    pub fn header(&self) -> &Header {
        &self.header
    }

    #[doc(hidden)]
    pub fn header_mut(&mut self) -> &mut Header {
        &mut self.header
    }

    /// Adds what a file says of the game. An export's note on why it stopped becomes that stop, in the log.
    pub(crate) fn with_header(mut self, mut header: Header) -> Self {
        let noted = header.get(Field::Stop).and_then(stop_note::read::<G>);
        header.remove(Field::Stop);
        if let Some((stop, margin)) = noted.filter(|_| self.turn().is_some()) {
            self.concede(stop, margin).expect("a game with a side to move can be stopped");
        }
        Record { header, ..self }
    }

    #[doc(hidden)]
    pub fn into_events(self) -> Vec<Event> {
        self.events
    }

    #[doc(hidden)]
    pub fn legal_text(&self) -> Vec<String> {
        self.legal().iter().map(ToString::to_string).collect()
    }

    /// Replays the game, and yields each move with the position that its player faced.
    #[doc(hidden)]
    pub fn history(&self) -> impl Iterator<Item = (G, &Ply<G::Move>)> {
        self.plies.iter().scan(self.first.clone(), |game, ply| {
            game.prepare_for(&ply.played);
            let faced = game.clone();

            game.play(ply.side, &ply.played, &mut Vec::new()).ok()?;
            if let Some(seed) = &self.seed {
                game.roll(seed);
            }
            Some((faced, ply))
        })
    }

    /// Returns the side to move, and refuses a game that is over.
    #[doc(hidden)]
    pub fn require_turn(&self) -> Result<Side, Refusal> {
        self.turn().ok_or_else(Refusal::game_over)
    }

    /// Returns the side that can be asked for a move. It refuses a game that is over, or that needs a roll
    /// and has none waiting.
    #[doc(hidden)]
    pub fn require_mover(&self) -> Result<Side, Refusal> {
        let side = self.require_turn()?;
        if G::ROLLS_DICE && self.game.dice().is_none() {
            return Err(Refusal::new(Cause::NoDice, "There is no roll to play: give `dice` or a `seed`."));
        }
        Ok(side)
    }

    fn finish_if_over(&mut self) {
        if let Some(outcome) = self.game.outcome() {
            self.finish(outcome);
        }
    }

    fn finish(&mut self, outcome: Outcome) {
        let winner = outcome.winner.map(Side::letter);
        let end = Event::system("game_end").with("winner", winner).with("result", outcome.reason);
        self.events.push(self.game.describe_end(end));
        self.outcome = Some(outcome);
    }
}
