//! The iterations of a search, and the order in which they come.

/// How far one iteration over the root's moves looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    /// This many plies, then the evaluation.
    Midgame(u32),
    /// To the end of the game, cutting lines whose result is this many tenths of a standard
    /// deviation from mattering.
    Selective(u8),
    /// To the end of the game, with proof.
    Exact,
}

impl Iteration {
    /// Ranks iterations: a table entry serves any whose draft is no higher than its own.
    #[inline(always)]
    pub(super) fn draft(self) -> u8 {
        match self {
            Iteration::Midgame(depth) => depth as u8,
            Iteration::Selective(confidence) => 64 + confidence,
            Iteration::Exact => u8::MAX,
        }
    }
}

/// Midgame iterations end this many plies before the game does. Up to there, they choose better than
/// a selective search to the end that has the same nodes.
const HAND_OVER: u32 = 6;
/// The selective iterations: the fewest empty squares at which each is made, and its confidence.
/// One that is less confident than the first would be worse than the midgame answer before it.
const SELECTIVE: [(u32, u8); 3] = [(14, 18), (17, 23), (22, 28)];
/// Where no selective iteration is worth making, the proof is so quick that the midgame ends sooner.
const QUICK_HAND_OVER: u32 = 10;

/// How far a search goes, if its budget lasts.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The deepest midgame iteration.
    pub depth: u32,
    /// The most empty squares at which it searches to the end.
    pub solves_from: u32,
    /// The most nodes for each thread.
    pub nodes: u64,
}

impl Limits {
    pub const NONE: Limits = Limits { depth: 60, solves_from: 64, nodes: u64::MAX };

    /// A midgame search alone.
    pub fn to_depth(depth: u32) -> Limits {
        Limits { depth, solves_from: 0, ..Limits::NONE }
    }

    /// Each iteration costs a small part of the next, and leaves it good moves and a good guess.
    pub fn iterations(self, empties: u32) -> Vec<Iteration> {
        if empties > self.solves_from {
            return (1..=self.depth.min(empties)).map(Iteration::Midgame).collect();
        }

        let selective = SELECTIVE.iter().filter(|&&(from, _)| empties >= from);
        let selective: Vec<_> = selective.map(|&(_, confidence)| Iteration::Selective(confidence)).collect();
        let hand_over = if selective.is_empty() { QUICK_HAND_OVER } else { HAND_OVER };
        let depth = empties.saturating_sub(hand_over).min(self.depth).max(1);

        let mut iterations: Vec<_> = (1..=depth).map(Iteration::Midgame).collect();
        iterations.extend(selective);
        iterations.push(Iteration::Exact);
        iterations
    }
}
