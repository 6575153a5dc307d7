//! Splitting a command into its words as people type it on this system, and joining words into a command.

/// Returns `None` where a quotation mark is not closed.
pub(crate) fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_as_on_windows(line) } else { shlex::split(line) }
}

/// Returns a command that [`split`] turns into these words.
pub(crate) fn join(words: &[String]) -> String {
    if cfg!(windows) {
        return join_as_on_windows(words);
    }
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// A backslash is part of a path there, and escapes nothing. Double quotation marks group, and two in a row inside
/// them stand for one. Single ones group only at the start of a word, since a path may have an apostrophe.
fn split_as_on_windows(line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_ascii_whitespace() {
            words.extend(word.take());
        } else if character == '"' || character == '\'' && word.is_none() {
            let word = word.get_or_insert_default();
            loop {
                let inside = characters.next()?;
                if inside == character && characters.next_if_eq(&character).is_none() {
                    break;
                }
                word.push(inside);
            }
        } else {
            word.get_or_insert_default().push(character);
        }
    }
    words.extend(word);
    Some(words)
}

fn join_as_on_windows(words: &[String]) -> String {
    let quoted: Vec<_> = words.iter().map(|word| format!("\"{}\"", word.replace('"', "\"\""))).collect();
    quoted.join(" ")
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn on_windows_a_path_keeps_its_backslashes() {
        for (line, words) in [
            (r"C:\Go\gnugo.exe --mode gtp", &[r"C:\Go\gnugo.exe", "--mode", "gtp"][..]),
            (
                r#""C:\Program Files\py.exe"  .\bot.py --in="D:\my games\""#,
                &[r"C:\Program Files\py.exe", r".\bot.py", r"--in=D:\my games\"],
            ),
            (r"'\\nas\my bots\a.exe' C:\O'Brien", &[r"\\nas\my bots\a.exe", r"C:\O'Brien"]),
        ] {
            assert_eq!(split_as_on_windows(line).unwrap(), words);
        }
        assert_eq!(split_as_on_windows(r#"bot "open"#), None);
    }

    #[test]
    fn joined_words_split_into_the_same() {
        let mut rng = Rng::new(2);
        for _ in 0..2000 {
            let mut word =
                |_| (0..rng.below(6)).map(|_| ['a', ' ', '\\', '"', '\'', 'é'][rng.below(6)]).collect();
            let words: Vec<String> = (0..3).map(&mut word).collect();
            assert_eq!(split_as_on_windows(&join_as_on_windows(&words)).as_ref(), Some(&words));
            assert_eq!(split(&join(&words)), Some(words));
        }
    }
}
