//! Checkpoints, from which a run that was interrupted goes on.
//!
//! A checkpoint is a weights file. Its tensors are the parameters, the optimiser's state and any
//! samples that are still needed, and its provenance line holds the run's progress.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use outflank_compute::weights::{self, Reader, Writer};
use outflank_rules::game::rng::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// What a trainer carries from one round to the next.
pub(super) trait Resumable {
    /// Its counters, such as the rounds that are done.
    type Progress: Serialize + DeserializeOwned;

    fn save(&self, file: &mut Writer) -> Self::Progress;

    /// Reads the tensors in the order that `save` wrote them.
    fn restore(&mut self, progress: Self::Progress, file: &mut Reader) -> Result<(), weights::Error>;
}

/// A trainer's `--checkpoint` flag. Without the flag, nothing is saved or resumed.
#[derive(Default, clap::Args)]
pub(super) struct Checkpoint {
    /// Saves the run here as it goes, and resumes from here if the file exists.
    #[arg(long = "checkpoint", id = "checkpoint", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Bookmark<P> {
    progress: P,
    next_seed: u64,
}

impl Checkpoint {
    /// `run` is the command, with every option that affects the result; no other run may resume.
    ///
    /// It reseeds `rng` with a seed that it stores, so the run gives the same weights however often
    /// it is interrupted.
    pub(super) fn save(
        &self,
        run: &str,
        trainer: &impl Resumable,
        rng: &mut Rng,
    ) -> Result<(), Box<dyn Error>> {
        let Some(path) = &self.path else { return Ok(()) };
        let next_seed = rng.next_u64();
        *rng = Rng::new(next_seed);

        let mut file = Writer::new(&checkpoint_of(run), "").uncompressed();
        let progress = trainer.save(&mut file);
        file.set_provenance(serde_json::to_string(&Bookmark { progress, next_seed })?);
        Ok(write_whole(path, &file.finish())?)
    }

    /// Puts `trainer` and `rng` back as they were at the last `save`, if there has been one.
    pub(super) fn resume(
        &self,
        run: &str,
        trainer: &mut impl Resumable,
        rng: &mut Rng,
    ) -> Result<(), String> {
        let Some(path) = &self.path else { return Ok(()) };
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            Err(error) => return Err(format!("{}: {error}", path.display())),
        };

        let restored = Reader::read_file(&bytes, &checkpoint_of(run), |file| {
            let Bookmark { progress, next_seed } =
                serde_json::from_str(file.provenance()).map_err(|_| weights::Error::NotWeights)?;
            *rng = Rng::new(next_seed);
            trainer.restore(progress, file)
        });
        restored.map_err(|error| format!("{}: {error}", path.display()))
    }
}

fn checkpoint_of(run: &str) -> String {
    format!("a checkpoint of {run}")
}

/// Replaces a file whole or not at all, by renaming a complete copy over it.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let write = || -> io::Result<()> {
        // `make_in` leaves the file's permissions the usual ones, where `NamedTempFile` would narrow them.
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut copy = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        copy.write_all(bytes)?;
        copy.as_file().sync_all()?;
        Ok(copy.into_temp_path().persist(path)?)
    };
    write().map_err(|error| format!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq)]
    struct Toy {
        rounds: u32,
        weights: [f32; 2],
    }

    impl Resumable for Toy {
        type Progress = u32;

        fn save(&self, file: &mut Writer) -> u32 {
            file.tensor("weights", &self.weights);
            self.rounds
        }

        fn restore(&mut self, rounds: u32, file: &mut Reader) -> Result<(), weights::Error> {
            self.rounds = rounds;
            file.fill("weights", &mut self.weights)
        }
    }

    #[test]
    fn only_the_same_run_resumes_and_it_goes_on_where_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let checkpoint = Checkpoint { path: Some(folder.path().join("run")) };
        let mut resumed = Toy::default();
        let mut resumed_rng = Rng::new(0);
        checkpoint.resume("toy --seed 1", &mut resumed, &mut resumed_rng).unwrap();
        assert_eq!(resumed, Toy::default());

        let saved = Toy { rounds: 3, weights: [0.5, -2.0] };
        let mut rng = Rng::new(1);
        checkpoint.save("toy --seed 1", &saved, &mut rng).unwrap();
        checkpoint.resume("toy --seed 1", &mut resumed, &mut resumed_rng).unwrap();
        assert_eq!(resumed, saved);
        assert_eq!(resumed_rng.next_u64(), rng.next_u64());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        let refusal = checkpoint.resume("toy --seed 2", &mut resumed, &mut resumed_rng).unwrap_err();
        assert!(
            refusal.ends_with("is for `a checkpoint of toy --seed 1`, not `a checkpoint of toy --seed 2`")
        );
    }
}
