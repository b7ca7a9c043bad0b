use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;
use virants_ants::{self as ants, Throw, Throws};

use crate::convert::{Int, expected};
use crate::errors::OrRaise;

/// A kind of ant that runs at native speed.
///
/// throws is "random", "rock", "scissors", "paper", three weights for those signs, "copy" (the
/// opponent's last sign) or "beat" (the sign that beats it). moves is "wander", "stay", "hunt" or
/// "flee"; the last two look for ants of other kinds within `sight` steps. With fights_own=False,
/// its ants leave each other alone.
#[pyclass(name = "Kind", module = "virants.ants", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct PyKind(pub ants::Kind);

/// A name, a `Throw` or three weights.
struct GivenThrows(Throws);

impl<'py> FromPyObject<'_, 'py> for GivenThrows {
    type Error = PyErr;
    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let throws = if let Ok(name) = value.cast::<PyString>() {
            name.to_string_lossy().parse()
        } else if let Ok(Int(sign)) = value.extract() {
            Throw::from_number(sign).map(Throws::Always)
        } else {
            let refuse = |_| expected("a name or three weights as throws", &value);
            Throws::weighted(&value.extract::<[f64; 3]>().map_err(refuse)?)
        };
        throws.map(Self).or_raise()
    }
}

#[pymethods]
impl PyKind {
    #[new]
    #[pyo3(
        signature = (name, throws=GivenThrows(Throws::Random), moves="wander", sight=Int(5), fights_own=true),
        text_signature = "(name, throws='random', moves='wander', sight=5, fights_own=True)"
    )]
    fn new(
        name: &str,
        throws: GivenThrows,
        moves: &str,
        sight: Int,
        fights_own: bool,
    ) -> PyResult<Self> {
        Ok(Self(ants::Kind {
            throws: throws.0,
            moves: moves.parse().or_raise()?,
            sight: ants::Kind::sight_from(sight.0).or_raise()?,
            fights_own,
            ..ants::Kind::from_name(name).or_raise()?
        }))
    }

    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    #[getter]
    fn throws<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.0.throws {
            Throws::Weighted([rock, scissors, paper]) => {
                (rock, scissors, paper).into_bound_py_any(py)
            }
            named => named.to_string().into_bound_py_any(py),
        }
    }

    #[getter]
    fn moves(&self) -> String {
        self.0.moves.to_string()
    }

    #[getter]
    fn sight(&self) -> u32 {
        self.0.sight
    }

    #[getter]
    fn fights_own(&self) -> bool {
        self.0.fights_own
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let name = self.0.name.clone();
        Ok((
            py.get_type::<Self>(),
            (name, self.throws(py)?, self.moves(), self.sight(), self.fights_own()),
        ))
    }

    fn __str__(&self) -> &str {
        self.name()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let (kind, usual) = (&self.0, ants::Kind::plain());
        let arguments = [
            (true, PyString::new(py, &kind.name).repr()?.to_string()),
            (kind.throws != usual.throws, format!("throws={}", self.throws(py)?.repr()?)),
            (kind.moves != usual.moves, format!("moves='{}'", kind.moves)),
            (kind.sight != usual.sight, format!("sight={}", kind.sight)),
            (!kind.fights_own, "fights_own=False".into()),
        ];
        let shown: Vec<_> =
            arguments.into_iter().filter_map(|(is_shown, text)| is_shown.then_some(text)).collect();
        Ok(format!("Kind({})", shown.join(", ")))
    }
}
