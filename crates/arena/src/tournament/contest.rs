//! A tournament's field, its format and its games: what pairing and ranking work on.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use outflank_engines::erased::GameType;
use outflank_rules::game::text::quote;
use outflank_rules::game::{BySide, Side};

use crate::wire::contest::{Anchor, Format};
use crate::wire::limits::within;
use crate::wire::tournament::TournamentGame;
use crate::wire::{Detail, Limits, Problem, Remedy};

/// The rounds that a level pairing of a knockout may play beyond its own.
const EXTRA_ROUNDS: u32 = 3;
const MAX_ANCHOR_ELO: f64 = 100_000.0;

/// What identifies a game within a tournament. A pair's games sort together, in the order of their rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GameKey {
    /// The two bots' places in the field, with the earlier first.
    pub pair: [usize; 2],
    pub round: u32,
    is_first_white: bool,
}

impl GameKey {
    pub(super) fn new(BySide { black, white }: BySide<usize>, round: u32) -> GameKey {
        GameKey { pair: [black.min(white), black.max(white)], round, is_first_white: black > white }
    }

    /// Returns the key of the other game of this round.
    pub(super) fn with_colours_swapped(self) -> GameKey {
        GameKey { is_first_white: !self.is_first_white, ..self }
    }

    pub(super) fn bots(self) -> BySide<usize> {
        let [first, second] = self.pair;
        if self.is_first_white {
            BySide { black: second, white: first }
        } else {
            BySide { black: first, white: second }
        }
    }
}

/// A tournament's finished games.
pub type Games = BTreeMap<GameKey, TournamentGame>;

/// Returns the games between two bots, in the order of their rounds. The bots may be given in either order.
pub(super) fn games_of_pair(
    games: &Games,
    [a, b]: [usize; 2],
) -> impl Iterator<Item = (&GameKey, &TournamentGame)> {
    let first = GameKey::new(BySide { black: a.min(b), white: a.max(b) }, 0);
    games.range(first..).take_while(move |(key, _)| key.pair == first.pair)
}

/// What one bot took from one game, or from several.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Share {
    pub half_points: u32,
    /// This is zero in a type of game that has no discs. A game that was stopped gives them all to its winner.
    pub discs: u32,
}

impl Share {
    pub(super) fn of(game_type: GameType, game: &TournamentGame, side: Side) -> Share {
        let half_points = game.result.winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        let discs = match (game_type.discs, &game.result.score) {
            (None, _) => 0,
            (Some(all), None) => all / 2 * half_points,
            (Some(_), Some(score)) if side == Side::Black => score.black.0 as u32,
            (Some(_), Some(score)) => score.white.0 as u32,
        };
        Share { half_points, discs }
    }

    /// Adds up what `bot` took from `games`, all of which it must have played in.
    pub(super) fn total<'a>(
        game_type: GameType,
        games: impl Iterator<Item = (&'a GameKey, &'a TournamentGame)>,
        bot: usize,
    ) -> Share {
        games.fold(Share::default(), |total, (key, game)| {
            let side = if key.bots().black == bot { Side::Black } else { Side::White };
            let share = Share::of(game_type, game, side);
            Share { half_points: total.half_points + share.half_points, discs: total.discs + share.discs }
        })
    }
}

/// Whether a bot takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Playing,
    /// It takes part, but its games have to wait, since it failed a warm-up call or has changed.
    Absent,
    /// It failed its warm-up call before it had any part in the tournament, or came too late to be paired.
    Excluded,
    Withdrawn,
}

/// The bots, each known by its place in the order of entry.
#[derive(Clone)]
pub(super) struct Field {
    pub names: Vec<Arc<str>>,
    pub statuses: Vec<Status>,
    places: HashMap<Arc<str>, usize>,
}

