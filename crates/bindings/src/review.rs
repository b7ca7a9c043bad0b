//! The native half of `virus.review`.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_arena::review::{ReviewMany, Reviewed, Subject, summary};
use virants_engine::ReviewedMove;
use virants_jobs::{Finished, Job};

use crate::arrays::{Snapshot, claim_array, column, words};
use crate::bots::Entrant;
use crate::bulk::{Bulk, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::errors::{ArgumentError, OrRaise};
use crate::game::Game;
use crate::records::RecordData;
use crate::signals::with_progress;
use crate::solver::Budget;

#[derive(FromPyObject)]
pub enum Played<'py> {
    Game(PyRef<'py, Game>),
    Record(PyRef<'py, RecordData>),
}

fn job(games: Vec<Played>, budget: &Budget) -> PyResult<ReviewMany> {
    let unlimited = || ArgumentError::new_err("a review needs seconds or nodes");
    let limit = budget.limit.ok_or_else(unlimited)?;
    claim_array::<Subject>(3 * games.len())?;
    let subject = |played| match played {
        Played::Game(game) => Subject::from((*game.inner).clone()),
        Played::Record(record) => Subject::from(&*record.0),
    };
    let subjects = games.into_iter().map(subject).collect();
    Ok(ReviewMany { subjects, limit, resources: budget.resources })
}

/// Reviews one game. `progress` gets the count of moves.
#[pyfunction]
pub fn review<'py>(
    py: Python<'py>,
    game: Played,
    budget: &Budget,
    progress: Py<PyAny>,
) -> PyResult<Report<'py>> {
    let job = job(vec![game], budget)?;
    let reviewed = with_progress(py, &progress, 0, |cancel, progress| {
        job.task(0).run_with(cancel, &mut |done| progress(done as u64))
    });
    Report::new(py, &job.subjects, &[reviewed?.or_raise()?])
}

#[pyfunction]
pub fn open_review(
    py: Python,
    games: Vec<Played>,
    budget: &Budget,
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    Bulk::open(py, job(games, budget)?, out)
}

#[derive(IntoPyObject)]
pub struct Report<'py> {
    summary: String,
    columns: Columns<'py>,
}

#[derive(IntoPyObject)]
struct Columns<'py> {
    ply: Snapshot<'py, i64>,
    player: Snapshot<'py, i64>,
    played: Snapshot<'py, i64>,
    best: Snapshot<'py, i64>,
    lost: Snapshot<'py, f64>,
    lead: Snapshot<'py, f64>,
    proved: Snapshot<'py, bool>,
    bot: Vec<Bound<'py, PyString>>,
    before: Vec<Bound<'py, PyString>>,
    after: Vec<Bound<'py, PyString>>,
    phase: Vec<Bound<'py, PyString>>,
    game: Snapshot<'py, i64>,
}

impl<'py> Report<'py> {
    fn new(py: Python<'py>, subjects: &[Subject], reviews: &[Reviewed]) -> PyResult<Self> {
        claim_array::<[u64; 24]>(reviews.iter().map(|review| review.moves.len()).sum())?;
        let rows = || {
            reviews.iter().zip(subjects).flat_map(|(review, subject)| {
                review.moves.iter().map(move |one| (review.index, subject, one))
            })
        };
        let moves = || rows().map(|(.., one)| one);
        let numbers = |field: fn(&ReviewedMove) -> i64| column(py, moves().map(field));
        let columns = Columns {
            ply: numbers(|one| one.ply as i64),
            player: numbers(|one| one.player.index() as i64),
            played: numbers(|one| one.played.digit().into()),
            best: numbers(|one| one.best.digit().into()),
            lost: column(py, moves().map(|one| one.lost)),
            lead: column(py, moves().map(|one| one.lead)),
            proved: column(py, moves().map(|one| one.proved)),
            bot: words(py, rows().map(|(_, subject, one)| &*subject.bots[one.player.index()]))?,
            before: words(py, moves().map(|one| one.before.name()))?,
            after: words(py, moves().map(|one| one.after.name()))?,
            phase: words(py, rows().map(|(_, subject, one)| subject.phase(one).name()))?,
            game: column(py, rows().map(|(number, ..)| number as i64)),
        };
        Ok(Self { summary: py.detach(|| summary(subjects, reviews)), columns })
    }
}

impl PythonJob for ReviewMany {
    fn chunk(&self, _: Python, tasks: Range<u64>, _: &[Py<Entrant>]) -> PyResult<Chunk> {
        Ok(Chunk::of(&Tasks::Reviews(tasks.map(|index| self.task(index)).collect()), Vec::new()))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        Report::new(py, &finished.job.subjects, &finished.tally)?.into_bound_py_any(py)
    }
}
