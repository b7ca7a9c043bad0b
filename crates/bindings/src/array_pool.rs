//! Arrays that are used again once Python has let go of them. Fresh memory costs a fault for each
//! page, which takes far longer than writing the page does.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PySlice;

use crate::signals::lock;

/// A loop holds the arrays of one step while it takes the next.
const MOST_ARRAYS: usize = 6;
/// A larger one is not kept.
const MOST_BYTES: usize = 64 << 20;
const CACHE_LINE: usize = 64;

/// All its arrays have one size.
#[derive(Default)]
pub struct ArrayPool(Mutex<Vec<Py<PyArray1<u8>>>>);

impl ArrayPool {
    /// An array that nobody else has, with anything in it. It begins with a line of the cache, so
    /// that no wide write straddles two.
    pub fn take<'py>(&self, py: Python<'py>, bytes: usize) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let whole = self.take_whole(py, bytes + CACHE_LINE);
        let start = whole.data().align_offset(CACHE_LINE);
        let part = PySlice::new(py, start as isize, (start + bytes) as isize, 1);
        Ok(whole.get_item(part)?.cast_into()?)
    }

    /// Every view of an array holds a reference to it, so one that only the pool refers to can no
    /// longer be seen.
    #[allow(unsafe_code)]
    fn take_whole<'py>(&self, py: Python<'py>, bytes: usize) -> Bound<'py, PyArray1<u8>> {
        let is_free = |array: &&Py<PyArray1<u8>>| {
            let array = array.bind(py);
            // SAFETY: the object is alive, and this thread is attached to the interpreter.
            let references = unsafe { pyo3::ffi::Py_REFCNT(array.as_ptr()) };
            references == 1 && array.len() == bytes && array.try_readwrite().is_ok()
        };
        if let Some(array) = lock(&self.0).iter().find(is_free) {
            return array.bind(py).clone();
        }
        let array = vec![0; bytes].into_pyarray(py);
        let mut kept = lock(&self.0);
        // Whoever holds the oldest means to keep it.
        let oldest = (kept.len() == MOST_ARRAYS).then(|| kept.remove(0));
        kept.extend((bytes <= MOST_BYTES).then(|| array.clone().unbind()));
        drop((kept, oldest));
        array
    }
}
