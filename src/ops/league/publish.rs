//! Writing a league's outputs, which follow from its journal and its dossiers.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use futures_util::{StreamExt, TryStreamExt, stream};
use outflank_arena::folders;
use outflank_arena::league_folder::{LeagueFolder, digest_of};
use outflank_arena::report::grades;
use outflank_arena::report::site::LeaguePages;
use outflank_arena::tournament::journal::Journal;
use outflank_arena::tournament::league::Results;
use outflank_arena::wire::Problem;
use outflank_arena::wire::league::Entrant;
use outflank_arena::wire::tournament::TournamentReport;

use super::{Fallible, Pass, worst_moves};

/// Refuses to go on where an output is no longer as the league wrote it.
pub(super) fn check_outputs(folder: &LeagueFolder) -> Fallible<()> {
    match folder.foreign_file()? {
        Some(path) => {
            let path = path.display();
            Err(format!(
                "the league would overwrite {path}, which is not as it wrote it: move or delete that"
            )
            .into())
        }
        None => Ok(()),
    }
}

impl Pass<'_> {
    /// Writes the site, the grades and the private pages, and returns the report. What has not changed is not
    /// written again. The worst moves are looked for only once no game is left.
    pub(crate) async fn publish(&mut self) -> Fallible<TournamentReport> {
        let Pass { request, folder, .. } = *self;
        check_outputs(folder)?;
        let lines = fs::read(folder.journal())?;
        let located = |problem: Problem| problem.within(folder.journal().display());
        let journal = Journal::read(&lines).map_err(located)?;
        let mut results = Results::of(journal, request.game_type).map_err(located)?;
        results.report.interrupted = !self.is_complete;

        // A journal only grows, so its length tells whether it has changed.
        let public_inputs =
            (env!("CARGO_PKG_VERSION"), &results.report.seed, lines.len(), self.is_complete, &request.title);
        let pages = LeaguePages::new(&results, request.game_type, request.title.as_deref());
        let has_index = |pages: &Path| pages.join("index.html").exists();
        renew(folder, &folder.site(), &digest_of(&public_inputs), has_index, |site| {
            pages.write_public(site)
        })?;
        let grades = grades::write(&results.report, &self.entrants, &self.benchmarks, &self.class.list)?;
        folder.save_grades(&grades).map_err(cannot_write(&folder.grades()))?;

        if self.is_complete {
            self.review(&results.report).await?;
        }
        let has_folder = |private: &Path, entrant: &Entrant| {
            has_index(&private.join(folders::name_for(&entrant.dossier.name)))
        };
        let is_whole = |private: &Path| self.entrants.iter().all(|entrant| has_folder(private, entrant));
        renew(
            folder,
            &folder.private(),
            &digest_of(&(public_inputs, &self.entrants)),
            is_whole,
            |private| {
                pages.write_private(&self.entrants, &folder.logs(), private)?;
                folder.keep_logs_of(&results.game_ids)
            },
        )?;
        Ok(results.report)
    }

    async fn review(&mut self, report: &TournamentReport) -> Fallible<()> {
        let mut games: HashMap<&str, Vec<_>> = HashMap::new();
        for game in &report.games {
            [&game.black, &game.white].into_iter().for_each(|name| games.entry(name).or_default().push(game));
        }

        let (request, folder, context) = (self.request, self.folder, &self.context);
        let reviews = stream::iter(&mut self.entrants).map(async |Entrant { dossier, .. }| -> Fallible<()> {
            let own = games.get(dossier.name.as_str()).map_or(&[][..], Vec::as_slice);
            if worst_moves::review(context, request.game_type, dossier, own).await? {
                folder.save_dossier(dossier)?;
            }
            Ok(())
        });
        reviews.buffer_unordered(context.pool().slots()).try_collect().await
    }
}

/// Writes a folder of `pages`, unless it is whole and was written from the same `inputs`.
fn renew(
    folder: &LeagueFolder,
    pages: &Path,
    inputs: &str,
    is_whole: impl Fn(&Path) -> bool,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), String> {
    if folder.is_published(pages, inputs) && is_whole(pages) {
        return Ok(());
    }
    write(pages).and_then(|()| folder.note_published(pages, inputs)).map_err(cannot_write(pages))
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |cause| format!("cannot write {}: {cause}", path.display())
}
