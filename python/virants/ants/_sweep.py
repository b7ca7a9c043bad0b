"""Experiments: a grid of parameters, each combination run many times."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from typing import Any

from virants import _core
from virants._bulk import run_job
from virants._files import StrPath
from virants._table import Table
from virants.errors import ArgumentError

_REQUIRED = ("rows", "cols", "population")
_OPTIONAL = ("neighbors", "torus", "fights", "max_id", "max_ticks")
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
    names = (*_REQUIRED, *_OPTIONAL)
    if unknown := [name for name in parameters if name not in names]:
        raise ArgumentError(f"{unknown[0]!r} is not a parameter: use {', '.join(names)}")
    if missing := [name for name in _REQUIRED if name not in parameters]:
        raise ArgumentError(f"a sweep needs {' and '.join(missing)}")
    axes = {name: _values(name, given) for name, given in parameters.items()}
    seed = _core.seed_for_journal(seed, out)
    open_job = partial(_core.open_sweep, runs, seed, out, **axes)
    report = run_job(open_job, unit="run", workers=workers, executor=executor, progress=progress)
    given = {name: column for name, column in report["parameters"].items() if name in parameters}
    return Table(given | report["results"], seed)


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    values = list(islice(given, _MAX_VALUES + 1))
    if not 1 <= len(values) <= _MAX_VALUES:
        raise ArgumentError(f"{name} must have from 1 to {_MAX_VALUES} values")
    # A set has no order of its own, and the order decides the seeds.
    return sorted(values, key=repr) if isinstance(given, set | frozenset) else values
