//! The native half of `virants.Picture`.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_draw::{self as draw, Overlay, palette};
use virants_virus::{Cell, Color};

use crate::errors::ArgumentError;
use crate::game::Game;
use crate::hill::Hill;

#[pyclass(module = "virants._core", frozen)]
pub struct Scene(draw::Scene);

#[pymethods]
impl Scene {
    /// `values`, in reading order, take the place of a named overlay.
    #[staticmethod]
    fn of_game(
        game: PyRef<Game>,
        overlay: &str,
        values: Option<Vec<f64>>,
        names: Option<[String; 2]>,
        notes: Vec<String>,
    ) -> PyResult<Self> {
        let overlay = match (overlay, values) {
            (_, Some(values)) => Overlay::Values(values),
            ("", _) => Overlay::Nothing,
            ("territory", _) => Overlay::Territory,
            ("frontier", _) => Overlay::Frontier,
            _ => {
                let known = "\"territory\", \"frontier\", \"distances\" or an array";
                return Err(ArgumentError::new_err(format!(
                    "an overlay is {known}, not {overlay:?}"
                )));
            }
        };
        let names = names.as_ref().map(|names| names.each_ref().map(String::as_str));
        Ok(Self(draw::game_scene(&game.inner, &overlay, names, &notes)))
    }

    #[staticmethod]
    fn of_hill(py: Python, hill: &Hill) -> Self {
        Self(hill.read(py, draw::hill_scene))
    }

    fn is_raster(&self) -> bool {
        self.0.is_raster()
    }

    fn svg(&self) -> String {
        self.0.svg()
    }

    fn png<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.0.png()))
    }
}

/// For a picture to be clicked on: each healthy cell's (x, y, digit, whether that digit takes it).
#[pyfunction]
pub fn targets(game: PyRef<Game>) -> Vec<(i32, i32, u8, bool)> {
    let (game, taken) = (&game.inner, Color::ALL.map(|color| game.inner.capture(color)));
    let target = |cell: Cell| {
        let (x, y) = draw::center(cell, game.rules().layout);
        (x, y, game.board().digit(cell), taken.iter().any(|cells| cells.contains(cell)))
    };
    game.healthy().iter().map(target).collect()
}

/// Each color's (fill, text color).
#[pyfunction]
pub fn swatches() -> [(String, String); 5] {
    Color::ALL.map(palette::healthy).map(|fill| (fill.to_string(), fill.contrast().to_string()))
}

/// Calls a function of `virants._pictures`.
pub fn picture<'py>(
    py: Python<'py>,
    function: &str,
    subject: impl IntoPyObject<'py>,
    overlay: Option<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("virants._pictures")?.call_method1(function, (subject, overlay))
}
