//! The native halves of `match` and `tournament`.

use std::ops::Range;
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_arena::ratings::Sprt;
use virants_arena::{self as arena, Boards, Contest, Format, Tally, load_games};
use virants_jobs::{Finished, Job};
use virants_virus as virus;

use crate::arrays::claim_array;
use crate::board::Board;
use crate::bots::Entrant;
use crate::bulk::{Bulk, PythonJob};
use crate::chunk::{Chunk, Tasks};
use crate::convert::{Int, Natural, Seconds};
use crate::errors::{ArgumentError, OrRaise};
use crate::game::Game;
use crate::results::Report;
use crate::rules::Rules;
use crate::signals::interruptible;

/// What a match and a tournament are both told.
#[pyclass(module = "virants._core", frozen)]
pub struct Schedule(arena::Schedule);

#[derive(FromPyObject)]
pub enum GivenBoards<'py> {
    /// `"fair"`, or a file.
    Name(Bound<'py, PyString>),
    File(PathBuf),
    List(Vec<Start<'py>>),
}

#[derive(FromPyObject)]
pub enum Start<'py> {
    Board(PyRef<'py, Board>),
    Position(PyRef<'py, Game>),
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
            claim_array::<virus::Game>(3 * list.len())?;
            let rules = choose(list.iter().find_map(|start| match start {
                Start::Board(_) => None,
                Start::Position(game) => Some(game.inner.rules()),
            }));
            let game = |start| match start {
                Start::Board(board) => virus::Game::new((*board.inner).clone(), rules),
                Start::Position(game) => (*game.inner).clone(),
            };
            return Ok(list.into_iter().map(game).collect());
        }
    };
    interruptible(py, |cancel| load_games(&path, |own| Ok(choose(own)), cancel))?.or_raise()
}

#[pymethods]
impl Schedule {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are those of `match`")]
    fn new(
        py: Python,
        pairs: Option<Natural>,
        seed: Natural,
        time_limit: Option<Seconds>,
        rules: Option<Rules>,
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

impl Schedule {
    fn open(
        &self,
        py: Python,
        format: Format,
        entrants: Vec<Py<Entrant>>,
        out: Option<PathBuf>,
    ) -> PyResult<Bulk> {
        let natives = entrants.iter().map(|entrant| entrant.get().native.clone()).collect();
        let contest = Contest::new(format, natives, self.0.clone()).or_raise()?;
        let session = interruptible(py, |cancel| contest.open(out.as_deref(), cancel));
        Ok(Bulk::of(session?.or_raise()?, entrants))
    }
}

#[pyfunction]
pub fn open_match(
    py: Python,
    entrants: Vec<Py<Entrant>>,
    schedule: &Schedule,
    sprt: Option<Vec<f64>>,
    out: Option<PathBuf>,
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
    entrants: Vec<Py<Entrant>>,
    schedule: &Schedule,
    gauntlet: Option<&str>,
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    schedule.open(py, Format::Tournament { gauntlet: gauntlet.map(Into::into) }, entrants, out)
}

impl PythonJob for Contest {
    fn chunk(&self, py: Python, tasks: Range<u64>, entrants: &[Py<Entrant>]) -> PyResult<Chunk> {
        let mut needed: Vec<usize> = tasks.clone().flat_map(|index| self.seats(index)).collect();
        needed.sort_unstable();
        needed.dedup();
        let place = |entrant| needed.binary_search(&entrant).expect("it is needed");
        let games = tasks.map(|index| (self.seats(index).map(place), self.task(index).terms));
        let named = |&at: &usize| {
            Py::new(py, entrants[at].get().renamed(py, self.entrants()[at].name.clone()))
        };
        let bots = needed.iter().map(named).collect::<PyResult<_>>()?;
        Ok(Chunk::of(&Tasks::Games(games.collect()), bots))
    }

    fn report(finished: Finished<Self>, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let Finished { job, tally, fresh } = finished;
        let Tally { standings, records, fingerprint } = tally;
        let mut report = match job.format() {
            Format::Match(_) => Report::of_match(
                py,
                &standings.match_report(Some(fresh)),
                job.particulars(),
                records,
            )?,
            Format::Tournament { .. } => {
                let report = py.detach(|| standings.tournament_report(Some(fresh)));
                Report::of_tournament(py, &report, job.particulars(), records)?
            }
        };
        report.fingerprint = fingerprint.map(|fingerprint| fingerprint.value());
        report.into_bound_py_any(py)
    }
}
