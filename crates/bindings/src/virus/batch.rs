//! The native half of `virus.Batch`.

use std::ops::Range;
use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use virants_arena::Builtin;
use virants_base::{Cancel, Error, memory};
use virants_engine::estimate;
use virants_virus::{self as virus, Color, Openings, PLANES, Random, Transition};

use crate::array_pool::ArrayPool;
use crate::convert::{Int, Natural, Positive, Seat};
use crate::errors::{ArgumentError, MoveError, OrRaise};
use crate::fields::{Fields, fields};
use crate::signals::{interruptible, wait_for};
use crate::virus::bots::NativeBot;
use crate::virus::game::PyGame;
use crate::virus::rules::PyRules;

const MAX_GAMES: u64 = 1 << 20;
/// The games between two looks at Ctrl-C.
const SLICE: usize = 1 << 12;
const PURPOSE: &str = "so large a batch";

type Batch = virus::Batch<Builtin>;

#[pyclass(module = "virants._core", frozen)]
pub struct GameBatch {
    batch: Mutex<Batch>,
    count: usize,
    rows: usize,
    cols: usize,
    observations: bool,
    arrays: ArrayPool,
}

/// The games after a step.
struct View<'py> {
    steps: Vec<Transition>,
    planes: Option<Bound<'py, PyArray1<u8>>>,
    final_planes: Option<Bound<'py, PyArray1<u8>>>,
}

/// Passes all the games to `work`, a slice at a time.
fn in_slices(
    count: usize,
    cancel: &Cancel,
    mut work: impl FnMut(Range<usize>),
) -> Result<(), Error> {
    for first in (0..count).step_by(SLICE) {
        if first > 0 && cancel.is_set() {
            return Err(Error::Cancelled);
        }
        work(first..count.min(first + SLICE));
    }
    Ok(())
}

fn filled(count: usize, cancel: &Cancel, empty: impl FnOnce() -> Batch) -> Result<Batch, Error> {
    memory::claim(count * Batch::BYTES_PER_GAME, PURPOSE)?;
    let mut batch = empty();
    in_slices(count, cancel, |games| batch.fill_to(games.end)).map(|()| batch)
}

#[pymethods]
impl GameBatch {
    /// With `games`, each begins at its own, and the other arguments must agree with them. With
    /// `own_seeds`, each has a generator of its own.
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are named in the call")]
    fn new(
        py: Python,
        n: Positive,
        rows: Int,
        cols: Int,
        rules: PyRules,
        seat: Option<Seat>,
        games: Option<Vec<PyRef<PyGame>>>,
        opponents: Vec<PyRef<NativeBot>>,
        observations: bool,
        seed: Natural,
        rotate: bool,
        own_seeds: Vec<Natural>,
    ) -> PyResult<Self> {
        if n.0 > MAX_GAMES {
            let problem = format!("a batch has at most {MAX_GAMES} games, not {}", n.0);
            return Err(ArgumentError::new_err(problem));
        }
        let count = n.0 as usize;
        let (rows, cols) = virus::Board::size(rows.0, cols.0).or_raise()?;
        let openings = match games {
            None => Openings::Random { rows, cols, rules: rules.0, seat: seat.map(|seat| seat.0) },
            Some(games) => {
                let fits = |game: &PyRef<PyGame>| {
                    let game = &game.inner;
                    let shape = (game.board().rows(), game.board().cols(), game.rules());
                    !game.is_over() && shape == (rows, cols, rules.0)
                };
                if games.len() != count || !games.iter().all(fits) {
                    return Err(ArgumentError::new_err(
                        "the games must be unfinished, and share a size and rules",
                    ));
                }
                Openings::Given(games.iter().map(|game| (*game.inner).clone()).collect())
            }
        };
        let opponents = opponents.iter().map(|bot| bot.0).collect();
        let empty = || {
            let mut batch = Batch::empty(count, openings, opponents, Random::new(seed.0));
            batch.own_randoms = own_seeds.iter().map(|seed| Random::new(seed.0)).collect();
            batch
        };
        let mut batch = interruptible(py, |cancel| filled(count, cancel, empty))?.or_raise()?;
        batch.rotates = rotate;
        Ok(Self {
            batch: Mutex::new(batch),
            count,
            rows,
            cols,
            observations,
            arrays: ArrayPool::default(),
        })
    }

