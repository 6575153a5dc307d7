//! Finding where a value ends, in files whose brackets are not all as they should be.

use crate::game::text::is_blank;

/// The properties of two letters that commonly follow a text. A value that ends in the start of one has lost its
/// own `]`.
const FOLLOWERS: [&str; 26] = [
    "AB", "AE", "AP", "AW", "BR", "BT", "CA", "DT", "EV", "FF", "GC", "GM", "GN", "HA", "KM", "PB", "PC",
    "PL", "PW", "RE", "RO", "RU", "SZ", "TM", "WR", "WT",
];

/// A value, from after its `[`.
pub(super) struct Value<'a> {
    /// As it was written, without its closing `]`.
    pub text: &'a str,
    /// The name of a property that it has run on into.
    pub swallowed: Option<&'a str>,
}

/// Reads the value with which `rest` begins. It ends at the next `]` that no backslash escapes, unless that only
/// closes a `[` inside it, as in `Ann[3d]]`. Returns `None` if it never ends.
pub(super) fn read(rest: &str) -> Option<Value<'_>> {
    let mut is_escaped = false;
    let mut open_bracket = None;
    for (index, byte) in rest.bytes().enumerate() {
        match (byte, is_escaped) {
            (b']', false) => return Some(ending_near(rest, index, open_bracket)),
            (b']', true) => open_bracket = None,
            (b'[', false) => open_bracket = Some(index),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// `end` is the first `]` that is not escaped, and `open_bracket` is a `[` before it that nothing else closes.
fn ending_near(rest: &str, end: usize, open_bracket: Option<usize>) -> Value<'_> {
    let Some(open_bracket) = open_bracket else { return Value { text: &rest[..end], swallowed: None } };
    match rest[end + 1..].match_indices(['[', ']']).next() {
        Some((further, "]")) => Value { text: &rest[..end + 1 + further], swallowed: None },
        _ => Value { text: &rest[..end], swallowed: property_at_end(&rest[..open_bracket]) },
    }
}

/// The name of a property with which `text` ends. A move counts only as the start of a node.
fn property_at_end(text: &str) -> Option<&str> {
    let follower = FOLLOWERS.into_iter().find(|name| text.ends_with(name));
    let begins_node = |name: &&str| {
        text.strip_suffix(name).is_some_and(|before| before.trim_end_matches(is_blank).ends_with(';'))
    };
    follower.or_else(|| ["B", "W"].into_iter().find(begins_node))
}
