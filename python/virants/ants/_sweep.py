"""Experiments: a grid of parameters, each combination run many times."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from itertools import islice
from typing import Any

import numpy as np

from virants import _core
from virants._bulk import run_job
from virants._files import StrPath
from virants._table import Table
from virants.errors import ArgumentError

_REQUIRED = ("rows", "cols", "population")
_DEFAULTS = {"neighbors": 4, "torus": False, "fights": "pair", "max_id": 999, "max_ticks": None}
_RESULTS = ("seed", "ticks", "left", "winner", "rounds", "moves")
_MAX_VALUES = 100_000


def sweep(
    parameters: Mapping[str, Any],
    runs: int = 1,
    seed: int | None = None,
    *,
    workers: int | None = None,
    out: StrPath | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Table:
    """Runs a hill of native ants `runs` times for every combination of the parameters.

    Each of rows, cols, population, and optionally neighbors, torus, fights, max_id and max_ticks,
    is one value or a list. The table has a column for each given (max_ticks=None is -1), then run,
    seed (which replays that run alone), ticks, left, winner (0 for none), rounds and moves.
    """
    names = (*_REQUIRED, *_DEFAULTS)
    if unknown := [name for name in parameters if name not in names]:
        raise ArgumentError(f"{unknown[0]!r} is not a parameter: use {', '.join(names)}")
    if missing := [name for name in _REQUIRED if name not in parameters]:
        raise ArgumentError(f"a sweep needs {' and '.join(missing)}")
    axes = {name: _values(name, parameters.get(name, _DEFAULTS.get(name))) for name in names}
    seed = _core.seed_for_journal(seed, out)
    results = run_job(
        _core.open_sweep,
        (tuple(axes.values()), runs, seed),
        unit="run",
        workers=workers,
        out=out,
        executor=executor,
        progress=progress,
    )
    count = len(results[0])
    columns, span = {}, count
    for name, values in {**axes, "run": range(runs)}.items():
        span //= len(values)
        if name in parameters or name == "run":
            cycle = np.repeat([-1 if value is None else value for value in values], span)
            columns[name] = np.tile(cycle, count // len(cycle))
    return Table({**columns, **dict(zip(_RESULTS, results, strict=True))}, seed)


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    values = list(islice(given, _MAX_VALUES + 1))
    if not 1 <= len(values) <= _MAX_VALUES:
        raise ArgumentError(f"{name} must have from 1 to {_MAX_VALUES} values")
    # A set has no order of its own, and the order decides the seeds.
    return sorted(values, key=repr) if isinstance(given, set | frozenset) else values