    fn __len__(&self) -> usize {
        self.count
    }

    fn game(&self, py: Python, index: usize) -> PyResult<PyGame> {
        self.with(py, |batch, _| Ok(batch.game(index).into()))
    }

    fn start_over(&self, py: Python) -> PyResult<()> {
        self.with(py, |batch, cancel| {
            *batch = filled(self.count, cancel, || batch.successor())?;
            Ok(())
        })
    }

    /// The games, and a line for each generator, as of one moment.
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let (games, random, opponents) = self.with(py, |batch, cancel| {
            let mut games = Vec::new();
            let copy =
                |slice: Range<usize>| games.extend(slice.map(|at| PyGame::from(batch.game(at))));
            in_slices(self.count, cancel, copy)?;
            let randoms = std::iter::once(&batch.random).chain(&batch.own_randoms);
            let line =
                |random| serde_json::to_string(random).expect("a generator is plain data") + "\n";
            let random: String = randoms.map(line).collect();
            let opponents: Vec<_> = (0..self.count).map(|at| batch.opponent(at)).collect();
            Ok((games, random, opponents))
        })?;
        Ok(fields!(py, games: games, random: random, opponents: opponents))
    }

    fn restore(
        &self,
        py: Python,
        games: Vec<PyGame>,
        random: &str,
        opponents: Vec<usize>,
    ) -> PyResult<()> {
        self.with(py, |batch, _| {
            let mut randoms =
                random.lines().map(|line| serde_json::from_str(line).map_err(Error::invalid));
            batch.random = randoms.next().ok_or(Error::invalid("the generator is missing"))??;
            batch.own_randoms = randoms.collect::<Result<_, _>>()?;
            for (index, (game, opponent)) in (0..self.count).zip(games.iter().zip(opponents)) {
                batch.restore(index, &game.inner, opponent);
            }
            Ok(())
        })
    }

    fn look<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let mut view = self.blank_view(py, false)?;
        let mut array = view.planes.as_ref().map(|planes| planes.readwrite());
        let mut planes = array.as_mut().map(|array| array.as_slice_mut()).transpose()?;
        self.with(py, |batch, cancel| {
            in_slices(self.count, cancel, |games| {
                batch.look(games.clone(), &mut view.steps);
                planes.iter_mut().for_each(|planes| batch.observe(games.clone(), planes));
            })
        })?;
        drop(array);
        self.arrays(py, view)
    }

    /// A step that is interrupted is taken back. Games that are `resting` make no move. With that
    /// argument, `final_obs` may have anything for the games that did not end.
    #[pyo3(signature = (actions, resting=None))]
    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
        resting: Option<PyReadonlyArray1<bool>>,
    ) -> PyResult<Fields<'py>> {
        let mut colors = self.colors(actions.as_slice()?)?;
        let shows_all_finals = resting.is_none();
        if let Some(resting) = resting {
            let flagged = colors.iter_mut().zip(resting.as_slice()?);
            flagged.filter(|(_, rests)| **rests).for_each(|(color, _)| *color = None);
        }
        let mut view = self.blank_view(py, true)?;
        let mut arrays =
            [&view.planes, &view.final_planes].map(|it| it.as_ref().map(|array| array.readwrite()));
        let [planes, finals] =
            arrays.each_mut().map(|it| it.as_mut().map(|array| array.as_slice_mut()).transpose());
        let (mut planes, mut finals) = (planes?, finals?);
        self.with(py, |batch, cancel| {
            // Its last owner may have written anywhere in it.
            if let Some(finals) = finals.as_mut().filter(|_| shows_all_finals) {
                finals.fill(0);
            }
            let mut undo = (self.count > SLICE).then(|| batch.undo_from_here());
            let stepped = in_slices(self.count, cancel, |games| {
                batch.step(
                    &colors[games.clone()],
                    &mut view.steps,
                    finals.as_deref_mut(),
                    undo.as_mut(),
                );
                planes.iter_mut().for_each(|planes| batch.observe(games.clone(), planes));
            });
            undo.filter(|_| stepped.is_err()).into_iter().for_each(|undo| batch.undo(undo));
            stepped
        })?;
        drop(arrays);
        self.arrays(py, view)
    }
}

