//! Native bots, and any kind of bot as an entrant.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use virants_arena::{self as arena, BotKind, Builtin};
use virants_base::Cancel;
use virants_contest::{BotParser, Builder};
use virants_engine::EngineError;
use virants_jobs::fresh_seed;
use virants_virus::Random;

use crate::convert::Natural;
use crate::errors::{ArgumentError, OrRaise};
use crate::signals::{interruptible, lock};
use crate::values::color;
use crate::virus::engine::PyEngine;
use crate::virus::game::PyGame;
use crate::virus::program::PyProgram;
use crate::virus::scripted::Scripted;

/// A simple bot in native code, from virus.bots. Call it with a game to get a move.
#[pyclass(module = "virants.virus", frozen)]
pub struct NativeBot(pub Builtin, Mutex<Dice>);

struct Dice {
    random: Random,
    /// The process that drew the seed, if nobody gave one.
    drawn_by: Option<u32>,
}

impl Dice {
    fn drawn() -> Self {
        Self { random: Random::new(fresh_seed()), drawn_by: Some(std::process::id()) }
    }

    fn given(random: Random) -> Self {
        Self { random, drawn_by: None }
    }
}

impl NativeBot {
    fn with_random<T>(&self, work: impl FnOnce(&mut Random) -> T) -> T {
        let dice = &mut *lock(&self.1);
        // Forked workers would otherwise all make the same choices.
        if self.0 == Builtin::Random && dice.drawn_by.is_some_and(|id| id != std::process::id()) {
            *dice = Dice::drawn();
        }
        work(&mut dice.random)
    }
}

#[pymethods]
impl NativeBot {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        let bot = Builtin::named(name)
            .ok_or_else(|| ArgumentError::new_err(format!("there is no bot {name:?}")))?;
        Ok(Self(bot, Mutex::new(Dice::drawn())))
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Seeds its random choices.
    #[pyo3(signature = (seat, seed, time_limit=None))]
    fn new_game(&self, seat: &Bound<PyAny>, seed: Natural, time_limit: Option<f64>) {
        let _ = (seat, time_limit);
        *lock(&self.1) = Dice::given(Random::new(seed.0));
    }

    fn __call__<'py>(&self, py: Python<'py>, game: PyRef<PyGame>) -> PyResult<&'py Py<PyAny>> {
        if game.inner.is_over() {
            return Err(EngineError::GameOver).or_raise();
        }
        let choice = self.with_random(|random| self.0.choose(&game.inner, random));
        color(py, choice)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let state = self.with_random(|random| serde_json::to_string(random));
        let state = state.expect("a generator is plain data");
        (py.get_type::<Self>(), (self.name(),), state).into_pyobject(py)
    }

    fn __setstate__(&self, state: &str) -> PyResult<()> {
        let random = serde_json::from_str(state);
        *lock(&self.1) = Dice::given(random.map_err(|e| ArgumentError::new_err(e.to_string()))?);
        Ok(())
    }

    fn __repr__(&self) -> String {
        format!("bots.{}", self.name())
    }
}

/// A bot under a name. `bot` is a NativeBot, an Engine, a Program or a wrapped callable.
#[pyclass(name = "Entrant", module = "virants._core", frozen)]
pub struct PyEntrant {
    pub native: arena::Entrant,
    #[pyo3(get)]
    bot: Py<PyAny>,
}

#[pymethods]
impl PyEntrant {
    #[new]
    fn new(name: &Bound<PyString>, bot: Bound<PyAny>) -> PyResult<Self> {
        let kind = if let Ok(native) = bot.cast::<NativeBot>() {
            BotKind::Builtin(native.get().0)
        } else if let Ok(engine) = bot.cast::<PyEngine>() {
            BotKind::Engine(*lock(&engine.get().limit), engine.get().resources)
        } else if let Ok(program) = bot.cast::<PyProgram>() {
            BotKind::Program(program.get().native())
        } else {
            BotKind::Foreign(Arc::new(Scripted::new(&bot)?))
        };
        let native = arena::Entrant { name: name.to_string_lossy().into(), kind };
        Ok(Self { native, bot: bot.unbind() })
    }

    /// Reads a BOT as the command line writes it.
    #[staticmethod]
    fn parse(py: Python, text: &str, python: OsString) -> PyResult<Self> {
        let builder = &Builder::new(&python);
        let parse = |cancel: &Cancel| {
            BotParser { folder: None, builder, confines_all: false, cancel }.parse(text)
        };
        Self::parsed(py, interruptible(py, parse)?.or_raise()?)
    }

    #[getter]
    fn name(&self) -> &str {
        &self.native.name
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Self>(), (self.name(), &self.bot)).into_pyobject(py)
    }
}

impl PyEntrant {
    fn parsed(py: Python, native: arena::Entrant) -> PyResult<Self> {
        let bot = match &native.kind {
            BotKind::Builtin(bot) => NativeBot::new(bot.name())?.into_py_any(py),
            BotKind::Program(program) => PyProgram::from(program.clone()).into_py_any(py),
            BotKind::Engine(limit, resources) => PyEngine::with(*limit, *resources).into_py_any(py),
            BotKind::Foreign(_) => unreachable!("text names no object"),
        };
        Ok(Self { native, bot: bot? })
    }

    /// The same bot for an executor, under the name that a round robin gave it.
    pub fn for_executor(&self, py: Python, name: Arc<str>) -> PyResult<Self> {
        // A thread plays the native half, and another process what `bot` unpickles to.
        let bot = match self.native.kind {
            BotKind::Foreign(_) => self.bot.getattr(py, "parcel")?,
            _ => self.bot.clone_ref(py),
        };
        Ok(Self { native: arena::Entrant { name, ..self.native.clone() }, bot })
    }
}

/// Whether a game that this thread starts now would wait for ever for the bot with this key.
#[pyfunction]
pub fn is_held_by_outer_game(key: usize) -> bool {
    arena::is_in_a_game() && arena::is_playing(key)
}

#[pyfunction]
pub fn read_roster(py: Python, path: PathBuf, python: OsString) -> PyResult<Vec<PyEntrant>> {
    let roster = interruptible(py, |cancel| {
        let builder = &Builder::new(&python);
        virants_contest::read_roster(
            &path,
            BotParser { folder: None, builder, confines_all: false, cancel },
        )
    });
    roster?.or_raise()?.into_iter().map(|entrant| PyEntrant::parsed(py, entrant)).collect()
}
