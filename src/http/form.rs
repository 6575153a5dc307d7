//! Queries and forms.

use std::borrow::Cow;

/// The last value of each of `names`.
pub(super) fn fields<'a, const N: usize>(form: &'a [u8], names: [&str; N]) -> [Option<Cow<'a, str>>; N] {
    let mut values = [const { None }; N];
    let mut keep = |name: &str, value| {
        if let Some(index) = names.iter().position(|&wanted| wanted == name) {
            values[index] = Some(value);
        }
    };

    // Decoding would be a large share of a quick request, and most forms have nothing to decode.
    match as_plain_text(form) {
        Some("") => {}
        Some(text) => {
            for pair in text.split('&') {
                let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
                keep(name, Cow::Borrowed(value));
            }
        }
        None => url::form_urlencoded::parse(form).for_each(|(name, value)| keep(&name, value)),
    }
    values
}

/// The form as text, if it has no escapes.
fn as_plain_text(form: &[u8]) -> Option<&str> {
    if form.contains(&b'%') || form.contains(&b'+') {
        return None;
    }
    str::from_utf8(form).ok()
}

/// Whether a POST is a form, not JSON. The content decides, since `curl -d` calls everything a form.
pub(super) fn is_form(body: &[u8], content_type: &str) -> bool {
    // The brace may come after a byte-order mark or white space, in any encoding.
    let has_early_brace = body.iter().take(16).any(|&byte| byte == b'{');
    !has_early_brace && !content_type.contains("json")
}

#[cfg(test)]
mod tests {
    use super::fields;
    use crate::game::rng::Rng;

    #[test]
    fn the_quick_reading_agrees_with_the_full_one() {
        let parts: [&[u8]; 10] = [b"a", b"b", b"ab", b"=", b"=", b"&", b"&", b"%61", b"+", b"\xff"];
        let mut rng = Rng::new(1);
        for _ in 0..5000 {
            let form: Vec<u8> =
                (0..rng.below(9)).flat_map(|_| parts[rng.below(parts.len())]).copied().collect();

            let last = |wanted| url::form_urlencoded::parse(&form).filter(|(name, _)| name == wanted).last();
            let expected = ["a", "ab"].map(|name| last(name).map(|(_, value)| value));
            assert_eq!(fields(&form, ["a", "ab"]), expected, "{}", form.escape_ascii());
        }
    }
}
