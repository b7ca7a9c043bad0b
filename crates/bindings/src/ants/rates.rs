//! An ecosystem's rates, from Python and back.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use virants_ants::ecosystem::{GivenRates, Rate};

use crate::convert::{expected, number};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct RateArguments<'py> {
    kill: Option<Bound<'py, PyAny>>,
    convert: Option<Bound<'py, PyAny>>,
    breed: Option<Bound<'py, PyAny>>,
    swap: Option<Bound<'py, PyAny>>,
    mobility: Option<Bound<'py, PyAny>>,
    reactions: Option<Vec<(String, Bound<'py, PyAny>)>>,
}

impl RateArguments<'_> {
    pub fn read(self) -> PyResult<GivenRates> {
        let optional = |name, each, given: Option<Bound<PyAny>>| {
            given.map(|value| rate_from(name, each, &value)).transpose()
        };
        let reaction = |(text, value): (String, Bound<PyAny>)| {
            let rate = rate_from(&format!("the rate of {text:?}"), "zone", &value)?;
            PyResult::Ok((text, rate))
        };
        let reactions = self.reactions.map(|given| given.into_iter().map(reaction).collect());
        Ok(GivenRates {
            kill: optional("kill", "species", self.kill)?,
            convert: optional("convert", "species", self.convert)?,
            breed: optional("breed", "species", self.breed)?,
            swap: optional("swap", "zone", self.swap)?,
            mobility: optional("mobility", "zone", self.mobility)?,
            reactions: reactions.transpose()?,
        })
    }
}

fn rate_from(name: &str, each: &str, value: &Bound<PyAny>) -> PyResult<Rate> {
    let rate = match value.len() {
        Ok(_) => value.extract().ok().map(Rate::ForEach),
        Err(_) => number(value).map(Rate::ForAll),
    };
    rate.ok_or_else(|| expected(&format!("a number, or one for each {each}, as {name}"), value))
}

/// A float, or a list of them.
pub fn rate_value<'py>(py: Python<'py>, rate: &Rate) -> PyResult<Bound<'py, PyAny>> {
    match rate {
        Rate::ForAll(rate) => rate.into_bound_py_any(py),
        Rate::ForEach(rates) => rates.into_bound_py_any(py),
    }
}
