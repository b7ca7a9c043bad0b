import math
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from helpers import SAMPLES, assert_stops_on_ctrl_c, wait_until
from stored_bots import ODD, odd

from virants import ants, plots
from virants.errors import ArgumentError, FileError


class Stubborn(ants.Ant):
    def choose_throw(self, opponents):
        return ants.Throw.ROCK


def contest(seed, size, population):
    hill = ants.Anthill(size, size, population, seed)
    hill.run(200, until="one")
    return {"ticks": hill.tick, "left": np.int64(hill.population)}


GRID = {"size": [5, 8], "population": [{Stubborn: 3, ants.Ant: 3}, {ants.Ant: 4, Stubborn: 1}]}


def test_each_row_replays_and_workers_change_nothing():
    table = ants.experiment(contest, GRID, runs=3, seed=1)
    assert table.columns == ["size", "population", "run", "seed", "ticks", "left"]
    assert (table[3].size, table[3].population, table[4].run) == (5, "ant 4, Stubborn 1", 1)
    for row in table:
        assert contest(row.seed, row.size, row.population) == {"ticks": row.ticks, "left": row.left}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert table == ants.experiment(contest, GRID, 3, 1, executor=pool)
    assert table == ants.experiment(contest, GRID, 3, 1, workers=2)
    assert len(plots.sweep(table, "population", by="size").containers) == 2


def test_a_journal_keeps_every_value_and_a_torn_one_resumes(tmp_path):
    table = ants.experiment(odd, ODD, seed=1)
    np.testing.assert_array_equal(table["odd"], [0.1, math.inf, math.nan, math.nan])
    assert table["name"].tolist() == ["x", None, None, None]
    journal = tmp_path / "runs.jsonl"
    shutil.copy(SAMPLES / "experiment-2.jsonl", journal)
    assert ants.experiment(odd, ODD, out=journal, resume=True) == table
    journal.write_bytes(journal.read_bytes()[:-20])
    assert ants.experiment(odd, ODD, out=journal, resume=True) == table
    lines = [line for line in journal.read_bytes().splitlines() if b'"note"' not in line]
    assert lines == (SAMPLES / "experiment-2.jsonl").read_bytes().splitlines()


def test_a_journal_refuses_a_changed_model_or_value(tmp_path):
    calls = []

    def model(seed, mask):
        calls.append(seed)
        return {"sum": mask.sum() * factor}

    factor = 2
    options = {"runs": 2, "out": tmp_path / "runs.jsonl"}
    table = ants.experiment(model, {"mask": np.eye(2)}, **options)
    with pytest.raises(FileError, match="may have changed unseen, since it names calls"):
        ants.experiment(model, {"mask": np.eye(2)}, **options)
    options["resume"] = True
    assert ants.experiment(model, {"mask": np.eye(2)}, **options) == table
    assert len(calls) == 2
    with pytest.raises(FileError, match="the value of mask differs"):
        ants.experiment(model, {"mask": 3 * np.eye(2)}, **options)
    factor = 3
    with pytest.raises(FileError, match="factor in model differs"):
        ants.experiment(model, {"mask": np.eye(2)}, **options)


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_ends_the_runs_that_are_under_way(workers):
    running = set()

    def endless(seed):
        running.add(seed)
        try:
            ants.Ecosystem(300, 300, swap=1, seed=seed).run()
        finally:
            running.remove(seed)

    assert_stops_on_ctrl_c(
        lambda: ants.experiment(endless, runs=9, workers=workers), once=lambda: running
    )
    wait_until(lambda: not running)


def test_an_error_names_its_run():
    with pytest.raises(ZeroDivisionError) as caught:
        ants.experiment(lambda seed, size: {"share": 1 / size}, {"size": [1, 0]})
    assert caught.value.__notes__[0].endswith(", size=0")


@pytest.mark.parametrize(
    ("result", "parameters", "cause"),
    [
        (5, {}, "result must be of type Mapping"),
        ({"counts": [1, 2]}, {}, "'counts' must be a number"),
        ({"big": 2**70}, {}, "'big' must be a number of 64 bits"),
        ({"size": 1}, {"size": 1}, "no other column has: 'size'"),
        ({}, {"seed": 1}, "not run or seed"),
        ({}, {"size": []}, "size must have from 1"),
    ],
)
def test_bad_input_is_refused_by_name(result, parameters, cause):
    with pytest.raises(ArgumentError, match=cause):
        ants.experiment(lambda seed, **_: result, parameters)


def curves(seed, length):
    return {"steps": np.arange(length), "shares": np.array([0.1, np.nan, np.inf], np.float32)}


def test_arrays_make_a_column_of_arrays(tmp_path):
    call = curves, {"length": [0, 9]}, 1, 1
    table = ants.experiment(*call, out=tmp_path / "runs")
    assert [steps.tolist() for steps in table["steps"]] == [[], list(range(9))]
    assert table[0].shares.tobytes() == curves(0, 0)["shares"].tobytes()
    assert table == ants.experiment(*call, out=tmp_path / "runs", resume=True)
    assert "[0, 1, 2, 3, ... 9 in all]  [0.1, nan, inf]" in repr(table)
    assert table.to_pandas()["steps"][1].sum() == 36
    assert table.to_pandas()["shares"][1].shape == (3,)


def test_arrays_of_one_length_have_a_true_mean():
    table = ants.experiment(lambda seed, size: {"is_over": np.arange(2) < size}, {"size": [1, 2]})
    assert table["is_over"].mean(axis=0).tolist() == [1, 0.5]
