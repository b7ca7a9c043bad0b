use std::sync::Mutex;

use pyo3::prelude::*;
use virants_arena::{Bot, Briefing, Failure};

use crate::arena::Named;
use crate::bots::entrant;
use crate::convert::{Natural, Seat, color};
use crate::errors::MoveError;
use crate::game::Game;
use crate::signals::{interruptible, lock};

/// Any kind of bot, seated for one game against a person.
#[pyclass(module = "virants._core", frozen)]
pub struct Opponent(Mutex<Box<dyn Bot>>);

fn refusal(failure: Failure) -> PyErr {
    MoveError::new_err(failure.to_string())
}

#[pymethods]
impl Opponent {
    #[new]
    fn new(py: Python, bot: Named, game: Game, seat: Seat, seed: Natural) -> PyResult<Self> {
        let entrant = entrant(bot)?;
        let (mut bot, briefing) = (
            entrant.bot(),
            Briefing { seat: seat.0, seed: seed.0, time_limit: entrant.time_limit(None) },
        );
        interruptible(py, |cancel| bot.new_game(&game.inner, briefing, cancel))?
            .map_err(refusal)?;
        Ok(Self(Mutex::new(bot)))
    }

    fn choose<'py>(&self, py: Python<'py>, game: Game) -> PyResult<&'py Py<PyAny>> {
        color(
            py,
            interruptible(py, |cancel| lock(&self.0).choose(&game.inner, cancel))?
                .map_err(refusal)?,
        )
    }

    fn end_game(&self, py: Python, game: Game) {
        py.detach(|| lock(&self.0).end_game(&game.inner));
    }
}
