"""Kinds, scripted ants and ecosystems."""

from collections.abc import Sequence
from statistics import median
from typing import Any

import numpy as np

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


def far_sight(options: Options) -> None:
    """a move of hunters with a sight of 1,000 and two prey, then ten times the ants and cells"""
    hunter = ants.Kind("hunter", moves="hunt", sight=1000, fights_own=False)
    prey = ants.Kind("prey", moves="flee")

    def move_seconds(hunters: int, side: int, seed: int) -> float:
        hill = ants.Anthill(side, side, {hunter: hunters, prey: 2}, seed, max_id=hunters + 2)
        return timed(hill.run, 3, progress=False)[1] / hill._core.turn_count()

    seeds = range(options.seed, options.seed + _REPEATS)
    pairs = [(move_seconds(10_000, 1000, it), move_seconds(100_000, 3162, it)) for it in seeds]
    small, large = zip(*pairs, strict=True)
    say(f"10,000 hunters: {1e9 * median(small):.0f} ns; 100,000: {ratio(large, small)} that")


def _ecosystems(side: int, swap: float, seed: int) -> list[ants.Ecosystem]:
    """The shorthand, the same as reactions, and those with a wall and two zones."""
    circle = list(zip("abc", "bca", strict=True))
    kills = {f"{own} + {prey} -> {own} + empty": 1.0 for own, prey in circle}
    breeds = {f"{own} + empty -> {own} + {own}": 1.0 for own in "abc"}
    rows, cols = np.indices((side, side))
    land = {"walls": (cols == side // 2) & (rows > side // 10), "habitat": cols > side // 2}
    models: list[dict[str, Any]] = [
        {"kill": 1, "breed": 1},
        {"reactions": kills | breeds},
        {"reactions": breeds | {text: [1, 0.5] for text in kills}, **land},
    ]
    return [ants.Ecosystem(side, side, swap=swap, seed=seed, **model) for model in models]


def ecosystem(options: Options) -> None:
    """millions of draws a second on one thread, beside C++ built with -march=native"""
    swap = 1.2
    for side in 200, 2000:
        time = round(2e8 / side**2 / (2 + swap))
        times, ours, theirs = [], [], []
        for seed in range(options.seed, options.seed + _REPEATS):
            models = _ecosystems(side, swap, seed)
            times.append([timed(model.run, time, progress=False)[1] for model in models])
            ours.append(models[0]._core.draws() / times[-1][0])
            result = run_json([*compiled("ecosystem"), side, 1, 1, swap, time, 1, seed])
            theirs.append(result["draws"] / result["seconds"])
        rates = f"{median(ours) / 1e6:.0f} against {median(theirs) / 1e6:.0f}"
        say(f"{side} x {side}: {rates}, {ratio(ours, theirs)}")
        short, written, zoned = zip(*times, strict=True)
        say(f"time as reactions: {ratio(written, short)}; with zones: {ratio(zoned, short)}")
