//! A bot for Outflank. It plays at random until you improve `choose_move`.

use std::hash::{BuildHasher, RandomState};
use std::io;

pub struct Turn<'a> {
    pub board: &'a str,
    /// This is "black" or "white".
    pub side: &'a str,
    pub legal: Vec<&'a str>,
    pub time_ms: u64,
}

/// Returns one of the `legal` moves for `side`, within `time_ms` milliseconds.
fn choose_move<'a>(turn: &Turn<'a>) -> &'a str {
    let chosen = turn.legal[random_below(turn.legal.len())];
    // Log to standard error. Standard output is for answers alone.
    eprintln!("{} plays {chosen}, out of {}", turn.side, turn.legal.len());
    chosen
}

/// Each new hasher has random keys, which is all the randomness that the standard library offers.
fn random_below(bound: usize) -> usize {
    RandomState::new().hash_one(0) as usize % bound
}

// The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.

fn main() -> io::Result<()> {
    for request in io::stdin().lines() {
        match read_turn(&request?) {
            Some(turn) => println!("{{\"move\": \"{}\"}}", choose_move(&turn)),
            // A request with no moves tells of a game's end, and any reply will do.
            None => println!("{{}}"),
        }
    }
    Ok(())
}

fn read_turn(request: &str) -> Option<Turn<'_>> {
    Some(Turn {
        board: strings(field(request, "board")?).next()?,
        side: strings(field(request, "turn")?).next()?,
        legal: strings(field(request, "legal")?).collect(),
        time_ms: field(request, "time_ms")?.parse().ok()?,
    })
}

/// Returns the JSON text of an object's own field.
fn field<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    let inside = object.trim_start().strip_prefix('{')?;
    let (mut depth, mut start, mut in_string) = (0, 0, false);
    let mut marks = inside.char_indices();
    while let Some((at, mark)) = marks.next() {
        match mark {
            '\\' => _ = marks.next(),
            '"' => in_string = !in_string,
            _ if in_string => {}
            ',' | '}' if depth == 0 => {
                let (key, value) = inside[start..at].split_once(':')?;
                if strings(key).next() == Some(name) {
                    return Some(value.trim());
                }
                start = at + 1;
            }
            '{' | '[' => depth += 1,
            '}' | ']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Returns the strings in some JSON text. No board or move has a character that needs an escape.
fn strings(json: &str) -> impl Iterator<Item = &str> {
    json.split('"').skip(1).step_by(2)
}
