//! A tournament's openings: reading a file of them, and beginning a game from one.

use std::collections::HashSet;

use super::records::{ReadGame, RecordFile, content_lines, is_whole_game};
use crate::game::text::tidy;
use crate::game::{Refusal, Seed, Settings, Setup};
use crate::games::any::{AnyRecord, BoxedRecord, Kind};

/// The transcript of each game in a file. Of a journal or a report, it is each distinct opening.
pub(crate) fn read(bytes: Vec<u8>, kind: Kind, settings: Settings) -> Result<Vec<String>, Refusal> {
    let setup = Setup { settings, ..Setup::default() };
    let file = RecordFile::open(bytes, Some(kind), setup.clone())?;

    // Such lines are kept as they are written, since stored games are matched by that text.
    let lines = || content_lines(file.text()).map(|(_, line)| line);
    if !file.is_json() && lines().all(|line| is_whole_game(kind, line, &setup)) {
        return Ok(lines().map(str::to_owned).collect());
    }

    let apparent = file.apparent_kind();
    let mut openings = Vec::new();
    for (number, game) in (1..).zip(file.openings()) {
        let place = game.place(number);
        if let Some(other) = other_kind(&game, apparent, kind) {
            let name = other.facts().name;
            return Err(Refusal::mismatch(format!("{place} is a game of {name}: add `--game {name}`.")));
        }
        openings.push(transcript(game).map_err(|refusal| refusal.within(place))?);
    }

    if file.is_json() {
        let mut seen = HashSet::new();
        openings.retain(|opening| seen.insert(opening.clone()));
    }
    Ok(openings)
}

/// The game that an entry seems to be of, where that is not the `expected` one.
fn other_kind(game: &ReadGame, apparent: Option<Kind>, expected: Kind) -> Option<Kind> {
    // Another game's moves may be refused, or may all be taken for something else, such as scores.
    let has_moves = game.record.as_ref().is_ok_and(|record| record.move_count() > 0);
    let kind = if has_moves { game.kind } else { apparent? };
    (kind.facts().name != expected.facts().name).then_some(kind)
}

fn transcript(game: ReadGame) -> Result<String, Refusal> {
    let record = game.record?;
    if record.turn().is_none() {
        return Err(Refusal::bad_transcript("It is over, so no game can begin from it."));
    }
    Ok(record.standalone_transcript())
}

/// A game at the end of an opening's `transcript`, with its own `seed`.
pub(crate) fn begin(kind: Kind, transcript: &str, setup: &Setup, seed: Seed) -> Result<BoxedRecord, Refusal> {
    let mut setup = setup.clone();
    if tidy(transcript).is_empty() {
        kind.apply_match_defaults(&mut setup.settings);
        return kind.start(&Setup { most_events: None, ..setup.with_seed(seed) });
    }
    if !kind.facts().rolls_dice {
        return kind.read_transcript(transcript, &setup.with_seed(seed));
    }

    // The opening has its dice written down, and the seed rolls only those that follow.
    let opening = kind.read_transcript(transcript, &setup)?;
    if opening.seed().is_some() {
        return Err(Refusal::bad_request("An opening may not hold a seed, since each game has its own."));
    }
    reseeded(opening.as_ref(), seed)
}

/// A game that goes on from the position of `record` with dice from `seed`. Its earlier rolls did
/// not come from that seed, so they cannot be in its log.
pub(crate) fn reseeded(record: &dyn AnyRecord, seed: Seed) -> Result<BoxedRecord, Refusal> {
    let setup = Setup {
        board: Some(record.board()),
        turn: record.turn(),
        seed: Some(seed),
        settings: record.settings(),
        most_events: None,
    };
    record.kind().start(&setup)
}
