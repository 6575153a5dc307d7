//! A report from stored games, with the engine's review of each bot's moves if that is asked for.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use futures_util::{StreamExt, stream};
use outflank_arena::files::stored_game;
use outflank_arena::pool::memory::{Footprint, Reservation};
use outflank_arena::tournament::journal::Journal;
use outflank_arena::tournament::records::{GamePlaces, StoredResults, Verified};
use outflank_arena::wire::contest::Anchor;
use outflank_arena::wire::engine::{ReviewedMove, Strength};
use outflank_arena::wire::json::Number;
use outflank_arena::wire::limits::within;
use outflank_arena::wire::report::{Output, ReportRequest};
use outflank_arena::wire::tournament::{TournamentGame, TournamentReport, WorstMove};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::GameType;
use outflank_rules::game::{Setup, Side};

use super::Context;
use super::review::{DECISION_BYTES, check_overrun, review_move};

pub(crate) const DEFAULT_REVIEW_LEVEL: u32 = 5;
const WORST_MOVES: usize = 5;

/// A [`ReportRequest`] that has been checked, with its games verified.
pub(crate) struct ReportQuery {
    records: StoredResults,
    game_type: GameType,
    review: Option<Strength>,
    /// This is set where the report is to tell which of the journal's lines are its games.
    places: Option<GamePlaces>,
    pub output: Output,
    pub title: Option<String>,
}

impl ReportQuery {
    pub(crate) fn new(
        mut request: ReportRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<ReportQuery, Problem> {
        let output = request.output.unwrap_or_default();
        let level = match (request.review, request.level) {
            (Some(true), level) => Some(level.unwrap_or(DEFAULT_REVIEW_LEVEL)),
            (_, Some(_)) => return Err(Problem::bad_field("level", "goes only with `review`.")),
            (_, None) => None,
        };

        let title = request.title.take();
        let same = request.same.take().unwrap_or_default();
        let wants_lines = output == Output::Standings && request.journal.is_some();
        let mut journal = Journal::of_request(request)?;
        let places = wants_lines.then(|| journal.game_places());
        if output == Output::Journal && !journal.has_seed() {
            return Err(Problem::bad_request("A journal needs the tournament's `seed`.").about("seed"));
        }

        let setup = Setup { max_events: Some(limits.events as usize), ..Setup::default() };
        let journals = vec![journal.verify(game_type, &setup)?];
        Ok(ReportQuery {
            places,
            output,
            title,
            ..ReportQuery::of_journals(journals, game_type, None, &same, level, limits)?
        })
    }

    /// Combines journals, and rates as one all versions of each bot in `same`. With a `level`, the engine will
    /// review their games.
    pub(crate) fn of_journals(
        journals: Vec<Verified>,
        game_type: GameType,
        anchor: Option<Anchor>,
        same: &[String],
        level: Option<u32>,
        limits: &Limits,
    ) -> Result<ReportQuery, Problem> {
        let level = level.map(|level| within("level", level, 1..=10)).transpose()?;
        let records = StoredResults::combine(game_type, journals, anchor, same, limits)?;
        let review = level.map(|level| Strength::Level(level as u8));
        Ok(ReportQuery { records, game_type, review, places: None, output: Output::Report, title: None })
    }
}

impl Footprint for ReportQuery {
    fn footprint(&self) -> usize {
        self.records.footprint()
    }
}

/// Ranks and rates the bots, and reviews their moves if the query asks for that. `on_reviewed` is told how
/// many games have been reviewed so far, and how many there are.
pub(crate) async fn report(
    context: &Context,
    query: ReportQuery,
    memory: &mut Reservation,
    on_reviewed: impl Fn(usize, usize),
) -> Result<TournamentReport, Problem> {
    let held = query.footprint();
    let ReportQuery { records, game_type, review, places, .. } = query;
    // Rating a large field takes long enough to keep a worker's other connections waiting.
    let rating = tokio::task::spawn_blocking(move || {
        let report = records.into_report();
        TournamentReport { game_lines: places.map(|places| places.lines_of(&report.games)), ..report }
    });
    let mut report = rating.await.map_err(|_| Problem::internal())?;

    if let Some(strength) = review {
        let moves = || report.games.iter().map(|game| game.moves.len());
        let (count, max) = (moves().sum::<usize>(), context.limits.report_moves);
        if count > max as usize {
            let detail = format!("The games have {count} moves; this server reviews {max}.");
            return Err(Problem::too_large(detail).about("games"));
        }
        context.pool().admit_series()?;
        let in_review = context.pool().slots() * moves().max().unwrap_or(0) * DECISION_BYTES;
        memory.grow_to(held + in_review).await?;

        let mut losses = review_games(context, game_type, &report.games, strength, on_reviewed).await?;
        for standing in &mut report.standings {
            let Losses { moves, total, worst } = losses.remove(standing.name.as_str()).unwrap_or_default();
            standing.mean_loss = (moves > 0).then(|| Number::rounded(total / moves as f64, 4).0);
            standing.worst_moves = worst;
        }
    }
    Ok(report)
}

/// What one bot's moves lost.
#[derive(Default)]
struct Losses {
    moves: usize,
    total: f64,
    /// The mistakes that lost most, with the worst first.
    worst: Vec<WorstMove>,
}

impl Losses {
    fn add(&mut self, index: u32, ReviewedMove { ply, played, best, loss, mistake, .. }: ReviewedMove) {
        self.moves += 1;
        self.total += loss.0;

        let place = self.worst.partition_point(|worse| worse.loss.0 >= loss.0);
        if mistake && place < WORST_MOVES {
            self.worst.insert(place, WorstMove { index, ply, played, best, loss });
            self.worst.truncate(WORST_MOVES);
        }
    }
}

/// Reviews a game on each search slot at once, and returns the losses by the bot's name.
async fn review_games(
    context: &Context,
    game_type: GameType,
    games: &[TournamentGame],
    strength: Strength,
    on_reviewed: impl Fn(usize, usize),
) -> Result<HashMap<Arc<str>, Losses>, Problem> {
    let started = Instant::now();
    let reviews = games.iter().map(|game| review_game(context, game_type, game, strength, started));
    let mut reviews = stream::iter(reviews).buffered(context.pool().slots());

    let mut losses: HashMap<Arc<str>, Losses> = HashMap::new();
    for (done, game) in games.iter().enumerate() {
        on_reviewed(done, games.len());
        for reviewed in reviews.next().await.ok_or_else(Problem::internal)?? {
            let name = if reviewed.side == Side::Black { &game.black } else { &game.white };
            losses.entry(name.clone()).or_default().add(game.index, reviewed);
        }
    }
    Ok(losses)
}

/// Reviews the moves of one game. The opening is left out, since the bots did not choose it.
async fn review_game(
    context: &Context,
    game_type: GameType,
    game: &TournamentGame,
    strength: Strength,
    started: Instant,
) -> Result<Vec<ReviewedMove>, Problem> {
    let record = stored_game::replay(game_type, game, &Setup::default())?;
    let opening_moves = stored_game::opening_length(record.as_ref(), game);

    let mut moves = Vec::new();
    for (ply, decision) in record.decisions().into_iter().enumerate().skip(opening_moves) {
        check_overrun(context, started.elapsed(), "use a lower `level`, or fewer games")?;
        let seat = context.pool().seat_in_turn().await?;
        moves.extend(review_move(&seat, ply, decision, strength, true).await?);
    }
    Ok(moves)
}
