//! Flags that several commands share, and how the wire's types are read from flags.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command};
use outflank_arena::files::entrant::read_entrant;
use outflank_arena::files::pieces::Pieces;
use outflank_arena::files::records::RecordFile;
use outflank_arena::files::source::Source;
use outflank_arena::referee::secrets;
use outflank_arena::wire::contest::{Anchor, Format};
use outflank_arena::wire::engine::{Strength, StrengthSpec};
use outflank_arena::wire::referee::{BotSpec, ClockSpec, Protocol};
use outflank_arena::wire::{Limits, Problem};
use outflank_compute::InstructionSet;
use outflank_engines::catalog;
use outflank_engines::erased::GameType;
use outflank_rules::encoding::Encoding;
use outflank_rules::game::settings::{SettingValue, ValueType};
use outflank_rules::game::text::tidy;
use outflank_rules::game::{Settings, Setup};

use super::confinement::Confinement;
use super::program_flags::ProgramFlags;
use super::wording::print_notices;

const MAX_HEADER_FILE_BYTES: u64 = 128 << 10;

pub(super) fn default_game() -> &'static str {
    catalog::DEFAULT.name
}

pub(super) fn parse_game(name: &str) -> Result<GameType, String> {
    catalog::find(name).ok_or_else(|| format!("the games are {}", catalog::names().join(", ")))
}

/// Parses `NAME=ELO`. The name may itself hold `=`.
pub(super) fn parse_anchor(text: &str) -> Result<Anchor, &'static str> {
    let anchor = text
        .rsplit_once('=')
        .and_then(|(name, elo)| Some(Anchor { name: name.trim().to_owned(), elo: elo.trim().parse().ok()? }));
    anchor.ok_or("write a bot's name and its rating, such as yardstick=1500")
}

pub(super) fn parse_instruction_set(name: &str) -> Result<InstructionSet, String> {
    let available = InstructionSet::available();
    let names: Vec<_> = available.iter().map(|set| set.name()).collect();
    let found = available.into_iter().find(|set| set.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("this processor has {}", names.join(", ")))
}

/// How bots are called and run. Each flag applies to the bots that have no such setting of their own.
#[derive(clap::Args)]
pub(super) struct RemoteFlags {
    /// How URL bots are called [default: whichever passes the warm-up call]
    #[arg(long, ignore_case = true, value_parser = protocol_parser())]
    protocol: Option<Protocol>,
    /// A header for every call, as "Name: value", or @FILE for a file with one on each line; may be repeated
    #[arg(long = "header", value_name = "HEADER", value_parser = parse_headers)]
    headers: Vec<HeaderLines>,
    /// Send each URL and cmd: bot the result when one of its games ends
    #[arg(long)]
    notify_end: bool,
    #[command(flatten)]
    programs: ProgramFlags,
}

/// The headers that one `--header` gives. They are checked later, since clap's refusal would quote them.
#[derive(Clone)]
struct HeaderLines(Vec<String>);

fn parse_headers(text: &str) -> io::Result<HeaderLines> {
    let Some(path) = text.strip_prefix('@') else { return Ok(HeaderLines(vec![text.to_owned()])) };

    let mut content = String::new();
    File::open(path)?.take(MAX_HEADER_FILE_BYTES + 1).read_to_string(&mut content)?;
    if content.len() as u64 > MAX_HEADER_FILE_BYTES {
        return Err(io::Error::other(format!("the file is longer than {} KiB", MAX_HEADER_FILE_BYTES >> 10)));
    }
    let lines = content.lines().map(tidy).filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(HeaderLines(lines.map(str::to_owned).collect()))
}

impl RemoteFlags {
    pub(super) fn apply(&self, bot: &mut BotSpec) -> Result<(), &'static str> {
        bot.protocol = bot.protocol.or(self.protocol);
        bot.notify_end = bot.notify_end.or(self.notify_end.then_some(true));
        self.programs.apply(bot);

