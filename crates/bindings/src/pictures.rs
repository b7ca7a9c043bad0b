//! The native half of `virants.Picture`.

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_draw::{self as draw, Overlay, palette};
use virants_virus::{Cell, Color};

use crate::ants::ecosystem::Habitat;
use crate::ants::hill::Hill;
use crate::ants::scenes::Frame;
use crate::errors::ArgumentError;
use crate::game::Game;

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

    /// It marks the fights from `first_tick` on.
    #[staticmethod]
    fn of_hill(py: Python, hill: &Hill, first_tick: u64) -> Self {
        Self(draw::hill_scene(&hill.read(py, |hill| hill.snapshot(first_tick))))
    }

    #[staticmethod]
    fn of_frame(frame: Frame) -> PyResult<Self> {
        Ok(Self(draw::hill_scene(&frame.snapshot()?)))
    }

    #[staticmethod]
    fn of_habitat(py: Python, habitat: &Habitat) -> Self {
        Self(draw::ecosystem_scene(&habitat.lock(py)))
    }

    fn is_raster(&self) -> bool {
        self.0.is_raster()
    }

    fn svg(&self) -> String {
        self.0.svg()
    }

    /// The width and height, in points.
    fn size(&self) -> (i32, i32) {
        self.0.size()
    }

    /// With `small`, it has one pixel to a point.
    fn png<'py>(&self, py: Python<'py>, small: bool) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| if small { self.0.pixels(1).png() } else { self.0.png() }))
    }

    /// uint8 (height, width, 3).
    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let draw::Pixels { width, height, colors, .. } = self.0.pixels(1);
        colors.into_flattened().into_pyarray(py).reshape([height, width, 3])
    }
}

/// A GIF under way.
#[pyclass(module = "virants._core")]
pub struct Animation(Option<draw::Animation>);

#[pymethods]
impl Animation {
    #[new]
    fn new(size: (i32, i32), is_raster: bool) -> Self {
        Self(Some(draw::Animation::new(size, is_raster)))
    }

    fn add(&mut self, py: Python, scene: &Scene, centiseconds: u16) {
        py.detach(|| self.0.as_mut().map(|animation| animation.add(&scene.0, centiseconds)));
    }

    /// The file. It can be had once.
    fn finish(&mut self) -> Vec<u8> {
        self.0.take().map(draw::Animation::finish).unwrap_or_default()
    }
}

/// A healthy cell, in a picture that can be clicked on.
#[derive(IntoPyObject)]
pub struct Target {
    x: i32,
    y: i32,
    digit: u8,
    /// Whether playing its digit takes it.
    taken: bool,
}

#[pyfunction]
pub fn targets(game: PyRef<Game>) -> Vec<Target> {
    let game = &game.inner;
    let captures = Color::ALL.map(|color| game.capture(color));
    let target = |cell: Cell| {
        let (x, y) = draw::center(cell, game.rules().layout);
        let taken = captures.iter().any(|cells| cells.contains(cell));
        Target { x, y, digit: game.board().digit(cell), taken }
    };
    game.healthy().iter().map(target).collect()
}

/// A color, and that of text on it.
#[derive(IntoPyObject)]
pub struct Swatch {
    fill: String,
    ink: String,
}

#[pyfunction]
pub fn swatches() -> [Swatch; 5] {
    let swatch =
        |fill: palette::Rgb| Swatch { fill: fill.to_string(), ink: fill.contrast().to_string() };
    Color::ALL.map(palette::healthy).map(swatch)
}

/// Those of kinds and species, in order.
#[pyfunction]
pub fn kind_colors() -> Vec<String> {
    palette::KINDS.iter().map(ToString::to_string).collect()
}
