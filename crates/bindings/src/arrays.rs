//! numpy arrays, in and out.

use std::collections::HashMap;
use std::ops::Range;

use numpy::ndarray::{Array2, ArrayD, Dimension};
use numpy::{
    Element, PyArray, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyReadonlyArray2,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString, PyTuple, PyType};
use virants_base::memory;

use crate::errors::{BoardError, OrRaise};

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// A read-only array, so that writing to it fails instead of doing nothing.
pub fn snapshot<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    values: Vec<T>,
) -> Array<'py, T> {
    let values = ArrayD::from_shape_vec(shape, values).expect("the shape fits the values");
    let array = PyArray::from_owned_array(py, values);
    array.readwrite().make_nonwriteable();
    array
}

/// A read-only array of one dimension.
pub fn column<T: Element>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Array<'_, T> {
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

/// The values as int64, or an `error` that says what is wrong with `name`. Floats pass only if
/// nothing is lost.
#[pyfunction]
pub fn whole_numbers<'py>(
    values: &Bound<'py, PyAny>,
    name: &str,
    ndim: usize,
    error: &Bound<'py, PyType>,
) -> PyResult<Array<'py, i64>> {
    let py = values.py();
    let refuse = |problem: String| PyErr::from_type(error.clone(), format!("{name} {problem}"));
    let numpy = py.import("numpy")?;
    let mut array = match numpy.call_method1("asarray", (values,)) {
        Err(ragged) if ragged.is_instance_of::<PyValueError>(py) => {
            return Err(refuse("must have rows of one length".into()));
        }
        array => array?.cast_into::<PyUntypedArray>()?,
    };
    if array.ndim() != ndim {
        let shape = array.getattr("shape")?;
        return Err(refuse(format!("must be a {ndim}-D array, but its shape is {shape}")));
    }
    if array.dtype().kind() == b'O' && holds_only_numbers(&array)? {
        // As from pandas' nullable columns. Only what is too large for a number stays an object.
        let narrowed = numpy.call_method1("array", (array.call_method0("tolist")?,))?;
        array = narrowed.call_method1("reshape", (array.shape(),))?.cast_into()?;
    }
    if !b"iuf".contains(&array.dtype().kind()) {
        return Err(refuse(format!("must hold whole numbers, not {}", array.dtype())));
    } else if numpy.getattr("ma")?.call_method1("is_masked", (values,))?.is_truthy()? {
        return Err(refuse("has masked values".into()));
    } else if let Some(at) = first_not_whole(&array)? {
        let at = PyTuple::new(py, at)?;
        return Err(refuse(format!(
            "must hold whole numbers, but has {} at {at}",
            array.get_item(&at)?
        )));
    }
    converted(&array)
}

fn holds_only_numbers(array: &Bound<PyUntypedArray>) -> PyResult<bool> {
    let real = array.py().import("numbers")?.getattr("Real")?;
    for item in array.getattr("flat")?.try_iter()? {
        let item = item?;
        if !item.is_instance(&real)? || item.is_instance_of::<PyBool>() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The place of the first number that no int64 equals.
fn first_not_whole(array: &Bound<PyUntypedArray>) -> PyResult<Option<Vec<usize>>> {
    fn find<T: Element + Copy>(
        array: &Bound<PyUntypedArray>,
        fits: fn(T) -> bool,
    ) -> PyResult<Option<Vec<usize>>> {
        let values = converted::<T>(array)?.readonly();
        let misfit =
            values.as_array().indexed_iter().find(|&(_, &value)| !fits(value)).map(|(at, _)| at);
        Ok(misfit.map(|at| at.slice().to_vec()))
    }
    const RANGE: Range<f64> = i64::MIN as f64..i64::MAX as f64;
    match array.dtype().kind() {
        b'f' => find(array, |value: f64| value.fract() == 0.0 && RANGE.contains(&value)),
        b'u' => find(array, |value: u64| i64::try_from(value).is_ok()),
        _ => Ok(None),
    }
}

/// The array itself, if it has this type and its rows lie in order, and otherwise a copy that does.
pub fn converted<'py, T: Element>(array: &Bound<'py, PyAny>) -> PyResult<Array<'py, T>> {
    let py = array.py();
    let required =
        py.import("numpy")?.call_method1("require", (array, T::get_dtype(py), ["C", "A"]))?;
    Ok(required.cast_into()?)
}

/// Anything like a 2-D array of whole numbers, for a board.
pub fn whole_grid(value: &Bound<PyAny>, name: &str) -> PyResult<Array2<i64>> {
    let array = whole_numbers(value, name, 2, &value.py().get_type::<BoardError>())?;
    let array = array.extract::<PyReadonlyArray2<i64>>()?;
    // What is too large for a board is refused before it is copied.
    let (rows, cols) = array.as_array().dim();
    virants_virus::Board::size(rows as i64, cols as i64).or_raise()?;
    Ok(array.as_array().to_owned())
}

/// Raises `MemoryError` unless an array fits whose size a user has given.
pub fn claim_array<T>(values: usize) -> PyResult<()> {
    memory::claim_for::<T>(values, "so large an array").or_raise()
}
