//! Turns a folder of SGF files into games to learn from, and sets some aside for measuring.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use outflank_engines::go::labels::{self, for_side};
use outflank_engines::go::network::Network;
use outflank_rules::game::files::Verdict;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Record, Settings, Setup, Side};
use outflank_rules::go::{Go, Move};

use super::archive::{self, ArchivedGame};
use super::finish;
use super::labelled::LabelledGame;
use super::sample::Ending;
use super::start::Networks;
use crate::Outcome;

/// Of so many games, one is held back for the figures that are reported, and one for watching a run.
const ONE_IN: u64 = 50;
/// A side that resigns is taken to be more than this far behind.
const RESIGNED_BEYOND: f32 = 2.0;

pub(super) const TRAINING_FILE: &str = "training.ndjson";
pub(super) const VALIDATION_FILE: &str = "validation.ndjson";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder of SGF files, which is read with its subfolders.
    games: PathBuf,
    /// The folder for the games to learn from. Those that are set aside are copied to `held-back` and
    /// `validation` in it.
    #[arg(long)]
    out: PathBuf,
    /// A folder of games that must not be learned from.
    #[arg(long, value_name = "FOLDER")]
    except: Option<PathBuf>,
    /// The weights that judge the last positions, in place of the embedded ones.
    #[arg(long)]
    weights: Option<PathBuf>,
}

pub(super) fn extract(options: &Options) -> Outcome {
    let networks = Networks::load(options.weights.as_deref())?;
    let mut seen = HashSet::new();
    for game in options.except.as_deref().map(archive::read).transpose()?.into_iter().flatten() {
        seen.insert(game?.identity);
    }

    let set_aside = ["held-back", "validation"].map(|name| options.out.join(name));
    set_aside.iter().try_for_each(fs::create_dir_all)?;
    let mut training = BufWriter::new(File::create(options.out.join(TRAINING_FILE))?);
    let mut validation = BufWriter::new(File::create(options.out.join(VALIDATION_FILE))?);

    let (mut games, mut counted, mut confirmed) = (0, 0, 0);
    for game in archive::read(&options.games)? {
        let game = game?;
        if !seen.insert(game.identity) {
            continue;
        }
        let lot = (game.identity % ONE_IN) as usize;
        if let Some(folder) = set_aside.get(lot) {
            fs::copy(&game.path, folder.join(format!("{:016x}.sgf", game.identity)))?;
        }
        let file = match lot {
            0 => continue,
            1 => &mut validation,
            _ => &mut training,
        };

        let Some(labelled) = label(&game, networks.for_game(&game.record)) else { continue };
        writeln!(file, "{}", serde_json::to_string(&labelled)?)?;
        games += 1;
        counted += u32::from(matches!(labelled.ending, Ending::Exactly(_)));
        confirmed += u32::from(labelled.owners.is_some());
    }

    training.flush()?;
    validation.flush()?;
    println!(
        "{games} games, of which {counted} were counted; the owners that were found explain {confirmed} margins"
    );
    Ok(())
}

/// Returns `None` for a game that was neither counted nor resigned.
fn label(game: &ArchivedGame, network: &Network) -> Option<LabelledGame> {
    let record = up_to_last_stone(&game.record)?;
    let turn = record.turn()?;
    let area_lead = |black_lead| labels::area_lead(record.game(), turn, black_lead);
    let (ending, owners) = match game.verdict? {
        Verdict::Counted { black_lead } => {
            let owners = finish::explain(&record, black_lead, network, &mut Rng::new(game.identity));
            (Ending::Exactly(area_lead(black_lead as f32)), owners)
        }
        Verdict::Resigned(loser) => {
            let beyond = if loser == Side::White { Ending::Above } else { Ending::Below };
            (beyond(area_lead(for_side(!loser, RESIGNED_BEYOND))), None)
        }
    };

    let first = record.first_position();
    let size = first.terms.size;
    Some(LabelledGame {
        lines: size.lines(),
        setup: Side::BOTH.map(|side| first.board.stones[side].iter().map(|cell| size.index(cell)).collect()),
        black_begins: first.turn()? == Side::Black,
        moves: record.plies().iter().map(|ply| Some(labels::index(first, ply.played)? as u16)).collect(),
        ending,
        owners,
    })
}

/// The game without its closing passes. Returns `None` where play stopped before its last stone.
pub(super) fn up_to_last_stone(record: &Record<Go>) -> Option<Record<Go>> {
    let plies = record.plies();
    let length = plies.iter().rposition(|ply| matches!(ply.played, Move::Play(_)))? + 1;
    if length == plies.len() {
        return (record.game().phase() == "play" && record.game().disputes() == 0).then(|| record.clone());
    }
    let first = record.first_position();
    let settings = Settings { handicap: None, ..first.settings() };
    let mut shorter =
        Record::<Go>::start(&Setup { settings, ..Setup::from_board(first.board(), first.turn()?) }).ok()?;
    plies[..length].iter().try_for_each(|ply| shorter.play(ply.side, ply.played)).ok()?;
    (shorter.game().disputes() == 0).then_some(shorter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::labelled;

    /// Two walls, which give Black 26 points on the left of the board, and White 117 on the right.
    fn walls(black: char, white: char, result: &str) -> String {
        let rows = ('a'..='m').map(|row| format!(";B[{black}{row}];W[{white}{row}]"));
        format!("(;SZ[13]KM[0.5]RE[{result}]{})", rows.collect::<String>())
    }

    fn labelled_from(files: &[String]) -> Vec<LabelledGame> {
        let folder = tempfile::tempdir().unwrap();
        for (number, text) in files.iter().enumerate() {
            fs::write(folder.path().join(format!("{number}.SGF")), text).unwrap();
        }
        let out = folder.path().join("out");
        extract(&Options { games: folder.path().to_owned(), out: out.clone(), except: None, weights: None })
            .unwrap();
        labelled::read(&out.join(TRAINING_FILE)).unwrap()
    }

    #[test]
    fn a_game_teaches_once_however_it_is_mirrored() {
        let games = labelled_from(&[walls('c', 'd', "W+91.5"), walls('k', 'j', "W+91.5"), "(;B[".to_owned()]);
        let [game] = &games[..] else { panic!("{} games", games.len()) };
        assert_eq!((game.moves.len(), game.moves[1], game.ending), (26, Some(3), Ending::Exactly(-90.5)));
        assert_eq!(game.owners.as_ref().unwrap()[..5], [1, 1, 1, -1, -1]);
    }

    #[test]
    fn owners_are_kept_only_where_they_explain_the_margin() {
        assert_eq!(labelled_from(&[walls('c', 'd', "B+3.5")])[0].owners, None);
    }

    #[test]
    fn a_resigned_game_bounds_the_lead_and_a_void_one_teaches_nothing() {
        assert_eq!(labelled_from(&[walls('c', 'd', "W+R")])[0].ending, Ending::Below(-1.0));
        assert!(labelled_from(&[walls('c', 'd', "Void")]).is_empty());
    }
}
