import random
import shutil
import statistics
import sys
from itertools import product

import numpy as np
import pytest
from helpers import SAMPLES, assert_stops_on_ctrl_c, kill_midway

from virants import ants
from virants.errors import VirantsError

GRID = {"population": [5, 20], "rows": 8, "cols": [6, 9], "fights": ["pair", "group"]}


def test_each_run_replays_alone():
    table = ants.sweep({**GRID, "torus": [False, True], "max_ticks": [2, None]}, runs=2, seed=1)
    assert (len(table), len(set(table["seed"]))) == (64, 64)
    for row in table:
        options = {"fights": row.fights, "torus": row.torus}
        hill = ants.Anthill(row.rows, row.cols, row.population, row.seed, **options)
        winner = hill.run(None if row.max_ticks < 0 else row.max_ticks)
        assert (hill.tick, hill.population, len(hill.duels)) == (row.ticks, row.left, row.rounds)
        assert row.winner == (winner.id if winner else 0)


def test_a_killed_sweep_resumes_to_the_uninterrupted_table(tmp_path):
    journal = tmp_path / "sweep.jsonl"
    code = f"""
import concurrent.futures as futures, itertools
from virants import ants
class Stalling(futures.ThreadPoolExecutor):
    calls = itertools.count()
    def submit(self, *call):
        return super().submit(*call) if next(self.calls) < 9 else futures.Future()
ants.sweep({GRID}, 10000, out={str(journal)!r}, executor=Stalling())
"""
    kill_midway([sys.executable, "-c", code], journal)
    resumed = ants.sweep(GRID, 10000, out=journal)
    assert resumed == ants.sweep(GRID, 10000, resumed.seed, workers=3)


def test_a_stored_journal_of_version_1_resumes(tmp_path):
    journal = shutil.copy(SAMPLES / "sweep-1.jsonl", tmp_path)
    assert ants.sweep(GRID, 2, out=journal) == ants.sweep(GRID, 2, seed=1)


def test_a_huge_sweep_starts_at_once_and_stops_on_ctrl_c():
    sides = range(10, 10_000)
    assert_stops_on_ctrl_c(
        lambda: ants.sweep({"rows": sides, "cols": sides, "population": 9}, 10**6)
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"population": [5, 49]}, "49 ants do not fit on 48 free cells"),
        ({"max_id": [999, 10]}, "raise max_id"),
        ({"cols": [6, 10**9]}, "at most"),
        ({"neighbors": [4, 5]}, "4 or 8"),
        ({"cols": []}, "cols must have"),
        ({"cols": [6.5]}, "6.5"),
        ({"colums": 3}, "'colums' is not a parameter"),
    ],
)
def test_an_impossible_sweep_is_refused_before_it_starts(tmp_path, change, cause):
    with pytest.raises(VirantsError, match=cause):
        ants.sweep({**GRID, **change}, out=tmp_path / "journal")
    assert not any(tmp_path.iterdir())


def plain_group_run(rows, cols, population, neighbors, torus, rng):
    """The rules, written out: returns the ticks and the rows of the log."""
    steps = [(r, c) for r, c in product((-1, 0, 1), repeat=2) if neighbors == 8 or not (r and c)]
    cells = list(product(range(rows), range(cols)))

    def around(cell):
        near = {(cell[0] + r, cell[1] + c) for r, c in steps}
        near = {(r % rows, c % cols) for r, c in near} if torus else near & set(cells)
        return sorted(near - {cell})

    nearby = {cell: around(cell) for cell in cells}
    where, ticks, rounds = dict(enumerate(rng.sample(cells, population))), 0, 0
    while len(where) > 1:
        ticks += 1
        for ant in rng.sample(list(where), len(where)):
            if ant not in where:
                continue
            if free := [cell for cell in nearby[where[ant]] if cell not in where.values()]:
                where[ant] = rng.choice(free)
            ring = [ant, *(other for other, cell in where.items() if cell in nearby[where[ant]])]
            ties = 0
            while len(ring) > 1 and ties < 100:
                throws = {one: rng.randint(1, 3) for one in ring}
                rounds += len(ring) * (len(ring) - 1) // 2
                signs, ties = set(throws.values()), ties + 1
                if len(signs) == 2:
                    ring, ties = [one for one in ring if throws[one] % 3 + 1 in signs], 0
                    for loser in throws.keys() - ring:
                        del where[loser]
    return ticks, rounds


@pytest.mark.parametrize(
    "values", [(4, 5, 14, 4, False), (4, 5, 17, 8, True), (2, 24, 20, 8, True), (3, 3, 9, 8, False)]
)
def test_group_fights_agree_with_a_plain_model(values):
    rng, names = random.Random(1), ("rows", "cols", "population", "neighbors", "torus")
    plain = [plain_group_run(*values, rng) for _ in range(2000)]
    table = ants.sweep({**dict(zip(names, values, strict=True)), "fights": "group"}, 20_000, seed=1)
    for name, theirs in zip(("ticks", "rounds"), zip(*plain, strict=True), strict=True):
        error = (statistics.variance(theirs) / 2000 + table[name].var() / 20_000) ** 0.5
        assert abs(table[name].mean() - statistics.fmean(theirs)) < 4 * error


def test_a_row_replays_from_pandas_too():
    kinds = {ants.Kind("rock", "rock"): 3, ants.Kind("any"): 3}
    grid = {"rows": 5, "cols": 5, "population": kinds, "walls": np.eye(5)[::-1] * np.eye(5)}
    frame = ants.sweep(grid, 3, seed=1).to_pandas()
    # With pyarrow, any other type of column keeps only the text of a label.
    assert frame["population"].dtype == frame["walls"].dtype == object
    for row in frame.iloc[1], next(frame.itertuples()):
        hill = ants.Anthill(row.rows, row.cols, row.population, row.seed, walls=row.walls)
        hill.run(until="one")
        assert hill.tick == row.ticks
