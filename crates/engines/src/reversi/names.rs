//! The names by which players know Othello's openings.

use std::collections::HashMap;
use std::sync::LazyLock;

use outflank_rules::game::Record;
use outflank_rules::reversi::Reversi;
use outflank_rules::reversi::bits::Discs;

/// A line holds an opening's moves, and then its name.
const LIST: &str = include_str!("openings/names.txt");
/// No named opening leaves fewer empty squares.
const MIN_EMPTIES: u32 = 40;

/// The names by canonical position, so that neither a symmetry nor the order of the moves matters.
static NAMES: LazyLock<HashMap<Discs, &str>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (moves, name) = line.split_once(' ')?;
        let play = |discs: Discs, start| Some(discs.played(moves[start..start + 2].parse().ok()?));
        let discs = (0..moves.len()).step_by(2).try_fold(Discs::OTHELLO, play)?;
        Some((discs.canonical().0, name))
    };
    LIST.lines().map(entry).collect::<Option<_>>().expect("the embedded list is valid")
});

/// Returns the name of the last named opening that a game went through.
pub(crate) fn opening_name(record: &Record<Reversi>) -> Option<&'static str> {
    let mut squares = record.plies().iter().filter_map(|ply| ply.played.square());
    let next = |discs: &Discs| {
        let after = discs.played(squares.next()?);
        Some(if after.legal() == 0 { after.passed() } else { after })
    };
    let positions = std::iter::successors(Some(record.first_position().discs()), next);
    let early = positions.take_while(|discs| discs.empty_count() >= MIN_EMPTIES);
    early.filter_map(|discs| NAMES.get(&discs.canonical().0)).last().copied()
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::Setup;

    use super::*;

    fn name_after(moves: &str) -> Option<&'static str> {
        opening_name(&Record::from_transcript(moves, &Setup::default()).unwrap())
    }

    #[test]
    fn each_opening_is_legal_and_has_its_name_in_all_four_symmetries() {
        let flip = |byte: u8| if byte.is_ascii_digit() { b'1' + b'8' - byte } else { b'a' + (b'h' - byte) };
        for (moves, name) in LIST.lines().map(|line| line.split_once(' ').unwrap()) {
            let turned: Vec<u8> = moves.bytes().map(flip).collect();
            for moves in [moves.as_bytes(), &turned] {
                let mirror = |square: &[u8]| [square[1] - b'1' + b'a', square[0] - b'a' + b'1'];
                let mirrored: Vec<u8> = moves.chunks(2).flat_map(mirror).collect();
                for image in [moves, &mirrored] {
                    assert_eq!(name_after(str::from_utf8(image).unwrap()), Some(name), "{name}");
                }
            }
        }
    }

    #[test]
    fn a_name_follows_the_position_and_lasts_until_the_next() {
        assert_eq!([name_after(""), name_after("f5")], [None, None]);
        assert_eq!(name_after("f5d6c3d3"), Some("Perpendicular"));
        assert_eq!(name_after("f5d6c3d3c4b5"), Some("Tiger"));
        // These two reach the Tiger's and the Rabbit's discs by other moves.
        assert_eq!(name_after("f5d6c4d3c3"), Some("Tiger"));
        assert_eq!(name_after("d5e5e4d4f5d6c5f4e3"), Some("Rabbit"));
    }
}
