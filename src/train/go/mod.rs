//! Go's trainers.

#[derive(clap::Subcommand)]
pub(super) enum Command {}

pub(super) fn run(command: Command) -> super::Outcome {
    match command {}
}
