//! Analysis as GUIs ask for it: the commands of Leela Zero and KataGo, and those that GoGui is told of.

use std::fmt::{Display, Write};
use std::time::Duration;

use outflank_rules::game::Side;

use super::engine::{Arguments, syntax_error, write_vertex};
use crate::engine::{Ranked, Ranking};

/// KataGo's options that ask for figures which this engine does not have. They are accepted, and add nothing.
const IGNORED_OPTIONS: [&str; 7] = [
    "minmoves",
    "ownershipStdev",
    "movesOwnership",
    "movesOwnershipStdev",
    "pvVisits",
    "pvEdgeVisits",
    "noResultValue",
];
/// The bounds on the time between two reports.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_INTERVAL: Duration = Duration::from_secs(3600);

/// The answer to `gogui-analyze_commands`: each view's type, its label and its command.
pub(super) const GOGUI_VIEWS: &str = "\
dboard/Ownership/outflank-ownership
pspairs/Win Rates/outflank-win_rates
var/Best Line/outflank-best_line
plist/Dead Stones/final_status_list dead
string/Final Score/final_score";

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// Probabilities are whole numbers of ten-thousandths.
    LeelaZero,
    /// Probabilities are fractions, and a move has its lead in points.
    KataGo,
}

/// One of the four commands, with its arguments.
pub(super) struct Request {
    dialect: Dialect,
    /// Whether it plays a move as `genmove` does, rather than go on until the next command.
    pub plays: bool,
    /// Without a side, it is for the side to move.
    pub side: Option<Side>,
    /// Without an interval, nothing is reported while the search goes on.
    pub interval: Option<Duration>,
    max_moves: usize,
    wants_ownership: bool,
    wants_root: bool,
    filters: Vec<Filter>,
}

/// An `avoid` or an `allow`.
struct Filter {
    side: Side,
    vertices: Vec<String>,
    allows: bool,
}

impl Request {
    /// Returns `None` for any other command.
    pub(super) fn read(command: &str, arguments: &Arguments) -> Option<Result<Request, String>> {
        let (dialect, plays) = match command {
            "lz-analyze" => (Dialect::LeelaZero, false),
            "lz-genmove_analyze" => (Dialect::LeelaZero, true),
            "kata-analyze" => (Dialect::KataGo, false),
            "kata-genmove_analyze" => (Dialect::KataGo, true),
            _ => return None,
        };
        let request = Request {
            dialect,
            plays,
            side: None,
            interval: None,
            max_moves: usize::MAX,
            wants_ownership: false,
            wants_root: false,
            filters: Vec::new(),
        };
        Some(request.with_arguments(arguments.0))
    }

    fn with_arguments(mut self, mut words: &[&str]) -> Result<Request, String> {
        let interval = |centiseconds: u32| {
            let asked = Duration::from_millis(10) * centiseconds;
            (centiseconds > 0).then(|| asked.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL))
        };
        if let Ok(side) = Arguments(words).get(0) {
            (self.side, words) = (Some(side), &words[1..]);
        }
        if let Ok(centiseconds) = Arguments(words).get(0) {
            (self.interval, words) = (interval(centiseconds), &words[1..]);
        }

