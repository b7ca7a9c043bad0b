//! Arguments from Python, checked so that a bad one raises a `ValueError` that shows it.

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyString};
use virants_virus::{Color, ColorError, Player};

use crate::errors::{ArgumentError, OrRaise};

/// A short `repr`, for a message.
pub fn shown(value: &Bound<PyAny>) -> String {
    let short = value.py().import("reprlib").and_then(|lib| lib.call_method1("repr", (value,)));
    short.map_or_else(|_| "that value".into(), |text| text.to_string())
}

pub fn expected(what: &str, value: &Bound<PyAny>) -> PyErr {
    ArgumentError::new_err(format!("expected {what}, not {}", shown(value)))
}

/// `True` is an `int` to Python, but never what a user means by a number.
pub fn number<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> Option<T> {
    if value.is_instance_of::<PyBool>() { None } else { value.extract().ok() }
}

/// An integer, or a float that is exactly one, as a row of pandas gives it.
fn whole<'py, T: FromPyObjectOwned<'py> + TryFrom<i64>>(value: &Bound<'py, PyAny>) -> Option<T> {
    number(value).or_else(|| {
        // Past this a float may have been rounded. numpy's `bool` converts, but has no such method.
        let float = number::<f64>(value).filter(|float| float.abs() <= (1u64 << 53) as f64)?;
        let is_whole = float.fract() == 0.0 && value.hasattr("as_integer_ratio").ok()?;
        is_whole.then(|| T::try_from(float as i64).ok())?
    })
}

macro_rules! arguments {
    ($($(#[$doc:meta])* $name:ident($inner:ty) = $read:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub $inner);

        impl<'py> FromPyObject<'_, 'py> for $name {
            type Error = PyErr;
            fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                let read: fn(&Bound<'py, PyAny>) -> PyResult<$inner> = $read;
                read(&value).map(Self)
            }
        }
    )*};
}

arguments! {
    /// A whole number of any type.
    Int(i64) = |value| whole(value).ok_or_else(|| expected("a whole number under 2**63", value));
    /// A seed, or a count that may be zero.
    Natural(u64) = |value| {
        whole(value).ok_or_else(|| expected("a whole number from 0 to 2**64 - 1", value))
    };
    /// A count of at least one.
    Positive(u64) = |value| {
        whole(value).filter(|&n| n > 0).ok_or_else(|| expected("a whole number above 0", value))
    };
    Seconds(Duration) = |value| {
        let seconds = number(value).ok_or_else(|| expected("a number of seconds", value))?;
        virants_engine::duration(seconds).or_raise()
    };
    Seat(Player) = |value| {
        let seat = whole::<usize>(value).and_then(|seat| Player::BOTH.get(seat).copied());
        seat.ok_or_else(|| expected("a player, 0 or 1", value))
    };
    /// A (row, column) pair.
    Pair((i64, i64)) = |value| {
        let part = |at: usize| whole(&value.get_item(at).ok()?);
        let pair = part(0).zip(part(1)).filter(|_| value.len().is_ok_and(|len| len == 2));
        pair.ok_or_else(|| expected("a cell as (row, col)", value))
    };
    /// A digit, a `Color` or a name.
    Move(Color) = |value| match whole(value) {
        Some(digit) => Color::from_digit(digit).or_raise(),
        None => match value.cast::<PyString>() {
            Ok(name) => name.to_string_lossy().parse().or_raise(),
            Err(_) => Err(ColorError(shown(value))).or_raise(),
        },
    };
}

pub fn seed_or_fresh(seed: Option<Natural>) -> u64 {
    seed.map_or_else(virants_jobs::fresh_seed, |seed| seed.0)
}

/// The bytes of a `str` or of `bytes`.
pub fn text_bytes(text: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    if let Ok(bytes) = text.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().to_vec());
    }
    let string = text.cast::<PyString>().map_err(|_| expected("text", text))?;
    Ok(string.to_string_lossy().into_owned().into_bytes())
}

/// A string of digits, or any iterable of moves.
pub fn moves(value: &Bound<PyAny>) -> PyResult<Vec<Color>> {
    if let Ok(text) = value.cast::<PyString>() {
        return Color::parse_moves(&text.to_string_lossy()).or_raise();
    }
    let items = value.try_iter().map_err(|_| expected("a list of moves", value))?;
    // One more than any game can hold, so that an endless iterator is refused too.
    let most = 2 * usize::from(virants_virus::Rules::MAX_MOVE_LIMIT) + 1;
    items.take(most).map(|item| Ok(item?.extract::<Move>()?.0)).collect()
}

/// Checks a count for the Python half of the package, so that both halves accept the same.
#[pyfunction]
pub fn natural(value: Natural) -> u64 {
    value.0
}

/// The text, with no character that a terminal would obey.
#[pyfunction]
pub fn printable(value: &Bound<PyString>) -> String {
    virants_base::text::printable(&value.to_string_lossy())
}
