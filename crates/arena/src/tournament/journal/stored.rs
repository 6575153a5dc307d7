//! Reading a journal.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use outflank_rules::game::text::normalise;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::Repair;
use super::{LINE_START, Ruling};
use crate::wire::contest::Pairing;
use crate::wire::json;
use crate::wire::report::ReportRequest;
use crate::wire::stream::{FORMAT_VERSION, Start};
use crate::wire::tournament::{Excluded, SprtSpec, TournamentGame};

/// What a journal holds, with its rulings applied. A saved HTTP stream will do too.
#[derive(Default)]
pub(crate) struct Stored {
    /// The last of its `start` lines.
    pub(super) start: Option<Start>,
    /// The games, without those that a rerun has set aside.
    pub(super) games: Vec<TournamentGame>,
    /// The hash of each bot whose rerun is not complete.
    pub(super) reruns: BTreeMap<String, String>,
    pub(super) withdrawn: BTreeSet<String>,
    /// The pairings of a Swiss or a knockout, by stage.
    pub(super) pairings: BTreeMap<u32, Vec<Pairing>>,
    /// This and `absent` hold, by name, the bots whose latest line is a failed warm-up call.
    excluded: BTreeMap<String, Excluded>,
    absent: BTreeMap<String, Excluded>,
}

#[derive(Deserialize)]
struct AnyLine {
    r#type: String,
    version: Option<u32>,
}

#[derive(Deserialize)]
struct GameLine {
    game: TournamentGame,
}

#[derive(Deserialize)]
struct StageLine {
    stage: u32,
    pairings: Vec<Pairing>,
}

#[derive(Deserialize)]
struct BotLine {
    bot: Excluded,
}

impl Stored {
    /// A last line that a kill tore is left out. Any other damage is an error, so that nothing is overwritten.
    pub(super) fn parse(bytes: &[u8]) -> Result<(Stored, Repair), String> {
        let text = whole_lines(bytes);

        let mut stored = Stored::default();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            stored.add(line).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok((stored, Repair::between(bytes, text)))
    }

    /// Reads a journal that is not to be written, and so needs no repair.
    pub(crate) fn read(bytes: &[u8]) -> Result<Stored, String> {
        Stored::parse(bytes).map(|(stored, _)| stored)
    }

    fn add(&mut self, line: &str) -> Result<(), Box<dyn Error>> {
        let AnyLine { r#type, version } =
            serde_json::from_str(line).map_err(|_| "this is not a line of a match file")?;
        match r#type.as_str() {
            "start" if version > Some(FORMAT_VERSION) => {
                return Err("a later release of Outflank wrote this file".into());
            }
            "start" => self.start = Some(serde_json::from_str(line)?),
            "game" => self.add_game(serde_json::from_str::<GameLine>(line)?.game),
            "stage" => {
                let StageLine { stage, pairings } = serde_json::from_str(line)?;
                self.pairings.insert(stage, pairings);
            }
            "excluded" | "absent" => {
                let BotLine { bot } = serde_json::from_str(line)?;
                self.forget_warm_up(&bot.name);
                let list = if r#type == "excluded" { &mut self.excluded } else { &mut self.absent };
                list.insert(bot.name.clone(), bot);
            }
            "rerun" | "rerun_end" | "same" | "withdraw" => self.apply(serde_json::from_str(line)?),
            _ => {}
        }
        Ok(())
    }

    fn add_game(&mut self, game: TournamentGame) {
        game.names().into_iter().for_each(|name| self.forget_warm_up(name));
        self.games.push(game);
    }

    fn forget_warm_up(&mut self, name: &str) {
        self.excluded.remove(name);
        self.absent.remove(name);
    }

    /// Returns the run as a report would give it, and the sequential test that it was played under.
    pub(crate) fn into_run(self) -> Result<(ReportRequest, Option<SprtSpec>), &'static str> {
        let start = self.start.ok_or("it has no `start` line, so it is not a journal")?;
        let run = ReportRequest {
            games: self.games,
            game: Some(start.game),
            seed: start.seed,
            opening_list: start.opening_list,
            format: start.format,
            players: Some(start.players),
            unnamed: start.unnamed,
            games_per_pair: start.games_per_pair,
            stages: start.stages,
            pairings: Some(self.pairings.into_values().flatten().collect()),
            excluded: Some(self.excluded.into_values().collect()),
            absent: Some(self.absent.into_values().collect()),
            withdrawn: Some(self.withdrawn.into_iter().collect()),
            ..ReportRequest::default()
        };
        Ok((run, start.sprt))
    }

    fn apply(&mut self, ruling: Ruling) {
        match ruling {
            Ruling::Rerun { name, hash } => {
                self.set_aside(&name);
                self.withdrawn.remove(&name);
                self.reruns.insert(name, hash);
            }
            Ruling::RerunEnd { name } => _ = self.reruns.remove(&name),
            Ruling::Same { name, hash } => {
                self.declare_same(&name, &hash);
                self.withdrawn.remove(&name);
                self.reruns.entry(name).and_modify(|rerun| *rerun = hash);
            }
            Ruling::Withdraw { name } => {
                self.reruns.remove(&name);
                self.withdrawn.insert(name);
            }
        }
    }

    pub(super) fn set_aside(&mut self, name: &str) {
        self.games.retain(|game| !game.names().contains(&name));
    }

    /// Says whether the journal has a game or a pairing of this bot.
    pub(super) fn involves(&self, name: &str) -> bool {
        let mut paired = self.pairings.values().flatten().flat_map(Pairing::names);
        self.games.iter().any(|game| game.names().contains(&name)) || paired.any(|paired| paired == name)
    }

    fn declare_same(&mut self, name: &str, hash: &str) {
        for game in &mut self.games {
            let Some(conditions) = &mut game.conditions else { continue };
            for (player, identity) in
                [(&game.black, &mut conditions.black), (&game.white, &mut conditions.white)]
            {
                if **player == *name {
                    *identity = identity.declared_same_as(hash).into();
                }
            }
        }
    }
}

/// Returns the file's text, without a torn last line.
fn whole_lines(bytes: &[u8]) -> String {
    let mut text = normalise(&json::text(bytes)).into_owned();

    // After a crash, a file system may have filled the end of the file with zeros.
    let last_start = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let last = text[last_start..].trim_end_matches(['\0', '\n', ' ']);

    let is_ours = last.starts_with(LINE_START) || LINE_START.starts_with(last);
    if is_ours && serde_json::from_str::<IgnoredAny>(last).is_err() {
        text.truncate(last_start);
    } else if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
