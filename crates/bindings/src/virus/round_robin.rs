//! The native halves of `match` and `tournament`.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_arena::ratings::Sprt;
use virants_arena::{self as arena, Boards, Format, RoundRobin, Tally};
use virants_jobs::{Finished, Job, Out};
use virants_virus as virus;
use virants_virus::text::load_games;

use crate::bulk::{Bulk, GivenOut, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::convert::{Int, Natural, Seconds};
use crate::errors::{ArgumentError, OrRaise};
use crate::signals::interruptible;
use crate::virus::board::PyBoard;
use crate::virus::bots::PyEntrant;
use crate::virus::game::PyGame;
use crate::virus::results::Report;
use crate::virus::rules::PyRules;

/// What a match and a tournament are both told.
#[pyclass(name = "Schedule", module = "virants._core", frozen)]
pub struct PySchedule(arena::Schedule);

#[derive(FromPyObject)]
pub enum GivenBoards<'py> {
    /// `"fair"`, or a file.
    Name(Bound<'py, PyString>),
    File(PathBuf),
    List(Vec<GivenStart<'py>>),
}

#[derive(FromPyObject)]
pub enum GivenStart<'py> {
    Board(PyRef<'py, PyBoard>),
    Position(PyRef<'py, PyGame>),
}

/// The games of a list or a file. Without `rules`, they have those of the first position that has any.
fn starts(
    py: Python,
    given: GivenBoards,
    rules: Option<virus::Rules>,
) -> PyResult<Vec<virus::Game>> {
    let choose = |own: Option<virus::Rules>| rules.or(own).unwrap_or_default();
    let path = match given {
        GivenBoards::Name(name) => name.extract()?,
        GivenBoards::File(path) => path,
        GivenBoards::List(list) => {
            let rules = choose(list.iter().find_map(|start| match start {
                GivenStart::Board(_) => None,
                GivenStart::Position(game) => Some(game.inner.rules()),
            }));
            let game = |start| match start {
                GivenStart::Board(board) => virus::Game::new((*board.inner).clone(), rules),
                GivenStart::Position(game) => (*game.inner).clone(),
            };
            return Ok(list.into_iter().map(game).collect());
        }
    };
    interruptible(py, |cancel| load_games(&path, |own| Ok(choose(own)), cancel))?.or_raise()
}

#[pymethods]
impl PySchedule {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are those of `match`")]
    fn new(
        py: Python,
        pairs: Option<Natural>,
        seed: Natural,
        time_limit: Option<Seconds>,
        rules: Option<PyRules>,
        boards: Option<GivenBoards>,
        rows: Int,
        cols: Int,
        strict: bool,
    ) -> PyResult<Self> {
        let mut rules = rules.map(|rules| rules.0);
        let size = || virus::Board::size(rows.0, cols.0).or_raise();
        let boards = match boards {
            None => size().map(|(rows, cols)| Boards::Random { rows, cols })?,
            Some(GivenBoards::Name(name)) if name == "fair" => {
                size().and_then(|(rows, cols)| Boards::fair(rows, cols).or_raise())?
            }
            Some(given) => {
                let games = starts(py, given, rules)?;
                rules = rules.or(games.first().map(virus::Game::rules));
                Boards::Given(games)
            }
        };
        Ok(Self(arena::Schedule {
            boards,
            pairs: pairs.map(|pairs| pairs.0),
            rules: rules.unwrap_or_default(),
            seed: seed.0,
            time_limit: time_limit.map(|limit| limit.0),
            is_strict: strict,
        }))
    }
}

impl PySchedule {
    fn open(
        &self,
        py: Python,
        format: Format,
        entrants: Vec<Py<PyEntrant>>,
        out: Option<GivenOut>,
    ) -> PyResult<Bulk> {
        let natives = entrants.iter().map(|entrant| entrant.get().native.clone()).collect();
        let games = RoundRobin::new(format, natives, self.0.clone()).or_raise()?;
        let out = out.map(Out::from);
        let session = interruptible(py, |cancel| games.open(out.as_ref(), cancel));
        Ok(Bulk::of(session?.or_raise()?, entrants))
    }
}

#[pyfunction]
pub fn open_match(
    py: Python,
    entrants: Vec<Py<PyEntrant>>,
    schedule: &PySchedule,
    sprt: Option<Vec<f64>>,
    out: Option<GivenOut>,
) -> PyResult<Bulk> {
    let test = |numbers: Vec<f64>| match numbers[..] {
        [elo0, elo1] => Sprt::new(elo0, elo1, Sprt::ERROR_RATE, Sprt::ERROR_RATE).or_raise(),
        [elo0, elo1, alpha, beta] => Sprt::new(elo0, elo1, alpha, beta).or_raise(),
        _ => Err(ArgumentError::new_err(format!(
            "sprt is (elo0, elo1) or (elo0, elo1, alpha, beta), not {numbers:?}"
        ))),
    };
    schedule.open(py, Format::Match(sprt.map(test).transpose()?), entrants, out)
}

#[pyfunction]
pub fn open_tournament(
    py: Python,
    entrants: Vec<Py<PyEntrant>>,
    schedule: &PySchedule,
    gauntlet: Option<&str>,
    out: Option<GivenOut>,
) -> PyResult<Bulk> {
    schedule.open(py, Format::Tournament { gauntlet: gauntlet.map(Into::into) }, entrants, out)
}

impl PythonJob for RoundRobin {
    fn chunk(&self, py: Python, tasks: Range<u64>, entrants: &[Py<PyEntrant>]) -> PyResult<Chunk> {
        let mut needed: Vec<usize> = tasks.clone().flat_map(|index| self.seats(index)).collect();
        needed.sort_unstable();
        needed.dedup();
        let place = |entrant| needed.binary_search(&entrant).expect("it is needed");
        let games = tasks.map(|index| (self.seats(index).map(place), self.task(index).terms));
        let named = |&at: &usize| {
            Py::new(py, entrants[at].get().for_executor(py, self.entrants()[at].name.clone())?)
        };
        let bots = needed.iter().map(named).collect::<PyResult<_>>()?;
        Ok(Chunk::of(&Tasks::Games(games.collect()), bots))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let Finished { job, tally, fresh } = finished;
        let Tally { standings, records, fingerprint } = tally;
        let figures = py.detach(|| standings.figures(Some(fresh)));
        let mut report = Report::new(py, figures, job.particulars().into(), records)?;
        report.fingerprint = fingerprint.unwrap_or_default().value();
        report.into_bound_py_any(py)
    }
}
