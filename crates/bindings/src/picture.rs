//! `Picture`, and the scene that it is drawn from.

use std::path::PathBuf;
use std::sync::OnceLock;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_draw::Scene;

use crate::errors::ArgumentError;
use crate::files::write_atomically;

#[pyclass(name = "Scene", module = "virants._core", frozen)]
pub struct PyScene(pub Scene);

/// A drawing. It shows itself in a notebook, and saves as SVG or PNG.
#[pyclass(module = "virants._core", frozen, eq)]
#[derive(Default)]
pub struct Picture {
    /// One that was unpickled has only its files.
    #[pyo3(get, name = "_scene")]
    scene: Option<Py<PyScene>>,
    is_raster: bool,
    svg: OnceLock<String>,
    png: OnceLock<Vec<u8>>,
    small_png: OnceLock<Vec<u8>>,
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.svg() == other.svg()
    }
}

impl Picture {
    pub fn of(py: Python, scene: Scene) -> PyResult<Self> {
        Py::new(py, PyScene(scene)).map(Self::new)
    }

    fn scene(&self) -> &Scene {
        &self.scene.as_ref().expect("it has a scene, or else its files").get().0
    }
}

#[pymethods]
impl Picture {
    #[new]
    fn new(scene: Py<PyScene>) -> Self {
        Self { is_raster: scene.get().0.is_raster(), scene: Some(scene), ..Self::default() }
    }

    /// The text of an SVG file.
    #[getter]
    pub fn svg(&self) -> &str {
        self.svg.get_or_init(|| self.scene().svg())
    }

    /// The bytes of a PNG file.
    #[getter]
    fn png(&self, py: Python) -> &[u8] {
        py.detach(|| self.png.get_or_init(|| self.scene().png()))
    }

    /// Writes a .svg or a .png file, by the path's ending.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("svg") => write_atomically(py, path, self.svg().as_bytes()),
            Some("png") => write_atomically(py, path, self.png(py)),
            _ => {
                let path = path.as_os_str().into_pyobject(py)?.repr()?;
                Err(ArgumentError::new_err(format!(
                    "a picture is saved as .svg or .png, not {path}"
                )))
            }
        }
    }

    fn _repr_svg_(&self) -> Option<&str> {
        (!self.is_raster).then(|| self.svg())
    }

    // Jupyter prefers the SVG, but shows none in a notebook that is not trusted.
    pub fn _repr_png_<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let png = py.detach(|| self.small_png.get_or_init(|| self.scene().pixels(1).png()));
        PyBytes::new(py, png)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let files = (self.svg(), self.png(py), self.is_raster).into_pyobject(py)?;
        Ok((py.get_type::<Self>().getattr("_of_files")?, files))
    }

    #[staticmethod]
    fn _of_files(svg: String, png: &[u8], is_raster: bool) -> Self {
        let png = OnceLock::from(png.to_vec());
        Self { scene: None, is_raster, svg: svg.into(), small_png: png.clone(), png }
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let size = self.svg().chars().count().into_pyobject(py)?;
        Ok(format!("<Picture, {} bytes as SVG>", size.call_method1("__format__", (",",))?))
    }
}