        let own_names: Vec<_> = bot.headers.iter().flatten().map(|(name, _)| name.clone()).collect();
        for header in self.headers.iter().flat_map(|HeaderLines(lines)| lines) {
            let (name, value) = header.split_once(':').ok_or("--header takes \"Name: value\"")?;
            if !own_names.iter().any(|own| own.eq_ignore_ascii_case(name.trim())) {
                bot.headers.get_or_insert_default().insert(name.to_owned(), value.to_owned());
            }
        }
        secrets::hide_from_programs(bot);
        Ok(())
    }

    /// Applies the flags to a command's only bot, which they need not name, and builds it if it is a submission.
    /// The bot can play for as long as the result is kept. There is none if it cannot play, which has been explained.
    pub(super) fn ready_only(&self, bot: &mut BotSpec) -> Result<Option<Confinement<'_>>, Box<dyn Error>> {
        self.apply(bot)?;
        self.programs.apply_to_only(bot)?;
        let mut confinement = self.confinement([])?;
        Ok(confinement.ready(std::slice::from_mut(bot), 1)?.then_some(confinement))
    }

    /// Returns the means to confine programs, which are kept from the `hidden` files.
    pub(super) fn confinement(
        &self,
        hidden: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Confinement<'_>, String> {
        self.programs.confinement(hidden)
    }

    /// Refuses a flag that is meant for a program that is not among `bots`.
    pub(super) fn check_names(&self, bots: &[BotSpec]) -> Result<(), String> {
        self.programs.check_names(bots)
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct ClockFlags {
    /// Milliseconds for each move [default: 2000, without --clock-ms]
    #[arg(long)]
    pub time_ms: Option<u32>,
    /// Milliseconds for all of a side's moves
    #[arg(long)]
    pub clock_ms: Option<u32>,
    /// Milliseconds added to a side's clock after each move
    #[arg(long)]
    pub increment_ms: Option<u32>,
    /// Milliseconds in which a sleeping bot has to answer an unscored call; 0 for no such call [default: 90000; 30000 for a command, and 10000 for a submission]
    #[arg(long)]
    pub warmup_ms: Option<u32>,
    /// Milliseconds of grace on each move, which a bot is not told of [default: 0]
    #[arg(long)]
    pub margin_ms: Option<u32>,
}

impl From<ClockFlags> for ClockSpec {
    fn from(ClockFlags { time_ms, clock_ms, increment_ms, warmup_ms, margin_ms }: ClockFlags) -> ClockSpec {
        ClockSpec { time_ms, clock_ms, increment_ms, warmup_ms, margin_ms }
    }
}

/// At most one way to say how hard the engine thinks.
#[derive(Clone, Copy, clap::Args)]
#[group(multiple = false)]
pub(super) struct StrengthFlags {
    /// A fixed amount of work for each move, 0 to 10
    #[arg(long)]
    level: Option<u32>,
    /// Milliseconds for each move
    #[arg(long)]
    time_ms: Option<u32>,
    /// The nodes for each move
    #[arg(long)]
    nodes: Option<u32>,
    /// Play at this rating, where a random mover is 0
    #[arg(long)]
    elo: Option<u32>,
}

impl StrengthFlags {
    pub(super) fn check(self, game_type: GameType) -> Result<Option<Strength>, Problem> {
        let StrengthFlags { level, time_ms, nodes, elo } = self;
        StrengthSpec { level, time_ms, nodes, elo }.check(game_type, &Limits::COMMAND_LINE)
    }
}

/// One bot, and how it is called.
#[derive(clap::Args)]
pub(super) struct BotFlags {
    /// A URL, level:N, time_ms:N, nodes:N, elo:N, dir:SUBMISSION, cmd:COMMAND, gtp:COMMAND or nboard:COMMAND
    #[arg(value_name = "BOT")]
    entrant: String,
    /// The calls that the bot takes at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    bot_concurrency: u32,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    pub clock: ClockFlags,
}

impl BotFlags {
    /// Returns the bot, unless it is a submission that cannot play. It can for as long as the second part is kept.
    pub(super) fn ready(&self) -> Result<Option<(BotSpec, Confinement<'_>)>, Box<dyn Error>> {
        let mut bot = BotSpec { concurrency: Some(self.bot_concurrency), ..read_entrant(&self.entrant)? };
        Ok(self.remote.ready_only(&mut bot)?.map(|confinement| (bot, confinement)))
    }
}

/// What a file of games may leave out.
#[derive(clap::Args)]
pub(super) struct RecordFlags {
    /// The game that the file holds [default: recognised from the content]
    #[arg(long, value_parser = parse_game)]
    game: Option<GameType>,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten, next_help_heading = "Settings, for games that do not state their own")]
    settings: SettingFlags,
}

