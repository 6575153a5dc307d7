//! Asking a remote bot for one move, in either protocol, and judging the reply.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Client, Request};

use super::bot::Remote;
use super::caller::{Call, Caller};
use crate::game::Side;
use crate::game::text::{clip, decode, tidy};
use crate::games::any::AnyRecord;
use crate::wire::bot::{BotReply, BotRequest};
use crate::wire::referee::{Fault, FaultCode};

const LONGEST_QUOTE: usize = 200;

/// What a bot did on its turn.
pub(crate) struct Turn {
    pub taken: Duration,
    pub played: Result<String, Box<Fault>>,
}

/// The time for one call.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub told: Duration,
    pub allowed: Duration,
}

pub(super) fn piece(side: Side) -> &'static str {
    if side == Side::Black { "X" } else { "O" }
}

impl Remote {
    /// Makes the bot's move in `record`. A fault leaves the record as it was.
    pub(super) async fn take_turn(
        &self,
        caller: &Caller,
        record: &mut dyn AnyRecord,
        side: Side,
        time: Time,
    ) -> Turn {
        let (board, shown) = (record.board(), &*record);
        let request = |client: &Client| self.request(client, shown, &board, side, time.told);
        let Call { taken, body, failure } = caller.call(request, time.allowed).await;
        let text = std::str::from_utf8(&body).ok().filter(|text| !text.contains('\0'));
        let reply = text.map_or_else(|| decode(&body).into(), std::borrow::Cow::from);
        let played = failure.map_or_else(|| self.judge(record, &board, side, tidy(&reply)), Err);
        let fault = |(code, cause): (FaultCode, String)| {
            let protocol = if self.fragment.is_some() { "fragment" } else { "json" };
            let detail = format!("{} ({protocol} protocol).", self.secrets.hide(cause.trim_end_matches('.')));
            let reply =
                (!reply.is_empty()).then(|| clip(&self.secrets.hide(&reply), LONGEST_QUOTE).to_owned());
            Box::new(Fault { side, code, detail, board, legal: record.legal(), reply })
        };
        Turn { taken, played: played.map_err(fault) }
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
        let request = if self.fragment.is_some() {
            url.query_pairs_mut().append_pair("board", board).append_pair("piece", piece(side));
            client.get(url)
        } else {
            let body =
                serde_json::to_vec(&BotRequest::of(record, time)).expect("the wire types have string keys");
            client.post(url).header(CONTENT_TYPE, HeaderValue::from_static("application/json")).body(body)
        };
        request.headers(self.headers.clone()).build()
    }

    fn judge(
        &self,
        record: &mut dyn AnyRecord,
        board: &str,
        side: Side,
        reply: &str,
    ) -> Result<String, (FaultCode, String)> {
        let bad_reply = |cause: String| (FaultCode::BadReply, format!("The reply cannot be used: {cause}"));
        let chosen = match self.fragment {
            _ if reply.is_empty() => return Err(bad_reply("it is empty".to_owned())),
            _ if reply.starts_with('<') => return Err(bad_reply("it is a web page, not a move".to_owned())),
            Some(codec) if !reply.eq_ignore_ascii_case("resign") => {
                codec.read_reply(board, side, reply).map_err(bad_reply)?
            }
            _ if reply.starts_with('{') => {
                serde_json::from_str(reply).map(|BotReply { chosen }| chosen).map_err(|error| {
                    let what =
                        if error.is_data() { "it has no text in `move`" } else { "it is not valid JSON" };
                    bad_reply(format!("{what} (line {}, column {})", error.line(), error.column()))
                })?
            }
            _ => serde_json::from_str(reply).unwrap_or_else(|_| reply.to_owned()),
        };
        record.play_as_player(&chosen).map_err(|refusal| {
            // A refusal may quote part of the text, which could cut a secret in two.
            let is_safe = self.secrets.hide(&chosen) == chosen;
            match refusal.code {
                "not_a_move" if !is_safe => bad_reply("it is not a move".to_owned()),
                "not_a_move" => bad_reply(refusal.detail),
                _ if self.fragment.is_some() && chosen == "pass" => {
                    (FaultCode::IllegalMove, format!("The board came back unchanged, but {side} has a move"))
                }
                _ => (FaultCode::IllegalMove, refusal.detail),
            }
        })
    }
}
