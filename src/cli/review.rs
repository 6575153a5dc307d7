//! `outflank review`.

use std::path::PathBuf;
use std::time::Instant;

use super::tables::Table;
use super::{Verdict, block_on, files, game_named, local_referee, say, say_json};
use crate::game::Side;
use crate::game::hosted::GameFile;
use crate::game::text::decode;
use crate::games::any::Kind;
use crate::wire::Limits;
use crate::wire::engine::{ReviewedMove, Strength};

/// How many of each side's losses are pointed out.
const WORST: usize = 3;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Any file that `replay` reads
    file: PathBuf,
    /// [default: recognised from the content]
    #[arg(long, value_parser = game_named)]
    game: Option<Kind>,
    /// Which game of the file, from 1
    #[arg(long, default_value = "1")]
    number: std::num::NonZeroUsize,
    /// A fixed amount of work for each move, 1 to 10
    #[arg(long, conflicts_with = "time_ms")]
    level: Option<u32>,
    /// Milliseconds for the whole game [default: 2000]
    #[arg(long)]
    time_ms: Option<u32>,
    /// Print what /review returns
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Verdict {
    let (bytes, number) = (files::read(&arguments.file)?, arguments.number.get());
    let text = decode(&bytes);
    let mut games = files::games(&GameFile { bytes: &bytes, text: &text }, arguments.game)?;
    let record =
        games.nth(number - 1).ok_or_else(|| format!("the file has no game number {number}"))?.record?;
    if number == 1 && games.next().is_some() {
        eprintln!("This is the first of the file's games; --number picks another.");
    }
    let strength = Strength::read(arguments.level, arguments.time_ms, &Limits::NONE)?;
    record.kind().warm_up();
    let review = block_on(local_referee().pool.review(
        record.as_ref(),
        strength,
        true,
        Instant::now(),
        &Limits::NONE,
    ))?;
    if arguments.json {
        return say_json(&review).map(|()| true);
    }
    let mut table = Table::new(&["Move", "Side", "Played", "Score", "Best", "Loss", ""]);
    for ReviewedMove { ply, side, played, best, score, loss, exact, .. } in &review.moves {
        let (best, loss) =
            if loss.0 > 0.0 { (best.as_str(), format!("{:.2}", loss.0)) } else { ("", String::new()) };
        table.add([
            &(ply + 1) as &dyn ToString,
            side,
            played,
            &format!("{:+.2}", score.0),
            &best,
            &loss,
            &if *exact { "exact" } else { "" },
        ]);
    }
    say(table)?;
    for side in Side::BOTH {
        let mut losses: Vec<_> =
            review.moves.iter().filter(|turn| turn.side == side && turn.loss.0 > 0.0).collect();
        losses.sort_by(|a, b| b.loss.0.total_cmp(&a.loss.0));
        let total = losses.iter().fold(0.0, |total, turn| total + turn.loss.0);
        say(format_args!("In all, {side} lost {total:.2} ({}).", record.kind().facts().score_unit))?;
        for turn in losses.iter().take(WORST) {
            say(format_args!(
                "  Move {}: {} lost {:.2} against {}.",
                turn.ply + 1,
                turn.played,
                turn.loss.0,
                turn.best
            ))?;
        }
    }
    Ok(true)
}
