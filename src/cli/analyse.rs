//! `outflank analyse` scores the moves in each position of a file, or in every position of its games.

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::iter;
use std::num::NonZeroUsize;
use std::pin::pin;

use futures_util::StreamExt;
use outflank_arena::files::read_game::ReadGame;
use outflank_arena::report::labelled::Table;
use outflank_arena::report::position::describe_problem;
use outflank_arena::wire::engine::Strength;
use outflank_arena::wire::labelled::LabelledPosition;
use outflank_arena::wire::{Problem, json};
use outflank_engines::engine::Goal;

use super::command::{CommandResult, Outcome, block_on};
use super::wording::{print_notices, worded};
use super::{positions, progress};
use crate::ops::Context;
use crate::ops::label::{self, Labelling};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    #[command(flatten)]
    positions: positions::Arguments,
    /// Score only the best so many moves, and spend the work on them [default: all]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Print a line of JSON for every position of every game, with the move played and the result
    #[arg(long)]
    every_position: bool,
    /// With --every-position, print CSV in place of JSON
    #[arg(long, requires = "every_position", conflicts_with = "json")]
    csv: bool,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let goal = arguments.top.map_or(Goal::EVERY_MOVE, Goal::Top);
    if arguments.every_position {
        label_every_position(arguments, goal)
    } else {
        positions::run(&arguments.positions, goal)
    }
}

/// A bad game is named on standard error, so that the output holds nothing but positions.
fn label_every_position(arguments: &Arguments, goal: Goal) -> CommandResult {
    let flags = &arguments.positions;
    let open = || flags.records.open_in_pieces(&flags.file);
    let mut pieces = open()?;
    let first = pieces.next().expect("every file has a piece")?;
    flags.ready_engine(&first)?;

    // A pipe cannot be read twice.
    let count = || Some(open().ok()?.flatten().map(|piece| piece.games().count()).sum());
    let bar = progress::of_games(|| flags.file.is_file().then(count)?);
    let is_all_read = Cell::new(true);

    let positions_of = |number, game: ReadGame| -> Result<_, Problem> {
        let strength = flags.strength.check(game.game_type)?.unwrap_or(Strength::DEFAULT);
        label::positions(number, game.record?.as_ref(), Labelling { goal, strength, book: !flags.no_book })
    };
    let mut number = 0;
    let mut positions_of_next = |game: ReadGame| {
        number += 1;
        let place = game.place(number);
        positions_of(number, game).unwrap_or_else(|mut problem| {
            is_all_read.set(false);
            *problem.detail = worded(&problem.detail).into();
            bar.suspend(|| eprintln!("{}", describe_problem(&place, &problem)));
            Vec::new()
        })
    };

    let mut output = Output::new(arguments.csv)?;
    let shares_screen = io::stdout().is_terminal();
    let context = Context::local();
    block_on(async {
        let mut noticed = HashSet::new();
        for piece in iter::once(Ok(first)).chain(pieces) {
            let piece = piece?;
            let mut notices = piece.notices();
            notices.retain(|notice| noticed.insert(notice.field.clone()));
            bar.suspend(|| print_notices(&notices, &flags.file));

            let mut labelled = pin!(label::each(&context, piece.games().flat_map(&mut positions_of_next)));
            while let Some(line) = labelled.next().await.transpose()? {
                if shares_screen {
                    bar.suspend(|| output.write(&line).and_then(|()| output.flush()))?;
                } else {
                    output.write(&line)?;
                }
                bar.set_position(line.position.number as u64 - 1);
            }
        }
        bar.finish_and_clear();
        output.flush()?;
        Ok(Outcome::success_if(is_all_read.get()))
    })
}

enum Output {
    Json(BufWriter<io::Stdout>),
    Csv(Box<Table<io::Stdout>>),
}

impl Output {
    fn new(is_csv: bool) -> io::Result<Output> {
        Ok(if is_csv {
            Output::Csv(Table::new(io::stdout())?.into())
        } else {
            Output::Json(BufWriter::new(io::stdout()))
        })
    }

    fn write(&mut self, line: &LabelledPosition) -> io::Result<()> {
        match self {
            Output::Json(out) => out.write_all(&json::line(line)),
            Output::Csv(table) => table.write(line),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Output::Json(out) => out.flush(),
            Output::Csv(table) => table.flush(),
        }
    }
}
