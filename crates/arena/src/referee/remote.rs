//! A bot at a URL: calling it in either protocol, and reading its reply.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use outflank_engines::erased::{AnyRecord, GameType};
use outflank_engines::protocols::fragment::FragmentCodec;
use outflank_rules::game::text::{quote, tidy};
use outflank_rules::game::{Cause, Refusal, Side};
use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Request};
use serde::Deserialize;
use url::{Position, Url};

use super::answer::{Answer, excerpt};
use super::blame::{Blame, Failure, Hiccup};
use super::call::{Call, call};
use super::client::Endpoint;
use super::connections::Connections;
use super::protocol::ProtocolChoice;
use super::question::Question;
use super::secrets::Secrets;
use super::version::ReportedVersion;
use crate::wire::bot::BotReply;
use crate::wire::referee::{BotSpec, FaultCode, Protocol};
use crate::wire::{ErrorCode, Problem, json};

const MAX_URL_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
/// This limits the names and values of all of a bot's headers together.
const MAX_HEADER_BYTES: usize = 64 << 10;
/// These frame the request, so they are the referee's to set.
const RESERVED_HEADERS: [&str; 4] = ["content-length", "transfer-encoding", "connection", "upgrade"];
/// How much a fault keeps of a bridge's account of why its engine failed.
const MAX_ACCOUNT_CHARS: usize = 1000;

/// A bot that is called over HTTP. Its URL and its headers may hold secrets.
pub struct Remote {
    pub(super) url: Url,
    pub(super) endpoint: Endpoint,
    /// The headers that were given, and the `Authorization` header that the URL's credentials become.
    headers: HeaderMap,
    /// The game's codec for the `fragment` protocol, if it has one.
    codec: Option<&'static dyn FragmentCodec>,
    pub(super) choice: ProtocolChoice,
    pub(super) version: ReportedVersion,
}

impl Remote {
    pub(super) fn new(url: &str, spec: &BotSpec, game_type: GameType) -> Result<Remote, Problem> {
        let url = read_url(url)?;
        let Some(endpoint) = Endpoint::of(&url) else {
            return Err(Problem::bad_field("url", "has a host name that cannot be called."));
        };

        if spec.protocol == Some(Protocol::Fragment) && game_type.fragment.is_none() {
            return Err(Problem::bad_field("protocol", format!("must be json for {}.", game_type.name)));
        }
        let choice = ProtocolChoice::new(spec.protocol, game_type.fragment.is_some());

        let mut headers = spec.headers.as_ref().map(read_headers).transpose()?.unwrap_or_default();
        if let Some(credentials) = basic_credentials(&url) {
            headers.entry(AUTHORIZATION).or_insert(credentials);
        }
        Ok(Remote {
            url,
            endpoint,
            headers,
            codec: game_type.fragment,
            choice,
            version: ReportedVersion::default(),
        })
    }

    /// Lists all that a call carries, secrets included, in a fixed order.
    pub(super) fn url_and_headers(&self) -> Vec<String> {
        let headers =
            self.headers.iter().map(|(name, value)| format!("{name}: {}", value.as_bytes().escape_ascii()));
        let mut parts: Vec<String> = headers.collect();
        parts.sort();
        parts.insert(0, self.url[..Position::AfterQuery].to_owned());
        parts
    }

    /// Returns the host and the path, which hold no credential.
    pub(super) fn public_address(&self) -> &str {
        let end = if self.url.path() == "/" { Position::AfterPort } else { Position::AfterPath };
        &self.url[Position::BeforeHost..end]
    }

