//! The classes and functions that the Python package lends to this module.

use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

fn registry(py: Python<'_>) -> &Bound<'_, PyDict> {
    static REGISTRY: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    REGISTRY.get_or_init(py, || PyDict::new(py).unbind()).bind(py)
}

/// Lends classes and functions, each under its own name.
#[pyfunction]
#[pyo3(signature = (*items))]
pub fn register(py: Python, items: Vec<Bound<PyAny>>) -> PyResult<()> {
    items.iter().try_for_each(|item| registry(py).set_item(item.getattr("__name__")?, item))
}

pub fn registered<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    let missing = || PyImportError::new_err(format!("{name} is missing: import virants.virus"));
    registry(py).get_item(name)?.ok_or_else(missing)
}

/// An instance of a registered class, whose arguments are the fields of a struct.
pub fn instance<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl IntoPyObject<'py, Output = Bound<'py, PyDict>, Error = PyErr>,
) -> PyResult<Bound<'py, PyAny>> {
    registered(py, class)?.call((), Some(&fields.into_pyobject(py)?))
}
