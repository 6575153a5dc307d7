//! A league's results: the report on its current versions, and the ratings of those that they have replaced.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use outflank_engines::erased::GameType;
use outflank_rules::game::{Setup, Side};

use crate::statistics::elo::EloEstimate;
use crate::statistics::placing::{Score, place};
use crate::tournament::journal::Journal;
use crate::tournament::records::StoredResults;
use crate::wire::tournament::TournamentReport;
use crate::wire::{Limits, Problem};

/// All that a league's journal comes to.
pub struct Results {
    /// The report, which is the one that any reader of the journal gets.
    pub report: TournamentReport,
    /// The versions that each bot has had before its present one, the oldest first.
    pub earlier: HashMap<Arc<str>, Vec<EarlierVersion>>,
    /// The ids of the games that no new version has set aside. Those of a withdrawn bot may count again.
    pub game_ids: HashSet<String>,
}

/// A version of a bot that a later one has replaced.
pub struct EarlierVersion {
    pub version: Option<String>,
    pub games: u32,
    /// The low end of its interval, its rating on today's scale, and the high end. It has none where no chain of
    /// games leads from it to a current version.
    pub elo: Option<[f64; 3]>,
}

/// One version of one bot, with its scores against other versions.
struct Version {
    name: Arc<str>,
    label: Option<String>,
    first_game: u32,
    is_current: bool,
    scores: BTreeMap<usize, Score>,
}

impl Results {
    pub fn of(mut journal: Journal, game_type: GameType) -> Result<Results, Problem> {
        let versions = versions(&mut journal);
        let game_ids =
            journal.games().counted.iter().filter_map(|stored| stored.game.game_id.clone()).collect();
        let verified = journal.verify(game_type, &Setup::default())?;
        let report = StoredResults::combine(game_type, vec![verified], None, &[], &Limits::COMMAND_LINE)?
            .into_report();
        Ok(Results { earlier: rate_earlier(&versions, &report), report, game_ids })
    }
}

/// Lists every version that has played.
fn versions(journal: &mut Journal) -> Vec<Version> {
    let stored = journal.games();
    let games = stored.set_aside.iter().map(|stored| (&stored.game, false));
    let games = games.chain(stored.counted.iter().map(|stored| (&stored.game, true)));

    let mut versions: Vec<Version> = Vec::new();
    let mut places = HashMap::new();
    for (game, counts) in games {
        let both = game.identities().map(|(name, bot)| {
            *places.entry((name, bot.played_as())).or_insert_with(|| {
                let (name, label, scores) = (name.into(), bot.version.clone(), BTreeMap::new());
                versions.push(Version { name, label, first_game: game.index, is_current: false, scores });
                versions.len() - 1
            })
        });
        let [black, white] = both.collect::<Vec<usize>>()[..] else { continue };

        for (side, own, other) in [(Side::Black, black, white), (Side::White, white, black)] {
            let version = &mut versions[own];
            version.first_game = version.first_game.min(game.index);
            version.is_current |= counts;
            let score = version.scores.entry(other).or_default();
            score.games += 1.0;
            score.points += game.result.winner.map_or(0.5, |winner| f64::from(winner == side));
        }
    }
    versions
}

/// Rates the earlier versions by all of their games, with the current ones held at their ratings in `report`.
fn rate_earlier(versions: &[Version], report: &TournamentReport) -> HashMap<Arc<str>, Vec<EarlierVersion>> {
    let standings: HashMap<&str, _> = report.standings.iter().map(|bot| (bot.name.as_str(), bot)).collect();
    let rating_of = |version: &Version| {
        let bot = standings.get(&*version.name).filter(|bot| version.is_current && bot.games > 0)?;
        Some(EloEstimate { elo: bot.elo, low: bot.elo_low, high: bot.elo_high })
    };
    let known: Vec<_> = versions.iter().map(rating_of).collect();
    let scores: Vec<Vec<_>> =
        versions.iter().map(|version| version.scores.clone().into_iter().collect()).collect();
    let ratings = place(&scores, &known);

    let mut is_on_scale: Vec<bool> = known.iter().map(Option::is_some).collect();
    let mut reached: Vec<usize> = (0..versions.len()).filter(|&version| is_on_scale[version]).collect();
    while let Some(version) = reached.pop() {
        let opponents = versions[version].scores.keys();
        reached.extend(opponents.filter(|&&other| !std::mem::replace(&mut is_on_scale[other], true)));
    }

    let mut in_order: Vec<usize> =
        (0..versions.len()).filter(|&version| !versions[version].is_current).collect();
    in_order.sort_by_key(|&version| versions[version].first_game);
    let mut earlier: HashMap<_, Vec<_>> = HashMap::new();
    for at in in_order {
        let (Version { name, label, scores, .. }, EloEstimate { elo, low, high }) =
            (&versions[at], ratings[at]);
        earlier.entry(name.clone()).or_default().push(EarlierVersion {
            version: label.clone(),
            games: scores.values().map(|score| score.games as u32).sum(),
            elo: is_on_scale[at].then_some([low, elo, high]),
        });
    }
    earlier
}
