//! The scenes of both worlds, and what a widget or a GIF needs of them.

use numpy::{IntoPyArray, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use virants_ants::Snapshot;
use virants_draw::{self as draw, palette};

use crate::ants::ecosystem::PyEcosystem;
use crate::ants::frame::Frame;
use crate::ants::hill::Hill;
use crate::picture::PyScene;
use crate::virus::game::PyGame;
use crate::virus::overlay::read_overlay;

#[pymethods]
impl PyScene {
    #[staticmethod]
    fn of_game(
        game: PyRef<PyGame>,
        overlay: Option<&Bound<PyAny>>,
        names: Option<[String; 2]>,
        notes: Vec<String>,
    ) -> PyResult<Self> {
        let overlay = read_overlay(overlay, &game.inner)?;
        let names = names.as_ref().map(|names| names.each_ref().map(String::as_str));
        Ok(Self(draw::game_scene(&game.inner, &overlay, names, &notes)))
    }

    /// It marks the fights from `first_tick` on.
    #[staticmethod]
    fn of_hill(py: Python, hill: &Hill, first_tick: u64) -> Self {
        Self(draw::hill_scene(&hill.read(py, |hill| Snapshot::of(hill, first_tick))))
    }

    #[staticmethod]
    fn of_frame(frame: Frame) -> PyResult<Self> {
        Ok(Self(draw::hill_scene(&frame.snapshot()?)))
    }

    #[staticmethod]
    fn of_ecosystem(py: Python, ecosystem: &PyEcosystem, time: f64) -> Self {
        Self(draw::ecosystem_scene(&ecosystem.lock(py), time))
    }

    /// A copy with a game's leads below it, each with whether it is proved.
    fn with_chart(&self, leads: Vec<(f64, bool)>, marked: Option<usize>) -> Self {
        let mut scene = self.0.clone();
        scene.chart(&leads, marked);
        Self(scene)
    }

    fn is_raster(&self) -> bool {
        self.0.is_raster()
    }

    /// The width and height, in points.
    fn size(&self) -> (i32, i32) {
        self.0.size()
    }

    /// uint8 (height, width, 3).
    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let draw::Pixels { width, height, colors, .. } = self.0.pixels(1);
        colors.into_flattened().into_pyarray(py).reshape([height, width, 3])
    }
}

/// A GIF under way.
#[pyclass(name = "Animation", module = "virants._core")]
pub struct PyAnimation(Option<draw::Animation>);

#[pymethods]
impl PyAnimation {
    #[new]
    fn new(size: (i32, i32), is_raster: bool) -> Self {
        Self(Some(draw::Animation::new(size, is_raster)))
    }

    fn add(&mut self, py: Python, scene: &PyScene, centiseconds: u16) {
        py.detach(|| self.0.as_mut().map(|animation| animation.add(&scene.0, centiseconds)));
    }

    /// The file. It can be had once.
    fn finish(&mut self) -> Vec<u8> {
        self.0.take().map(draw::Animation::finish).unwrap_or_default()
    }
}

/// Those of kinds and species, in order.
#[pyfunction]
pub fn kind_colors() -> Vec<String> {
    palette::KINDS.iter().map(ToString::to_string).collect()
}
