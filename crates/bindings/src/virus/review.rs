//! The native half of `virus.review`.

use std::ops::Range;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_analysis::review::{ReviewMany, Reviewed, Subject, summary};
use virants_engine::{Aim, Analyst, ReviewedMove};
use virants_jobs::{Finished, Job};

use crate::arrays::{column, words};
use crate::bulk::{Bulk, GivenOut, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::errors::OrRaise;
use crate::fields::{Fields, fields};
use crate::signals::with_progress;
use crate::virus::bots::PyEntrant;
use crate::virus::budget::Budget;
use crate::virus::desk::{GivenGame, PyDesk};

fn job(games: Vec<GivenGame>, margin: bool, budget: &Budget) -> ReviewMany {
    let subject = |played| match played {
        GivenGame::Game(game) => Subject::from((*game.inner).clone()),
        GivenGame::Record(record) => Subject::from(&*record.0),
    };
    let subjects = games.into_iter().map(subject).collect();
    ReviewMany {
        subjects,
        aim: Aim::for_margin(margin),
        limit: budget.limit,
        resources: budget.resources,
    }
}

/// Reviews one game, with what a desk has proved. `progress` gets the count of moves.
#[pyfunction]
pub fn review<'py>(
    py: Python<'py>,
    game: GivenGame,
    margin: bool,
    budget: &Budget,
    progress: Py<PyAny>,
    desk: Option<&PyDesk>,
) -> PyResult<Fields<'py>> {
    let job = job(vec![game], margin, budget);
    let reviewed = with_progress(py, &progress, 0, |cancel, progress| {
        let report = &mut |done| progress(done as u64);
        match desk {
            Some(desk) => job.task(0).run_with(&mut desk.lock(cancel)?.analyst, cancel, report),
            None => job.task(0).run_with(&mut Analyst::new(budget.resources), cancel, report),
        }
    });
    review_fields(py, &job.subjects, &[reviewed?.or_raise()?])
}

#[pyfunction]
pub fn open_review(
    py: Python,
    games: Vec<GivenGame>,
    margin: bool,
    budget: &Budget,
    out: Option<GivenOut>,
) -> PyResult<Bulk> {
    Bulk::open(py, job(games, margin, budget), out)
}

fn review_fields<'py>(
    py: Python<'py>,
    subjects: &[Subject],
    reviews: &[Reviewed],
) -> PyResult<Fields<'py>> {
    let rows = || {
        reviews.iter().zip(subjects).flat_map(|(review, subject)| {
            review.moves.iter().map(move |one| (review.index, subject, one))
        })
    };
    let moves = || rows().map(|(.., one)| one);
    let numbers = |field: fn(&ReviewedMove) -> i64| column(py, moves().map(field));
    let changes: Vec<String> = moves().map(|one| one.change().unwrap_or_default()).collect();
    let columns = fields!(
        py,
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
        change: words(py, changes.iter().map(String::as_str))?,
    );
    Ok(fields!(py, summary: py.detach(|| summary(subjects, reviews)), columns: columns))
}

impl PythonJob for ReviewMany {
    fn chunk(&self, _: Python, tasks: Range<u64>, _: &[Py<PyEntrant>]) -> PyResult<Chunk> {
        Ok(Chunk::of(&Tasks::Reviews(tasks.map(|index| self.task(index)).collect()), Vec::new()))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        review_fields(py, &finished.job.subjects, &finished.tally)?.into_bound_py_any(py)
    }
}
