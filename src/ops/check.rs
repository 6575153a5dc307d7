//! Telling a bot's author what is wrong with the bot.

use std::time::Duration;

use outflank_arena::pool::memory::Footprint;
use outflank_arena::referee::bot::{Bot, Player};
use outflank_arena::referee::clock::{Clock, DEFAULT_WARM_UP, WarmUp};
use outflank_arena::referee::play::CALL_BYTES;
use outflank_arena::referee::practice::{begin, has_choice, play_at_random};
use outflank_arena::referee::question::new_game_id;
use outflank_arena::wire::referee::{BotSpec, Check, CheckReport, ClockSpec, Fault, FaultCode};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::{GameType, Probe};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Refusal, Seed, Setup};

use super::{Admitted, Context, HasBots};

/// This much memory holds the probes of any type of game.
const PROBES_BYTES: usize = 512 << 10;

/// A bot to check, and the clock that it has to keep.
pub(crate) struct Candidate {
    game_type: GameType,
    pub(super) bot: Bot,
    pub(super) clock: Clock,
    /// The settings that it plays under, where it does not play under all.
    setup: Setup,
}

impl Candidate {
    /// Checks the bot and the clock. A problem names the bot as `place`, which is where the caller gave it.
    pub(crate) fn new(
        bot: &BotSpec,
        place: &str,
        clock: ClockSpec,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Candidate, Problem> {
        let bot = Bot::new(bot, place, game_type, limits)?;
        let clock = bot.clock(Clock::new(clock, DEFAULT_WARM_UP, limits)?);
        Ok(Candidate { game_type, bot, clock, setup: Setup::default() })
    }

    /// Has the bot checked only in positions with the settings of `setup`.
    pub(crate) fn under(self, setup: Setup) -> Result<Candidate, Problem> {
        setup.settings.check_declared(self.game_type.name, self.game_type.settings)?;
        self.game_type.rules.start(&Setup { settings: setup.settings.clone(), ..Setup::default() })?;
        Ok(Candidate { setup, ..self })
    }
}

impl Footprint for Candidate {
    fn footprint(&self) -> usize {
        self.bot.footprint() + PROBES_BYTES + CALL_BYTES
    }
}

impl HasBots for Candidate {
    fn bots(&self) -> &[Bot] {
        std::slice::from_ref(&self.bot)
    }
}

/// Tries the bot on each of the game's probes, and times its replies.
pub(crate) async fn check(
    context: &Context,
    Admitted(candidate): Admitted<Candidate>,
) -> Result<CheckReport, Problem> {
    let Candidate { game_type, bot, clock, setup } = candidate;
    check_bot(context, game_type, &bot, clock, &setup).await
}

/// Checks a bot whose address has been admitted.
pub(super) async fn check_bot(
    context: &Context,
    game_type: GameType,
    bot: &Bot,
    clock: Clock,
    setup: &Setup,
) -> Result<CheckReport, Problem> {
    let probes = probes_under(game_type, setup)?;
    let mut unclear_fault = None;
    if let Some(Probe { record: first, .. }) = probes.first() {
        // The protocol is found even where no time is given to wake the bot.
        let mut waking = clock;
        if waking.warm_up.longest().is_zero() && bot.player.is_protocol_open() {
            waking.warm_up = WarmUp::Given(clock.allowance());
        }
        let fault = context.referee.warm_up(bot, first.as_ref(), waking).await?;
        unclear_fault = fault.filter(|_| bot.player.is_protocol_open() && bot.protocol_notice().is_none());
    }

    let player = bot.player.seat();
    let mut checks = Vec::new();
    let mut latency = Latency::default();
    for Probe { name, mut record } in probes {
        let time = clock.move_time(&clock);
        context.referee.load(&player, record.as_ref(), time).await?;
        let turn = context.referee.take_turn(&player, record.as_mut(), &new_game_id(), time).await?;
        latency.add(turn.taken, turn.played.as_ref().err().map(|fault| fault.code));

        checks.push(match turn.played {
            Ok(played) => {
                Check { name: name.to_owned(), ok: true, detail: format!("It played {}.", played.chosen) }
            }
            Err(fault) => Check { name: name.to_owned(), ok: false, detail: explain(bot, &fault) },
        });
    }

    // The probes are put in one protocol, but the bot's real mistake may be in the other.
    if let Some((failed, fault)) = checks.iter_mut().find(|check| !check.ok).zip(unclear_fault) {
        failed.detail += &format!(" The warm-up call failed as well: {}", fault.detail);
    }
    checks.push(latency.into_check(clock.allowance()));
    Ok(CheckReport { ok: checks.iter().all(|check| check.ok), protocol: bot.player.protocol(), checks })
}

/// Returns the game's probes that have the settings of `setup`. If that leaves any out, a game of random moves
/// under those settings supplies others.
fn probes_under(game_type: GameType, setup: &Setup) -> Result<Vec<Probe>, Refusal> {
    let (mut probes, unfit): (Vec<_>, Vec<_>) = (game_type.probes)()
        .into_iter()
        .partition(|probe| setup.settings.check_agree(&probe.record.settings()).is_ok());
    if unfit.is_empty() {
        return Ok(probes);
    }

    let seed: Seed = setup.seed.clone().map_or_else(|| "00".parse(), Ok)?;
    let mut rng = Rng::new(seed.number("check"));
    let mut settings = setup.settings.clone();
    (game_type.apply_match_defaults)(&mut settings);
    let mut record = begin(game_type, settings, &seed)?;

    let half_a_game = record.moves_left() as usize / 2;
    let mut made = Vec::new();
    for (name, moves) in
        [("first move", 0), ("second move", 1), ("early game", 10), ("later game", half_a_game)]
    {
        play_at_random(record.as_mut(), moves, &mut rng);
        made.push(Probe { name, record: record.boxed_clone() });
    }
    // Where two passes lead to a further phase, such as Go's marking, that is tried too.
    if (0..2).all(|_| record.play_as_player("pass").is_ok()) {
        made.push(Probe { name: record.phase(), record });
    }

    made.retain(|probe| has_choice(probe.record.as_ref()));
    probes.splice(..0, made);
    Ok(probes)
}

/// Explains a fault by what was sent, what came back, and what was expected.
fn explain(bot: &Bot, fault: &Fault) -> String {
    let Fault { side, detail, board, dice, .. } = fault;
    let legal = fault.legal.join(", ");
    let dice = dice.map(|dice| format!(" and dice {dice:?}")).unwrap_or_default();

    let sent;
    let expected;
    if let Some(codec) = bot.player.fragment() {
        let piece = codec.piece(*side);
        sent = format!("GET ?board={board}&piece={piece}");
        expected = format!("the board with one {piece} added, on one of {legal}");
    } else if let Player::Program(_) = bot.player {
        sent = format!("board {board}, turn {side}{dice}");
        expected = format!("one of {legal}");
    } else {
        sent = format!("POST with board {board}, turn {side}{dice}");
        expected = format!("{{\"move\": …}} with one of {legal}");
    }

    let got = fault.reply.as_ref().map_or_else(|| "nothing".to_owned(), |reply| format!("{reply:?}"));
    format!("{detail} Sent: {sent}. Got: {got}. Expected: {expected}.")
}

/// The times of the calls that reached the bot.
#[derive(Default)]
struct Latency {
    times: Vec<Duration>,
    was_late: bool,
}

impl Latency {
    fn add(&mut self, taken: Duration, fault: Option<FaultCode>) {
        self.was_late |= fault == Some(FaultCode::Timeout);
        if fault != Some(FaultCode::Unreachable) {
            self.times.push(taken);
        }
    }

    fn into_check(mut self, allowance: Duration) -> Check {
        let name = "latency".to_owned();
        self.times.sort();
        let Some(&slowest) = self.times.last() else {
            return Check {
                name,
                ok: false,
                detail: "No call reached the bot, so nothing was timed.".to_owned(),
            };
        };

        let median = self.times[self.times.len() / 2];
        let [median, slowest, limit] = [median, slowest, allowance].map(|time| time.as_secs_f64() * 1000.0);
        let late = if self.was_late { "A reply came too late. " } else { "" };
        let detail = format!(
            "{late}The median was {median:.1} ms and the slowest {slowest:.1} ms; the limit is {limit} ms."
        );
        Check { name, ok: !self.was_late, detail }
    }
}
