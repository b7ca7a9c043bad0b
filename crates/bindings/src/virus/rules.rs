use pyo3::prelude::*;
use virants_virus as virus;

use crate::convert::Int;
use crate::errors::OrRaise;

/// The points on which games differ.
///
/// capture is "adjacent" (one layer) or "connected" (whole patches). layout is "odd-r" or
/// "even-r": which rows sit half a cell to the right. move_limit is each player's number of moves.
#[pyclass(name = "Rules", module = "virants.virus", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct PyRules(pub virus::Rules);

#[pymethods]
impl PyRules {
    #[new]
    #[pyo3(
        signature = (capture="adjacent", layout="odd-r", move_limit=Int(100)),
        text_signature = "(capture='adjacent', layout='odd-r', move_limit=100)"
    )]
    fn new(capture: &str, layout: &str, move_limit: Int) -> PyResult<Self> {
        let (capture, layout) = (capture.parse().or_raise()?, layout.parse().or_raise()?);
        virus::Rules::new(capture, layout, move_limit.0).map(Self).or_raise()
    }

    #[getter]
    fn capture(&self) -> String {
        self.0.capture.to_string()
    }

    #[getter]
    fn layout(&self) -> String {
        self.0.layout.to_string()
    }

    #[getter]
    fn move_limit(&self) -> u16 {
        self.0.move_limit()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        Ok((py.get_type::<Self>(), (self.capture(), self.layout(), self.move_limit())))
    }

    pub fn __repr__(&self) -> String {
        let virus::Rules { capture, layout, .. } = self.0;
        format!("Rules(capture='{capture}', layout='{layout}', move_limit={})", self.move_limit())
    }
}
