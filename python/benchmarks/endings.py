"""Checks how runs of random kinds end: `python -m benchmarks.endings [MIXES]`."""

import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.common import say
from virants import ants
from virants.errors import HillError

SIDE = 14
RECHECKED = 200
THROWS: list[str | tuple[int, ...]]
THROWS = ["random", "rock", "scissors", "paper", "copy", "beat", (2, 1, 1)]
MOVES = ["wander", "stay", "hunt", "flee"]


def mix(seed: int) -> ants.Anthill:
    rng = random.Random(seed)

    def kind(name: str) -> ants.Kind:
        habits = rng.choice(THROWS), rng.choice(MOVES)
        return ants.Kind(name, *habits, sight=rng.randint(1, 8), fights_own=rng.random() < 0.7)

    population = {kind(name): rng.randint(1, 8) for name in "abc"[: rng.randint(2, 3)]}
    return ants.Anthill(
        SIDE,
        SIDE,
        population,
        seed,
        neighbors=rng.choice([4, 8]),
        torus=rng.random() < 0.5,
        fights=rng.choice(["pair", "group"]),
        walls=np.random.default_rng(seed).random((SIDE, SIDE)) < rng.choice([0, 0, 0.2]),
    )


def loses_an_ant(hill: ants.Anthill, ticks: int) -> bool:
    before = hill.population
    hill.run(ticks, progress=False)
    return hill.population < before


def ending(seed: int) -> tuple[str, float]:
    """How it ended, and in how many seconds."""
    hill = mix(seed)
    start = time.process_time()
    try:
        if hill.run(progress=False) is not None:
            return "a winner", time.process_time() - start
    except HillError:
        return "cut short", time.process_time() - start
    seconds = time.process_time() - start
    return "a false stalemate" if loses_an_ant(hill, 5000) else "a stalemate", seconds


def was_cut_too_soon(seed: int) -> bool:
    hill = mix(seed)
    try:
        hill.run(progress=False)
    except HillError:
        return loses_an_ant(hill, 10 * (hill.tick - max(0, hill.lives["died"].max())))
    raise AssertionError("a seed gives one run")


def main() -> None:
    mixes = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with ProcessPoolExecutor(2) as pool:
        endings, seconds = zip(*pool.map(ending, range(mixes), chunksize=20), strict=True)
        say(", ".join(f"{name}: {endings.count(name)}" for name in sorted(set(endings))))
        cut = [seed for seed, name in enumerate(endings) if name == "cut short"]
        times = [seconds[seed] for seed in cut]
        say(f"cut short after {np.median(times):.1f} s, and at worst {max(times):.1f}")
        cut = cut[:RECHECKED]
        lost = np.compress(list(pool.map(was_cut_too_soon, cut)), cut)
        say(f"{len(lost)} of {len(cut)} lose an ant in ten times as many ticks: seeds {lost}")


if __name__ == "__main__":
    main()
