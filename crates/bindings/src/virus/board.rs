use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use virants_base::Input;
use virants_draw::game_scene;
use virants_page::Single;
use virants_virus as virus;
use virants_virus::text::{
    DIVIDER, MAX_OPENINGS, Opening, TextError, load_openings, read_board, text_error,
};

use crate::arrays::{Array, snapshot, whole_grid};
use crate::convert::{Int, Move, Natural, Pair, expected, seed_or_fresh, text_bytes};
use crate::errors::{ArgumentError, OrRaise};
use crate::files::write_atomically;
use crate::picture::Picture;
use crate::signals::interruptible;
use crate::virus::overlay::read_overlay;

/// The colors of the cells and the two starts. A board never changes.
///
/// Make one with Board.random, Board.fair, Board.parse, Board.load or Board.from_array.
#[pyclass(name = "Board", module = "virants.virus", frozen, eq, hash, from_py_object)]
#[derive(Clone)]
pub struct PyBoard {
    // Python's allocator does not align to 64 bytes.
    pub inner: Box<virus::Board>,
    /// The seed of a random board, or None.
    #[pyo3(get)]
    pub seed: Option<u64>,
}

impl PartialEq for PyBoard {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl Hash for PyBoard {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.inner.hash(state);
    }
}

impl From<virus::Board> for PyBoard {
    fn from(board: virus::Board) -> Self {
        Self { inner: Box::new(board), seed: None }
    }
}

/// An array with a value for each cell of a board.
pub fn per_cell<'py, T: numpy::Element>(
    py: Python<'py>,
    board: &virus::Board,
    values: impl IntoIterator<Item = T>,
) -> Array<'py, T> {
    snapshot(py, &[board.rows(), board.cols()], values.into_iter().collect())
}

pub fn digits<'py>(py: Python<'py>, board: &virus::Board) -> Array<'py, u8> {
    per_cell(py, board, board.cells().map(|cell| board.digit(cell)))
}

#[pymethods]
impl PyBoard {
    /// The random board of a seed: the same one on every platform and in every release.
    #[staticmethod]
    #[pyo3(signature = (seed=None, rows=Int(16), cols=Int(20)), text_signature = "(seed=None, rows=16, cols=20)")]
    fn random(seed: Option<Natural>, rows: Int, cols: Int) -> PyResult<Self> {
        let (rows, cols) = virus::Board::size(rows.0, cols.0).or_raise()?;
        let seed = seed_or_fresh(seed);
        Ok(Self { seed: Some(seed), ..virus::Board::random(seed, rows, cols).or_raise()?.into() })
    }

    /// One of the 200 contest boards, numbered from 0, that are proved draws under the default
    /// rules. The list never changes.
    #[staticmethod]
    fn fair(number: Int) -> PyResult<Self> {
        let board = virus::Board::fair(number.0).or_raise()?;
        Ok(Self { seed: Some(virus::FAIR_SEEDS[number.0 as usize]), ..board.into() })
    }

    /// Reads the contest's text, from str or bytes, however it was spaced or saved.
    #[staticmethod]
    fn parse(text: &Bound<PyAny>) -> PyResult<Self> {
        read_board(&*text_bytes(text)?).map(Self::from).or_raise()
    }

    /// Reads a board from a file.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let read = interruptible(py, |cancel| {
            let input = Input::open(&path, cancel)?;
            read_board(input).map(Self::from).map_err(text_error(&path))
        });
        read?.or_raise()
    }

    /// Reads a file of boards, with a line of --- between each two.
    #[staticmethod]
    fn load_all(py: Python, path: PathBuf) -> PyResult<Vec<Self>> {
        let board = |(number, opening)| match opening {
            Opening::Board(board) => Ok(Self::from(board)),
            _ => {
                let problem = format!("board {number}, counting from 0, is a position");
                Err(text_error(&path)(TextError::Other(problem)))
            }
        };
        let read = interruptible(py, |cancel| {
            load_openings(&path, cancel)?
                .into_iter()
                .enumerate()
                .map(board)
                .collect::<Result<_, _>>()
        });
        read?.or_raise()
    }

    /// Writes boards to one file, with a line of --- between each two.
    #[staticmethod]
    fn save_all(py: Python, boards: &Bound<PyAny>, path: PathBuf) -> PyResult<()> {
        let mut texts = Vec::new();
        let items = boards.try_iter().map_err(|_| expected("a list of boards", boards))?;
        for item in items.take(MAX_OPENINGS + 1) {
            let item = item?;
            let text = item.cast::<Self>().map_err(|_| expected("a Board", &item))?.get().__str__();
            py.check_signals()?;
            texts.push(text);
        }
        if !(1..=MAX_OPENINGS).contains(&texts.len()) {
            return Err(ArgumentError::new_err(format!("a file has 1 to {MAX_OPENINGS} boards")));
        }
        write_atomically(py, path, texts.join(DIVIDER).as_bytes())
    }

    /// The board with these digits: colors 1-5, and 0 for the two starts.
    #[staticmethod]
    fn from_array(array: &Bound<PyAny>) -> PyResult<Self> {
        let grid = whole_grid(array, "a board")?;
        let board = virus::Board::from_digits(grid.nrows(), grid.ncols(), |cell| grid[cell]);
        board.map(Self::from).or_raise()
    }

    /// Writes the contest's text to a file.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        write_atomically(py, path, self.__str__().as_bytes())
    }

    /// Writes one HTML file in which to analyze it and play, under the default rules.
    fn save_html(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let game = virants_virus::Game::new((*self.inner).clone(), Default::default());
        write_atomically(py, path, Single::of_game(&game).page().as_bytes())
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
    fn picture(&self, py: Python, overlay: Option<&Bound<PyAny>>) -> PyResult<Picture> {
        let game = virus::Game::new((*self.inner).clone(), virus::Rules::default());
        Picture::of(py, game_scene(&game, &read_overlay(overlay, &game)?, None, &[]))
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<String> {
        Ok(self.picture(py, None)?.svg().to_owned())
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(self.picture(py, None)?._repr_png_(py))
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
