//! The native half of `virus.Batch`.

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_arena::Builtin;
use virants_virus::{self as virus, Batch, Color, Ending, Openings, PLANES, Step};

use crate::bots::NativeBot;
use crate::convert::{Int, Natural, Positive, Seat};
use crate::errors::{ArgumentError, MoveError, OrRaise};
use crate::game::Game;
use crate::rules::Rules;

const MAX_GAMES: u64 = 1 << 20;

#[pyclass(module = "virants._core")]
pub struct GameBatch {
    batch: Batch<Builtin>,
    observations: bool,
}

#[pymethods]
impl GameBatch {
    /// `shape` is (n, rows, cols, rules, seat), and is ignored if there are `games`.
    #[new]
    fn new(
        py: Python,
        shape: (Positive, Int, Int, Rules, Seat),
        games: Option<Vec<Game>>,
        opponent: Option<PyRef<NativeBot>>,
        seed: Natural,
        observations: bool,
    ) -> PyResult<Self> {
        let (count, rows, cols, rules, seat) = shape;
        if count.0 > MAX_GAMES {
            return Err(ArgumentError::new_err(format!(
                "a batch has at most {MAX_GAMES} games, not {}",
                count.0
            )));
        }
        let (rows, cols) = virus::Board::size(rows.0, cols.0).or_raise()?;
        let openings = match games {
            None => Openings::Random { rows, cols, rules: rules.0, seat: seat.0 },
            Some(games) => {
                let fits = |game: &Game| {
                    let (game, board) = (&game.inner, game.inner.board());
                    !game.is_over()
                        && (board.rows(), board.cols(), game.rules()) == (rows, cols, rules.0)
                };
                if games.len() as u64 != count.0 || !games.iter().all(fits) {
                    return Err(ArgumentError::new_err(
                        "the games must be unfinished, and share a size and rules",
                    ));
                }
                Openings::Given(games.into_iter().map(|game| *game.inner).collect())
            }
        };
        let opponent = opponent.map(|bot| bot.0);
        Ok(Self {
            batch: py.detach(|| Batch::new(count.0 as usize, openings, opponent, seed.0)),
            observations,
        })
    }

    fn game(&self, index: usize) -> Option<Game> {
        (index < self.batch.count()).then(|| self.batch.game(index).into())
    }

    fn start_over(&mut self, py: Python) {
        py.detach(|| self.batch.start(self.batch.count()));
    }

    fn random_state(&self) -> String {
        serde_json::to_string(&self.batch.random).expect("a generator is plain data")
    }

    fn restore(&mut self, games: Vec<Game>, random_state: &str) -> PyResult<()> {
        self.batch.random = serde_json::from_str(random_state)
            .map_err(|error| ArgumentError::new_err(error.to_string()))?;
        (0..self.batch.count())
            .zip(games)
            .for_each(|(index, game)| self.batch.restore(index, &game.inner));
        Ok(())
    }

    fn look<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.arrays(py, &self.batch.look(), None)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (actions, count) = (actions.as_slice()?, self.batch.count());
        if actions.len() != count {
            return Err(MoveError::new_err(format!(
                "there are {count} games, but {} actions",
                actions.len()
            )));
        } else if let Some(at) = actions.iter().position(|action| !(0..5).contains(action)) {
            return Err(MoveError::new_err(format!(
                "actions[{at}] is {}, but an action is from 0 to 4",
                actions[at]
            )));
        }
        let colors: Vec<Color> =
            actions.iter().map(|&action| Color::ALL[action as usize]).collect();
        let mut finals = self.blank_planes();
        let steps = py.detach(|| self.batch.step(&colors, finals.as_deref_mut()));
        self.arrays(py, &steps, finals)
    }
}

impl GameBatch {
    fn blank_planes(&self) -> Option<Vec<u8>> {
        let (rows, cols, _) = self.batch.openings().shape();
        self.observations.then(|| vec![0; self.batch.count() * PLANES * rows * cols])
    }

    /// (observations, rewards, terminated, truncated, masks, to_move, leads, final observations).
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        steps: &[Step],
        finals: Option<Vec<u8>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        fn each<'py, T: numpy::Element>(
            py: Python<'py>,
            steps: &[Step],
            field: impl Fn(&Step) -> T,
        ) -> Bound<'py, PyAny> {
            steps.iter().map(field).collect::<Vec<_>>().into_pyarray(py).into_any()
        }
        let (rows, cols, _) = self.batch.openings().shape();
        let shaped = |planes: Option<Vec<u8>>| {
            planes
                .map(|planes| planes.into_pyarray(py).reshape([steps.len(), PLANES, rows, cols]))
                .transpose()
        };
        let mut planes = self.blank_planes();
        py.detach(|| planes.iter_mut().for_each(|planes| self.batch.observe(planes)));
        let masks: Vec<[bool; 5]> = steps
            .iter()
            .map(|step| std::array::from_fn(|color| step.colors >> color & 1 == 1))
            .collect();
        (
            shaped(planes)?,
            each(py, steps, |step| f32::from(step.lead.signum())),
            each(py, steps, |step| matches!(step.ending, Some(Ending::Filled | Ending::Blocked))),
            each(py, steps, |step| step.ending == Some(Ending::MoveLimit)),
            masks.into_flattened().into_pyarray(py).reshape([steps.len(), 5])?,
            each(py, steps, |step| step.to_move as i8),
            each(py, steps, |step| step.lead),
            shaped(finals)?,
        )
            .into_bound_py_any(py)
    }
}
