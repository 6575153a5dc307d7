//! Who owns each point when a game is over.

use outflank_engines::go::labels::{self, Manner, Temperature};
use outflank_engines::go::network::Network;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Record, Side};
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::confirmation::Marks;
use outflank_rules::go::score::territories;
use outflank_rules::go::{Counting, Go};

/// A record stops before the last forced moves inside the territories, so a right count may be this far from it.
const TOLERANCE: f64 = 2.0;
/// How often the network may try to finish a game, and how it draws its moves.
const ATTEMPTS: usize = 2;
const FINISHING: Manner = Manner::Drawn(Temperature { sixteenths: 48 });

/// Black's ownership of each point, once the `dead` stones are removed.
pub(super) fn owners(board: &Board, dead: Cells) -> Vec<i8> {
    let enclosed = territories(Counting::Area, board, &Marks { dead, seki: Cells::NONE });
    let living = board.without(dead).stones;
    let owns = |side, cell| i8::from((enclosed[side] | living[side]).contains(cell));
    board.size.cells().iter().map(|cell| owns(Side::Black, cell) - owns(Side::White, cell)).collect()
}

/// Looks for owners that explain a game's recorded margin: first on its last board, and then on boards that the
/// network plays on to. `record` is of a game in which play has not stopped.
pub(super) fn explain(
    record: &Record<Go>,
    black_lead: f64,
    network: &Network,
    rng: &mut Rng,
) -> Option<Vec<i8>> {
    explain_as_it_stands(record, black_lead, network, rng).or_else(|| {
        (0..ATTEMPTS)
            .find_map(|_| explain_as_it_stands(&played_on(record, network, rng)?, black_lead, network, rng))
    })
}

fn explain_as_it_stands(
    record: &Record<Go>,
    black_lead: f64,
    network: &Network,
    rng: &mut Rng,
) -> Option<Vec<i8>> {
    let game = record.game();
    let error = |&dead: &Cells| {
        let score = game.count(&Marks { dead, seki: Cells::NONE });
        // Two open territories of one size would cancel out.
        let is_closed = score.dame as usize <= game.terms.size.area() / 12;
        if is_closed { (score.lead(Side::Black) - black_lead).abs() } else { f64::INFINITY }
    };
    let opinions = labels::dead_stones(game, record.turn()?, network, rng);
    let dead = opinions.into_iter().min_by(|a, b| error(a).total_cmp(&error(b)))?;
    (error(&dead) <= TOLERANCE).then(|| owners(&game.board, dead))
}

/// Returns `None` where so much is left to play that the record must have been cut short.
fn played_on(record: &Record<Go>, network: &Network, rng: &mut Rng) -> Option<Record<Go>> {
    let mut record = record.clone();
    for _ in 0..record.game().terms.size.area() / 6 {
        let turn = record.turn()?;
        let Some(stone) = labels::study(record.game(), turn, network, FINISHING, rng).stone else {
            return Some(record);
        };
        record.play(turn, stone).ok()?;
    }
    None
}