impl GameBatch {
    /// The engine's estimate of each game.
    pub fn estimates(&self, py: Python) -> PyResult<Vec<f64>> {
        self.with(py, |batch, cancel| {
            let mut leads = Vec::with_capacity(self.count);
            in_slices(self.count, cancel, |games| {
                leads.extend(games.map(|at| estimate(batch.view(at))))
            })?;
            Ok(leads)
        })
    }

    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Batch, &Cancel) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let result = interruptible(py, |cancel| {
            work(&mut *wait_for(&self.batch, cancel).ok_or(Error::Cancelled)?, cancel)
        });
        result?.or_raise()
    }

    fn colors(&self, actions: &[i64]) -> PyResult<Vec<Option<Color>>> {
        if actions.len() != self.count {
            let problem = format!("there are {} games, but {} actions", self.count, actions.len());
            return Err(MoveError::new_err(problem));
        } else if let Some(at) = actions.iter().position(|action| !(0..5).contains(action)) {
            let problem = format!("actions[{at}] is {}, but an action is from 0 to 4", actions[at]);
            return Err(MoveError::new_err(problem));
        }
        Ok(actions.iter().map(|&action| Some(Color::ALL[action as usize])).collect())
    }

    /// Its arrays may have anything in them.
    fn blank_view<'py>(&self, py: Python<'py>, with_finals: bool) -> PyResult<View<'py>> {
        let bytes = if self.observations { self.count * PLANES * self.rows * self.cols } else { 0 };
        let for_undo = if self.count > SLICE { self.count * Batch::BYTES_PER_GAME } else { 0 };
        memory::claim(bytes + usize::from(with_finals) * (bytes + for_undo), PURPOSE)
            .map_err(Error::from)
            .or_raise()?;
        let blank = |wanted: bool| {
            (wanted && self.observations).then(|| self.arrays.take(py, bytes)).transpose()
        };
        let steps = Vec::with_capacity(self.count);
        Ok(View { steps, planes: blank(true)?, final_planes: blank(with_finals)? })
    }

    fn arrays<'py>(&self, py: Python<'py>, view: View<'py>) -> PyResult<Fields<'py>> {
        fn each<'py, T: numpy::Element>(
            py: Python<'py>,
            steps: &[Transition],
            field: impl Fn(Transition) -> T,
        ) -> Bound<'py, PyArray1<T>> {
            steps.iter().copied().map(field).collect::<Vec<_>>().into_pyarray(py)
        }
        let shape = [self.count, PLANES, self.rows, self.cols];
        let shaped = |planes: Bound<'py, PyArray1<u8>>| planes.reshape(shape);
        let mask = |step: &Transition| std::array::from_fn(|color| step.colors >> color & 1 == 1);
        let steps = &view.steps;
        let masks: Vec<[bool; 5]> = steps.iter().map(mask).collect();
        Ok(fields!(
            py,
            observations: view.planes.map(shaped).transpose()?,
            rewards: each(py, steps, Transition::reward),
            terminated: each(py, steps, Transition::is_terminated),
            truncated: each(py, steps, Transition::is_truncated),
            action_mask: masks.into_flattened().into_pyarray(py).reshape([self.count, 5])?,
            to_move: each(py, steps, |step| step.to_move as i8),
            final_lead: each(py, steps, |step| step.lead),
            final_obs: view.final_planes.map(shaped).transpose()?,
        ))
    }
}

/// The end of a game as a learning agent is told of it, or None while it goes on.
#[pyfunction]
pub fn ending_for(game: PyRef<'_, PyGame>, player: Seat) -> PyResult<Option<Fields<'_>>> {
    let Some(outcome) = game.inner.outcome() else { return Ok(None) };
    let ending = Transition::ending_for(outcome, player.0);
    Ok(Some(fields!(
        game.py(),
        reward: ending.reward(),
        terminated: ending.is_terminated(),
        truncated: ending.is_truncated(),
        lead: ending.lead,
    )))
}
