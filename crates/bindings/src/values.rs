//! `Color` and `Outcome`. Users count on an `IntEnum` and a dataclass, so Python defines them.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use virants_arena::Verdict;
use virants_virus::Color;

use crate::fields::{build, fields_of};

/// It imports nothing that imports this module.
const LEAF: &str = "virants._values";

/// The members of `virus.Color`, by index.
pub fn colors(py: Python<'_>) -> PyResult<&[Py<PyAny>]> {
    static MEMBERS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    let load = || {
        let class = py.import(LEAF)?.getattr("Color")?;
        class.try_iter()?.map(|member| Ok(member?.unbind())).collect()
    };
    MEMBERS.get_or_try_init::<_, PyErr>(py, load).map(Vec::as_slice)
}

pub fn color(py: Python<'_>, color: Color) -> PyResult<&Py<PyAny>> {
    Ok(&colors(py)?[color.index()])
}

pub fn color_list<'py>(py: Python<'py>, list: &[Color]) -> PyResult<Vec<&'py Py<PyAny>>> {
    list.iter().map(|&one| color(py, one)).collect()
}

pub fn outcome<'py>(py: Python<'py>, verdict: &Verdict) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    build(CLASS.import(py, LEAF, "Outcome")?, fields_of(py, verdict)?)
}
