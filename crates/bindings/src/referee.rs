//! One game: between two bots, or a step at a time against a person.

use std::sync::Mutex;

use pyo3::prelude::*;
use virants_arena::{self as arena, Fixture, Terms, Venue};
use virants_jobs::{Cancel, JobError, Task, fresh_seed};

use crate::board::Board;
use crate::bots::Entrant;
use crate::convert::{Move, Natural, Seat, Seconds, color};
use crate::errors::{MoveError, OrRaise};
use crate::game::Game;
use crate::records::RecordData;
use crate::rules::Rules;
use crate::signals::{interruptible, lock, wait_for};

#[pyfunction]
pub fn play(
    py: Python,
    first: &Entrant,
    second: &Entrant,
    board: Board,
    rules: Option<Rules>,
    seed: Natural,
    time_limit: Option<Seconds>,
) -> PyResult<RecordData> {
    let terms = Terms {
        index: 0,
        board: *board.inner,
        rules: rules.unwrap_or_default().0,
        seed: seed.0,
        time_limit: time_limit.map(|limit| limit.0),
    };
    let fixture = Fixture { entrants: [&first.native, &second.native], terms };
    let record = interruptible(py, |cancel| fixture.run(&mut Venue::default(), cancel));
    record?.map(RecordData::from).or_raise()
}

/// A game of a person against any kind of bot. A bot's fault raises MoveError.
#[pyclass(module = "virants._core", frozen)]
pub struct Referee {
    inner: Option<Mutex<Box<arena::Referee>>>,
    process: u32,
}

impl Referee {
    /// Works on the referee, and raises if the bot has then forfeited.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut arena::Referee, &Cancel) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let inner = self.inner.as_ref().expect("it is there until the drop");
        interruptible(py, |cancel| {
            let mut referee = wait_for(inner, cancel).ok_or(JobError::Cancelled).or_raise()?;
            let result = work(&mut referee, cancel)?;
            match referee.forfeit() {
                Some(fault) => Err(MoveError::new_err(format!("the bot {}", fault.account(None)))),
                None => Ok(result),
            }
        })?
    }
}

#[pymethods]
impl Referee {
    /// `seat` is the person's.
    #[new]
    fn new(py: Python, bot: &Entrant, game: Game, seat: Seat) -> PyResult<Self> {
        let referee = interruptible(py, |cancel| {
            let venue = &mut Venue::default();
            let mut seats = [arena::Seat::person(), bot.native.seat(None, venue)?];
            seats.rotate_left(seat.0.index());
            arena::Referee::begin(seats, *game.inner, fresh_seed(), venue, cancel).map(Box::new)
        });
        let inner = Some(Mutex::new(referee?.or_raise()?));
        let referee = Self { inner, process: std::process::id() };
        referee.with(py, |_, _| Ok(())).map(|()| referee)
    }

    /// A copy of the game. It waits while the bot thinks.
    fn game(&self, py: Python) -> Game {
        let inner = self.inner.as_ref().expect("it is there until the drop");
        py.detach(|| lock(inner).game().clone().into())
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
}

impl Drop for Referee {
    fn drop(&mut self) {
        // A forked child must not end its parent's program, nor wait for its parent's threads.
        if self.process != std::process::id() {
            std::mem::forget(self.inner.take());
        }
    }
}