        while let [key, values @ ..] = words {
            let values = Arguments(values);
            let mut length = 2;
            match *key {
                "interval" => self.interval = interval(values.get(0)?),
                "maxmoves" => self.max_moves = values.get::<usize>(0)?.max(1),
                "ownership" => self.wants_ownership = values.get(0)?,
                "rootInfo" => self.wants_root = values.get(0)?,
                "avoid" | "allow" => {
                    let vertices = values.get::<String>(1)?.split(',').map(str::to_ascii_uppercase).collect();
                    // The depth must be there, but only the first move is ever restricted.
                    values.get::<u32>(2)?;
                    self.filters.push(Filter { side: values.get(0)?, vertices, allows: *key == "allow" });
                    length = 4;
                }
                _ if IGNORED_OPTIONS.contains(key) => _ = values.get::<String>(0)?,
                _ => return Err(syntax_error()),
            }
            words = &words[length..];
        }
        Ok(self)
    }

    /// Those of `side`'s `legal` moves that may be searched. Where that would be none, it is all of them.
    pub(super) fn candidates<M: Display + Clone>(&self, side: Side, legal: Vec<M>) -> Vec<M> {
        let is_wanted = |chosen: &&M| {
            let vertex = chosen.to_string().to_ascii_uppercase();
            let mut filters = self.filters.iter().filter(|filter| filter.side == side);
            filters.all(|filter| filter.vertices.contains(&vertex) == filter.allows)
        };
        let wanted: Vec<M> = legal.iter().filter(is_wanted).cloned().collect();
        if wanted.is_empty() { legal } else { wanted }
    }

    /// One line, with all figures from the view of `side`, the mover.
    pub(super) fn report<M: Display>(&self, side: Side, ranking: &Ranking<M>) -> String {
        let mut moves: Vec<&Ranked<M>> = ranking.moves.iter().collect();
        moves[1..].sort_by_key(|ranked| std::cmp::Reverse(ranked.visits.map(|visits| visits.count)));

        let info = |(order, ranked): (usize, &&Ranked<M>)| {
            let (visits, prior) = ranked.visits.map_or((0, 0.0), |visits| (visits.count, visits.prior));
            format!(
                "info move {} visits {visits} {} prior {} order {order} pv {}",
                write_vertex(&ranked.chosen),
                self.prospects(ranked),
                self.probability(prior.into()),
                line_of(ranked),
            )
        };
        let mut line = moves.iter().take(self.max_moves).enumerate().map(info).collect::<Vec<_>>().join(" ");

        if self.wants_root {
            let _ = write!(line, " rootInfo visits {} {}", ranking.nodes, self.prospects(moves[0]));
        }
        if let Some(ownership) = ranking.ownership.as_ref().filter(|_| self.wants_ownership) {
            line.push_str(" ownership");
            for owner in ownership {
                let _ = write!(line, " {:.3}", if side == Side::Black { *owner } else { 0.0 - owner });
            }
        }
        line
    }

    fn prospects<M>(&self, ranked: &Ranked<M>) -> String {
        let winrate = self.probability(ranked.win_probability.unwrap_or(0.5));
        match ranked.points.filter(|_| self.dialect == Dialect::KataGo) {
            Some(points) => format!("winrate {winrate} scoreMean {points:.1} scoreLead {points:.1}"),
            None => format!("winrate {winrate}"),
        }
    }

    fn probability(&self, probability: f64) -> String {
        match self.dialect {
            Dialect::LeelaZero => format!("{:.0}", 10_000.0 * probability),
            Dialect::KataGo => format!("{probability:.4}"),
        }
    }
}

fn line_of<M: Display>(ranked: &Ranked<M>) -> String {
    ranked.line.iter().map(write_vertex).collect::<Vec<_>>().join(" ")
}

/// Black's ownership, a row of the board on each line.
pub(super) fn ownership_view<M>(ranking: &Ranking<M>) -> String {
    let ownership = ranking.ownership.as_deref().unwrap_or_default();
    let row = |row: &[f64]| row.iter().map(|owner| format!("{owner:.2}")).collect::<Vec<_>>().join(" ");
    ownership.chunks(ownership.len().isqrt().max(1)).map(|points| format!("\n{}", row(points))).collect()
}

/// Each searched point, with the mover's chances after a move there, in percent.
pub(super) fn win_rates_view<M: Display>(ranking: &Ranking<M>) -> String {
    let label = |ranked: &Ranked<M>| {
        let vertex = Some(write_vertex(&ranked.chosen)).filter(|vertex| vertex != "pass")?;
        Some(format!("{vertex} {:.0}", 100.0 * ranked.win_probability?))
    };
    ranking.moves.iter().filter_map(label).collect::<Vec<_>>().join(" ")
}

pub(super) fn best_line_view<M: Display>(ranking: &Ranking<M>) -> String {
    line_of(&ranking.moves[0])
}
