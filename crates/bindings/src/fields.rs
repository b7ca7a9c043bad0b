//! Named values, on their way to Python.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

/// A table's columns, the keys of a `TypedDict` of the stub, or the arguments of a dataclass.
pub type Fields<'py> = Bound<'py, PyDict>;

/// Lists some [`Fields`], as in `fields!(py, low: bounds.low, high: bounds.high)`. It uses `?`.
macro_rules! fields {
    ($py:expr, $($name:ident: $value:expr),+ $(,)?) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, stringify!($name)), $value)?;)+
        fields
    }};
}
pub(crate) use fields;

/// Those of a struct, under the names that its JSON has.
pub fn fields_of<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Fields<'py>> {
    Ok(pythonize::pythonize(py, value)?.cast_into()?)
}

/// Calls the class or function that Python gave to make a result of its fields.
pub fn build<'py>(make: &Bound<'py, PyAny>, fields: Fields<'py>) -> PyResult<Bound<'py, PyAny>> {
    make.call((), Some(&fields))
}
