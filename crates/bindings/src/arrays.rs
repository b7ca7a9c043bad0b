//! numpy arrays, in and out.

use numpy::ndarray::{Array2, ArrayD};
use numpy::{Element, PyArray, PyArrayDyn, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

pub type Snapshot<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// A read-only array, so that writing to it fails instead of doing nothing.
pub fn snapshot<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    values: Vec<T>,
) -> Snapshot<'py, T> {
    let values = ArrayD::from_shape_vec(shape, values).expect("the shape fits the values");
    let array = PyArray::from_owned_array(py, values);
    array.readwrite().make_nonwriteable();
    array
}

/// A read-only array of one dimension.
pub fn column<T: Element>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Snapshot<'_, T> {
    let values: Vec<T> = values.into_iter().collect();
    snapshot(py, &[values.len()], values)
}

/// Anything like a 2-D array of whole numbers. `error` is the class to raise if it is not.
pub fn whole_grid(value: &Bound<PyAny>, name: &str, error: &str) -> PyResult<Array2<i64>> {
    let py = value.py();
    let error = py.import("virants.errors")?.getattr(error)?;
    let array =
        py.import("virants._arrays")?.call_method1("whole_numbers", (value, name, 2, error))?;
    Ok(array.extract::<PyReadonlyArray2<i64>>()?.as_array().to_owned())
}
