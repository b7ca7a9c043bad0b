"""A run of kinds ends truly, or says that it did not."""

import pytest
from helpers import VIRANTS, run

from virants import ants
from virants.ants import Anthill, Kind
from virants.errors import EndlessWarning, HillError

ROCK, COPY, BEAT = (Kind(name, name) for name in ("rock", "copy", "beat"))
FLEEING = {Kind(name, moves="flee"): 1 for name in "ab"}


@pytest.mark.parametrize("rival", [COPY, BEAT])
def test_after_a_stalemate_no_ant_is_lost(rival):
    stalemates = 0
    for seed in range(300):
        hill = Anthill(20, 20, {ROCK: 5, rival: 5}, seed)
        stalemates += hill.run() is None
        left = hill.population
        hill.run(3000)
        assert hill.population == left
    assert stalemates > 10


def test_ants_that_stay_and_always_tie_are_in_a_stalemate():
    hill = Anthill(1, 4)
    for col, sign in (0, "rock"), (1, "rock"), (3, "paper"):
        ants.Ant(hill, (0, col), kind=Kind(sign, sign, "stay"))
    assert hill.run() is None
    assert hill.tick == 0


def test_an_endless_run_is_cut_short_at_one_tick_however_it_is_run():
    grid = {"rows": 14, "cols": 14, "population": [FLEEING, {ROCK: 1}]}
    with pytest.warns(EndlessWarning, match="1 of 2 runs"):
        table = ants.sweep(grid, seed=0)
    assert table["cut_short"].tolist() == [True, False]
    assert table[0].ticks == 100 * 14**2 + 10_000_000 // 2

    hill = Anthill(14, 14, FLEEING, table[0].seed)
    hill.run(table[0].ticks - 10)
    hill = hill.copy()
    with pytest.raises(HillError, match=f"for {table[0].ticks} ticks.*max_ticks"):
        hill.run(each=lambda hill: None)
    assert hill.tick == table[0].ticks
    hill.run(10)
    assert hill.population == 2


def test_ties_cannot_fill_the_memory():
    flags = ["--kind=rock:40,throws=rock,moves=stay", "--kind=b:1,throws=rock,moves=stay"]
    flags += ["--kind=copy:40,throws=copy,moves=stay", "--kind=paper:1,throws=paper,moves=stay"]
    result = run(VIRANTS, "ants", "--rows=14", "--cols=14", "--seed=1", *flags)
    assert "--max-ticks" in result.stderr
    assert " ants" in result.stdout


def test_a_scripted_ant_is_never_cut_short():
    class Mourner(ants.Ant):
        def destroy(self):
            pass

    hill = Anthill(3, 3, seed=1)
    for corner in (0, 0), (2, 2):
        Mourner(hill, corner, kind=Kind("stone", moves="stay"))
    hill.run(6_000_000)

    def bring_together(hill):
        if hill.tick == 6_000_002:
            hill.ants[hill.map[0, 0]].move((0, 1))
            hill.ants[hill.map[2, 2]].move((2, 1))
            hill.ants[hill.map[2, 1]].move((1, 1))

    assert hill.run(each=bring_together) is not None
