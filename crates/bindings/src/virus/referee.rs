//! One game: between two bots, or a step at a time against a person.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use virants_arena::{self as arena, Fixture, Terms, Venue};
use virants_base::{Cancel, Error, POLL_EVERY};
use virants_jobs::Task;

use crate::convert::{Move, Natural, Seat, Seconds};
use crate::errors::{MoveError, OrRaise};
use crate::signals::{interruptible, interruptible_with, wait_for};
use crate::values::color;
use crate::virus::bots::PyEntrant;
use crate::virus::game::PyGame;
use crate::virus::records::RecordData;

#[pyfunction]
pub fn play(
    py: Python,
    first: &PyEntrant,
    second: &PyEntrant,
    start: PyGame,
    seed: Natural,
    time_limit: Option<Seconds>,
    strict: bool,
) -> PyResult<RecordData> {
    let terms = Terms {
        index: 0,
        start: *start.inner,
        is_strict: strict,
        seed: seed.0,
        time_limit: time_limit.map(|limit| limit.0),
    };
    let fixture = Fixture { entrants: [&first.native, &second.native], terms };
    let record = interruptible(py, |cancel| fixture.run(&mut Venue::default(), cancel));
    record?.map(RecordData::from).or_raise()
}

/// How long `close` waits for a bot that is thinking. A Python function cannot be stopped.
const CLOSING_PATIENCE: Duration = Duration::from_millis(500);

/// A game of a person or a learner against any kind of bot. A bot's exception is passed on, and
/// any other fault raises MoveError.
#[pyclass(name = "Referee", module = "virants._core", frozen)]
pub struct PyReferee {
    inner: Mutex<Option<Box<arena::Referee>>>,
    is_closed: AtomicBool,
    process: u32,
}

fn closed() -> PyErr {
    MoveError::new_err("the game has been closed")
}

impl PyReferee {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut arena::Referee, &Cancel) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let look = |_: Python| match self.is_closed.load(SeqCst) {
            true => Err(closed()),
            false => Ok(ControlFlow::Continue(())),
        };
        interruptible_with(py, look, |cancel| {
            let mut inner = wait_for(&self.inner, cancel).ok_or(Error::Cancelled).or_raise()?;
            let result = work(inner.as_mut().ok_or_else(closed)?, cancel);
            inner.take_if(|_| self.is_closed.load(SeqCst));
            result
        })?
    }
}

#[pymethods]
impl PyReferee {
    /// `seat` is the person's.
    #[new]
    fn new(py: Python, bot: &PyEntrant, game: PyGame, seat: Seat, seed: Natural) -> PyResult<Self> {
        let referee = interruptible(py, |cancel| {
            if !game.inner.is_unplayed() {
                bot.native.check_that_it_joins_midway()?;
            }
            let venue = &mut Venue::default();
            let mut seats = [arena::Seat::person(), bot.native.seat(None, venue)?];
            seats.rotate_left(seat.0.index());
            arena::Referee::begin(seats, *game.inner, seed.0, true, venue, cancel).map(Box::new)
        });
        let inner = Mutex::new(Some(referee?.or_raise()?));
        Ok(Self { inner, is_closed: AtomicBool::new(false), process: std::process::id() })
    }

    /// A copy of the game. It waits while the bot thinks.
    fn game(&self, py: Python) -> PyResult<PyGame> {
        self.with(py, |referee, _| Ok(referee.game().clone().into()))
    }

    fn play(&self, py: Python, color: Move) -> PyResult<()> {
        self.with(py, |referee, _| referee.play(color.0).or_raise())
    }

    /// Has the bot move, and returns that move.
    fn step<'py>(&self, py: Python<'py>) -> PyResult<&'py Py<PyAny>> {
        let played = self.with(py, |referee, cancel| referee.step(cancel).or_raise())?;
        color(py, played.ok_or_else(|| MoveError::new_err("it is not the bot's turn"))?)
    }

    fn take_back(&self, py: Python, ply: usize) -> PyResult<()> {
        self.with(py, |referee, _| referee.take_back(ply).or_raise())
    }

    /// Ends the bot's thinking, and its program.
    fn close(&self, py: Python) {
        self.is_closed.store(true, SeqCst);
        let deadline = Instant::now() + CLOSING_PATIENCE;
        py.detach(|| {
            while self.process == std::process::id() && Instant::now() < deadline {
                if let Ok(mut inner) = self.inner.try_lock() {
                    return *inner = None;
                }
                std::thread::sleep(POLL_EVERY / 4);
            }
        });
    }
}

impl Drop for PyReferee {
    fn drop(&mut self) {
        // A forked child must not end its parent's program, nor wait for its parent's threads.
        if self.process != std::process::id() {
            std::mem::forget(std::mem::take(&mut self.inner));
        }
    }
}
