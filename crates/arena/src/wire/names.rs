//! What may be a bot's name, and what a name shows to those who read it.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use outflank_rules::game::text::{clip, tidy};

/// Names are compared by this many characters, which is more than one that is given may have.
const COMPARED_CHARS: usize = 256;
/// It is drawn as a space, though Unicode does not class it as one.
const BLANK_BRAILLE: char = '\u{2800}';

/// Whether a text is one line with no space around it, as every name in a request, a journal and a table is.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && tidy(text) == text && !text.contains(char::is_control)
}

/// Returns what a reader sees of a name: its compatibility normal form (NFKC), with no invisible characters
/// and with single spaces. Two names that give the same cannot be told apart in a table.
pub fn appearance(name: &str) -> String {
    let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let (compared, rest) = name.split_at(clip(name, COMPARED_CHARS).len());
    let visible = compared.replace(|character| invisible.contains(character), "");
    let normal = ComposingNormalizerBorrowed::new_nfkc().normalize(&visible).replace(BLANK_BRAILLE, " ");
    // Only an address is so long, and two addresses may differ at their ends alone.
    normal.split_whitespace().collect::<Vec<_>>().join(" ") + rest
}

/// Whether a text has an e-mail address anywhere in it, as `Ann <ann@example.org>` does and `net@v1.2` does not.
pub fn has_email_address(text: &str) -> bool {
    text.split('@').skip(1).any(|after| {
        let mut words =
            after.split(|character: char| !character.is_alphanumeric() && !".-".contains(character));
        let domain = words.next().unwrap_or_default().trim_end_matches(['.', '-']);
        domain.rsplit_once('.').is_some_and(|(_, top_level)| top_level.starts_with(char::is_alphabetic))
    })
}

/// Whether a text is an e-mail address and nothing else.
pub(crate) fn is_email_address(text: &str) -> bool {
    has_email_address(text) && !text.starts_with('@') && !text.contains([' ', '/'])
}
