//! Problems and notices, worded for the command line.

use std::error::Error;
use std::path::Path;

use outflank_arena::report::terminal::{printable, printable_lines};
use outflank_arena::wire::files::Remark;
use outflank_arena::wire::{Detail, Problem, Remedy};

/// Words any error for a terminal.
pub(super) fn of_error(error: &(dyn Error + 'static)) -> String {
    let problem = error.downcast_ref::<Problem>();
    printable_lines(&problem.map_or_else(|| error.to_string(), |problem| worded(&problem.detail)))
}

/// Words a remark about a line of the file at `path`.
pub(super) fn located(Remark { line, detail, .. }: &Remark, path: &Path) -> String {
    printable(&format!("{}: line {line}: {}", path.display(), worded(detail)))
}

pub(super) fn print_notices<'a>(notices: impl IntoIterator<Item = &'a Remark>, path: &Path) {
    for notice in notices {
        eprintln!("notice: {}", located(notice, path));
    }
}

/// Words a detail for a terminal: the cause, and then its remedy in terms of flags.
pub(super) fn worded(Detail { cause, remedy }: &Detail) -> String {
    let remedy = match remedy {
        None => return cause.clone(),
        Some(Remedy::NameGame(Some(game))) => &format!("Add `--game {}`.", game.name),
        Some(Remedy::NameGame(None)) => "Name its game with `--game`.",
        Some(Remedy::ChooseEncoding) => "If it is in another encoding, name that with `--encoding`.",
        Some(Remedy::GiveSetting(name)) => &format!("To choose another, add `--{name}`."),
        Some(Remedy::ChooseNameColumn) => "Choose the column with `--name-column`.",
        Some(Remedy::ChooseBotColumn) => "Choose the column with `--bot-column`.",
        Some(Remedy::AllowCommands) => "If you have read the roster, run it with `--allow-commands`.",
        Some(Remedy::AllowAddresses(range)) => &format!("Allow it with `--allow-bots {range}`."),
        Some(Remedy::RuleOnChangedBot) => {
            "Name it in `--rerun` to play those games again, in `--same` if it is the same bot, or in `--withdraw` \
             to leave it out."
        }
        Some(Remedy::RuleInOneMatch) => {
            "Name it in `--same` to rate them as one bot. Or else settle that with `--rerun` or `--withdraw` in a \
             match that is given them all, and report its file alone."
        }
        Some(Remedy::Withdraw) => "To leave its games out, name it in `--withdraw`.",
        Some(Remedy::GoOnInNewJournal) => {
            "To go on from it, give it to `--finished`, and a new file to `--out`."
        }
        Some(Remedy::KeepOrBeginAfresh) => {
            "Keep what the stored games had, or begin afresh, with a new `--out` file and no `--finished`."
        }
    };
    format!("{cause} {remedy}")
}
