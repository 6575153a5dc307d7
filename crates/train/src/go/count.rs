//! The engine's estimate of the last positions of counted games, against their recorded margins.

use std::path::PathBuf;

use outflank_engines::engine::{Budget, Effort};
use outflank_engines::go::Player;
use outflank_engines::go::labels::for_side;
use outflank_rules::game::files::Verdict;

use super::archive;
use super::records::up_to_last_stone;
use super::start::Networks;
use crate::Outcome;

/// A count that is further from the record than this has a group's life or death wrong, as a rule.
const FAR_OFF: f64 = 10.0;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder of SGF files, such as the `held-back` that `records` makes. Only 19x19 is measured.
    games: PathBuf,
    /// The weights to measure, in place of the embedded ones.
    #[arg(long)]
    weights: Option<PathBuf>,
    #[arg(long, default_value_t = 500)]
    visits: u64,
    /// Take only the first so many counted games that have a winner.
    #[arg(long, default_value_t = usize::MAX, hide_default_value = true)]
    most: usize,
}

pub(super) fn measure(options: &Options) -> Outcome {
    let networks = Networks::load(options.weights.as_deref())?;
    let budget = Budget::new(Effort::Nodes(options.visits));
    let mut errors = Vec::new();
    let mut right_winners = 0;
    for game in archive::read(&options.games)? {
        let game = game?;
        let Some(Verdict::Counted { black_lead }) = game.verdict else { continue };
        let Some(record) = up_to_last_stone(&game.record) else { continue };
        if black_lead == 0.0 || record.game().size() != 19 {
            continue;
        }

        let player = Player::new(networks.for_game(&record));
        let points =
            player.rank(record.game(), &record.legal(), &budget, None).moves[0].points.unwrap_or_default();
        let estimate = f64::from(for_side(record.require_turn()?, points as f32));
        let error = (estimate - black_lead).abs();
        if error > FAR_OFF {
            println!("{}: Black leads by {black_lead}, not {estimate:.1}", game.path.display());
        }
        right_winners += usize::from(estimate * black_lead > 0.0);
        errors.push(error);
        if errors.len() == options.most {
            break;
        }
    }

    errors.sort_by(f64::total_cmp);
    let median = errors.get(errors.len() / 2).ok_or("no game on 19x19 was counted")?;
    let games = errors.len() as f64;
    let mean = errors.iter().sum::<f64>() / games;
    let variance = errors.iter().map(|error| (error - mean).powi(2)).sum::<f64>() / (games - 1.0);
    let margin = 1.96 * (variance / games).sqrt();
    println!("the right winner in {right_winners} of {games} games");
    println!("the margin off by {mean:.2} ± {margin:.2} points on average, and by {median:.1} at the median");
    Ok(())
}
