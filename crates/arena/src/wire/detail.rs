//! What a problem or a notice says: its cause in words, and its remedy as data.

use std::fmt;

use outflank_engines::erased::GameType;
use serde::{Serialize, Serializer};

/// What a user can do about a problem. It names no flag or field, so that each front end can word it in its
/// own terms. `Display` words it for a caller of the HTTP API.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    /// Say which game a file holds. Where the content shows that, it is this one.
    NameGame(Option<GameType>),
    ChooseEncoding,
    /// Give the setting of this name, which a file leaves out.
    GiveSetting(&'static str),
    ChooseNameColumn,
    ChooseBotColumn,
    /// Let a roster start programs, which only the command line can.
    AllowCommands,
    /// Let the server call this range of addresses.
    AllowAddresses(&'static str),
    /// Say what becomes of a changed bot's stored games.
    RuleOnChangedBot,
    /// Have one match rule on a bot that differs between the parts of a tournament.
    RuleInOneMatch,
    /// Leave out the stored games of a bot that is not entered.
    Withdraw,
    /// Go back to what the stored games were played under, or begin a new tournament.
    KeepOrBeginAfresh,
    /// Take the games of a file that cannot be added to into a new journal.
    GoOnInNewJournal,
}

impl Remedy {
    /// The field of a request that carries it out, where there is just one.
    pub(super) fn field(self) -> Option<&'static str> {
        match self {
            Remedy::NameGame(_) => Some("game"),
            Remedy::ChooseEncoding => Some("encoding"),
            Remedy::GiveSetting(name) => Some(name),
            Remedy::ChooseNameColumn => Some("name_column"),
            Remedy::ChooseBotColumn => Some("bot_column"),
            _ => None,
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Remedy::NameGame(_) => "Name its game in `game`.",
            Remedy::ChooseEncoding => "If it is in another encoding, name that in `encoding`.",
            Remedy::GiveSetting(name) => return write!(f, "To choose another, give `{name}`."),
            Remedy::ChooseNameColumn => "Choose the column with `name_column`.",
            Remedy::ChooseBotColumn => "Choose the column with `bot_column`.",
            Remedy::AllowCommands => "Only the command line runs programs.",
            Remedy::AllowAddresses(range) => {
                return write!(f, "To allow it, start the server with `OUTFLANK_ALLOW_BOTS={range}`.");
            }
            Remedy::RuleOnChangedBot => {
                "Name it in `rerun` to play those games again, in `same` if it is the same bot, or in `withdraw` \
                 to leave it out."
            }
            Remedy::RuleInOneMatch => {
                "Name it in `same` to rate them as one bot. Or else settle that with `rerun` or `withdraw` in a \
                 tournament that is given them all, and report its games alone."
            }
            Remedy::Withdraw => "To leave its games out, name it in `withdraw`.",
            Remedy::GoOnInNewJournal => "Send its content as `journal`, and keep the lines of the stream.",
            Remedy::KeepOrBeginAfresh => "Keep what the stored games had, or begin afresh, with no `journal` or `finished` games.",
        })
    }
}

/// The text of a problem or a notice. It is sent as one string: the cause, and then the remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Detail {
    /// One or more whole sentences.
    pub cause: String,
    pub remedy: Option<Remedy>,
}

impl Detail {
    pub fn with_remedy(cause: impl Into<String>, remedy: Remedy) -> Detail {
        Detail { cause: cause.into(), remedy: Some(remedy) }
    }
}

impl<T: Into<String>> From<T> for Detail {
    fn from(cause: T) -> Detail {
        Detail { cause: cause.into(), remedy: None }
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.remedy.map_or(Ok(()), |remedy| write!(f, " {remedy}"))
    }
}

impl Serialize for Detail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
