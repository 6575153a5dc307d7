//! What a game supplies to speak the Friday Fragment protocol, in which a request and its reply are boards.

use outflank_rules::game::Side;

/// A request that cannot be read. The protocol's only error reply is a special board.
#[derive(Debug)]
pub struct BadFragment {
    pub board: String,
    pub cause: String,
}

/// The texts of the `fragment` bot protocol.
pub trait FragmentCodec: Sync {
    /// How a request names `side`.
    fn piece(&self, side: Side) -> &'static str;

    /// Checks that a request's fields have exactly the protocol's form, and returns the board and the side.
    fn read_request<'a>(
        &self,
        board: Option<&'a str>,
        piece: Option<&str>,
    ) -> Result<(&'a str, Side), BadFragment>;

    /// The reply that makes the move `chosen` on a checked board.
    fn write_reply(&self, board: &str, side: Side, chosen: &str) -> String;

    /// The move that a reply makes on a checked board. It may be illegal. The error says why the
    /// reply is no move at all.
    fn read_reply(&self, board: &str, side: Side, reply: &str) -> Result<String, String>;
}
