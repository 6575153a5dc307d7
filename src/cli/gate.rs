//! The flags that make a tournament's result the exit status, for CI.

use outflank_arena::report::terminal::printable;
use outflank_arena::wire::tournament::{TournamentReport, Verdict};

use super::flags::one_of;

#[derive(clap::Args)]
pub(super) struct Gate {
    /// Exit 1 unless the SPRT accepts this hypothesis
    #[arg(long, ignore_case = true, value_name = "HYPOTHESIS")]
    #[arg(value_parser = one_of(vec![(Verdict::H0, "h0".into()), (Verdict::H1, "h1".into())]))]
    expect: Option<Verdict>,
    /// Exit 1 unless the first bot's lead on the second is at least this, at the low end of its interval
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_elo)]
    min_elo: Option<f64>,
    /// Exit 1 if the first bot has more faults than this
    #[arg(long, value_name = "N")]
    max_faults: Option<u32>,
}

fn parse_elo(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|elo: &f64| elo.is_finite()).ok_or("write a number, such as -20")
}

impl Gate {
    pub(super) fn needs_sprt(&self) -> bool {
        self.expect.is_some()
    }

    pub(super) fn is_set(&self) -> bool {
        self.expect.is_some() || self.min_elo.is_some() || self.max_faults.is_some()
    }

    /// Tells whether the results meet every condition, and prints each one that they miss on standard error.
    pub(super) fn is_passed_by(&self, results: &TournamentReport) -> bool {
        let shortfalls = [
            self.expect.and_then(|expected| check_verdict(results, expected).err()),
            self.min_elo.and_then(|min| check_elo(results, min).err()),
            self.max_faults.and_then(|max| check_faults(results, max).err()),
        ];
        for shortfall in shortfalls.iter().flatten() {
            eprintln!("{}", printable(shortfall));
        }
        shortfalls.iter().all(Option::is_none)
    }
}

fn check_verdict(results: &TournamentReport, expected: Verdict) -> Result<(), String> {
    let verdict = results.sprt.map_or(Verdict::Undecided, |sprt| sprt.verdict);
    if verdict != expected {
        return Err(format!("--expect is {}, but the verdict is {}.", expected.name(), verdict.name()));
    }
    Ok(())
}

fn check_elo(results: &TournamentReport, min: f64) -> Result<(), String> {
    let first = &results.players[0];
    match results.pairs.first().filter(|pair| pair.a == *first && pair.distinct_games > 0) {
        None => Err(format!("--min-elo is {min}, but {first} has no games to rate.")),
        Some(pair) if pair.elo_low < min => Err(format!(
            "--min-elo is {min}, but the lead of {first} on {} may be as low as {}.",
            pair.b, pair.elo_low
        )),
        Some(_) => Ok(()),
    }
}

fn check_faults(results: &TournamentReport, max: u32) -> Result<(), String> {
    let first = &results.players[0];
    match results.standings.iter().find(|bot| *bot.name == **first) {
        None => Err(format!("--max-faults is {max}, but {first} did not play.")),
        Some(bot) if bot.faults > max => {
            Err(format!("--max-faults is {max}, but {first} has {}.", bot.faults))
        }
        Some(_) => Ok(()),
    }
}
