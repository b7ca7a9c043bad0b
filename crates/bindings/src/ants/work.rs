//! Running a hill, and asking its scripted ants.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::PyException;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use virants_ants::{self as ants, Ant, Anthill, Duty, Pause, Place, Throw};

use super::hill::{Hill, Inner, Running, until};
use crate::convert::{Int, Natural, Pair, expected};
use crate::errors::{HillError, OrRaise};
use crate::exit::{attached, from_host};
use crate::signals::lock;

/// The hooks that are called between two breaths.
const HOOKS_PER_BREATH: usize = 256;

/// One call's work on a hill. `end` undoes just its own beginning, wherever Ctrl-C lands.
#[pyclass(name = "Work", module = "virants._core", frozen)]
pub struct PyWork {
    hill: Py<Hill>,
    token: u64,
}

/// Why the work has come back to Python: for an ant's method, or with neither, to breathe.
#[pyclass(module = "virants._core", frozen, get_all)]
#[derive(Default)]
pub struct Interlude {
    ant: Option<u32>,
    duty: &'static str,
}

/// Finds the Python object of an ant.
struct Handles<'a, 'py> {
    anthill: &'a Bound<'py, PyAny>,
    built: &'a Bound<'py, PyDict>,
}

#[derive(Clone, Copy)]
enum Answer {
    Move(Ant, Place),
    Throw(Throw),
}

#[pymethods]
impl PyWork {
    #[new]
    fn new(hill: Py<Hill>) -> Self {
        static TOKENS: AtomicU64 = AtomicU64::new(0);
        Self { hill, token: TOKENS.fetch_add(1, Relaxed) }
    }

    fn begin_step(&self, py: Python) -> PyResult<()> {
        self.begin(py, |inner| Ok(ants::Work::step(inner.idle()?)))
    }

    /// With `is_unlimited`, the ticks are part of a run that has no limit.
    fn begin_run(
        &self,
        py: Python,
        ticks: Option<Natural>,
        is_by_kind: bool,
        is_unlimited: bool,
    ) -> PyResult<()> {
        let until = until(is_by_kind);
        self.begin(py, |inner| {
            Ok(match ticks.map(|ticks| ticks.0) {
                Some(ticks) if is_unlimited => ants::Work::part_of_run(inner.idle()?, ticks, until),
                ticks => ants::Work::run(inner.idle()?, ticks, until),
            })
        })
    }

    fn begin_turn(&self, py: Python) -> PyResult<()> {
        self.begin(py, |inner| inner.idle().map(|_| ants::Work::turn()))
    }

    fn begin_move(&self, py: Python, serial: u32) -> PyResult<()> {
        self.begin(py, |inner| inner.ant(serial).map(ants::Work::wander))
    }

    fn begin_play(&self, py: Python, serial: u32) -> PyResult<()> {
        self.begin(py, |inner| inner.ant(serial).map(ants::Work::play))
    }

    /// None when the work is done. `built` has some of `anthill`'s ants, and `_ant` gives the others.
    fn proceed<'py>(
        &self,
        anthill: &Bound<'py, PyAny>,
        built: &Bound<'py, PyDict>,
    ) -> PyResult<Option<Interlude>> {
        let py = anthill.py();
        let hill = self.hill.get();
        if !hill.read(py, Anthill::is_scripted) {
            let pause = py.detach(|| self.go_on(&mut lock(&hill.0), None))?;
            return Ok(interlude(pause));
        }
        let ask = |_: Python| self.ask(&Handles { anthill, built }).map_err(from_host);
        attached(ask).or_raise()
    }

    fn end(&self, py: Python) {
        self.hill.get().lock(py).running.retain(|running| running.token != self.token);
    }
}

impl PyWork {
    fn begin(
        &self,
        py: Python,
        make: impl FnOnce(&mut Inner) -> PyResult<ants::Work>,
    ) -> PyResult<()> {
        let mut inner = self.hill.get().lock(py);
        inner.changeable()?;
        let work = make(&mut inner)?;
        inner.running.push(Running { token: self.token, work, is_at_duty: false });
        Ok(())
    }

    #[inline(always)]
    fn go_on(&self, inner: &mut Inner, answer: Option<Answer>) -> PyResult<Pause> {
        let Inner { hill, running } = inner;
        let own = running.last_mut().filter(|running| running.token == self.token);
        let own = own.ok_or_else(|| HillError::new_err("another thread is running the hill"))?;
        match answer {
            Some(Answer::Move(ant, to)) => hill.answer_move(&mut own.work, ant, to).or_raise()?,
            Some(Answer::Throw(throw)) => hill.answer_throw(&mut own.work, throw),
            None => {}
        }
        let pause = hill.proceed(&mut own.work).or_raise()?;
        own.is_at_duty = matches!(pause, Pause::Duty(..));
        Ok(pause)
    }

