//! The native half of `virus.sample`.

use pyo3::prelude::*;
use virants_analysis::Sampler;
use virants_base::{Error, memory};
use virants_virus as virus;

use crate::convert::{Int, Natural};
use crate::errors::{ArgumentError, OrRaise};
use crate::signals::interruptible;
use crate::virus::game::PyGame;
use crate::virus::rules::PyRules;

const MAX_GAMES: u64 = 10_000_000;

#[pyfunction]
pub fn sample(
    py: Python,
    n: Natural,
    plies: (Natural, Natural),
    seed: Natural,
    rules: Option<PyRules>,
    rows: Int,
    cols: Int,
) -> PyResult<Vec<PyGame>> {
    let (Natural(first), Natural(last)) = plies;
    let (rows, cols) = virus::Board::size(rows.0, cols.0).or_raise()?;
    let most = 2 * u64::from(virus::Rules::MAX_MOVE_LIMIT);
    if n.0 > MAX_GAMES {
        return Err(ArgumentError::new_err(format!("n is at most {MAX_GAMES}, not {}", n.0)));
    } else if first > last || last > most {
        let problem = format!("ply is a range within 0 to {most}, not ({first}, {last})");
        return Err(ArgumentError::new_err(problem));
    }
    let rules = rules.unwrap_or_default().0;
    let sampler =
        Sampler { seed: seed.0, plies: first as usize..=last as usize, rules, rows, cols };
    let games = interruptible(py, |cancel| {
        memory::claim_for::<virus::Game>(3 * n.0 as usize, "so large a sample")?;
        let game = |index| match cancel.is_set() {
            true => Err(Error::Cancelled),
            false => sampler.game(index).map(|(game, seed)| PyGame::with_seed(game, seed)),
        };
        (0..n.0).map(game).collect::<Result<_, _>>()
    });
    games?.or_raise()
}
