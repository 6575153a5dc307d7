//! A bot at a URL: calling it in either protocol, and reading its reply.

use std::collections::BTreeMap;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Request};
use url::{Position, Url};

use super::caller::{Call, Caller};
use super::secrets::Secrets;
use super::turn::{Answer, Failure, MoveTime};
use crate::game::fragment::FragmentCodec;
use crate::game::text::{decode, quote, tidy};
use crate::game::{Cause, Refusal, Side};
use crate::games::any::{AnyRecord, Kind};
use crate::wire::Problem;
use crate::wire::bot::{BotReply, BotRequest};
use crate::wire::referee::{BotSpec, FaultCode, Protocol};

const MOST_HEADERS: usize = 64;
/// These frame the request, so they are the referee's to set.
const RESERVED_HEADERS: [&str; 4] = ["content-length", "transfer-encoding", "connection", "upgrade"];

pub(crate) struct Remote {
    url: Url,
    headers: HeaderMap,
    /// `None` for the `json` protocol.
    fragment: Option<&'static dyn FragmentCodec>,
    secrets: Secrets,
}

impl Remote {
    pub(super) fn new(url: &str, spec: &BotSpec, kind: Kind) -> Result<Remote, Problem> {
        let url = read_url(url)?;

        let facts = kind.facts();
        let fragment = match spec.protocol {
            Some(Protocol::Json) => None,
            Some(Protocol::Fragment) if facts.fragment.is_none() => {
                return Err(Problem::bad_request(format!("`protocol` must be json for {}.", facts.name)));
            }
            Some(Protocol::Fragment) | None => facts.fragment,
        };

        let headers = spec.headers.clone().unwrap_or_default();
        Ok(Remote { headers: read_headers(&headers)?, secrets: Secrets::of(&url, &headers), url, fragment })
    }

    pub(super) fn url(&self) -> &Url {
        &self.url
    }

    /// The host and the path, which hold no credential.
    pub(super) fn public_address(&self) -> &str {
        let end = if self.url.path() == "/" { Position::AfterPort } else { Position::AfterPath };
        &self.url[Position::BeforeHost..end]
    }

    pub(super) fn fragment(&self) -> Option<&'static dyn FragmentCodec> {
        self.fragment
    }

    pub(super) fn protocol(&self) -> Protocol {
        if self.fragment.is_some() { Protocol::Fragment } else { Protocol::Json }
    }

    /// The text with the bot's credentials hidden.
    pub(super) fn redact(&self, text: &str) -> String {
        self.secrets.redact(text)
    }

    pub(super) async fn ask(
        &self,
        caller: &Caller,
        record: &dyn AnyRecord,
        side: Side,
        time: MoveTime,
    ) -> Answer {
        let board = record.board();
        let request = |client: &Client| self.request(client, record, &board, side, time.told);
        let Call { taken, body, failure } = caller.call(request, time.allowed).await;

        let reply = reply_text(body);
        let chosen = match failure {
            Some(failure) => Err(failure),
            None => self.read_reply(&board, side, tidy(&reply)).map_err(Failure::bad_reply),
        };
        Answer { taken, chosen, reply }
    }

    fn request(
        &self,
        client: &Client,
        record: &dyn AnyRecord,
        board: &str,
        side: Side,
        time: Duration,
    ) -> reqwest::Result<Request> {
        let mut url = self.url.clone();
        let request = if let Some(codec) = self.fragment {
            url.query_pairs_mut().append_pair("board", board).append_pair("piece", codec.piece(side));
            client.get(url)
        } else {
            let body =
                serde_json::to_vec(&BotRequest::of(record, time)).expect("the wire types have string keys");
            client.post(url).header(CONTENT_TYPE, HeaderValue::from_static("application/json")).body(body)
        };
        request.headers(self.headers.clone()).build()
    }

    /// The move that a reply names. The error says why it names none.
    fn read_reply(&self, board: &str, side: Side, reply: &str) -> Result<String, String> {
        if reply.is_empty() {
            return Err("it is empty".to_owned());
        }
        if reply.starts_with('<') {
            return Err("it is a web page, not a move".to_owned());
        }

        match self.fragment {
            Some(codec) if !reply.eq_ignore_ascii_case("resign") => codec.read_reply(board, side, reply),
            _ => read_json_reply(reply),
        }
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
        // A refusal quotes only the start of the text, and half a secret would escape redaction.
        if refusal.cause() == Cause::NotAMove && self.redact(chosen) != chosen {
            return Failure::bad_reply("it is not a move");
        }

        if self.fragment.is_some() && tidy(reply) == record.board() {
            let cause = format!("The board came back unchanged, but {side} has a move");
            return Failure::new(FaultCode::IllegalMove, cause);
        }
        refusal.into()
    }
}

/// The URL may hold secrets, so no message repeats it.
fn read_url(text: &str) -> Result<Url, Problem> {
    let hint = "it must begin with http:// or https://";
    let url = Url::parse(tidy(text))
        .map_err(|cause| Problem::bad_request(format!("`url` is not a URL ({cause}): {hint}.")))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Problem::bad_request(format!("`url` is not a web address: {hint}.")));
    }
    Ok(url)
}

fn read_headers(given: &BTreeMap<String, String>) -> Result<HeaderMap, Problem> {
    let mut headers = HeaderMap::new();
    for (given_name, value) in given {
        match (HeaderName::try_from(given_name.trim()), HeaderValue::try_from(value.trim())) {
            (Ok(name), Ok(value))
                if !RESERVED_HEADERS.contains(&name.as_str()) && given.len() <= MOST_HEADERS =>
            {
                headers.append(name, value);
            }
            _ => {
                // A whole `Name: value` may have been given as the name, and the value is a secret.
                let name = given_name.split(':').next().unwrap_or_default();
                return Err(Problem::bad_request(format!(
                    "`headers` has {}, which cannot be sent.",
                    quote(name)
                )));
            }
        }
    }
    Ok(headers)
}

/// Plain UTF-8 is kept as it is. A zero byte suggests UTF-16.
fn reply_text(body: Vec<u8>) -> String {
    match String::from_utf8(body) {
        Ok(text) if !text.contains('\0') => text,
        Ok(text) => decode(text.as_bytes()),
        Err(error) => decode(error.as_bytes()),
    }
}

/// `{"move": "f5"}`, `"f5"` or just `f5`.
fn read_json_reply(reply: &str) -> Result<String, String> {
    if !reply.starts_with('{') {
        return Ok(serde_json::from_str(reply).unwrap_or_else(|_| reply.to_owned()));
    }

    match serde_json::from_str(reply) {
        Ok(BotReply { chosen }) => Ok(chosen),
        Err(error) => {
            let what = if error.is_data() { "it has no text in `move`" } else { "it is not valid JSON" };
            Err(format!("{what} (line {}, column {})", error.line(), error.column()))
        }
    }
}
