//! A Python callable as a bot.

use std::sync::Arc;

use pyo3::intern;
use pyo3::prelude::*;
use virants_arena::{
    Bot, Briefing, Failure, Farewell, Fault, FaultKind, Foreign, Turn, is_in_a_game,
};
use virants_base::Error;
use virants_draw::terminal::{self, Paint};
use virants_jobs::Author;
use virants_virus::{self as virus, Color};

use crate::author::Identity;
use crate::convert::{Move, shown};
use crate::exit::{attached, from_host};
use crate::virus::game::PyGame;

/// How much of a traceback is kept.
const TRACEBACK_TAIL: usize = 2000;

/// An instance of `virants.virus._entrants.Scripted`, which wraps the callable.
#[derive(Clone)]
pub struct Scripted {
    wrapper: Arc<Py<PyAny>>,
    identity: usize,
    is_nested: bool,
    traceback: String,
    is_strict: bool,
}

impl Scripted {
    pub fn new(wrapper: &Bound<PyAny>) -> PyResult<Self> {
        let identity = wrapper.getattr("key")?.extract()?;
        let is_nested = is_in_a_game();
        let wrapper = Arc::new(wrapper.clone().unbind());
        Ok(Self { wrapper, identity, is_nested, traceback: String::new(), is_strict: false })
    }

    fn blame(&mut self, py: Python, error: PyErr, game: &virus::Game) -> Failure {
        let question = (error.value(py), error.traceback(py));
        match self.wrapper.bind(py).call_method1("interruption", question) {
            Ok(cause) if cause.is_none() => {}
            Ok(cause) if cause.is(error.value(py)) => return from_host(error).into(),
            Ok(cause) => return from_host(PyErr::from_value(cause)).into(),
            Err(another) => return from_host(another).into(),
        }
        if self.is_strict {
            let position = terminal::game(game, Paint::Plain);
            let note = format!("The bot was at ply {}:\n{position}", game.moves().len());
            let _ = error.value(py).call_method1("add_note", (note.trim_end(),));
            return from_host(error).into();
        }
        let frames = error.traceback(py).and_then(|frames| frames.format().ok());
        let text = format!("{}{error}\n", frames.unwrap_or_default());
        let tail = text.ceil_char_boundary(text.len().saturating_sub(TRACEBACK_TAIL));
        self.traceback = text[tail..].to_owned();
        let short: String = error.to_string().chars().take(200).collect();
        Fault::new(FaultKind::Crash, format!("raised {short}")).into()
    }
}

impl Foreign for Scripted {
    fn bot(&self) -> Box<dyn Bot> {
        Box::new(self.clone())
    }

    fn identity(&self) -> usize {
        self.identity
    }

    fn is_nested(&self) -> bool {
        self.is_nested
    }

    fn author(&self) -> Result<Author, Error> {
        let identity =
            |py: Python| self.wrapper.call_method0(py, "identity")?.extract::<Identity>(py);
        attached(|py| identity(py).map_err(from_host)).map(|found| found.into_author(""))
    }
}

impl Bot for Scripted {
    fn new_game(
        &mut self,
        game: &virus::Game,
        briefing: Briefing,
        _: &Turn,
    ) -> Result<(), Failure> {
        self.is_strict = briefing.is_strict;
        let time_limit = briefing.time_limit.map(|limit| limit.as_secs_f64());
        let arguments = (briefing.seat.index(), briefing.seed, time_limit);
        attached(|py| {
            let called = self.wrapper.call_method1(py, intern!(py, "new_game"), arguments);
            called.map(drop).map_err(|error| self.blame(py, error, game))
        })
    }

    fn choose(&mut self, game: &virus::Game, turn: &mut Turn) -> Result<Color, Failure> {
        attached(|py| {
            // Another thread may have kept the interpreter, and a signal may have come meanwhile.
            py.check_signals().map_err(from_host)?;
            turn.restart();
            // It gets a copy, so it may play moves on it.
            let copy = PyGame::from(game.clone());
            let answer = self.wrapper.call_method1(py, intern!(py, "bot"), (copy,));
            let answer = answer.map_err(|error| self.blame(py, error, game))?.into_bound(py);
            let wrong = |_| {
                let detail = format!("returned {}, which is not a color", shown(&answer));
                Fault::new(FaultKind::BadMove, detail)
            };
            Ok(answer.extract::<Move>().map_err(wrong)?.0)
        })
    }

    fn calls_host(&self) -> bool {
        true
    }

    fn end_game(&mut self, _: &virus::Game) -> Farewell {
        Farewell { stderr: std::mem::take(&mut self.traceback), ..Farewell::default() }
    }
}