    pub(super) fn fragment(&self) -> Option<&'static dyn FragmentCodec> {
        self.codec.filter(|_| self.choice.current() == Protocol::Fragment)
    }

    /// Hides the bot's credentials in a text that came from it.
    pub(super) fn redact(&self, text: &str) -> String {
        Secrets::of_bot(&self.url, &self.headers).hide_in(text)
    }

    pub(super) async fn ask(
        &self,
        connections: &Connections,
        question: Question<'_>,
    ) -> Result<Answer<Blame>, Problem> {
        let board = question.record.board();
        let request = || self.request(question, &board);
        let Call { timing, reply, outcome } =
            call(connections, &self.endpoint, request, question.time.allowed).await?;

        let version = reply.version;
        let reply = json::text(&reply.body).into_owned();
        let chosen = match outcome {
            Ok(()) => self.read_reply(&board, question.side, tidy(&reply)).map_err(Blame::Bot),
            Err(Blame::Bot(failure)) => {
                Err(Blame::Bot(self.failure_behind_bridge(&reply).unwrap_or(failure)))
            }
            Err(blame) => Err(blame),
        };
        let chosen = chosen.map(|said| {
            let version =
                said.version.or(version).and_then(|text| self.version.note(&text, |text| self.redact(text)));
            BotReply { version, ..said }
        });
        Ok(Answer { timing, chosen, reply })
    }

    /// Builds the HTTP request. A result goes as `json` to any bot, since `fragment` has no place for one.
    fn request(&self, question: Question, board: &str) -> Request {
        // The credentials go in a header. These two calls fail only for a URL with no host.
        let mut url = self.url.clone();
        let _ = (url.set_password(None), url.set_username(""));
        let mut headers = self.headers.clone();

        let mut request;
        if let Some(codec) = self.fragment().filter(|_| question.record.outcome().is_none()) {
            url.query_pairs_mut()
                .append_pair("board", board)
                .append_pair("piece", codec.piece(question.side));
            request = Request::new(Method::GET, url);
        } else {
            headers.entry(CONTENT_TYPE).or_insert(const { HeaderValue::from_static("application/json") });
            request = Request::new(Method::POST, url);
            *request.body_mut() = Some(question.as_json().into());
        }

        *request.headers_mut() = headers;
        request
    }

    /// Reads the move that a reply names, without checking that it is legal.
    fn read_reply(&self, board: &str, side: Side, reply: &str) -> Result<BotReply, Failure> {
        if reply.is_empty() {
            return Err(Failure::bad_reply("it is empty"));
        }
        if reply.starts_with('<') {
            return Err(Failure::bad_reply("it is a web page, not a move"));
        }

        match self.fragment() {
            Some(codec) if !reply.eq_ignore_ascii_case("resign") => {
                codec.read_reply(board, side, reply).map(BotReply::bare).map_err(Failure::bad_reply)
            }
            _ => {
                let read = read_json_reply(reply).map_err(Failure::bad_reply)?;
                Ok(BotReply { comment: read.comment.map(|comment| self.redact(&comment)), ..read })
            }
        }
    }

    /// Recognises the reply with which `outflank bridge` reports that its program has crashed. The bot then
    /// counts as unreachable, as a crashed server would.
    fn failure_behind_bridge(&self, reply: &str) -> Option<Failure> {
        #[derive(Deserialize)]
        struct Reported {
            code: String,
            detail: String,
        }

        let Reported { code, detail } = serde_json::from_str(reply).ok()?;
        let account = || excerpt(&self.redact(&detail), MAX_ACCOUNT_CHARS);
        (code == ErrorCode::EngineFailed.name()).then(|| Failure {
            hiccup: Some(Hiccup::NoReply),
            ..Failure::new(FaultCode::Unreachable, account())
        })
    }

    /// Says why the rules refused the move `chosen`, which was read from `reply`.
    pub(super) fn explain(
        &self,
        refusal: Refusal,
        chosen: &str,
        reply: &str,
        record: &dyn AnyRecord,
        side: Side,
    ) -> Failure {
        // A refusal quotes the start of the text, which may be a secret or half of one.
        if refusal.cause() == Cause::NotAMove && self.redact(chosen) != chosen {
            return Failure::bad_reply("it is not a move");
        }

        if self.fragment().is_some() && tidy(reply) == record.board() {
            let cause = format!("The board came back unchanged, but {side} has a move");
            return Failure::new(FaultCode::IllegalMove, cause);
        }
        refusal.into()
    }
}

/// Reads a bot's URL. It may hold secrets, so no message repeats it.
fn read_url(text: &str) -> Result<Url, Problem> {
    let text = tidy(text);
    if text.len() > MAX_URL_BYTES {
        return Err(Problem::bad_field("url", format!("is longer than {MAX_URL_BYTES} bytes.")));
    }

    let hint = "it must begin with http:// or https://";
    let url = Url::parse(text)
        .map_err(|cause| Problem::bad_field("url", format!("is not a URL ({cause}): {hint}.")))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Problem::bad_field("url", format!("is not a web address: {hint}.")));
    }
    Ok(url)
}

/// The `Authorization` header for a URL's user and password.
pub(super) fn basic_credentials(url: &Url) -> Option<HeaderValue> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }

    let written = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let plain: Vec<u8> = percent_decode_str(&written).collect();
    format!("Basic {}", STANDARD.encode(plain)).try_into().ok()
}

fn read_headers(given: &BTreeMap<String, String>) -> Result<HeaderMap, Problem> {
    let bytes: usize = given.iter().map(|(name, value)| name.len() + value.len()).sum();
    if given.len() > MAX_HEADERS || bytes > MAX_HEADER_BYTES {
        let rule = format!("may hold {MAX_HEADERS} headers, of {MAX_HEADER_BYTES} bytes in all.");
        return Err(Problem::bad_field("headers", rule));
    }

    let mut headers = HeaderMap::new();
    for (given_name, value) in given {
        match (HeaderName::try_from(given_name.trim()), HeaderValue::try_from(value.trim())) {
            (Ok(name), Ok(value)) if !RESERVED_HEADERS.contains(&name.as_str()) => {
                headers.append(name, value);
            }
            _ => {
                // A whole `Name: value` may have been given as the name, and the value is a secret.
                let name = quote(given_name.split(':').next().unwrap_or_default());
                return Err(Problem::bad_field("headers", format!("has {name}, which cannot be sent.")));
            }
        }
    }
    Ok(headers)
}

/// Reads a reply of the form `{"move": "f5"}`, `"f5"` or just `f5`.
pub(super) fn read_json_reply(reply: &str) -> Result<BotReply, String> {
    if !reply.starts_with('{') {
        return Ok(BotReply::bare(serde_json::from_str(reply).unwrap_or_else(|_| reply.to_owned())));
    }

    serde_json::from_str(reply).map_err(|error| {
        let what = if error.is_data() { "it has no text in `move`" } else { "it is not valid JSON" };
        format!("{what} (line {}, column {})", error.line(), error.column())
    })
}