    /// It keeps the interpreter, as the next hook is seldom far off.
    fn ask(&self, handles: &Handles) -> PyResult<Option<Interlude>> {
        let py = handles.anthill.py();
        let hill = self.hill.get();
        let mut answer = None;
        for _ in 0..HOOKS_PER_BREATH {
            let pause = self.go_on(&mut hill.lock(py), answer)?;
            answer = Some(match pause {
                Pause::Move(ant, free) => Answer::Move(ant, handles.ask_move(hill, ant, &free)?),
                Pause::Throw(ant, others) => Answer::Throw(handles.ask_throw(hill, ant, &others)?),
                other => return Ok(interlude(other)),
            });
        }
        // A question is put again when the work goes on.
        let pause = self.go_on(&mut hill.lock(py), answer)?;
        Ok(interlude(pause))
    }
}

fn interlude(pause: Pause) -> Option<Interlude> {
    match pause {
        Pause::Done => None,
        Pause::Duty(Ant(serial), duty) => {
            let duty = match duty {
                Duty::Move => "move",
                Duty::Play => "play",
                Duty::Destroy => "destroy",
            };
            Some(Interlude { ant: Some(serial), duty })
        }
        Pause::Breath | Pause::Move(..) | Pause::Throw(..) => Some(Interlude::default()),
    }
}

impl<'py> Handles<'_, 'py> {
    #[inline]
    fn of(&self, Ant(serial): Ant) -> PyResult<Bound<'py, PyAny>> {
        let py = self.anthill.py();
        self.built
            .get_item(serial)?
            .map_or_else(|| self.anthill.call_method1(intern!(py, "_ant"), (serial,)), Ok)
    }

    fn ask_move(&self, hill: &Hill, ant: Ant, free: &[Place]) -> PyResult<Place> {
        let py = self.anthill.py();
        let mut cells = [const { None }; 8];
        for (cell, &(row, col)) in cells.iter_mut().zip(free) {
            *cell = Some(PyTuple::new(py, [row, col])?);
        }
        let options = PyList::new(py, &cells[..free.len()])?;
        self.call(hill, ant, intern!(py, "choose_move"), options, |choice| {
            let offered = cells.iter().flatten().position(|cell| cell.is(choice));
            if let Some(place) = offered {
                return Ok(free[place]);
            }
            let Pair((row, col)) = choice.extract()?;
            let check = |hill: &Anthill| {
                let to = hill.settings().place(row, col)?;
                hill.check_move(ant, to).map(|()| to)
            };
            hill.read(py, check).or_raise()
        })
    }

    fn ask_throw(&self, hill: &Hill, ant: Ant, opponents: &[Ant]) -> PyResult<Throw> {
        let py = self.anthill.py();
        let options = match opponents {
            &[only] => PyList::new(py, [self.of(only)?])?,
            _ => PyList::new(
                py,
                opponents.iter().map(|&other| self.of(other)).collect::<PyResult<Vec<_>>>()?,
            )?,
        };
        self.call(hill, ant, intern!(py, "choose_throw"), options, |choice| {
            let refuse = |_| expected("a Throw, such as Throw.ROCK", choice);
            Throw::from_number(choice.extract::<Int>().map_err(refuse)?.0).or_raise()
        })
    }

    /// Calls a hook and reads its choice. An error tells whose hook it was.
    #[inline]
    fn call<T>(
        &self,
        hill: &Hill,
        ant: Ant,
        hook: &Bound<'py, PyString>,
        options: Bound<'py, PyList>,
        read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<T> {
        let py = hook.py();
        let ant = self.of(ant)?;
        match ant.call_method1(hook, (options,)) {
            Ok(choice) => read(&choice).or_else(|error| {
                let problem = error.value(py);
                Err(HillError::new_err(format!(
                    "{hook} of {} returned {}: {problem}",
                    ant.repr()?,
                    choice.repr()?
                )))
            }),
            Err(error) if error.is_instance_of::<PyException>(py) => {
                let tick = hill.read(py, Anthill::tick);
                error.add_note(py, format!("in {hook} of {}, at tick {tick}", ant.repr()?))?;
                Err(error)
            }
            Err(exit) => Err(exit),
        }
    }
}
