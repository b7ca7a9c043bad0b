//! The native halves of `play`, `match`, `tournament` and `serve`.

use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use virants_arena::protocol::{self, ProtocolError};
use virants_arena::ratings::Sprt;
use virants_arena::{self as arena, Boards, Contest, Failure, Standings};
use virants_virus as virus;
use virants_virus::text::TextError;

use crate::board::Board;
use crate::bots::entrant;
use crate::bulk::{Bulk, Report};
use crate::convert::{Int, Natural, Seconds};
use crate::errors::OrRaise;
use crate::records::RecordList;
use crate::rules::Rules;
use crate::signals::interruptible;

pub type Named<'py> = (Bound<'py, PyString>, Bound<'py, PyAny>);

#[pyfunction]
pub fn play<'py>(
    py: Python<'py>,
    bots: (Named<'py>, Named<'py>),
    board: Board,
    rules: Rules,
    seed: Natural,
    time_limit: Option<Seconds>,
) -> PyResult<RecordList> {
    let (first, second, game) =
        (entrant(bots.0)?, entrant(bots.1)?, virus::Game::new(*board.inner, rules.0));
    let time_limit = time_limit.map(|limit| limit.0);
    let record = interruptible(py, |cancel| {
        arena::play([&first, &second], game, seed.0, time_limit, cancel)
    });
    Ok(RecordList(vec![record?.or_raise()?]))
}

/// `boards` is (given boards or None, rows, cols); `terms` is (pairs, seed, time_limit, sprt).
#[pyfunction]
pub fn open_contest<'py>(
    py: Python<'py>,
    bots: Vec<Named<'py>>,
    boards: (Option<Vec<Board>>, Int, Int),
    rules: Rules,
    terms: (Natural, Natural, Option<Seconds>, Option<[f64; 4]>),
    out: Option<PathBuf>,
) -> PyResult<Bulk> {
    let boards = match boards {
        (Some(given), ..) => Boards::Given(given.into_iter().map(|board| *board.inner).collect()),
        (None, rows, cols) => virus::Board::size(rows.0, cols.0)
            .map(|(rows, cols)| Boards::Random { rows, cols })
            .or_raise()?,
    };
    let (pairs, seed, time_limit, sprt) = terms;
    let entrants = bots.into_iter().map(entrant).collect::<PyResult<_>>()?;
    let mut contest = Contest::new(entrants, boards, pairs.0).or_raise()?;
    (contest.rules, contest.seed, contest.time_limit) =
        (rules.0, seed.0, time_limit.map(|limit| limit.0));
    contest.sprt = sprt
        .map(|[elo0, elo1, alpha, beta]| Sprt::new(elo0, elo1, alpha, beta))
        .transpose()
        .or_raise()?;
    Bulk::open(py, contest, out)
}

impl Report for Contest {
    /// (JSON, text) as a match and as a tournament, and the records if they were kept.
    fn report(self, py: Python<'_>, standings: Standings) -> PyResult<Bound<'_, PyAny>> {
        let (one, all) = (self.match_report(&standings), self.tournament_report(&standings));
        let one = (serde_json::json!(one).to_string(), one.to_string());
        let all = (serde_json::json!(all).to_string(), all.to_string());
        (one, all, standings.records.map(RecordList)).into_bound_py_any(py)
    }
}

/// A file descriptor, used through `os`, so that Ctrl-C ends a wait for input.
struct Descriptor(i32);

impl Descriptor {
    fn call<T>(call: impl FnOnce(Bound<PyModule>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| call(py.import("os")?)).map_err(io::Error::other)
    }
}

impl Read for Descriptor {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        Self::call(|os| {
            let bytes = os.call_method1("read", (self.0, buffer.len()))?;
            Ok(buffer.write(bytes.cast::<PyBytes>()?.as_bytes())?)
        })
    }
}

impl Write for Descriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::call(|os| os.call_method1("write", (self.0, bytes))?.extract())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Plays one game over two file descriptors. Returns what went wrong, if anything did.
#[pyfunction]
pub fn serve<'py>(
    py: Python<'py>,
    bot: Named<'py>,
    rules: Rules,
    terms: (Seconds, Natural),
    descriptors: (i32, i32),
) -> PyResult<Option<String>> {
    let (mut bot, terms) = (entrant(bot)?.bot(), (Some(terms.0.0), terms.1.0));
    let (input, output) = (BufReader::new(Descriptor(descriptors.0)), Descriptor(descriptors.1));
    match interruptible(py, |cancel| {
        protocol::serve(&mut *bot, rules.0, terms, input, output, cancel)
    })? {
        Ok(()) => Ok(None),
        Err(ProtocolError::Bot(Failure::Cancelled, _)) => Err(PyKeyboardInterrupt::new_err(())),
        Err(ProtocolError::Input(TextError::Io(error))) => Err(error.into()),
        Err(error) => Ok(Some(error.to_string())),
    }
}
