//! The routes that call bots.

use outflank_arena::wire::referee::{
    AskReply, AskRequest, CheckReport, CheckRequest, GameReport, RefereeRequest,
};
use outflank_arena::wire::tournament::{TournamentReport, TournamentRequest};
use outflank_arena::wire::{Problem, json};

use crate::http::call::Call;
use crate::http::reply::Reply;
use crate::http::stream;
use crate::ops;
use crate::ops::check::Candidate;
use crate::ops::referee::{BotTurn, Pairing};
use crate::ops::tournament::Tournament;

/// Referee one game between two bots
///
/// A bot's failure is a result, not an error: it loses the game, and `fault` says why. With
/// `Accept: application/x-ndjson` the reply is a stream of `start`, `move`, `ping` and `end` lines.
#[utoipa::path(post, path = "/v1/{game}/referee", operation_id = "referee", tag = "referee",
    request_body(content = RefereeRequest, example = json!({"black": {"level": 1}, "white": {"level": 3}})),
    responses((status = 200, description = "The game.", body = GameReport)))]
pub(crate) async fn referee(mut call: Call) -> Reply {
    let pairing = call.read_json(Pairing::new).await?;
    let pairing = call.context().admit(pairing).await?;

    stream::respond(call, async move |context, feed, memory| {
        ops::referee::referee(context, pairing, feed, memory).await
    })
    .await
}

/// Run a match or tournament, with ratings
///
/// With `Accept: application/x-ndjson` the reply is a stream of every line that the tournament's journal
/// gains, from `start` on. It also has `ping` lines, with `live` also `move` lines, and last `end` or `error`.
/// To go on from there, send the lines back as `journal`.
#[utoipa::path(post, path = "/v1/{game}/tournament", operation_id = "tournament", tag = "referee",
    request_body(content = TournamentRequest, example = json!({"bots": [{"level": 0}, {"level": 1}, {"level": 2}], "games_per_pair": 2})),
    responses((status = 200, description = "The games and the standings.", body = TournamentReport)))]
pub(crate) async fn tournament(mut call: Call) -> Reply {
    let max_bytes = call.limits().tournament_bytes;
    let reading = call.read_body(max_bytes, |body, game_type, limits| {
        Tournament::new(json::read(body)?, game_type, limits)
    });
    let tournament = reading.await?;
    let tournament = call.context().admit(tournament).await?;

    let shutdown = call.service().shutdown();
    stream::respond(call, async move |context, feed, memory| {
        let mut shutdown = std::pin::pin!(shutdown);
        let accepted = tokio::select! {
            biased;
            accepted = ops::tournament::accept(context, tournament) => accepted?,
            () = &mut shutdown => return Err(Problem::overloaded("tournaments")),
        };
        ops::tournament::tournament(context, accepted, feed, memory, shutdown).await
    })
    .await
}

/// Tell a bot's author what is wrong with the bot
///
/// Tries an opening move, both colours, an endgame and the game's special cases, and times the replies.
#[utoipa::path(post, path = "/v1/{game}/check", operation_id = "checkBot", tag = "referee",
    request_body(content = CheckRequest, example = json!({"bot": {"level": 1}})),
    responses((status = 200, description = "Each check's result.", body = CheckReport)))]
pub(crate) async fn check(mut call: Call) -> Reply {
    let reading = call.read_json(|mut request: CheckRequest, game_type, limits| {
        Candidate::new(&request.bot, "bot", request.clock(), game_type, limits)?.under(request.setup()?)
    });
    let candidate = reading.await?;
    let candidate = call.context().admit(candidate).await?;

    stream::report(call, async move |context, _, _| ops::check::check(context, candidate).await).await
}

/// Get one checked move from a bot
///
/// This lets a person play a remote bot. A fault leaves the game as it was.
#[utoipa::path(post, path = "/v1/{game}/ask", operation_id = "askBot", tag = "referee",
    request_body(content = AskRequest, example = json!({"bot": {"level": 1}, "transcript": "f5"})),
    responses((status = 200, description = "The move or the fault, and the game.", body = AskReply)))]
pub(crate) async fn ask(mut call: Call) -> Reply {
    let turn = call.read_json(BotTurn::new).await?;
    let turn = call.context().admit(turn).await?;

    stream::report(call, async move |context, _, _| ops::referee::ask(context, turn).await).await
}
