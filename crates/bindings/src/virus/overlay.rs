//! What a user lays over the picture of a game.

use numpy::{Element, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_draw::Overlay;
use virants_virus::{Game, UNREACHABLE};

use crate::arrays::converted;
use crate::errors::ArgumentError;

/// Reads a name, or an array of the board's shape.
pub fn read_overlay(given: Option<&Bound<PyAny>>, game: &Game) -> PyResult<Overlay> {
    let Some(given) = given else { return Ok(Overlay::Nothing) };
    let Ok(name) = given.cast::<PyString>() else { return of_array(given, game) };
    match name.to_str()? {
        "" => Ok(Overlay::Nothing),
        "territory" => Ok(Overlay::Territory),
        "frontier" => Ok(Overlay::Frontier),
        "distances" => {
            let distances = game.distances(game.to_move()).into_iter().map(f64::from);
            Ok(without(Some(UNREACHABLE.into()), distances))
        }
        other => {
            let known = "\"territory\", \"frontier\", \"distances\" or an array";
            Err(ArgumentError::new_err(format!("an overlay is {known}, not {other:?}")))
        }
    }
}

fn of_array(given: &Bound<PyAny>, game: &Game) -> PyResult<Overlay> {
    let py = given.py();
    let array = py.import("numpy.ma")?.call_method1("asarray", (given,))?;
    let array = array.cast::<PyUntypedArray>()?;
    let dtype = array.dtype();
    let shape = (game.board().rows(), game.board().cols());
    if array.shape() != [shape.0, shape.1] || !b"biuf".contains(&dtype.kind()) {
        let found = array.getattr("shape")?;
        let problem = format!("an overlay is numbers of shape {shape:?}, not {dtype} {found}");
        return Err(ArgumentError::new_err(problem));
    }
    // What is false, unreachable or masked leaves its cell as it is.
    let blank = match dtype.kind() {
        b'b' => Some(0.0),
        _ if dtype.is_equiv_to(&i16::get_dtype(py)) => Some(UNREACHABLE.into()),
        _ => None,
    };
    let floats = array.call_method1("astype", (f64::get_dtype(py),))?;
    let values = converted::<f64>(&floats.call_method1("filled", (f64::NAN,))?)?.to_vec()?;
    Ok(without(blank, values.into_iter()))
}

fn without(blank: Option<f64>, values: impl Iterator<Item = f64>) -> Overlay {
    Overlay::Values(
        values.map(|value| if Some(value) == blank { f64::NAN } else { value }).collect(),
    )
}
