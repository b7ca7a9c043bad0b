use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use virants_base::Cancel;
use virants_contest::GameFile;
use virants_draw::game_scene;
use virants_draw::terminal::{self, Paint};
use virants_page::Single;
use virants_virus::text::{Opening, TextError, game_file, read_one_opening};
use virants_virus::{self as virus, Cell, Color, Player, Random};

use crate::arrays::{Array, claim_array, column, snapshot, whole_grid};
use crate::convert::{self, Int, Move, Natural, Pair, Seat, text_bytes};
use crate::errors::{ArgumentError, BoardError, OrRaise};
use crate::fields::{Fields, fields};
use crate::files::write_atomically;
use crate::picture::Picture;
use crate::signals::interruptible;
use crate::values::{color, color_list, colors, outcome};
use crate::virus::board::{PyBoard, digits, per_cell};
use crate::virus::overlay::read_overlay;
use crate::virus::rules::PyRules;

const MAX_PLAYOUTS: u64 = 100_000_000;

/// A board, its rules, and the moves played on it.
///
/// A move is an int from 1 to 5, a Color, or a color's name. moves is a list of them, or a string
/// of digits.
#[pyclass(name = "Game", module = "virants.virus", eq, from_py_object)]
#[derive(Clone)]
pub struct PyGame {
    pub inner: Box<virus::Game>,
    board_seed: Option<u64>,
}

impl PartialEq for PyGame {
    fn eq(&self, other: &Self) -> bool {
        self.inner == other.inner
    }
}

impl From<virus::Game> for PyGame {
    fn from(game: virus::Game) -> Self {
        Self { inner: Box::new(game), board_seed: None }
    }
}

