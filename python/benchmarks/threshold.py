"""Draws the chance of losing a species against mobility: `python -m benchmarks.threshold FILE`."""

import sys

import numpy as np
from matplotlib import pyplot

from virants import ants, plots

PUBLISHED = 4.5e-4
MOBILITIES = [1e-4, 2e-4, 3e-4, 4.5e-4, 7e-4, 1e-3, 2e-3]
SIDES = [50, 100, 200]
RUNS = 30


def trial(seed: int, side: int, mobility: float) -> dict[str, bool]:
    ecosystem = ants.Ecosystem(side, side, mobility=mobility, seed=seed)
    generations_in_a_unit = 2 + ecosystem.settings["swap"]
    ecosystem.run(side * side / generations_in_a_unit, until="loss", progress=False)
    return {"lost": not ecosystem.counts.all()}


def main() -> None:
    grid = {"side": SIDES, "mobility": MOBILITIES}
    table = ants.experiment(trial, grid, RUNS, seed=0, workers=2)
    ax = plots.sweep(table, "mobility", "lost", by="side")
    ax.axvline(PUBLISHED, color="gray", linestyle="--")
    ax.text(PUBLISHED, 0.02, " published threshold", color="gray")
    ax.set(xscale="log", ylabel="chance of losing a species", ylim=(-0.03, 1.05))
    pyplot.savefig(sys.argv[1], dpi=110)
    shares = table["lost"].reshape(-1, len(MOBILITIES), RUNS).mean(axis=2)
    for side, row in zip(SIDES, shares, strict=True):
        half = np.interp(0.5, np.maximum.accumulate(row), MOBILITIES)
        print(f"{side} x {side}: {row}; one half at {half:.1e}")


if __name__ == "__main__":
    main()
