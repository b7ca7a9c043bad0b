"""Values as numpy and pandas give them, pickles, and arguments of the wrong type."""

import copy
import pickle

import numpy as np
import pandas
import pytest
from helpers import VIRANTS

from virants import ants, plots, virus, widgets
from virants.errors import ArgumentError, VirantsError

BOARD = virus.Board.random(1, 4, 5)


def test_whole_floats_count_as_integers():
    row = pandas.DataFrame({"rows": [9], "ants": [5], "seed": [2**53 - 1], "x": [0.5]}).iloc[0]
    assert ants.Anthill(row.rows, 9.0, row.ants, row.seed) == ants.Anthill(9, 9, 5, 2**53 - 1)
    grid = {"cols": 9, "population": 3}
    floats = ants.sweep({**grid, "rows": np.linspace(10, 30, 3)}, 2.0, np.float32(1), workers=1.0)
    assert floats == ants.sweep({**grid, "rows": [10, 20, 30]}, 2, 1)
    assert floats["rows"].dtype == np.int64
    assert virus.match("greedy", "random", 2.0, 1.0, rows=4.0) == virus.match(
        "greedy", "random", 2, 1, rows=4
    )
    assert virus.Game(BOARD).after(3.0).neighbors((1.0, 2.0)) == virus.Game(BOARD).neighbors((1, 2))
    assert virus.Board.from_array(pandas.DataFrame(np.asarray(BOARD)).convert_dtypes()) == BOARD


@pytest.mark.parametrize(
    "seed", [1.5, float("nan"), float("inf"), -1.0, 2.0**60, True, np.True_, "1"]
)
def test_other_values_do_not(seed):
    with pytest.raises(ArgumentError, match="expected a whole number"):
        virus.Board.random(seed)


def test_a_missing_value_in_a_frame_is_refused():
    frame = pandas.DataFrame(np.asarray(BOARD)).convert_dtypes()
    frame.iloc[1, 1] = pandas.NA
    with pytest.raises(VirantsError, match="must hold whole numbers"):
        virus.Board.from_array(frame)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_everything_pickles_under_every_protocol(protocol):
    result = virus.match("greedy", "random", 1, rules=virus.Rules("connected"))
    (program := virus.Program([VIRANTS])).journal_id = "v3"
    (hill := ants.Anthill(3, 3, 2)).run()
    values = [
        BOARD,
        result,
        result.records[0],
        result.records[0].game,
        program,
        ants.Ant(hill).hill,
    ]
    assert pickle.loads(pickle.dumps(values, protocol)) == values
    for value in virus.Engine(0.5, 2), virus.Engine(nodes=9), virus.bots.random, virus.Batch(2):
        assert (
            repr(pickle.loads(pickle.dumps(value, protocol)))
            == repr(copy.copy(value))
            == repr(value)
        )
    assert pickle.loads(pickle.dumps(program, protocol)).journal_id == "v3"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: widgets.Replay(BOARD), "record must be of type Record or Game, not Board"),
        (lambda: widgets.Hill(BOARD), "hill must be of type Anthill, Ecosystem, Recording or"),
        (
            lambda: plots.ratings(virus.match("greedy", "random", 1)),
            "TournamentResult, not MatchResult",
        ),
        (lambda: plots.animate("game.json", "a.gif"), "or EcosystemRecording, not 'game.json'"),
        (lambda: plots.board("board.txt"), "subject must be"),
        (lambda: plots.board(BOARD, ax=1), "ax must be"),
        (lambda: plots.population(BOARD), "hill must be"),
        (lambda: plots.lead(None), "game must be"),
        (lambda: plots.sweep(None, "rows"), "table must be"),
        (lambda: ants.Ant((3, 3)), "must be an Anthill, not tuple"),
    ],
)
def test_the_wrong_kind_of_object_is_named(call, cause):
    with pytest.raises(ArgumentError, match=cause):
        call()
