"""A grid of hills' parameters, each combination run many times."""

import warnings
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from virants import _core
from virants._bulk import journal, run_job
from virants._files import StrPath
from virants._table import Table
from virants.ants._grid import labels, objects, values_of
from virants.ants._values import kind_counts, population_text, unlabeled, wall_mask
from virants.errors import ArgumentError, EndlessWarning

_REQUIRED = ("rows", "cols", "population")
_OPTIONAL = ("neighbors", "torus", "fights", "max_id", "max_ticks", "max_ties", "walls")


def sweep(
    parameters: Mapping[str, Any],
    runs: int = 1,
    seed: int | None = None,
    *,
    workers: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Table:
    """Runs a hill of native ants `runs` times for every combination of the parameters.

    Each of rows, cols, population, and optionally neighbors, torus, fights, max_id, max_ticks,
    max_ties and walls, is one value or a list. The table has a column for each given
    (max_ticks=None is -1), then run, seed (which replays that run alone), ticks, left, winner (0
    for none), rounds and moves.

    A mapping of kinds, or a mask of walls, is one value, and its column has a label for it. A run
    of several kinds ends when one is left, and winner_kind names it ("" for none). cut_short marks
    a run with no max_ticks that went very long with no loss, and a warning counts those.
    """
    names = (*_REQUIRED, *_OPTIONAL)
    if unknown := [name for name in parameters if name not in names]:
        raise ArgumentError(f"{unknown[0]!r} is not a parameter: use {', '.join(names)}")
    if missing := [name for name in _REQUIRED if name not in parameters]:
        raise ArgumentError(f"a sweep needs {' and '.join(missing)}")
    axes = {name: values_of(name, given) for name, given in parameters.items()}
    axes["population"] = [_population(given) for given in axes["population"]]
    if "walls" in axes:
        is_one_mask = all(np.ndim(row) == 1 for row in axes["walls"])
        axes["walls"] = list(map(wall_mask, [axes["walls"]] if is_one_mask else axes["walls"]))
    seed = _core.seed_for_journal(seed, out)
    open_job = partial(_core.open_sweep, runs, seed, journal(out, resume), **axes)
    report = run_job(open_job, unit="run", workers=workers, executor=executor, progress=progress)
    given = {name: column for name, column in report["parameters"].items() if name in parameters}
    results = report["results"]
    populations = axes["population"]
    if report["winner_kind"] is None:
        given["population"] = np.array(populations, np.int64)[given["population"]]
    else:
        texts = list(map(population_text, populations))
        given["population"] = objects(labels(texts, populations))[given["population"]]
        results["winner_kind"] = objects(report["winner_kind"])
        results["cut_short"] = cut_short = report["cut_short"]
        if count := cut_short.sum():
            warning = (
                f"{count} of {len(cut_short)} runs went very long with no loss, and are marked in"
                " the column cut_short: give max_ticks to stop all runs alike"
            )
            warnings.warn(warning, EndlessWarning, stacklevel=2)
    if "walls" in axes:
        texts = [f"{0 if mask is None else mask.sum()} walls" for mask in axes["walls"]]
        given["walls"] = objects(labels(texts, axes["walls"]))[given["walls"]]
    return Table(given | results, seed)


def _population(given: Any) -> int | dict[Any, int]:
    given = unlabeled(given, "population")
    if not isinstance(given, Mapping):
        return _core.natural(given)
    counts = kind_counts(given)
    if scripts := [key.__name__ for key in counts if isinstance(key, type)]:
        raise ArgumentError(
            f"a sweep runs native kinds only: for {scripts[0]}, use ants.experiment"
        )
    return counts
