//! The routes that call bots.

use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use actix_web::web::Json;
use sha2::{Digest, Sha256};
use tokio::sync::OwnedSemaphorePermit;

use super::engine::require_a_move;
use super::request::Call;
use super::stream::{self, NDJSON};
use crate::game::{BySide, Seed};
use crate::games::any::{BoxedRecord, Kind};
use crate::referee::Referee;
use crate::referee::bot::{Bot, number_default_names};
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::{Finished, check_secret, reseeded};
use crate::tournament::plan::Plan;
use crate::tournament::run::{self, Audience};
use crate::wire::naming::{Named, random_seed};
use crate::wire::referee::{
    AskReply, AskRequest, CheckReport, CheckRequest, ClockSpec, GameReport, RefereeRequest,
};
use crate::wire::state::State;
use crate::wire::tournament::{FORMAT_VERSION, Line, Start, TournamentReport, TournamentRequest};
use crate::wire::{Limits, Problem, json};

impl Call {
    /// Checks the token and the content type, and takes a place among the games under way.
    fn let_in(&self) -> Result<OwnedSemaphorePermit, Problem> {
        if let Some(token) = &self.service.config.token {
            let given = self
                .header(AUTHORIZATION)
                .split_once(' ')
                .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
            // Digests are compared, so the time taken says nothing about the token.
            if given.is_none_or(|(_, given)| Sha256::digest(given.trim()) != Sha256::digest(token.trim())) {
                return Err(Problem::new(
                    "unauthorized",
                    "This route needs the server's token, as `Authorization: Bearer …`.",
                ));
            }
        }
        // A browser will not send this type to another site without asking it first.
        let media_type = self.header(CONTENT_TYPE).split(';').next().unwrap_or_default();
        if !media_type.trim().eq_ignore_ascii_case("application/json") {
            return Err(Problem::new(
                "unsupported_media_type",
                "This route needs `Content-Type: application/json`.",
            ));
        }
        self.service.refereeing.clone().try_acquire_owned().map_err(|_| Problem::overloaded("refereed games"))
    }

    /// How long a stream may be quiet, if the caller asks for one.
    fn streaming(&self) -> Option<Duration> {
        let is_asked = self.header(ACCEPT).to_ascii_lowercase().contains(NDJSON);
        is_asked.then(|| Duration::from_millis(self.service.config.ping_ms.into()))
    }
}

/// A [`RefereeRequest`], checked.
struct Pairing {
    bots: BySide<Bot>,
    record: BoxedRecord,
    clock: Clock,
}

impl Pairing {
    fn new(mut request: RefereeRequest, kind: Kind, limits: &Limits) -> Result<Pairing, Problem> {
        let (mut naming, clock) =
            (request.take_naming()?, Clock::new(request.clock(), Duration::ZERO, limits)?);
        let mut bots = [
            Bot::new(&request.black, "black", kind, limits)?,
            Bot::new(&request.white, "white", kind, limits)?,
        ];
        number_default_names(&mut bots, &[request.black, request.white]);
        let rolls_dice = kind.facts().rolls_dice;
        if naming.is_new() {
            kind.settle_for_match(&mut naming.start.settings);
        }
        let mut record = naming.open(kind, limits)?.record;
        if rolls_dice && record.seed().is_none() && record.turn().is_some() {
            record = reseeded(record.as_ref(), random_seed())?;
        }
        if let Some(seed) = record.seed() {
            check_secret(seed, rolls_dice, bots.iter().any(Bot::is_remote))?;
        }
        let [black, white] = bots;
        Ok(Pairing { bots: BySide { black, white }, record, clock })
    }

    async fn play(self, referee: &Referee, audience: &impl Audience) -> Result<GameReport, Problem> {
        let Pairing { bots: BySide { black, white }, record, clock } = self;
        let (game, players) =
            (record.kind().facts().name.to_owned(), vec![black.name.clone(), white.name.clone()]);
        audience.show(Line::Start(&Start {
            version: FORMAT_VERSION,
            game,
            players,
            games: 1,
            seed: None,
            opening_list: None,
        }));
        for bot in [&black, &white] {
            referee.warm_up(bot, record.as_ref(), clock).await;
        }
        let playing =
            referee.play(BySide { black: &black, white: &white }, record, clock, |timed, record| {
                audience.show(Line::Move {
                    index: 0,
                    side: timed.side,
                    played: &timed.played,
                    board: record.board(),
                });
            });
        let Finished { record, result, moves, fault } = playing.await?;
        Ok(GameReport {
            black: black.name,
            white: white.name,
            result,
            transcript: record.transcript(),
            seed: record.seed().map(Seed::to_hex),
            fault: fault.map(|fault| *fault),
            moves,
            state: State::of(record.as_ref()),
        })
    }
}

