//! Finding what is new among the submissions, copying it aside, and building it.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use futures_util::{StreamExt, TryStreamExt, stream};
use outflank_arena::files::roster::class;
use outflank_arena::league_folder::{BuiltVersion, LeagueFolder, digest_of};
use outflank_arena::pool::resources;
use outflank_arena::referee::handed_in;
use outflank_arena::submission::{self, HandIn, Recipe, Submission};
use outflank_arena::wire::league::{Attempt, Build, Dossier};
use outflank_arena::wire::referee::BotSpec;

use super::{Class, Fallible, LeagueRequest};

/// The league's entrants, before any is checked.
#[derive(Default)]
pub(super) struct Intake {
    pub applicants: Vec<Applicant>,
    /// The entrants of earlier passes that have gone.
    pub withdrawn: Vec<Dossier>,
    /// The names on the roster that have no bot.
    pub missing: Vec<String>,
    /// The URLs that submissions name.
    pub urls: Vec<String>,
    pub notices: Vec<String>,
}

pub(super) struct Applicant {
    pub dossier: Dossier,
    /// Its row of the roster, if that is where its bot comes from.
    pub listed: Option<BotSpec>,
    /// The version that is built, and has yet to be checked.
    pub new: Option<Attempt>,
}

/// Begins the record of an attempt that is taken up now.
pub(super) fn attempt(digest: &str) -> Attempt {
    let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    Attempt { digest: digest.to_owned(), time, ..Attempt::default() }
}

/// Returns the digest of a roster's bot.
pub(super) fn digest_of_row(bot: &BotSpec) -> String {
    digest_of(&(&bot.url, bot.protocol, &bot.headers))
}

pub(super) async fn take_up(
    request: &LeagueRequest,
    folder: &LeagueFolder,
    class: &Class,
    benchmarks: &[String],
    tries_again: bool,
    on_step: impl Fn(&str),
) -> Fallible<Intake> {
    let (mut hand_ins, notices) = submission::hand_ins(&request.submissions)
        .map_err(|cause| format!("cannot read {}: {cause}", request.submissions.display()))?;
    let holds_league = |path: &PathBuf| path.canonicalize().is_ok_and(|real| folder.root().starts_with(real));
    hand_ins.retain(|hand_in| !hand_in.paths.iter().any(holds_league));

    let mut dossiers: BTreeMap<_, _> =
        folder.dossiers()?.into_iter().map(|one| (one.name.clone(), one)).collect();
    let mut dossier_of = |name: &str| {
        let is_taken = benchmarks.iter().any(|benchmark| class::key(benchmark) == class::key(name));
        let name = if is_taken { format!("{name} (entrant)") } else { name.to_owned() };
        dossiers.remove(&name).unwrap_or(Dossier { name, ..Dossier::default() })
    };

    // Every copy is made before any build starts. A process that started meanwhile would keep a file open for
    // writing, and that could then not be run.
    let mut copier = Copier { request, folder, tries_again, unbuilt: BTreeMap::new() };
    let mut intake = Intake { notices, ..Intake::default() };
    for hand_in in &hand_ins {
        let mut dossier = dossier_of(&hand_in.name);
        let new = copier.copy_if_new(hand_in, &mut dossier)?;
        intake.applicants.push(Applicant { dossier, listed: None, new });
    }
    let failed_builds = copier.build_all(on_step).await?;
    for Applicant { dossier, new, .. } in &mut intake.applicants {
        if let Some(build) = new.as_ref().and_then(|new| failed_builds.get(&new.digest)) {
            let (failure, failed_under) = (build.failure.clone(), Some(request.terms_of_checks.clone()));
            dossier.add(Attempt {
                failure,
                failed_under,
                build: build.clone(),
                ..new.take().unwrap_or_default()
            });
            folder.save_dossier(dossier)?;
        }
        for attempt in new.iter().chain(dossier.playing()) {
            if let Some(BuiltVersion { recipe: Recipe::Url { url, .. }, .. }) =
                folder.built(&attempt.digest)?
            {
                intake.urls.push(url);
            }
        }
    }

    let mut present: HashSet<String> = hand_ins.iter().map(|hand_in| class::key(&hand_in.name)).collect();
    for bot in &class.bots {
        let name = bot.name.as_deref().unwrap_or_default();
        if !present.insert(class::key(name)) {
            intake
                .notices
                .push(format!("{name} has handed in a submission, so its URL on the roster is not used."));
            continue;
        }
        let (dossier, digest) = (dossier_of(name), digest_of_row(bot));
        let has_passed =
            dossier.attempts.last().is_some_and(|last| last.digest == digest && last.failure.is_none());
        intake.applicants.push(Applicant {
            dossier,
            listed: Some(bot.clone()),
            new: (!has_passed).then(|| attempt(&digest)),
        });
    }

    intake.withdrawn = dossiers.into_values().collect();
    present.extend(intake.withdrawn.iter().map(|dossier| class::key(&dossier.name)));
    let absentees = class.list.rows.iter().filter(|row| !present.contains(&class::key(&row.name)));
    intake.missing = absentees.map(|row| row.name.clone()).collect();
    Ok(intake)
}

