//! A bot as it is typed on the command line, or in a cell of a roster.

use outflank_rules::game::text::{quote, tidy};

use crate::wire::referee::{BotCommand, BotSpec, Protocol};

/// Reads `[name=]ADDRESS`, where an address is a URL, `level:N`, `time_ms:N`, `nodes:N`, `elo:N`, a command after
/// `cmd:`, `gtp:` or `nboard:`, or a submission's path after `dir:`. A URL may have its protocol after it.
pub fn read_entrant(text: &str) -> Result<BotSpec, String> {
    let shown = || quote(without_secrets(text));
    let bot = find_entrant(text).ok_or_else(|| {
        format!("{} is not a bot: write [name=]http://…, level:N, time_ms:N, nodes:N, elo:N, dir:PATH, or cmd:, gtp: or nboard: and a command", shown())
    })?;
    // A mistyped protocol would otherwise become a part of the URL.
    if bot.url.as_ref().is_some_and(|url| url.contains(char::is_whitespace)) {
        return Err(format!(
            "{} has a space after its URL, which only the protocol `fragment` or `json` may follow: write a space in a URL as %20",
            shown()
        ));
    }
    Ok(bot)
}

pub(super) fn is_entrant(text: &str) -> bool {
    find_entrant(text).is_some()
}

fn find_entrant(text: &str) -> Option<BotSpec> {
    let text = Some(tidy(text)).filter(|text| text.contains(':'))?;
    if let Some(bot) = read_address(text) {
        return Some(bot);
    }

    // A name and a URL's query may each hold `=`, so the name ends at the first that an address follows. No
    // scheme holds one, so only the last `=` before each colon is tried, which keeps the time linear.
    let mut name_end = None;
    for (at, mark) in text.match_indices(['=', ':']) {
        if mark == "=" {
            name_end = Some(at);
        } else if let Some(end) = name_end.take()
            && let Some(bot) = read_address(&text[end + 1..])
        {
            return Some(BotSpec { name: Some(tidy(&text[..end]).to_owned()), ..bot });
        }
    }
    None
}

fn read_address(text: &str) -> Option<BotSpec> {
    let text = tidy(text);
    let (scheme, rest) = text.split_once(':')?;
    let number = || rest.trim().parse().ok();
    let command = |protocol| Some(BotCommand { protocol, line: tidy(rest).to_owned() });

    let mut bot = BotSpec::default();
    match scheme.trim().to_ascii_lowercase().as_str() {
        "http" | "https" => {
            let (url, last_word) = text.rsplit_once(char::is_whitespace).unwrap_or_default();
            bot.protocol = Protocol::named(last_word);
            bot.url = Some(if bot.protocol.is_some() { tidy(url) } else { text }.to_owned());
        }
        "level" => bot.level = Some(number()?),
        "time_ms" | "time" => bot.time_ms = Some(number()?),
        "nodes" => bot.nodes = Some(number()?),
        "elo" => bot.elo = Some(number()?),
        "cmd" => bot.command = command("json"),
        "gtp" => bot.command = command("gtp"),
        "nboard" => bot.command = command("nboard"),
        "dir" => bot.submission = Some(tidy(rest).into()),
        _ => return None,
    }
    Some(bot)
}

/// Strips from a mistyped URL what would be its credentials and its query, so that a message can quote it.
fn without_secrets(text: &str) -> &str {
    let after_credentials = text.rsplit_once('@').map_or(text, |(_, rest)| rest);
    after_credentials.split_once('?').map_or(after_credentials, |(address, _)| address)
}
