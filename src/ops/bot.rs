//! Outflank as a bot, in both protocols.

use std::time::{Duration, Instant};

use outflank_arena::pool::Job;
use outflank_arena::pool::memory::Footprint;
use outflank_arena::wire::bot::{BotReply, BotRequest, FragmentReply};
use outflank_arena::wire::engine::{Strength, StrengthSpec};
use outflank_arena::wire::game::LoadedGame;
use outflank_arena::wire::limits::within;
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::clock::Allowance;
use outflank_engines::engine::Ranking;
use outflank_engines::erased::{AnyPosition, GameType};
use outflank_engines::protocols::fragment::{BadFragment, FragmentCodec};
use outflank_rules::game::Side;

use super::Context;

/// No position of any game has this many legal moves.
const MAX_LEGAL_MOVES: u32 = 4096;

/// A request in the `fragment` protocol, not yet checked.
pub(crate) struct FragmentRequest<'a> {
    pub game_type: GameType,
    pub codec: &'static dyn FragmentCodec,
    pub board: Option<&'a str>,
    pub piece: Option<&'a str>,
}

/// A `fragment` request in which the side that was asked has a move.
pub(super) struct FragmentTurn<'a> {
    codec: &'static dyn FragmentCodec,
    pub board: &'a str,
    pub side: Side,
}

impl<'a> FragmentRequest<'a> {
    /// Reads the position. Where there is no move to make, the `Err` is the whole reply to send.
    pub(super) fn check(self) -> Result<(FragmentTurn<'a>, Box<dyn AnyPosition>), FragmentReply> {
        let (board, side) =
            self.codec.read_request(self.board, self.piece).map_err(|BadFragment { board, cause }| {
                FragmentReply { board, error: Some(cause), version: None }
            })?;

        match self.game_type.rules.position(board, side) {
            Ok(position) if position.turn() == Some(side) => {
                Ok((FragmentTurn { codec: self.codec, board, side }, position))
            }
            _ => Err(FragmentReply { board: board.to_owned(), error: None, version: None }),
        }
    }
}

impl FragmentTurn<'_> {
    pub(super) fn reply(&self, chosen: &str) -> FragmentReply {
        let board = self.codec.write_reply(self.board, self.side, chosen);
        FragmentReply { board, error: None, version: None }
    }
}

/// Answers a `fragment` request with the board that has the engine's move on it.
pub(crate) async fn fragment_move(
    context: &Context,
    request: FragmentRequest<'_>,
    strength: StrengthSpec,
    arrived: Instant,
) -> Result<FragmentReply, Problem> {
    let strength = strength.check(request.game_type, &context.limits)?.unwrap_or(Strength::DEFAULT);
    let (turn, position) = match request.check() {
        Ok(checked) => checked,
        Err(reply) => return Ok(reply),
    };

    let ranking = context.pool().answer(Job::new(position, strength), arrived).await?;
    Ok(turn.reply(&ranking.moves[0].chosen))
}

/// A [`BotRequest`] that has been checked, with its game loaded.
pub(crate) struct JsonTurn {
    game: LoadedGame,
    /// The referee's list of moves.
    legal: Vec<String>,
    /// Outflank's own spelling of each entry of `legal`, or `None` where the rules do not allow that move.
    spellings: Vec<Option<String>>,
    /// The time that this move may take, if the referee gives a time.
    time: Option<Allowance>,
}

impl JsonTurn {
    pub(crate) fn new(
        mut request: BotRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<JsonTurn, Problem> {
        let game = request.load_game(game_type, limits)?;
        let time = request.time().map(|time| game.record.position().allowance(time));

        let legal = request.legal.unwrap_or_default();
        within("legal.length", legal.len() as u32, 0..=MAX_LEGAL_MOVES)
            .map_err(|problem| Problem { field: Some("legal".into()), ..problem })?;
        let spellings = game.record.position().legal_spellings(&legal);

        Ok(JsonTurn { game, legal, spellings, time })
    }

    /// Returns the answer if the engine has no choice to make.
    fn forced_answer(&self) -> Option<&String> {
        match &self.game.forced_pass {
            Some(pass) => self.legal.first().or(Some(&pass.notation)),
            // The referee knows something that the board does not show, such as a phase of marking.
            None if self.spellings.iter().all(Option::is_none) => self.legal.first(),
            None => None,
        }
    }

    /// Returns a search among the moves that both the referee and the rules allow.
    fn job(&self, strength: Strength) -> Job {
        let only = self.spellings.iter().flatten().cloned().collect();
        Job { only, ..Job::in_game(self.game.record.as_ref(), strength) }
    }

    /// Returns `chosen` as the referee spelled it, or unchanged if the referee did not list it.
    fn as_listed<'a>(&'a self, chosen: &'a String) -> &'a String {
        let index = self.spellings.iter().position(|spelling| spelling.as_ref() == Some(chosen));
        index.map_or(chosen, |index| &self.legal[index])
    }
}

impl Footprint for JsonTurn {
    fn footprint(&self) -> usize {
        let lists: usize = self.legal.iter().map(|text| 6 * size_of::<String>() + text.len()).sum();
        self.game.record.footprint() + lists
    }
}

/// Answers a `json` request with the engine's move, from the referee's list and inside the referee's time.
pub(crate) async fn json_move(
    context: &Context,
    turn: JsonTurn,
    strength: StrengthSpec,
    arrived: Instant,
) -> Result<BotReply, Problem> {
    let strength =
        strength.check(turn.game.record.game_type(), &context.limits)?.unwrap_or(Strength::DEFAULT);
    if let Some(answer) = turn.forced_answer() {
        return Ok(BotReply::bare(answer));
    }

    turn.game.record.require_mover()?;
    let ranking = rank_in_time(context, &turn, strength, arrived).await?;
    Ok(BotReply::bare(turn.as_listed(&ranking.moves[0].chosen)))
}

/// Searches at `strength`, or with less work where the referee's time would not allow that.
async fn rank_in_time(
    context: &Context,
    turn: &JsonTurn,
    strength: Strength,
    arrived: Instant,
) -> Result<Ranking<String>, Problem> {
    let rank = |strength| context.pool().answer(turn.job(strength), arrived);
    let Some(allowed) = turn.time.map(|time| time.map(thinking_time)) else { return rank(strength).await };
    let usable = allowed.usual.unwrap_or(allowed.most);

    match strength {
        Strength::BASELINE => rank(strength).await,
        Strength::Time(time) => {
            context.pool().answer(turn.job(strength).timed(allowed.within(time)), arrived).await
        }
        // Fixed work that is too slow for the referee's clock gives way to what time is left.
        _ => match tokio::time::timeout_at((arrived + usable * 3 / 4).into(), rank(strength)).await {
            Ok(ranking) => ranking,
            Err(_) => rank(Strength::Time(usable.max(arrived.elapsed() + Duration::from_millis(2)))).await,
        },
    }
}

/// Returns the part of a referee's time that the engine may use. The rest is left for the network.
fn thinking_time(allowed: Duration) -> Duration {
    allowed.mul_f64(0.8).saturating_sub(Duration::from_millis(10)).max(allowed / 4)
}
