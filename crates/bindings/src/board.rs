use std::hash::{Hash, Hasher};
use std::io::BufReader;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use virants_jobs::{Input, JobError};
use virants_virus as virus;
use virants_virus::text::{TextError, read_board};

use crate::arrays::{Snapshot, snapshot, whole_grid};
use crate::convert::{Int, Move, Natural, Pair, seed_or_fresh};
use crate::errors::{ArgumentError, BoardError, OrRaise};
use crate::files::write_atomically;
use crate::registry::registered;
use crate::signals::interruptible;

/// The colors of the cells and the two starts. A board never changes.
///
/// Make one with Board.random, Board.parse, Board.load or Board.from_array.
#[pyclass(module = "virants.virus", frozen, eq, hash, from_py_object)]
#[derive(Clone)]
pub struct Board {
    // Python's allocator does not align to 64 bytes.
    pub inner: Box<virus::Board>,
    /// The seed of a random board, or None.
    #[pyo3(get)]
    pub seed: Option<u64>,
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

impl From<virus::Board> for Board {
    fn from(board: virus::Board) -> Self {
        Self { inner: Box::new(board), seed: None }
    }
}

/// An array with a value for each cell of a board.
pub fn per_cell<'py, T: numpy::Element>(
    py: Python<'py>,
    board: &virus::Board,
    values: impl IntoIterator<Item = T>,
) -> Snapshot<'py, T> {
    snapshot(py, &[board.rows(), board.cols()], values.into_iter().collect())
}

pub fn digits<'py>(py: Python<'py>, board: &virus::Board) -> Snapshot<'py, u8> {
    per_cell(py, board, board.cells().map(|cell| board.digit(cell)))
}

#[pymethods]
impl Board {
    /// The random board of a seed: the same one on every platform and in every release.
    #[staticmethod]
    #[pyo3(signature = (seed=None, rows=Int(16), cols=Int(20)), text_signature = "(seed=None, rows=16, cols=20)")]
    fn random(seed: Option<Natural>, rows: Int, cols: Int) -> PyResult<Self> {
        let (rows, cols) = virus::Board::size(rows.0, cols.0).or_raise()?;
        let seed = seed_or_fresh(seed);
        Ok(Self { seed: Some(seed), ..virus::Board::random(seed, rows, cols).or_raise()?.into() })
    }

    /// Reads the contest's text, from str or bytes, however it was spaced or saved.
    #[staticmethod]
    fn parse(text: &Bound<PyAny>) -> PyResult<Self> {
        let board = match text.cast::<PyBytes>() {
            Ok(bytes) => read_board(bytes.as_bytes()),
            Err(_) => text.cast::<PyString>()?.to_string_lossy().parse(),
        };
        board.map(Self::from).or_raise()
    }

    /// Reads a board from a file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let read = interruptible(py, |cancel| {
            Input::open(&path, cancel)
                .map(|input| read_board(BufReader::new(input)).map(Self::from))
        });
        match read?.or_raise()? {
            Ok(board) => Ok(board),
            Err(TextError::Io(error)) => Err(JobError::io(&path)(error)).or_raise(),
            Err(error) => Err(BoardError::new_err(format!("{}: {error}", path.display()))),
        }
    }

    /// The board with these digits: colors 1-5, and 0 for the two starts.
    #[staticmethod]
    pub fn from_array(array: &Bound<PyAny>) -> PyResult<Self> {
        let grid = whole_grid(array, "a board")?;
        let board = virus::Board::from_digits(grid.nrows(), grid.ncols(), |cell| grid[cell]);
        board.map(Self::from).or_raise()
    }

    /// Writes the contest's text to a file.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_atomically(py, path, self.__str__().as_bytes())
    }

    #[getter]
    fn rows(&self) -> usize {
        self.inner.rows()
    }

    #[getter]
    fn cols(&self) -> usize {
        self.inner.cols()
    }

    /// (rows, cols).
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    /// The first player's start and the second's, each as (row, col).
    #[getter]
    fn starts(&self) -> (virus::Cell, virus::Cell) {
        virus::Player::BOTH.map(|player| self.inner.start(player)).into()
    }

    /// A copy with one cell repainted.
    fn with_color(&self, cell: Pair, color: Move) -> PyResult<Self> {
        let cell = self.inner.cell(cell.0.0, cell.0.1).or_raise()?;
        self.inner.with_color(cell, color.0).map(Self::from).or_raise()
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let array = digits(py, &self.inner).into_any();
        match (dtype, copy) {
            (_, Some(false)) => Err(ArgumentError::new_err("a board's array is always a copy")),
            (Some(dtype), _) => array.call_method1("astype", (dtype,)),
            (None, Some(true)) => array.call_method0("copy"),
            (None, None) => Ok(array),
        }
    }

    /// A Picture. overlay is "territory", "frontier", "distances", or an array of the board's shape.
    #[pyo3(signature = (overlay=None))]
    fn picture<'py>(
        &self,
        py: Python<'py>,
        overlay: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        registered(py, "of_board")?.call1((self.clone(), overlay))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.picture(py, None)?.getattr("svg")
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }

    pub fn __repr__(&self) -> String {
        match (self.seed, self.shape()) {
            (Some(seed), (16, 20)) => format!("Board.random(seed={seed})"),
            (Some(seed), (rows, cols)) => {
                format!("Board.random(seed={seed}, rows={rows}, cols={cols})")
            }
            (None, _) => format!("Board.parse('{}')", self.inner.lines().join("\\n")),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let (maker, arguments) = match self.seed {
            Some(seed) => ("random", (seed, self.rows(), self.cols()).into_pyobject(py)?),
            None => ("parse", (self.__str__(),).into_pyobject(py)?),
        };
        Ok((py.get_type::<Self>().getattr(maker)?, arguments))
    }
}
