//! The named rule sets, as far as they bear on the count.

use super::Counting;

/// A rule set, as SGF's `RU` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleSet {
    Japanese,
    Chinese,
    Aga,
    NewZealand,
    Ing,
    Goe,
    TrompTaylor,
}

/// The words by which files name each rule set, in lower case.
const WORDS: [(RuleSet, &[&str]); 7] = [
    (RuleSet::Japanese, &["japanese", "japan", "jp", "jpn", "korean", "korea", "territory"]),
    (RuleSet::Chinese, &["chinese", "china", "cn", "area"]),
    (RuleSet::Aga, &["aga", "american", "bga", "british", "french"]),
    (RuleSet::NewZealand, &["nz", "zealand", "newzealand"]),
    (RuleSet::Ing, &["ing"]),
    (RuleSet::Goe, &["goe"]),
    (RuleSet::TrompTaylor, &["tromp", "tromptaylor"]),
];

/// Names that may stand inside a longer word: those of scripts with no spaces, and KataGo's own.
const PARTS: [(RuleSet, &[&str]); 3] = [
    (RuleSet::Japanese, &["日本", "韩国", "韓國", "韓国", "日韩", "한국", "일본", "scoreterritory"]),
    (RuleSet::Chinese, &["中国", "中國", "중국", "scorearea"]),
    (RuleSet::Ing, &["应氏", "應氏"]),
];

impl RuleSet {
    /// Finds the rule set that a text names. Returns `None` if it names no known rule set.
    pub fn read(text: &str) -> Option<RuleSet> {
        let text = text.to_lowercase();
        let by_word = text
            .split(|character: char| !character.is_alphabetic())
            .find_map(|word| WORDS.iter().find(|(_, words)| words.contains(&word)));
        let by_part = || PARTS.iter().find(|(_, parts)| parts.iter().any(|part| text.contains(part)));
        by_word.or_else(by_part).map(|&(rule_set, _)| rule_set)
    }

    /// The rule set that is meant by a way of counting alone.
    pub(super) fn usual_for(counting: Counting) -> RuleSet {
        match counting {
            Counting::Territory => RuleSet::Japanese,
            Counting::Area => RuleSet::Chinese,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            RuleSet::Japanese => "Japanese",
            RuleSet::Chinese => "Chinese",
            RuleSet::Aga => "AGA",
            RuleSet::NewZealand => "NZ",
            RuleSet::Ing => "Ing",
            RuleSet::Goe => "GOE",
            RuleSet::TrompTaylor => "Tromp-Taylor",
        }
    }

    /// The points that White is given for Black's handicap stones, which area counting would credit to Black.
    pub fn handicap_compensation(self, stones: usize) -> usize {
        match self {
            RuleSet::Chinese | RuleSet::Ing | RuleSet::Goe => stones,
            RuleSet::Aga => stones.saturating_sub(1),
            RuleSet::Japanese | RuleSet::NewZealand | RuleSet::TrompTaylor => 0,
        }
    }

    pub fn counting(self) -> Counting {
        if self == RuleSet::Japanese { Counting::Territory } else { Counting::Area }
    }
}
