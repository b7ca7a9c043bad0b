//! `virants._core`: thin wrappers that the Python package re-exports or builds on.

mod arrays;
mod board;
mod bulk;
mod convert;
mod engine;
mod errors;
mod game;
mod hill;
mod programs;
mod rules;
mod signals;
mod solver;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        board::Board,
        bulk::{Bulk, seed_for_journal},
        convert::natural,
        engine::Engine,
        game::{Game, perft},
        hill::Hill,
        programs::{run_virants, run_virus_bot, vector_level},
        rules::Rules,
        solver::{open_solve_many, review, solve},
    };

    #[pymodule_export]
    const UNREACHABLE: i16 = virants_virus::UNREACHABLE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
