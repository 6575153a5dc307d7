//! Telling a bot's author what is wrong with the bot.

use std::time::Duration;

use super::Referee;
use super::bot::{Bot, Brain};
use super::clock::Clock;
use super::protocol::piece;
use crate::games::any::Kind;
use crate::wire::Problem;
use crate::wire::referee::{Check, CheckReport, Fault, FaultCode};

impl Referee {
    pub(crate) async fn check(&self, bot: &Bot, kind: Kind, clock: Clock) -> Result<CheckReport, Problem> {
        let probes = kind.probes();
        if let Some((_, first)) = probes.first() {
            self.warm_up(bot, first.as_ref(), clock).await;
        }
        let (mut checks, mut times, mut was_late) = (Vec::new(), Vec::new(), false);
        for (name, mut record) in probes {
            let dice = record.dice();
            let turn = self.take_turn(bot, record.as_mut(), clock.allowance()).await?;
            let code = turn.played.as_ref().err().map(|fault| fault.code);
            was_late |= code == Some(FaultCode::Timeout);
            times.extend((code != Some(FaultCode::Unreachable)).then_some(turn.taken));
            checks.push(match turn.played {
                Ok(played) => Check { name, ok: true, detail: format!("It played {played}.") },
                Err(fault) => Check { name, ok: false, detail: explain(bot, &fault, dice) },
            });
        }
        checks.push(latency(times, was_late, clock.allowance()));
        Ok(CheckReport { ok: checks.iter().all(|check| check.ok), checks })
    }
}

fn explain(bot: &Bot, fault: &Fault, dice: Option<[u8; 2]>) -> String {
    let Fault { side, detail, board, legal, reply, .. } = fault;
    let legal = legal.join(", ");
    let (sent, expected) = if matches!(&bot.brain, Brain::Remote(remote) if remote.fragment.is_some()) {
        let piece = piece(*side);
        (
            format!("GET ?board={board}&piece={piece}"),
            format!("the board with one {piece} added, on one of {legal}"),
        )
    } else {
        let dice = dice.map(|dice| format!(" and dice {dice:?}")).unwrap_or_default();
        (
            format!("POST with board {board}, turn {side}{dice}"),
            format!("{{\"move\": …}} with one of {legal}"),
        )
    };
    let got = reply.as_ref().map_or_else(|| "nothing".to_owned(), |reply| format!("{reply:?}"));
    format!("{detail} Sent: {sent}. Got: {got}. Expected: {expected}.")
}

fn latency(mut times: Vec<Duration>, was_late: bool, allowance: Duration) -> Check {
    times.sort();
    let ms = |time: &Duration| time.as_secs_f64() * 1000.0;
    let detail = match (times.get(times.len() / 2).map(ms), times.last().map(ms)) {
        (Some(median), Some(slowest)) => {
            let (late, limit) = (if was_late { "A reply came too late. " } else { "" }, ms(&allowance));
            format!(
                "{late}The median was {median:.1} ms and the slowest {slowest:.1} ms; the limit is {limit} ms."
            )
        }
        _ => "No call reached the bot, so nothing was timed.".to_owned(),
    };
    Check { name: "latency", ok: !was_late && !times.is_empty(), detail }
}
