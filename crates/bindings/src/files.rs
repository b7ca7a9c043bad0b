//! Saving, for the Python package.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::OrRaise;

/// Replaces a file's content. If that fails, the old content stays.
#[pyfunction]
pub fn write_atomically(py: Python, path: PathBuf, content: &[u8]) -> PyResult<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        // A pipe may keep its writer waiting, and Python's own write hears Ctrl-C.
        let path = path.into_pyobject(py)?;
        return path.call_method1("write_bytes", (PyBytes::new(py, content),)).map(drop);
    }
    py.detach(|| virants_base::write_atomically(&path, content)).or_raise()
}