fn player_number(player: Option<Player>) -> i8 {
    player.map_or(-1, |player| player.index() as i8)
}

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (board, rules=None, moves=None))]
    fn new(board: PyBoard, rules: Option<PyRules>, moves: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let moves = moves.map(convert::moves).transpose()?.unwrap_or_default();
        let game = virus::Game::new(*board.inner, rules.unwrap_or_default().0);
        Ok(Self { board_seed: board.seed, ..game.with_moves(&moves).or_raise()?.into() })
    }

    /// A game that begins in the middle, from arrays like .colors and .owners.
    ///
    /// It has no moves yet, and the move limit counts from here. The digits under infected cells
    /// may be anything.
    #[staticmethod]
    #[pyo3(signature = (colors, owners, to_move=Seat(Player::First), rules=None), text_signature = "(colors, owners, to_move=0, rules=None)")]
    fn from_arrays(
        colors: &Bound<PyAny>,
        owners: &Bound<PyAny>,
        to_move: Seat,
        rules: Option<PyRules>,
    ) -> PyResult<Self> {
        let colors = whole_grid(colors, "a board")?;
        let owners = whole_grid(owners, "owners")?;
        let (shape, wanted) = (owners.dim(), colors.dim());
        if shape != wanted {
            return Err(BoardError::new_err(format!(
                "owners is {shape:?}, but colors is {wanted:?}"
            )));
        }
        if let Some((cell, value)) = owners.indexed_iter().find(|(_, v)| !(-1..=1).contains(*v)) {
            let problem = format!("owners has {value} at {cell:?}, but an owner is -1, 0 or 1");
            return Err(BoardError::new_err(problem));
        }
        let rules = rules.unwrap_or_default().0;
        let owner = |cell: Cell| Player::BOTH.get(owners[cell] as usize).copied();
        let game = virus::Game::from_digits(shape, rules, |cell| colors[cell], owner, to_move.0);
        game.map(Self::from).map_err(|error| BoardError::new_err(error.to_string()))
    }

    /// Reads a diagram as print(game) gives it, a board, or the text of a saved game.
    ///
    /// A diagram has no history: as in from_arrays, the move limit counts from here. If it states
    /// the moves left, they become the limit.
    #[staticmethod]
    #[pyo3(signature = (text, rules=None))]
    fn parse(text: &Bound<PyAny>, rules: Option<PyRules>) -> PyResult<Self> {
        let opening = read_one_opening(&*text_bytes(text)?);
        opening.and_then(|opening| Self::of(opening, rules)).or_raise()
    }

    /// Reads a board, a diagram, a saved game, a record or a journal from a file.
    ///
    /// game is its number, from 0, in a file that has several. ply gives an earlier position.
    #[staticmethod]
    #[pyo3(signature = (path, rules=None, *, game=None, ply=None))]
    fn load(
        py: Python,
        path: PathBuf,
        rules: Option<PyRules>,
        game: Option<Natural>,
        ply: Option<Int>,
    ) -> PyResult<Self> {
        let choose = |own| Ok(rules.map(|rules| rules.0).or(own).unwrap_or_default());
        let read = |cancel: &Cancel| {
            GameFile::open(&path, cancel)?
                .one_game(game.map(|number| number.0))?
                .game(choose, &path)
        };
        let whole = Self::from(interruptible(py, read)?.or_raise()?);
        ply.map_or(Ok(whole.clone()), |ply| whole.at(ply))
    }

    /// Writes its board, rules and moves to a file, as JSON.
    fn save(this: &Bound<Self>, path: PathBuf) -> PyResult<()> {
        let text = game_file(&this.try_borrow()?.inner);
        write_atomically(this.py(), path, text.as_bytes())
    }

    /// Writes one HTML file in which to analyze it, and play on. It opens at the last position.
    fn save_html(this: &Bound<Self>, path: PathBuf) -> PyResult<()> {
        let page = Single::of_game(&this.try_borrow()?.inner).page();
        write_atomically(this.py(), path, page.as_bytes())
    }

    /// Plays a move. Any color is legal until the game is over; one that takes nothing is a pass.
    fn play(&mut self, color: Move) -> PyResult<()> {
        self.inner.play(color.0).or_raise()
    }

    /// Takes back the last move and returns it.
    fn undo<'py>(&mut self, py: Python<'py>) -> PyResult<&'py Py<PyAny>> {
        color(py, self.inner.undo().or_raise()?)
    }

    /// An independent copy.
    fn copy(&self) -> Self {
        self.clone()
    }

    /// A copy with one more move played.
    fn after(&self, color: Move) -> PyResult<Self> {
        let mut next = self.clone();
        next.play(color).map(|()| next)
    }

    /// A copy as the game stood after ply moves.
    fn at(&self, ply: Int) -> PyResult<Self> {
        Ok(Self { board_seed: self.board_seed, ..self.inner.at(ply.0).or_raise()?.into() })
    }

    #[getter]
    fn board(&self) -> PyBoard {
        PyBoard { seed: self.board_seed, ..self.inner.board().clone().into() }
    }

    #[getter]
    fn rules(&self) -> PyRules {
        PyRules(self.inner.rules())
    }

    /// The moves so far, as a new list.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<&'py Py<PyAny>>> {
        color_list(py, self.inner.moves())
    }

    /// The number of moves so far.
    #[getter]
    fn ply(&self) -> usize {
        self.inner.moves().len()
    }

    /// 0 for the first player, 1 for the second.
    #[getter]
    fn to_move(&self) -> usize {
        self.inner.to_move().index()
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.inner.is_over()
    }

    /// The position, for a bot's own table: equal when board, rules, owners and moves left are.
    #[getter]
    fn key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.inner.key())
    }

    /// The cells infected so far, as (first, second).
    #[getter]
    fn owned(&self) -> (u16, u16) {
        self.inner.counts().0.into()
    }

    /// The result, or None while the game goes on.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.inner.outcome().map(|ended| outcome(py, &ended.into())).transpose()
    }

    /// uint8 (rows, cols): the board's digits, infected or not.
    #[getter]
    fn colors<'py>(&self, py: Python<'py>) -> Array<'py, u8> {
        digits(py, self.inner.board())
    }

    /// int8 (rows, cols): -1 for healthy (handed over too), 0 for the first player, 1 for the second.
    #[getter]
    fn owners<'py>(&self, py: Python<'py>) -> Array<'py, i8> {
        let board = self.inner.board();
        per_cell(py, board, board.cells().map(|cell| player_number(self.inner.owner(cell))))
    }

    /// {color: cells it would take} for the player to move, capturing colors only.
    fn gains<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let gains = PyDict::new(py);
        for (color, gain) in colors(py)?.iter().zip(self.inner.gains()) {
            if gain > 0 {
                gains.set_item(color, gain)?;
            }
        }
        Ok(gains)
    }

    /// bool (rows, cols): the healthy cells that a player touches. The default is the mover.
    #[pyo3(signature = (player=None))]
    fn frontier<'py>(&self, py: Python<'py>, player: Option<Seat>) -> Array<'py, bool> {
        let (board, front) = (self.inner.board(), self.inner.frontier(self.or_mover(player)));
        per_cell(py, board, board.cells().map(|cell| front.contains(cell)))
    }

    /// int16 (rows, cols): the fewest moves in which a player could take each cell if the opponent
    /// stood still. It is 0 for the player's own cells, and UNREACHABLE if never.
    #[pyo3(signature = (player=None))]
    fn distances<'py>(&self, py: Python<'py>, player: Option<Seat>) -> Array<'py, i16> {
        per_cell(py, self.inner.board(), self.inner.distances(self.or_mover(player)))
    }

    /// int8 (rows, cols): each cell's owner, or else the nearer player; -1 on a tie.
    fn territory<'py>(&self, py: Python<'py>) -> Array<'py, i8> {
        per_cell(py, self.inner.board(), self.inner.territory().into_iter().map(player_number))
    }

    /// The cells next to one, in reading order.
    fn neighbors(&self, cell: Pair) -> PyResult<Vec<Cell>> {
        let cell = self.inner.board().cell(cell.0.0, cell.0.1).or_raise()?;
        Ok(self.inner.neighbors(cell).iter().collect())
    }

    /// int32 (n,): the first player's final lead in n games of random capturing moves from here.
    #[pyo3(signature = (n, seed=None))]
    fn playouts<'py>(
        this: &Bound<'py, Self>,
        n: Natural,
        seed: Option<Natural>,
    ) -> PyResult<Array<'py, i32>> {
        if n.0 > MAX_PLAYOUTS {
            return Err(ArgumentError::new_err(format!(
                "n is at most {MAX_PLAYOUTS}, not {}",
                n.0
            )));
        }
        claim_array::<i32>(2 * n.0 as usize)?;
        let game = this.try_borrow()?.inner.clone();
        let mut random = Random::new(convert::seed_or_fresh(seed));
        let leads: Vec<i32> = interruptible(this.py(), |cancel| {
            let wanted = (0..n.0).take_while(|done| done % 1024 > 0 || !cancel.is_set());
            wanted.map(|_| game.playout(&mut random)).collect()
        })?;
        Ok(column(this.py(), leads))
    }

    /// uint8 (7, rows, cols): the healthy cells of each color, the player's cells, and the
    /// opponent's. The default is the mover.
    #[pyo3(signature = (player=None))]
    fn observation<'py>(&self, py: Python<'py>, player: Option<Seat>) -> Array<'py, u8> {
        let shape = [virus::PLANES, self.inner.board().rows(), self.inner.board().cols()];
        snapshot(py, &shape, self.inner.observation(self.or_mover(player)))
    }

    /// A Picture. overlay is "territory", "frontier", "distances", or an array of the board's shape.
    #[pyo3(signature = (overlay=None))]
    fn picture(&self, py: Python, overlay: Option<&Bound<PyAny>>) -> PyResult<Picture> {
        let overlay = read_overlay(overlay, &self.inner)?;
        Picture::of(
            py,
            game_scene(&self.inner, &overlay, Some(["first player", "second player"]), &[]),
        )
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<String> {
        Ok(self.picture(py, None)?.svg().to_owned())
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(self.picture(py, None)?._repr_png_(py))
    }

    fn __str__(&self) -> String {
        terminal::game(&self.inner, Paint::Plain)
    }

    fn __repr__(&self) -> String {
        let moves = Color::moves_text(self.inner.moves());
        if !self.inner.began_at_starts() {
            let (owned, status) = (self.owned(), terminal::status(&self.inner));
            return format!("<Game from arrays, moves='{moves}', owned={owned:?}, {status}>");
        }
        let mut parts = vec![self.board().__repr__()];
        parts.extend((self.rules() != PyRules::default()).then(|| self.rules().__repr__()));
        parts.extend((!moves.is_empty()).then(|| format!("moves='{moves}'")));
        format!("Game({})", parts.join(", "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (class, moves) = (py.get_type::<Self>(), Color::moves_text(self.inner.moves()));
        if self.inner.began_at_starts() {
            return (class, (self.board(), self.rules(), moves)).into_pyobject(py);
        }
        let start = self.at(Int(0))?;
        let arguments = (start.colors(py), start.owners(py), start.to_move(), self.rules());
        (class.getattr("from_arrays")?, arguments, moves).into_pyobject(py)
    }

    fn __setstate__(&mut self, moves: &Bound<PyAny>) -> PyResult<()> {
        let start = self.inner.at(0).or_raise()?;
        *self.inner = start.with_moves(&convert::moves(moves)?).or_raise()?;
        Ok(())
    }
}

impl PyGame {
    /// A game on the random board of a seed.
    pub fn with_seed(game: virus::Game, seed: u64) -> Self {
        Self { board_seed: Some(seed), ..game.into() }
    }

    fn of(opening: Opening, rules: Option<PyRules>) -> Result<Self, TextError> {
        let rules = rules.map(|rules| rules.0).or(opening.rules()).unwrap_or_default();
        opening.into_game(rules).map(Self::from)
    }

    fn or_mover(&self, player: Option<Seat>) -> Player {
        player.map_or(self.inner.to_move(), |seat| seat.0)
    }
}

/// The leaves of the tree of capturing moves and the sum of their leads, for the benchmarks.
#[pyfunction]
pub fn perft(py: Python<'_>, game: PyGame, depth: u16) -> PyResult<Fields<'_>> {
    let virus::Perft { leaves, leads } = py.detach(|| game.inner.perft(depth));
    Ok(fields!(py, leaves: leaves, leads: leads))
}
