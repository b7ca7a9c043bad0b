//! The wheel's entry points.

use std::ffi::OsString;
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::OrRaise;

#[pyfunction]
pub fn run_virants(py: Python, args: Vec<OsString>, python: OsString) -> u8 {
    py.detach(|| virants_cli::virants(args, python))
}

#[pyfunction]
pub fn run_virus_bot(py: Python, args: Vec<OsString>, start_up: f64) -> u8 {
    let start_up = Duration::try_from_secs_f64(start_up).unwrap_or_default();
    py.detach(|| virants_cli::virus_bot(args, start_up))
}

/// The vector instructions in use: "avx512", "avx2" or "portable".
///
/// Setting VIRANTS_SIMD to one of these before the import forces a lower level.
#[pyfunction]
pub fn vector_level() -> PyResult<&'static str> {
    virants_simd::level_name().or_raise()
}
