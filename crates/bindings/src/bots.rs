//! The three kinds of bot, between Python and the arena.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_arena::{
    self as arena, Bot, Briefing, Builtin, Entrant, Failure, Farewell, Fault, FaultKind, Foreign,
    Kind,
};
use virants_engine::EngineError;
use virants_jobs::Cancel;
use virants_virus::{self as virus, Color, Random};

use crate::convert::{Move, Natural, color, shown};
use crate::engine::Engine;
use crate::errors::{ArgumentError, OrRaise};
use crate::game::Game;
use crate::signals::lock;

/// A simple bot in native code, from virus.bots. Call it with a game to get a move.
#[pyclass(module = "virants.virus", frozen)]
pub struct NativeBot(pub Builtin, Mutex<Random>);

#[pymethods]
impl NativeBot {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        let bot = Builtin::named(name)
            .ok_or_else(|| ArgumentError::new_err(format!("there is no bot {name:?}")))?;
        Ok(Self(bot, Mutex::new(Random::new(virants_jobs::fresh_seed()))))
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Seeds its random choices.
    #[pyo3(signature = (seat, seed, time_limit=None))]
    fn new_game(&self, seat: &Bound<PyAny>, seed: Natural, time_limit: Option<f64>) {
        let _ = (seat, time_limit);
        *lock(&self.1) = Random::new(seed.0);
    }

    fn __call__<'py>(&self, py: Python<'py>, game: PyRef<Game>) -> PyResult<&'py Py<PyAny>> {
        if game.inner.is_over() {
            return Err(EngineError::GameOver).or_raise();
        }
        let choice = self.0.choose(&game.inner, &mut lock(&self.1));
        color(py, choice)
    }

    fn __getnewargs__(&self) -> (&'static str,) {
        (self.name(),)
    }

    fn __getstate__(&self) -> String {
        serde_json::to_string(&*lock(&self.1)).expect("a generator is plain data")
    }

    fn __setstate__(&self, state: &str) -> PyResult<()> {
        *lock(&self.1) = serde_json::from_str(state)
            .map_err(|error| ArgumentError::new_err(error.to_string()))?;
        Ok(())
    }

    fn __repr__(&self) -> String {
        format!("bots.{}", self.name())
    }
}

/// An executable that speaks the contest protocol. It is started afresh for each game.
///
/// command is a list of the executable and its arguments, or one path; no shell sees it. It runs
/// in cwd, with the variables of env beside the inherited ones. The referee is no sandbox.
#[pyclass(module = "virants.virus", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Program(arena::Program);

#[pymethods]
impl Program {
    #[new]
    #[pyo3(signature = (command, cwd=None, env=None))]
    fn new(
        command: &Bound<PyAny>,
        cwd: Option<PathBuf>,
        env: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let words =
            command.extract::<PathBuf>().map(|path| vec![path]).or_else(|_| command.extract());
        let wrong = |_| {
            ArgumentError::new_err(format!(
                "a command is a list of strings, not {}",
                shown(command)
            ))
        };
        let words = words.map_err(wrong)?.into_iter().map(PathBuf::into_os_string).collect();
        let as_dict = |env: &Bound<PyAny>| {
            env.py().get_type::<pyo3::types::PyDict>().call1((env,))?.extract()
        };
        let env: BTreeMap<OsString, OsString> = env.map(as_dict).transpose()?.unwrap_or_default();
        arena::Program::new(words, cwd, env.into_iter().collect()).map(Self).or_raise()
    }

    #[getter]
    fn command(&self) -> Vec<OsString> {
        self.0.command.clone()
    }

    #[getter]
    fn cwd(&self) -> PathBuf {
        self.0.folder.clone()
    }

    #[getter]
    fn env(&self) -> BTreeMap<OsString, OsString> {
        self.0.environment.iter().cloned().collect()
    }

    #[getter]
    fn name(&self) -> String {
        self.0.name()
    }

    fn __getnewargs__(&self) -> (Vec<OsString>, PathBuf, BTreeMap<OsString, OsString>) {
        (self.command(), self.cwd(), self.env())
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Program({})", self.command().into_pyobject(py)?.repr()?))
    }
}

/// A Python callable, wrapped by `virants.virus._entrants.Scripted`.
#[derive(Clone)]
struct Scripted {
    wrapper: Arc<Py<PyAny>>,
    identity: usize,
    description: String,
    traceback: String,
}