impl Field {
    /// A name that comes again keeps its first place.
    pub(super) fn new(names: impl IntoIterator<Item = Arc<str>>) -> Field {
        let mut field = Field { names: Vec::new(), statuses: Vec::new(), places: HashMap::new() };
        for name in names {
            if field.place(&name).is_none() {
                field.places.insert(name.clone(), field.names.len());
                field.names.push(name);
                field.statuses.push(Status::Playing);
            }
        }
        field
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn place(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// Finds the place of a name from a stored game or pairing, and refuses a name that is not in the field.
    pub(super) fn require_place(&self, name: &str) -> Result<usize, Problem> {
        self.place(name).ok_or_else(|| {
            Problem::mismatch(Detail::with_remedy(
                format!("{} is not among the bots.", quote(name)),
                Remedy::Withdraw,
            ))
        })
    }

    pub(super) fn bots_of(&self, game: &TournamentGame) -> Result<BySide<usize>, Problem> {
        Ok(BySide { black: self.require_place(&game.black)?, white: self.require_place(&game.white)? })
    }

    /// A name that is not in the field changes nothing.
    pub(super) fn set_status(&mut self, name: &str, status: Status) {
        if let Some(place) = self.place(name) {
            self.statuses[place] = status;
        }
    }

    /// Says whether a bot takes part, even if it is absent for now.
    pub(super) fn is_playing(&self, bot: usize) -> bool {
        matches!(self.statuses[bot], Status::Playing | Status::Absent)
    }

    pub(super) fn is_absent(&self, bot: usize) -> bool {
        self.statuses[bot] == Status::Absent
    }

    /// Says whether a bot of this name is in the field and playing.
    pub(super) fn has_player(&self, name: &str) -> bool {
        self.place(name).is_some_and(|bot| self.is_playing(bot))
    }

    pub(super) fn playing(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&bot| self.is_playing(bot))
    }
}

/// Who takes part in a tournament, and in what format. It does not say how to call the bots.
#[derive(Clone)]
pub(super) struct Contest {
    pub game_type: GameType,
    pub field: Field,
    pub format: Format,
    /// The number of rounds that each pair plays, before any extra rounds of a knockout.
    pub rounds: u32,
    pub stages: u32,
    pub anchor: Option<Anchor>,
    /// In a league, how many other entrants each version is to meet. A league has no schedule.
    pub opponents: Option<u32>,
}

impl Contest {
    /// Checks the size of a tournament. With no `stages`, a Swiss has enough to find a winner.
    pub(super) fn new(
        game_type: GameType,
        field: Field,
        format: Format,
        games_per_pair: u32,
        stages: Option<u32>,
        limits: &Limits,
    ) -> Result<Contest, Problem> {
        check_games_per_pair(games_per_pair, limits)?;
        let stages = count_stages(format, field.len(), stages)?;
        let contest = Contest {
            game_type,
            field,
            format,
            rounds: games_per_pair / 2,
            stages,
            anchor: None,
            opponents: None,
        };
        let games = 2 * contest.max_rounds() as usize * contest.pairs();
        if games > limits.games as usize {
            return Err(Problem::bad_field(
                "bots",
                format!("and `games_per_pair` make {games} games; the most is {}.", limits.games),
            ));
        }
        Ok(contest)
    }

    /// Makes one contest of several tournaments, in which any two bots may have met.
    pub(super) fn ladder(game_type: GameType, field: Field, rounds: u32) -> Contest {
        Contest {
            game_type,
            field,
            format: Format::RoundRobin,
            rounds,
            stages: 1,
            anchor: None,
            opponents: None,
        }
    }

    /// Whether it is a league that surely has games left: one of its bots has none yet, or a pair has only some.
    pub(super) fn is_league_cut_short(&self, games: &Games) -> bool {
        if self.opponents.is_none() {
            return false;
        }
        let with_games: HashSet<usize> = games.keys().flat_map(|key| key.pair).collect();
        let has_idle_bot = !games.is_empty() && self.field.playing().any(|bot| !with_games.contains(&bot));
        has_idle_bot || games.keys().any(|key| !games.contains_key(&key.with_colours_swapped()))
    }

