"""Kinds, scripted ants and ecosystems."""

import itertools
from collections.abc import Sequence
from statistics import median
from typing import Any

from benchmarks.baselines import compiled
from benchmarks.common import Options, ratio, run_json, say, timed
from virants import ants

_SIDE = 100
_REPEATS = 10


class Stubborn(ants.Ant):
    """As in the docs."""

    def choose_move(self, free: Sequence[tuple[int, int]]) -> tuple[int, int]:
        return free[0]

    def choose_throw(self, opponents: Sequence[ants.Ant]) -> int:
        return ants.Throw.ROCK


def _move_seconds(population: Any, ticks: int, seeds: range, max_ties: int = 100) -> float:
    """Placing the ants is left out."""
    hills = [ants.Anthill(_SIDE, _SIDE, population, seed, max_ties=max_ties) for seed in seeds]
    seconds = sum(timed(hill.run, ticks, progress=False)[1] for hill in hills)
    return seconds / sum(hill._core.turn_count() for hill in hills)


def throws(options: Options) -> None:
    """a move of 999 ants on 100 x 100 whose kinds differ in their throws, over plain ants'"""
    mixes: dict[str, list[Any]] = {
        "rock, scissors and paper": ["rock", "scissors", "paper"],
        "copy, beat and weights": ["copy", "beat", (2, 1, 1)],
    }
    for name, habits in mixes.items():
        kinds = {ants.Kind(str(habit), habit): 333 for habit in habits}
        for ticks in 10, 100, 10_000:
            firsts = range(options.seed, options.seed + 100 * _REPEATS, 100)
            pairs = [
                [
                    _move_seconds(population, ticks, range(first, first + 100))
                    for population in (kinds, 999)
                ]
                for first in firsts
            ]
            ours, plain = zip(*pairs, strict=True)
            say(f"{name}, {ticks:,} ticks: {1e9 * median(ours):.0f} ns, {ratio(ours, plain)}")


def beside_mesa(options: Options) -> None:
    """a move of 999 hunters or scripted ants on 100 x 100, for 100 ticks, beside Mesa"""
    from benchmarks.baselines import mesa_kinds as theirs

    hunter, rival = (ants.Kind(name, moves="hunt", sight=5) for name in ("hunter", "rival"))
    contests: list[tuple[str, dict[Any, int], list[Any], int]] = [
        ("two kinds of hunters", {hunter: 500, rival: 499}, [theirs.Hunter, theirs.Rival], 100),
        (
            "100 Stubborn among plain",
            {Stubborn: 100, ants.Ant: 899},
            [theirs.Stubborn, theirs.Ant],
            100,
        ),
        ("all Stubborn, max_ties=1", {Stubborn: 999}, [theirs.Stubborn], 1),
        ("all Stubborn", {Stubborn: 999}, [theirs.Stubborn], 100),
    ]
    for name, population, classes, max_ties in contests:
        their_population = dict(zip(classes, population.values(), strict=True))
        ticks = 10 if name == "all Stubborn" else 100
        runs = 1 if Stubborn in population else 30
        ours, mesa = [], []
        for seed in range(options.seed, options.seed + _REPEATS):
            ours.append(
                _move_seconds(population, ticks, range(runs * seed, runs * (seed + 1)), max_ties)
            )
            model = theirs.Anthill(_SIDE, their_population, seed, max_ties)
            mesa.append(timed(model.run, ticks)[1] / model.moves)
        times = f"{1e9 * median(ours):,.0f} ns against {1e9 * median(mesa):,.0f}"
        say(f"{name}: {times}, {ratio(mesa, ours)}")


def _draw_rate(side: int, swap: float, time: int, seed: int) -> float:
    def grow() -> int:
        ecosystem = ants.Ecosystem(side, side, kill=1, breed=1, swap=swap, seed=seed)
        ecosystem.run(time, until="loss", progress=False)
        return ecosystem._core.draws()

    draws, seconds = timed(grow)
    return draws / seconds


def ecosystem(options: Options) -> None:
    """millions of draws a second on one thread, beside C++ built with -march=native"""
    for side, swap in itertools.product([200, 2000], [1.2, 8]):
        time = round(2e8 / side**2 / (2 + swap))
        ours, theirs = [], []
        for seed in range(options.seed, options.seed + _REPEATS):
            ours.append(_draw_rate(side, swap, time, seed))
            result = run_json([*compiled("ecosystem"), side, 1, 1, swap, time, 1, seed])
            theirs.append(result["draws"] / result["seconds"])
        rates = f"{median(ours) / 1e6:.0f} against {median(theirs) / 1e6:.0f}"
        say(f"{side} x {side}, swap {swap}: {rates}, {ratio(ours, theirs)}")
