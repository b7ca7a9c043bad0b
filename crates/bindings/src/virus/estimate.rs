//! `virus.estimate`, which a bot in Python calls at every leaf of its search.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_virus::{self as virus, Rules};

use crate::arrays::column;
use crate::convert::expected;
use crate::virus::batch::GameBatch;
use crate::virus::board::PyBoard;
use crate::virus::game::PyGame;

/// The games between two looks at Ctrl-C and at other threads.
const SLICE: usize = 1 << 12;

/// The engine's guess at the first player's final lead under perfect play, with no search.
///
/// Of a Game or a Board it is a float, which is exact if the game is over. Of a Batch or any
/// iterable of games it is an array. The values may differ in another release.
#[pyfunction]
pub fn estimate<'py>(game: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = game.py();
    if let Some(lead) = of_one(game)? {
        return lead.into_bound_py_any(py);
    } else if let Some(core) = game.getattr_opt("_core")?
        && let Ok(batch) = core.cast::<GameBatch>()
    {
        // A `Batch` would be slow to take a game at a time.
        return Ok(column(py, batch.get().estimates(py)?).into_any());
    }
    let mut leads = Vec::new();
    for item in game.try_iter().map_err(|_| expected("a Game, a Batch or a list of games", game))? {
        let item = item?;
        let lead = of_one(&item)?.ok_or_else(|| expected("a Game or a Board", &item))?;
        leads.push(lead);
        if leads.len() % SLICE == 0 {
            py.detach(|| ());
            py.check_signals()?;
        }
    }
    Ok(column(py, leads).into_any())
}

fn of_one(value: &Bound<PyAny>) -> PyResult<Option<f64>> {
    if let Ok(game) = value.cast_exact::<PyGame>() {
        return Ok(Some(virants_engine::estimate(game.try_borrow()?.inner.view())));
    }
    let start =
        |board: &Bound<PyBoard>| virus::Game::new((*board.get().inner).clone(), Rules::default());
    Ok(value.cast_exact().ok().map(|board| virants_engine::estimate(start(board).view())))
}
