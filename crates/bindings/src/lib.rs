//! `virants._core`: thin wrappers that the Python package re-exports or builds on.
//!
//! It imports nothing of that package, which [registers](registry) the classes that are needed
//! here. Results cross as dicts of named fields, from which Python makes what users see.

mod ants;
mod arrays;
mod batch;
mod board;
mod bots;
mod bulk;
mod chunk;
mod class;
mod contest;
mod convert;
mod engine;
mod errors;
mod estimate;
mod exit;
mod files;
mod game;
mod pictures;
mod program;
mod programs;
mod proof;
mod records;
mod referee;
mod registry;
mod results;
mod review;
mod rules;
mod sample;
mod scripted;
mod serve;
mod signals;
mod solver;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        ants::ecosystem::{Habitat, HabitatGoal},
        ants::experiment::open_experiment,
        ants::hill::Hill,
        ants::kind::Kind,
        ants::sweep::open_sweep,
        ants::tables::HillTables,
        ants::work::{Interlude, Work},
        batch::{GameBatch, ending_for},
        board::Board,
        bots::{Entrant, NativeBot, read_roster},
        bulk::{Bulk, seed_for_journal},
        chunk::Chunk,
        class::run_contest,
        contest::{Schedule, open_match, open_tournament},
        convert::{message, natural, printable},
        engine::Engine,
        estimate::estimate,
        exit::wind_down,
        files::write_atomically,
        game::{Game, perft},
        pictures::{Animation, Scene, kind_colors, swatches, targets},
        program::Program,
        programs::{run_virants, run_virus_bot, vector_level},
        proof::{ProofData, ProofPlayer},
        records::{RecordData, RecordList},
        referee::{Referee, play},
        registry::register,
        results::{Particulars, load_results},
        review::{open_review, review},
        rules::Rules,
        sample::sample,
        serve::serve,
        solver::{Budget, open_solve_many, perfect_game, solve, solve_moves},
    };

    #[pymodule_export]
    const UNREACHABLE: i16 = virants_virus::UNREACHABLE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