impl RecordFlags {
    pub(super) fn open(&self, path: &Path) -> Result<RecordFile, Box<dyn Error>> {
        self.encoding.open(path, self.game, self.settings.0.clone())
    }

    pub(super) fn open_in_pieces(&self, path: &Path) -> io::Result<Pieces> {
        let setup = Setup { settings: self.settings.0.clone(), ..Setup::default() };
        Pieces::open(path, self.encoding.encoding, self.game, setup)
    }
}

/// The encoding of the files that a command reads.
#[derive(clap::Args)]
pub(super) struct EncodingFlag {
    /// The encoding of the files that are read, such as windows-1252 or shift_jis [default: detected]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

impl EncodingFlag {
    pub(super) fn read(&self, path: &Path) -> io::Result<Source> {
        Source::at(path, self.encoding)
    }

    /// Opens a file of games, and prints what is in doubt about it.
    pub(super) fn open(
        &self,
        path: &Path,
        game_type: Option<GameType>,
        settings: Settings,
    ) -> Result<RecordFile, Box<dyn Error>> {
        let file = RecordFile::open(self.read(path)?, game_type, Setup { settings, ..Setup::default() })
            .map_err(|problem| problem.within(path.display()))?;
        print_notices(&file.notices(), path);
        Ok(file)
    }
}

/// A flag for each setting that a game declares.
#[derive(Default)]
pub(super) struct SettingFlags(pub Settings);

impl clap::Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        command.args(catalog::settings().iter().map(|setting| {
            let flag = Arg::new(setting.name)
                .long(setting.name.replace('_', "-"))
                .value_name(setting.name.to_uppercase())
                .help(catalog::describe_setting(setting.name));
            match setting.value_type {
                ValueType::Word => flag,
                ValueType::Count => flag.value_parser(clap::value_parser!(u8)),
                ValueType::Number { .. } => {
                    flag.value_parser(clap::value_parser!(f64)).allow_negative_numbers(true)
                }
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        SettingFlags::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<SettingFlags, clap::Error> {
        let mut flags = SettingFlags::default();
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in catalog::settings() {
            let value = match setting.value_type {
                ValueType::Word => matches.get_one(setting.name).cloned().map(SettingValue::Word),
                ValueType::Count => matches.get_one(setting.name).copied().map(SettingValue::Count),
                ValueType::Number { .. } => matches.get_one(setting.name).copied().map(SettingValue::Number),
            };
            if let Some(value) = value {
                self.0.set(setting.name, value);
            }
        }
        Ok(())
    }
}

/// Makes a parser for a fixed list of values, which the help then lists.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(T, PossibleValue)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(_, name)| name.clone())).map(move |typed| {
        let chosen = choices.iter().find(|(_, name)| name.matches(&typed, true));
        chosen.expect("clap has checked that it is one of them").0
    })
}

fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    let choice = |protocol: Protocol, help| (protocol, PossibleValue::new(protocol.name()).help(help));
    one_of(vec![
        choice(Protocol::Fragment, "Reversi only: `GET ?board=&piece=`, answered with a board"),
        choice(Protocol::Json, "`POST` of a JSON request, answered with a move"),
    ])
}

pub(super) fn format_parser() -> impl TypedValueParser<Value = Format> {
    let choice = |format: Format, help| {
        (format, PossibleValue::new(format.name()).alias(format.name().replace('_', "-")).help(help))
    };
    one_of(vec![
        choice(Format::RoundRobin, "Every bot against every other"),
        choice(Format::Gauntlet, "The first bot against each other one"),
        choice(Format::Swiss, "In each stage, bots that are close in points and have not met"),
        choice(Format::Knockout, "The loser of each pairing is out; seeded in the given order"),
    ])
}