    /// Counts the pairs that meet, if every bot plays.
    pub(super) fn pairs(&self) -> usize {
        let bots = self.field.len();
        match self.format {
            Format::RoundRobin => bots * bots.saturating_sub(1) / 2,
            Format::Gauntlet | Format::Knockout => bots.saturating_sub(1),
            Format::Swiss => bots / 2 * self.stages as usize,
        }
    }

    /// Returns the most rounds that one pair may play.
    pub(super) fn max_rounds(&self) -> u32 {
        if self.format == Format::Knockout { self.rounds + EXTRA_ROUNDS } else { self.rounds }
    }

    /// Returns the position of a round's opening in the list. Each stage has openings of its own.
    pub(super) fn opening_number(&self, stage: u32, round: u32) -> u32 {
        stage.wrapping_mul(self.max_rounds()).wrapping_add(round)
    }
}

pub(super) fn check_games_per_pair(games: u32, limits: &Limits) -> Result<(), Problem> {
    within("games_per_pair", games, 2..=limits.games)?;
    if games % 2 == 1 {
        let rule = format!("is {games}, but must be even: each opening is played twice.");
        return Err(Problem::bad_field("games_per_pair", rule));
    }
    Ok(())
}

/// Returns the number of stages, and checks any that is `asked` for.
///
/// A Swiss may have at most half as many stages as bots. Each bot has then always yet to meet half of the
/// field, and by Dirac's theorem such a field can be paired whatever came before.
fn count_stages(format: Format, bots: usize, asked: Option<u32>) -> Result<u32, Problem> {
    let to_find_a_winner = bots.next_power_of_two().ilog2().max(1);
    let max = bots.div_ceil(2).max(1) as u32;
    match (format, asked) {
        (Format::Swiss, Some(stages)) if stages > max => Err(Problem::bad_field(
            "stages",
            format!(
                "is {stages}, but {bots} bots are sure of new opponents for only {max}. For more games, \
             raise the games for each pair, or play a round robin."
            ),
        )),
        (Format::Swiss, Some(stages)) => within("stages", stages, 1..=max),
        (_, Some(_)) => Err(Problem::bad_field("stages", "goes only with the format `swiss`.")),
        (Format::Swiss | Format::Knockout, None) => Ok(to_find_a_winner),
        (Format::RoundRobin | Format::Gauntlet, None) => Ok(1),
    }
}

pub(super) fn check_anchor(anchor: Option<Anchor>, field: &Field) -> Result<Option<Anchor>, Problem> {
    match &anchor {
        Some(Anchor { name, .. }) if field.place(name).is_none() => {
            Err(Problem::bad_field("anchor", format!("has {}, which is no bot's name.", quote(name))))
        }
        Some(Anchor { elo, .. }) if !(-MAX_ANCHOR_ELO..=MAX_ANCHOR_ELO).contains(elo) => Err(
            Problem::bad_field("anchor", format!("has {elo} Elo; the most is {MAX_ANCHOR_ELO} either way.")),
        ),
        _ => Ok(anchor),
    }
}

/// Warns if the bots fall into separate groups, since ratings compare only bots that a chain of games
/// connects.
pub(super) fn notice_of_groups(field: &Field, games: &Games) -> Option<String> {
    let mut group_of: Vec<usize> = (0..field.len()).collect();
    for key in games.keys() {
        let [kept, joined] = key.pair.map(|bot| group_of[bot]);
        if kept != joined {
            group_of.iter_mut().filter(|group| **group == joined).for_each(|group| *group = kept);
        }
    }

    let groups = games.keys().map(|key| group_of[key.pair[0]]).collect::<HashSet<_>>().len();
    (groups > 1).then(|| {
        format!("The bots fall into {groups} groups that have no opponent in common. Ratings compare only within a group.")
    })
}
