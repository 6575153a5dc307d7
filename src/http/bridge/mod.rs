//! Serving a local engine as a bot URL, in both bot protocols.

mod process;

use std::io;
use std::net::SocketAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use actix_web::dev::Server;
use actix_web::http::header::CONTENT_TYPE;
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};

use super::fragment::{FragmentTurn, is_form};
use crate::game::console::Console;
use crate::game::text::tidy;
use crate::games::any::{BoxedRecord, Kind};
use crate::wire::bot::{BotReply, BotRequest};
use crate::wire::{Limits, Problem, json};
use process::Process;

/// The dialect of a program that reads a bot request on each line, and answers with a line.
pub(crate) const JSON_LINES: &str = "json";

pub(crate) struct Bridge {
    pub kind: Kind,
    pub dialect: &'static str,
    pub command: Vec<String>,
    /// Sent to the engine each time that it starts.
    pub greeting: Vec<String>,
    /// The time for a move, where the request gives none. An engine that overruns it by far is restarted.
    pub time: Duration,
}

struct Running {
    bridge: Bridge,
    process: Mutex<Option<Process>>,
}

impl Bridge {
    /// Starts the engine, and binds the address.
    pub(crate) fn bind(self, address: &str) -> io::Result<(Server, SocketAddr)> {
        let process = Mutex::new(Some(self.start().map_err(io::Error::other)?));
        let running = web::Data::new(Running { bridge: self, process });
        let app = move || {
            App::new()
                .app_data(running.clone())
                .app_data(web::PayloadConfig::new(4 << 20))
                .default_service(web::to(answer))
        };
        let server = HttpServer::new(app).workers(1).tcp_nodelay(true).shutdown_timeout(1).bind(address)?;
        let address = server.addrs()[0];
        Ok((server.run(), address))
    }

    fn start(&self) -> Result<Process, String> {
        let mut process = Process::start(&self.command, Instant::now() + self.time)?;
        for line in &self.greeting {
            match self.dialect {
                "gtp" => drop(crate::game::console::gtp(&mut process, line)?),
                _ => process.send(line)?,
            }
        }
        Ok(process)
    }

    fn consult(&self, process: &mut Process, record: &BoxedRecord, time: Duration) -> Result<String, String> {
        process.begin_move(Instant::now() + 2 * time + Duration::from_secs(1));
        if self.dialect != JSON_LINES {
            return record.consult(self.dialect, time, process);
        }
        process.send(&serde_json::json!(BotRequest::of(record.as_ref(), time)).to_string())?;
        let mut line = process.receive()?;
        while tidy(&line).is_empty() {
            line = process.receive()?;
        }
        Ok(serde_json::from_str(&line)
            .map_or_else(|_| tidy(&line).trim_matches('"').to_owned(), |BotReply { chosen }| chosen))
    }
}

impl Running {
    /// The engine's move. One that has crashed is started again and asked once more.
    fn ask(&self, record: &BoxedRecord, time: Duration) -> Result<String, Problem> {
        let mut slot = self.process.lock().unwrap_or_else(PoisonError::into_inner);
        let began = Instant::now();
        let mut attempt = || {
            let mut process = slot.take().map_or_else(|| self.bridge.start(), Ok)?;
            let chosen = self.bridge.consult(&mut process, record, time)?;
            *slot = Some(process);
            Ok(chosen)
        };
        let chosen =
            attempt().or_else(|cause: String| if began.elapsed() < time { attempt() } else { Err(cause) });
        let chosen = chosen.map_err(|cause| Problem::new("engine_failed", cause))?;
        Ok(record.position().legal_spelling(&chosen).unwrap_or(chosen))
    }
}

async fn answer(
    request: HttpRequest,
    body: web::Bytes,
    running: web::Data<Running>,
) -> Result<HttpResponse, Problem> {
    let Bridge { kind, time, .. } = running.bridge;
    let ask = async |record: BoxedRecord, time| {
        let running = running.clone();
        web::block(move || running.ask(&record, time)).await.map_err(|_| Problem::internal())?
    };
    let content_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    if let Some(codec) = kind.facts().fragment.filter(|_| is_form(&body, content_type.unwrap_or_default())) {
        return Ok(match FragmentTurn::read(kind, codec, request.query_string(), &body) {
            Ok(turn) => turn.reply(&ask(turn.record.duplicate(), time).await?),
            Err(reply) => *reply,
        });
    }
    let mut asked: BotRequest = json::read(&body)?;
    let named = asked.open(kind, &Limits::NONE)?;
    super::engine::require_a_move(named.record.as_ref())?;
    let chosen = match named.must_pass {
        Some(_) => "pass".to_owned(),
        None => ask(named.record, asked.time().unwrap_or(time)).await?,
    };
    Ok(HttpResponse::Ok().json(BotReply { chosen }))
}
