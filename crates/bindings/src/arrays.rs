//! numpy arrays, in and out.

use std::collections::HashMap;

use numpy::ndarray::{Array2, ArrayD};
use numpy::{Element, PyArray, PyArrayDyn, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_jobs::memory;

use crate::errors::OrRaise;
use crate::registry::registered;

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

/// A column of a few words, each repeated many times, and so each one object.
pub fn words<'py, 'a>(
    py: Python<'py>,
    texts: impl Iterator<Item = &'a str>,
) -> PyResult<Vec<Bound<'py, PyString>>> {
    let mut made = HashMap::new();
    let word = |text| made.entry(text).or_insert_with(|| PyString::new(py, text)).clone();
    let all = texts.map(word).collect();
    py.check_signals().map(|()| all)
}

/// Anything like a 2-D array of whole numbers, for a board.
pub fn whole_grid(value: &Bound<PyAny>, name: &str) -> PyResult<Array2<i64>> {
    let py = value.py();
    let array =
        registered(py, "whole_numbers")?.call1((value, name, 2, registered(py, "BoardError")?));
    let array = array?.extract::<PyReadonlyArray2<i64>>()?;
    // What is too large for a board is refused before it is copied.
    let (rows, cols) = array.as_array().dim();
    virants_virus::Board::size(rows as i64, cols as i64).or_raise()?;
    Ok(array.as_array().to_owned())
}

/// Raises `MemoryError` unless an array of so many values fits.
pub fn claim_array<T>(values: usize) -> PyResult<()> {
    memory::claim_for::<T>(values, "so large an array").or_raise()
}
