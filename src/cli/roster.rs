//! The rosters of `outflank match` and `outflank league`: their flags, and reading them.

use std::error::Error;
use std::path::{Path, PathBuf};

use outflank_arena::files::roster::{ChosenColumns, ClassList};
use outflank_arena::referee::address::{AddressRule, RosterHosts};
use outflank_arena::referee::bot::Bot;
use outflank_arena::wire::files::Roster;
use outflank_arena::wire::referee::BotSpec;
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::GameType;

use super::command::block_on;
use super::flags::EncodingFlag;
use super::wording::{located, print_notices};
use crate::ops::files::{Commands, read_roster};
use crate::ops::league::Class;

#[derive(clap::Args)]
pub(super) struct RosterFlags {
    /// A roster of further bots: CSV with a name and a URL column, or a BOT on each line
    #[arg(long, value_name = "FILE")]
    pub bots: Option<PathBuf>,
    /// The roster's column of names, by its header or its number from 1 [default: by what it holds]
    #[arg(long, value_name = "COLUMN", requires = "bots")]
    name_column: Option<String>,
    /// The roster's column of addresses, by its header or its number from 1
    #[arg(long, value_name = "COLUMN", requires = "bots")]
    bot_column: Option<String>,
    /// Run the programs that the roster names. Give this only for a roster that you have read
    #[arg(long)]
    allow_commands: bool,
    /// Where else a roster with public URLs may have bots: loopback, private or CIDR ranges, comma-separated
    #[arg(long, value_name = "RANGES")]
    allow_bots: Option<AddressRule>,
    #[command(flatten)]
    pub encoding: EncodingFlag,
}

impl RosterFlags {
    /// Returns the roster's bots, and the rule under which they must be called. It prints the roster's
    /// notices, and an error names all of its problems.
    pub(super) fn read(&self, game_type: GameType) -> Result<(Vec<BotSpec>, AddressRule), Box<dyn Error>> {
        let Some(path) = &self.bots else { return Ok((Vec::new(), AddressRule::anywhere())) };
        let columns = ChosenColumns { name: self.name_column.clone(), bot: self.bot_column.clone() };
        let commands = if self.allow_commands { Commands::Allowed } else { Commands::Refused };
        let roster = read_roster(
            &self.encoding.read(path)?,
            &columns,
            commands,
            game_type,
            &Limits::COMMAND_LINE,
            || true,
        )
        .map_err(|problem| problem.within(path.display()))?;

        block_on(accept(roster, path, self.allow_bots.as_ref()))
    }
}

#[derive(clap::Args)]
pub(super) struct ClassFlags {
    /// CSV with a row for each entrant. One with a URL plays there, and the other columns go to the grades
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The roster's column of names, by its header or its number from 1 [default: by what it holds]
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    name_column: Option<String>,
    /// The roster's column of URLs, by its header or its number from 1
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    bot_column: Option<String>,
    /// Where entrants' URLs may lead, beside public addresses: loopback, private or CIDR ranges, comma-separated
    #[arg(long, value_name = "RANGES")]
    pub allow_bots: Option<AddressRule>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl ClassFlags {
    /// Reads the roster, if there is one, as [`RosterFlags::read`] does.
    pub(super) async fn read(&self, game_type: GameType) -> Result<Class, Box<dyn Error>> {
        let Some(path) = &self.roster else {
            return Ok(Class { list: ClassList::default(), bots: Vec::new(), rule: AddressRule::anywhere() });
        };
        let columns = ChosenColumns { name: self.name_column.clone(), bot: self.bot_column.clone() };
        let check = |bot: &BotSpec| match bot.url {
            Some(_) => Bot::check(bot, game_type, &Limits::COMMAND_LINE).map(drop),
            None => Err(Problem::bad_request("A league's roster takes only a URL for a bot.")),
        };
        let (list, roster) = ClassList::read(&self.encoding.read(path)?, &columns, check)
            .map_err(|problem| problem.within(path.display()))?;
        let (bots, rule) = accept(roster, path, self.allow_bots.as_ref()).await?;
        Ok(Class { list, bots, rule })
    }
}

/// Prints the notices of the roster at `path`, and holds its URLs to the addresses that are `allowed`.
async fn accept(
    roster: Roster,
    path: &Path,
    allowed: Option<&AddressRule>,
) -> Result<(Vec<BotSpec>, AddressRule), Box<dyn Error>> {
    print_notices(&roster.notices, path);

    let hosts = RosterHosts::of(&roster).await;
    let mut problems = roster.problems;
    match hosts.rule(&allowed.cloned().unwrap_or_default()) {
        Ok(rule) if problems.is_empty() => return Ok((roster.bots, rule)),
        Ok(_) => {}
        Err(refused) => problems.extend(refused),
    }
    problems.sort_by_key(|problem| problem.line);
    Err(problems.iter().map(|problem| located(problem, path)).collect::<Vec<_>>().join("\n").into())
}
