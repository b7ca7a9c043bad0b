//! `virants._core`: thin wrappers that the Python package re-exports or builds on.

mod arena;
mod arrays;
mod batch;
mod board;
mod bots;
mod bulk;
mod convert;
mod engine;
mod errors;
mod game;
mod hill;
mod opponent;
mod pictures;
mod programs;
mod records;
mod rules;
mod signals;
mod solver;
mod sweep;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        arena::{open_contest, play, serve},
        batch::GameBatch,
        board::Board,
        bots::{NativeBot, Program, parse_bot, read_roster},
        bulk::{Bulk, seed_for_journal},
        convert::natural,
        engine::Engine,
        game::{Game, perft},
        hill::Hill,
        opponent::Opponent,
        pictures::{Scene, swatches, targets},
        programs::{run_virants, run_virus_bot, vector_level},
        records::RecordList,
        rules::Rules,
        solver::{open_solve_many, review, solve},
        sweep::open_sweep,
    };

    #[pymodule_export]
    const UNREACHABLE: i16 = virants_virus::UNREACHABLE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
