import copy
import itertools
import pickle

import numpy as np
import pytest
from helpers import assert_stops_on_ctrl_c, game_of, vectors

from virants import virus
from virants.errors import BoardError, MoveError, VirantsError
from virants.virus import Board, Color, Game, Rules

SMALL = Board.parse("1230\n0145")


@pytest.mark.parametrize("row", vectors("games"))
def test_whole_games(row):
    game = game_of(row)
    assert game.owned == tuple(row["owned"])
    assert game.outcome.scores == tuple(row["scores"])
    assert [(game.owners == player).sum() for player in (0, 1)] == row["owned"]
    assert game.gains() == {}
    assert game.at(game.ply - 1).outcome is None


def test_views_of_a_small_game():
    game = Game(SMALL)
    assert game.gains() == {Color.RED: 2, Color.GREEN: 1}
    assert game.frontier(1).tolist() == [[0, 0, 1, 0], [0, 0, 1, 1]]
    assert game.distances(0).tolist() == [[1, 1, 2, virus.UNREACHABLE], [0, 1, 2, 3]]
    assert game.territory().tolist() == [[0, 0, 1, 1], [0, 0, 1, 1]]
    assert game.neighbors((1, 0)) == [(0, 0), (0, 1), (1, 1)]
    for array in game.colors, game.owners, game.territory(), np.asarray(SMALL), game.playouts(2):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_moves_in_every_form_and_undo():
    game = Game(Board.random(1))
    for move in 3, np.uint8(3), Color.BLUE, "blue", "3":
        game.play(move)
    assert game == Game(Board.random(1), moves="33333")
    assert game.after(1).ply == game.ply + 1 == 6
    assert game.undo() is Color.BLUE
    assert (game.moves, game.to_move) == ([3] * 4, 0)


def test_keys_tell_positions_apart_but_not_move_orders():
    board = Board.parse("12330\n03345")
    assert Game(board, moves="1121").key == Game(board, moves="2111").key
    others = [Game(board), Game(board, moves="55"), Game(board, Rules(layout="even-r"))]
    assert len({game.key for game in [*others, Game(board.with_color((0, 2), 1))]}) == 4


def test_endings():
    assert Game(SMALL, Rules(move_limit=1), "15").outcome == virus.Outcome(0, (3, 2), "move-limit")
    blocked = Game(Board.parse("11140\n01122"), Rules("connected", move_limit=1), "11")
    assert blocked.outcome.reason == "move-limit"
    assert Game(Board.parse("1210\n0111"), Rules("connected"), "1").outcome == virus.Outcome(
        0, (7, 1), "blocked"
    )


def test_arrays_are_read_by_index():
    board = Board.random(3)
    digits = np.asarray(board)
    for array in np.asfortranarray(digits), digits.astype(">i4"), digits * 1.0, digits.tolist():
        assert Board.from_array(array) == board
    game = Game(board, moves="1234512")
    again = Game.from_arrays(game.colors, np.asfortranarray(game.owners), game.to_move)
    assert (again.owners == game.owners).all()
    assert (again.gains(), again.to_move, again.ply) == (game.gains(), 1, 0)


def test_values_survive_pickle_copy_and_repr():
    middle = Game(Board.random(2), moves="12345")
    from_arrays = Game.from_arrays(middle.colors, middle.owners, 1).after(2)
    rebuilt = [SMALL, Board.random(), Board.random(1, 3, 4), Rules("connected"), middle]
    for value in [*rebuilt, from_arrays, Color.RED]:
        for clone in pickle.loads(pickle.dumps(value)), copy.copy(value), copy.deepcopy(value):
            assert (clone, repr(clone)) == (value, repr(value))
    for value in rebuilt:
        assert eval(repr(value), vars(virus)) == value


def test_files(tmp_path):
    path = tmp_path / "поле 1.txt"
    SMALL.save(path)
    assert (path.read_text("utf-8"), Board.load(path)) == ("1230\n0145\n", SMALL)
    path.write_text("1230\n01x5")
    with pytest.raises(BoardError, match=r"поле 1\.txt: line 2, column 3"):
        Board.load(path)
    with pytest.raises(FileNotFoundError, match="missing"):
        Board.load(tmp_path / "missing")
    with pytest.raises(FileNotFoundError, match="missing"):
        SMALL.save(tmp_path / "missing" / "board.txt")


def test_playouts_are_seeded():
    game = Game(Board.random(1))
    leads = game.playouts(200, seed=5)
    assert (leads == game.playouts(200, seed=5)).all()
    assert (leads != game.playouts(200, seed=6)).any()
    assert set(Game(Board.parse("110\n012")).playouts(20)) == {2}
    assert_stops_on_ctrl_c(lambda: game.playouts(10**8))


@pytest.mark.parametrize("move", [0, 6, -1, 3.5, True, None, "pink", 2**70])
def test_a_bad_move_changes_nothing(move):
    game = Game(SMALL)
    with pytest.raises(MoveError, match="is not a color"):
        game.play(move)
    assert game == Game(SMALL)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Board.random(-1), "not -1"),
        (lambda: Board.random(1, rows=17), "17 x 20"),
        (lambda: Board.random(1, cols=2.5), "not 2.5"),
        (lambda: Board.from_array([[1.5, 0], [0, 1]]), r"1.5 at \(0, 0\)"),
        (lambda: Board.from_array([[np.nan, 0], [0, 1]]), "nan"),
        (lambda: Board.from_array([[257, 0], [0, 1]]), "257"),
        (lambda: Board.from_array([[1, 0], [0]]), "one length"),
        (lambda: Board.from_array([1, 0, 0]), "2-D"),
        (lambda: SMALL.with_color((1, 0), 2), "is a start"),
        (lambda: SMALL.with_color((-1, 0), 2), "outside"),
        (lambda: Rules(capture="all"), '"all"'),
        (lambda: Rules(move_limit=0), "from 1 to"),
        (lambda: Game(SMALL).undo(), "no move"),
        (lambda: Game(SMALL).at(1), "ply 1"),
        (lambda: Game(SMALL).distances(2), "0 or 1"),
        (lambda: Game(SMALL).playouts(10**12), "at most"),
        (lambda: Game(SMALL, moves=itertools.repeat(1)), "game is over"),
        (lambda: Game.from_arrays(SMALL, np.zeros((2, 4))), r"second player \(O\) has no cell"),
        (lambda: Game.from_arrays(SMALL, np.zeros((2, 3))), r"\(2, 3\)"),
        (lambda: Game.from_arrays(SMALL, np.full((2, 4), 2)), "has 2 at"),
    ],
)
def test_bad_values_are_named(call, cause):
    with pytest.raises(VirantsError, match=cause):
        call()