/// Makes the copies of new versions.
struct Copier<'a> {
    request: &'a LeagueRequest,
    folder: &'a LeagueFolder,
    tries_again: bool,
    /// The copies that have yet to be built, by digest. Two entrants that hand in the same files share one.
    unbuilt: BTreeMap<String, Recipe>,
}

impl Copier<'_> {
    /// Returns the attempt that `hand_in` makes, unless that is in the dossier already, or fails at once.
    fn copy_if_new(&mut self, hand_in: &HandIn, dossier: &mut Dossier) -> io::Result<Option<Attempt>> {
        let submission = match Submission::read(hand_in) {
            Ok(submission) => submission,
            Err(rejection) => return self.refuse(dossier, attempt(""), rejection.to_string()),
        };
        let digest = submission.digest();
        let is_built = self.folder.built(digest)?.is_some();
        let is_settled = |last: &Attempt| match &last.failure {
            None => is_built,
            Some(_) => !self.tries_again && last.failed_under.as_ref() == Some(&self.request.terms_of_checks),
        };
        if dossier.attempts.last().is_some_and(|last| last.digest == digest && is_settled(last)) {
            return Ok(None);
        }

        let new = Attempt { version: Some(handed_in::version_of(digest).to_owned()), ..attempt(digest) };
        let recipe = match submission.recipe() {
            Ok(recipe) => recipe,
            Err(rejection) => return self.refuse(dossier, new, rejection.to_string()),
        };
        if let Recipe::Program(program) = &recipe
            && let Some(cause) =
                handed_in::missing_tool(program, self.request.entrant.program.sandbox.as_deref())
        {
            return self.refuse(dossier, new, cause);
        }

        if !is_built && self.unbuilt.insert(digest.to_owned(), recipe).is_none() {
            submission.copy_to(&self.folder.clear_copy(digest)?)?;
        }
        Ok(Some(new))
    }

    /// Records a failure that takes no time to find, and so is looked for afresh in each pass.
    fn refuse(&self, dossier: &mut Dossier, new: Attempt, cause: String) -> io::Result<Option<Attempt>> {
        let failed = Attempt { failure: Some(cause), ..new };
        if !dossier
            .failed()
            .is_some_and(|last| last.digest == failed.digest && last.failure == failed.failure)
        {
            dossier.add(failed);
            self.folder.save_dossier(dossier)?;
        }
        Ok(None)
    }

    /// Builds the copies, one on each core. Returns the builds that failed, by digest.
    async fn build_all(self, on_step: impl Fn(&str)) -> io::Result<BTreeMap<String, Build>> {
        let Copier { request, folder, unbuilt, .. } = self;
        if !unbuilt.is_empty() {
            on_step(&format!("Building {} of the submissions.", unbuilt.len()));
        }
        let builds = stream::iter(unbuilt).map(async |(digest, recipe)| {
            let sandbox = request.entrant.program.sandbox.as_deref();
            let build = match &recipe {
                Recipe::Program(program) => {
                    handed_in::build(program, &folder.copy_of(&digest), sandbox).await?
                }
                Recipe::Url { .. } => Build::default(),
            };
            if build.failure.is_some() {
                folder.clear_copy(&digest)?;
                return Ok(Some((digest, build)));
            }
            folder.save_built(&digest, &BuiltVersion { recipe, build }).map(|()| None)
        });
        let failures: Vec<_> = builds.buffer_unordered(resources::cores()).try_collect().await?;
        Ok(failures.into_iter().flatten().collect())
    }
}