/// Referee one game between two bots
///
/// A bot's failure is a result, not an error: it loses the game, and `fault` says why. With
/// `Accept: application/x-ndjson` the reply is a stream of `start`, `move`, `ping` and `end` lines.
#[utoipa::path(post, path = "/v1/{game}/referee", operation_id = "referee", tag = "referee",
    request_body(content = RefereeRequest, example = json!({"black": {"level": 1}, "white": {"level": 3}})),
    responses((status = 200, description = "The game.", body = GameReport)))]
pub(super) async fn referee(mut call: Call) -> Result<HttpResponse, Problem> {
    let place = call.let_in()?;
    let (pairing, referee) = (call.parse(Pairing::new).await?, call.service.referee.clone());
    referee.admit(&[&pairing.bots.black, &pairing.bots.white]).await?;
    let Some(ping) = call.streaming() else {
        return Ok(HttpResponse::Ok().json(pairing.play(&referee, &()).await?));
    };
    Ok(stream::respond(ping, async move |feed| {
        let _held_until_done = place;
        pairing.play(&referee, &feed).await
    }))
}

/// Run a match or tournament, with ratings
///
/// With `Accept: application/x-ndjson` the reply is a stream of `start`, `game`, `ping` and `end`
/// lines, and with `live` also `move` lines.
#[utoipa::path(post, path = "/v1/{game}/tournament", operation_id = "tournament", tag = "referee",
    request_body(content = TournamentRequest, example = json!({"bots": [{"level": 0}, {"level": 1}, {"level": 2}], "games_per_pair": 2})),
    responses((status = 200, description = "The games and the standings.", body = TournamentReport)))]
pub(super) async fn tournament(mut call: Call) -> Result<HttpResponse, Problem> {
    let place = call.let_in()?;
    let read =
        |body: &[u8], kind, limits: &Limits| Plan::new(json::read::<TournamentRequest>(body)?, kind, limits);
    let (plan, finished) = call.digest(call.limits().tournament_bytes, read).await?;
    let (referee, mut is_stopping) = (call.service.referee.clone(), call.service.is_stopping.clone());
    referee.admit(&plan.bots.iter().collect::<Vec<_>>()).await?;
    let stopping = async move { drop(is_stopping.wait_for(|&is_stopping| is_stopping).await) };
    let Some(ping) = call.streaming() else {
        return Ok(HttpResponse::Ok().json(run::run(&referee, &plan, finished, &(), stopping).await?));
    };
    Ok(stream::respond(ping, async move |feed| {
        let _held_until_done = place;
        run::run(&referee, &plan, finished, &feed, stopping).await
    }))
}

/// Tell a bot's author what is wrong with the bot
///
/// Tries an opening move, both colours, an endgame and the game's special cases, and times the replies.
#[utoipa::path(post, path = "/v1/{game}/check", operation_id = "checkBot", tag = "referee",
    request_body(content = CheckRequest, example = json!({"bot": {"level": 1}})),
    responses((status = 200, description = "Each check's result.", body = CheckReport)))]
pub(super) async fn check(mut call: Call) -> Result<Json<CheckReport>, Problem> {
    let _place = call.let_in()?;
    let read = |request: CheckRequest, kind, limits: &Limits| {
        Ok((
            Bot::new(&request.bot, "bot", kind, limits)?,
            Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?,
        ))
    };
    let (bot, clock) = call.parse(read).await?;
    call.service.referee.admit(&[&bot]).await?;
    call.service.referee.check(&bot, call.kind, clock).await.map(Json)
}

/// Get one checked move from a bot
///
/// So that a person can play a remote bot. A fault leaves the game as it was.
#[utoipa::path(post, path = "/v1/{game}/ask", operation_id = "askBot", tag = "referee",
    request_body(content = AskRequest, example = json!({"bot": {"level": 1}, "transcript": "f5"})),
    responses((status = 200, description = "The move or the fault, and the game.", body = AskReply)))]
pub(super) async fn ask(mut call: Call) -> Result<Json<AskReply>, Problem> {
    let _place = call.let_in()?;
    let read = |mut request: AskRequest, kind: Kind, limits: &Limits| {
        let clock = Clock::new(
            ClockSpec { time_ms: request.time_ms, ..ClockSpec::default() },
            Duration::ZERO,
            limits,
        )?;
        let (bot, mut naming) = (Bot::new(&request.bot, "bot", kind, limits)?, request.take_naming()?);
        if naming.is_new() {
            kind.settle_for_match(&mut naming.start.settings);
        }
        Ok((bot, naming.open(kind, limits)?, clock))
    };
    let (bot, Named { mut record, must_pass }, clock) = call.parse(read).await?;
    require_a_move(record.as_ref())?;
    if let Some(seed) = record.seed() {
        check_secret(seed, call.kind.facts().rolls_dice, bot.is_remote())?;
    }
    call.service.referee.admit(&[&bot]).await?;
    let played = match must_pass {
        Some(_) => Ok("pass".to_owned()),
        None => call.service.referee.take_turn(&bot, record.as_mut(), clock.allowance()).await?.played,
    };
    Ok(Json(AskReply {
        chosen: played.clone().ok(),
        fault: played.err().map(|fault| *fault),
        state: State::of(record.as_ref()),
    }))
}
