//! One line of a journal.

use outflank_rules::game::text::quote;

use crate::wire::Problem;
use crate::wire::contest::Pairing;
use crate::wire::names::is_name;
use crate::wire::stream::{Line, Ruling, Start};
use crate::wire::tournament::{Excluded, TournamentGame};

/// A line that a journal keeps. A stream has these, and some that are only of passing interest.
#[derive(Clone, Debug)]
pub enum Entry {
    Start(Start),
    Stage { stage: u32, pairings: Vec<Pairing> },
    Game(TournamentGame),
    Excluded(Excluded),
    Absent(Excluded),
    Ruling(Ruling),
}

impl Entry {
    pub fn line(&self) -> Line<'_> {
        match self {
            Entry::Start(start) => Line::Start(start),
            Entry::Stage { stage, pairings } => Line::Stage { stage: *stage, pairings },
            Entry::Game(game) => Line::Game { game },
            Entry::Excluded(bot) => Line::Excluded { bot },
            Entry::Absent(bot) => Line::Absent { bot },
            Entry::Ruling(ruling) => Line::Ruling(ruling),
        }
    }

    /// Refuses a name or a version that Outflank would not have written, since tables and files show them.
    pub(crate) fn check_labels(&self) -> Result<(), Problem> {
        let names: Vec<&str> = match self {
            Entry::Start(start) => start.players.iter().map(|name| &**name).collect(),
            Entry::Stage { pairings, .. } => pairings.iter().flat_map(Pairing::names).collect(),
            Entry::Game(game) => game.names().into(),
            Entry::Excluded(bot) | Entry::Absent(bot) => vec![&bot.name],
            Entry::Ruling(ruling) => vec![ruling.name()],
        };
        if let Some(name) = names.into_iter().find(|name| !is_name(name)) {
            let rule = "a name is one line of text, with no space around it";
            return Err(Problem::bad_request(format!("{} is not a bot's name: {rule}.", quote(name))));
        }

        let versions: Vec<&str> = match self {
            Entry::Game(game) => game.identities().filter_map(|(_, bot)| bot.counts_as().version).collect(),
            Entry::Ruling(Ruling::Same { bot_version, .. }) => bot_version.as_deref().into_iter().collect(),
            _ => Vec::new(),
        };
        match versions.into_iter().find(|version| version.contains(char::is_control)) {
            Some(version) => Err(Problem::bad_request(format!("{} is not a bot's version.", quote(version)))),
            None => Ok(()),
        }
    }
}

/// Where an entry was read, so that a problem with it can say so.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// A line of a file, from 1.
    Line(usize),
    /// An item of the list in this field of a request or a report, from 0.
    Item(&'static str, usize),
    /// It has no place of its own: this run made it, or it was put together from several fields.
    Nowhere,
}

impl Origin {
    /// Puts this place into a problem's sentence and into its fields.
    pub(crate) fn locate(self, problem: Problem) -> Problem {
        match self {
            Origin::Line(line) => Problem {
                line: line.try_into().ok(),
                at: None,
                ..problem.within(format_args!("line {line}"))
            },
            Origin::Item(field, at) => Problem { at: Some(at), ..problem.inside(&format!("{field}[{at}]")) },
            Origin::Nowhere => problem,
        }
    }
}
