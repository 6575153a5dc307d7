//! Serving the `fragment` protocol, whose errors are boards too.

use std::borrow::Cow;

use actix_web::HttpResponse;
use actix_web::http::header::{CONTENT_TYPE, HeaderValue};

use crate::game::hosted::FragmentCodec;
use crate::game::{Setup, Side};
use crate::games::any::{BoxedRecord, Kind};

/// A request in which the side that was asked has a move.
pub(super) struct FragmentTurn {
    codec: &'static dyn FragmentCodec,
    board: String,
    side: Side,
    pub record: BoxedRecord,
}

/// The last value of a field in a query or a form.
pub(super) fn field<'a>(form: &'a [u8], name: &str) -> Option<Cow<'a, str>> {
    // Decoding is a large share of a quick request, so pairs that cannot match are spared it.
    let may_match = |pair: &&[u8]| pair.starts_with(name.as_bytes()) || pair.contains(&b'%');
    let mut pairs = form.rsplit(|&byte| byte == b'&').filter(may_match).flat_map(url::form_urlencoded::parse);
    pairs.find(|(key, _)| key == name).map(|(_, value)| value)
}

/// Whether a POST is a form, not JSON. The content decides, since `curl -d` calls everything a form.
pub(super) fn is_form(body: &[u8], content_type: &str) -> bool {
    !body.iter().take(16).any(|&byte| byte == b'{') && !content_type.contains("json")
}

fn board_reply(board: String) -> HttpResponse {
    HttpResponse::Ok().insert_header((CONTENT_TYPE, HeaderValue::from_static("text/plain"))).body(board)
}

fn error_reply(letter: &str, cause: &str) -> Box<HttpResponse> {
    let mut response = board_reply(letter.repeat(64));
    let cause =
        HeaderValue::from_str(cause).unwrap_or(HeaderValue::from_static("the request cannot be read"));
    response.headers_mut().insert(actix_web::http::header::HeaderName::from_static("outflank-error"), cause);
    response.into()
}

impl FragmentTurn {
    /// Reads `board` and `piece` from the body or else the query. Where there is no move to make,
    /// the error is the whole reply.
    pub(super) fn read(
        kind: Kind,
        codec: &'static dyn FragmentCodec,
        query: &str,
        body: &[u8],
    ) -> Result<Self, Box<HttpResponse>> {
        let field = |name| field(body, name).or_else(|| field(query.as_bytes(), name));
        let board = field("board").ok_or_else(|| error_reply("X", "board is missing"))?.into_owned();
        codec
            .check_board(&board)
            .map_err(|cause| error_reply("X", &format!("board is not valid: {cause}")))?;
        let side = match field("piece").as_deref() {
            Some("X") => Side::Black,
            Some("O") => Side::White,
            Some(_) => return Err(error_reply(".", "piece is not X or O")),
            None => return Err(error_reply(".", "piece is missing")),
        };
        match kind.start(&Setup::from_board(&board, side)) {
            Ok(record) if record.turn() == Some(side) => Ok(FragmentTurn { codec, board, side, record }),
            _ => Err(board_reply(board).into()),
        }
    }

    pub(super) fn reply(&self, chosen: &str) -> HttpResponse {
        board_reply(self.codec.write_reply(&self.board, self.side, chosen))
    }
}