impl Foreign for Scripted {
    fn bot(&self) -> Box<dyn Bot> {
        Box::new(self.clone())
    }

    fn identity(&self) -> usize {
        self.identity
    }

    fn description(&self) -> String {
        self.description.clone()
    }
}

impl Scripted {
    fn blame(&mut self, py: Python, error: PyErr) -> Failure {
        if error.is_instance_of::<PyKeyboardInterrupt>(py) {
            return Failure::Cancelled;
        }
        let frames =
            error.traceback(py).and_then(|frames| frames.format().ok()).unwrap_or_default();
        self.traceback = format!("{frames}{error}\n");
        let short: String = error.to_string().chars().take(200).collect();
        self.traceback
            .drain(..self.traceback.ceil_char_boundary(self.traceback.len().saturating_sub(2000)));
        Fault::new(FaultKind::Crash, format!("raised {short}")).into()
    }
}

impl Bot for Scripted {
    fn new_game(&mut self, _: &virus::Game, briefing: Briefing, _: &Cancel) -> Result<(), Failure> {
        let arguments = (
            briefing.seat.index(),
            briefing.seed,
            briefing.time_limit.map(|limit| limit.as_secs_f64()),
        );
        Python::attach(|py| {
            self.wrapper
                .call_method1(py, "new_game", arguments)
                .map(drop)
                .map_err(|error| self.blame(py, error))
        })
    }

    fn choose(&mut self, game: &virus::Game, _: &Cancel) -> Result<Color, Failure> {
        Python::attach(|py| {
            // It gets a copy, so it may play moves on it.
            let answer = self.wrapper.call_method1(py, "bot", (Game::from(game.clone()),));
            let answer = answer.map_err(|error| self.blame(py, error))?.into_bound(py);
            let wrong = |_| {
                Fault::new(
                    FaultKind::BadMove,
                    format!("returned {}, which is not a color", shown(&answer)),
                )
            };
            Ok(answer.extract::<Move>().map_err(wrong)?.0)
        })
    }

    fn end_game(&mut self, _: &virus::Game) -> Farewell {
        Farewell { stderr: std::mem::take(&mut self.traceback), remark: None }
    }
}

/// A (name, bot) pair from `virants.virus._entrants`.
pub fn entrant((name, bot): (Bound<PyString>, Bound<PyAny>)) -> PyResult<Entrant> {
    let kind = if let Ok(native) = bot.cast::<NativeBot>() {
        Kind::Builtin(native.get().0)
    } else if let Ok(engine) = bot.cast::<Engine>() {
        Kind::Engine(*lock(&engine.get().limit), engine.get().resources)
    } else if let Ok(program) = bot.cast::<Program>() {
        Kind::Program(program.get().0.clone())
    } else {
        let (identity, description) =
            (bot.call_method0("identity")?.extract()?, bot.getattr("description")?.extract()?);
        Kind::Foreign(Arc::new(Scripted {
            wrapper: Arc::new(bot.unbind()),
            identity,
            description,
            traceback: String::new(),
        }))
    };
    Ok(Entrant { name: name.to_string_lossy().into(), kind })
}

fn named_bot(py: Python<'_>, entrant: Entrant) -> PyResult<(String, Bound<'_, PyAny>)> {
    let bot = match entrant.kind {
        Kind::Builtin(bot) => NativeBot::new(bot.name())?.into_bound_py_any(py),
        Kind::Program(program) => Program(program).into_bound_py_any(py),
        Kind::Engine(..) | Kind::Foreign(_) => py.get_type::<Engine>().call0(),
    };
    Ok((entrant.name.to_string(), bot?))
}

/// The name and bot of a BOT as the command line writes it.
#[pyfunction]
pub fn parse_bot<'py>(
    py: Python<'py>,
    text: &str,
    python: OsString,
) -> PyResult<(String, Bound<'py, PyAny>)> {
    named_bot(py, Entrant::parse(text, None, &python).or_raise()?)
}

#[pyfunction]
pub fn read_roster(
    py: Python<'_>,
    path: PathBuf,
    python: OsString,
) -> PyResult<Vec<(String, Bound<'_, PyAny>)>> {
    arena::read_roster(&path, &python)
        .or_raise()?
        .into_iter()
        .map(|entrant| named_bot(py, entrant))
        .collect()
}
