//! `virants._core`: thin wrappers that the Python package re-exports or builds on.
//!
//! Values cross with named fields, which `_core.pyi` or a dataclass of the package types. This module
//! takes nothing from that package but what [`errors`] and [`values`] import.

mod ants;
mod array_pool;
mod arrays;
mod author;
mod bulk;
mod chunk;
mod convert;
mod errors;
mod exit;
mod fields;
mod files;
mod picture;
mod programs;
mod scenes;
mod signals;
mod values;
mod virus;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::ants::{
        ecosystem::{PyEcosystem, PyFinish},
        experiment::open_experiment,
        hill::Hill,
        kind::PyKind,
        sweep::open_sweep,
        tables::HillTables,
        work::{Interlude, PyWork},
    };
    #[pymodule_export]
    use crate::virus::{
        batch::{GameBatch, ending_for},
        board::PyBoard,
        bots::{NativeBot, PyEntrant, is_held_by_outer_game, read_roster},
        budget::Budget,
        contest::run_contest,
        desk::{PyDesk, board_data, board_page, notebook_script, notebook_style},
        engine::PyEngine,
        estimate::estimate,
        game::{PyGame, perft},
        program::PyProgram,
        proof::{ProofData, PyProofPlayer},
        records::{RecordData, RecordList},
        referee::{PyReferee, play},
        results::{PyParticulars, Report, load_results},
        review::{open_review, review},
        round_robin::{PySchedule, open_match, open_tournament},
        rules::PyRules,
        sample::sample,
        serve::serve,
        solver::{SolverMemory, load_solutions, open_solve_many, perfect_game, solve, solve_moves},
    };
    #[pymodule_export]
    use crate::{
        arrays::whole_numbers,
        bulk::{Bulk, seed_for_journal},
        chunk::Chunk,
        convert::{natural, printable},
        exit::wind_down,
        files::write_atomically,
        picture::{Picture, PyScene},
        programs::{run_virants, run_virus_bot, vector_level},
        scenes::{PyAnimation, kind_colors},
    };

    #[pymodule_export]
    const BLUNDER_CELLS: u16 = virants_engine::BLUNDER_CELLS;
    #[pymodule_export]
    const UNREACHABLE: i16 = virants_virus::UNREACHABLE;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
