"""Any model, run many times over a grid of parameters."""

import base64
import functools
import json
import math
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from virants import _core
from virants._bulk import journal, run_job
from virants._checks import expect
from virants._files import StrPath
from virants._identity import Identity
from virants._parcel import Parcel, refuse_initializer
from virants._table import Table
from virants._text import message
from virants.ants._grid import labels, objects, values_of
from virants.ants._values import is_kind, population_text
from virants.errors import ArgumentError

Model = Callable[..., Mapping[str, Any]]

_OWN_COLUMNS = ("run", "seed")
_MAX_RUNS = 2**48
_MAX_WORKERS = 1024
# Half of the longest line of a journal.
_MAX_RESULT_BYTES = 8 << 20


def experiment(
    model: Model,
    parameters: Mapping[str, Any] | None = None,
    runs: int = 1,
    seed: int | None = None,
    *,
    workers: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Table:
    """Calls `model(seed=..., **values)` `runs` times for every combination of the parameters.

    Each parameter is one value or a list. The model returns a dict of numbers, names or 1-D arrays.
    The table has a column for each parameter, then run, seed (which replays that run alone), and
    one for each key; a key that a run leaves out is NaN. `workers` are threads, 1 by default, which
    help a model whose time is spent in native runs. For scripted ants, pass a process pool as
    `executor`.
    """
    if not callable(model):
        raise ArgumentError(f"model must be a function, not {model!r}")
    parameters = {} if parameters is None else parameters
    expect(parameters, "parameters", Mapping)
    for name in parameters:
        if not isinstance(name, str) or name in _OWN_COLUMNS:
            raise ArgumentError(f"a parameter's name is text, and not run or seed: {name!r}")
    axes = {name: values_of(name, given) for name, given in parameters.items()}
    design = Design(
        model,
        {name: dict(enumerate(values)) for name, values in axes.items()},
        tuple(map(len, axes.values())),
        _core.natural(runs),
    )
    points = math.prod(design.shape)
    if not 1 <= points * design.runs <= _MAX_RUNS:
        raise ArgumentError("an experiment has from 1 to 2^48 runs in all")
    columns = {name: _parameter_column(values) for name, values in axes.items()}
    settings = json.dumps([[name, [*map(_text, axes[name])]] for name in axes])
    seed = _core.seed_for_journal(seed, out)
    open_job = functools.partial(
        _core.open_experiment, design, settings, points, runs, seed, journal(out, resume)
    )
    refuse_initializer(executor)
    threads = None
    if executor is None and workers is not None and _core.natural(workers) > 1:
        if workers > _MAX_WORKERS:
            raise ArgumentError(f"workers must be from 1 to {_MAX_WORKERS}, not {workers}")
        # Unlike native workers, these can be called off in the middle of a model's run.
        executor = threads = ThreadPoolExecutor(_core.natural(workers))
        workers = None
    try:
        found = run_job(open_job, unit="run", workers=workers, executor=executor, progress=progress)
    finally:
        if threads is not None:
            threads.shutdown(wait=False, cancel_futures=True)
    *places, run = np.unravel_index(np.arange(len(found)), (*design.shape, design.runs))
    table = {name: columns[name][place] for name, place in zip(axes, places, strict=True)}
    table |= {"run": run, "seed": np.array([its_seed for its_seed, _ in found], np.int64)}
    results = [json.loads(text) for _, text in found]
    for name in dict.fromkeys(name for result in results for name in result):
        table[name] = _column([_decoded(result.get(name)) for result in results])
    return Table(table, seed)


@dataclass
class Design:
    """A model and its grid, as the native job calls on them."""

    model: Model
    axes: dict[str, dict[int, Any]]
    """Each parameter's values, by their places."""
    shape: tuple[int, ...]
    runs: int
    parcel: Parcel | None = None
    """The model, as another process gets it."""

    def _places(self, point: int) -> dict[str, int]:
        return dict(zip(self.axes, map(int, np.unravel_index(point, self.shape)), strict=True))

    def identity(self) -> Identity:
        from virants._identity.survey import identity_of  # it is slow to load

        return identity_of("model", self.model)

    def identity_of_parameters(self) -> Identity:
        from virants.ants._parameters import identity_of_parameters

        return identity_of_parameters({name: [*axis.values()] for name, axis in self.axes.items()})

    def part(self, start: int, stop: int) -> "Design":
        """With only the values that these runs need."""
        points = range(start // self.runs, (stop - 1) // self.runs + 1)
        axes: dict[str, dict[int, Any]] = {name: {} for name in self.axes}
        for point in points:
            for name, place in self._places(point).items():
                axes[name][place] = self.axes[name][place]
        self.parcel = self.parcel or Parcel(self.model, "the model")
        return replace(self, axes=axes)

    def __reduce__(self) -> tuple[Any, ...]:
        is_plain = all(_is_plain(value) for axis in self.axes.values() for value in axis.values())
        axes = self.axes if is_plain else self.axes_parcel
        return Design, (self.parcel, axes, self.shape, self.runs)

    @functools.cached_property
    def axes_parcel(self) -> Parcel:
        return Parcel(self.axes, "a parameter")

    def run(self, index: int, seed: int) -> str:
        """The results, as JSON."""
        places = self._places(index // self.runs)
        values = {name: self.axes[name][place] for name, place in places.items()}
        try:
            return self._encoded(self.model(seed=seed, **values))
        except Exception as error:
            call = ", ".join([f"seed={seed}", *(f"{it}={_text(values[it])}" for it in values)])
            error.add_note(message(f"in the model's run with {call}"))
            raise

    def _encoded(self, results: object) -> str:
        expect(results, "a model's result", Mapping)
        assert isinstance(results, Mapping)
        encoded = {}
        for name, given in results.items():
            if not isinstance(name, str) or name in self.axes or name in _OWN_COLUMNS:
                raise ArgumentError(f"a result's name is text that no other column has: {name!r}")
            encoded[name] = _encoded(name, given)
        text = json.dumps(encoded)
        if len(text) > _MAX_RESULT_BYTES:
            raise ArgumentError("a run's results take over 8 MiB: save them to a file instead")
        return text


def _encoded(name: str, given: object) -> object:
    if type(given) is np.ndarray and given.ndim == 1 and given.dtype.kind in "biuf":
        return {"dtype": given.dtype.str, "array": base64.b64encode(given.tobytes()).decode()}
    value = given.item() if isinstance(given, np.generic) else given
    if not _is_plain(value) or (isinstance(value, int) and not -(2**63) <= value < 2**63):
        kinds = "a number of 64 bits, text, None or a 1-D array of numbers"
        raise ArgumentError(f"the result {name!r} must be {kinds}, not {given!r}")
    is_beyond_json = isinstance(value, float) and not math.isfinite(value)
    return {"float": str(value)} if is_beyond_json else value


def _decoded(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return np.frombuffer(base64.b64decode(value["array"]), value["dtype"])
    return float(value["float"])


def _is_plain(value: object) -> bool:
    return isinstance(value, int | float | str | None)


def _is_population(value: object) -> bool:
    return isinstance(value, Mapping) and all(map(is_kind, value))


def _text(value: Any) -> str:
    """A name for a value, which is the same in every process."""
    value = value.item() if isinstance(value, np.generic) else value
    if _is_plain(value) or isinstance(value, _core.Kind):
        return repr(value)
    if _is_population(value):
        return population_text(value)
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_text, value))})"
    return str(getattr(value, "__name__", type(value).__name__))


def _parameter_column(values: list[Any]) -> NDArray[Any]:
    if all(_is_population(value) or getattr(value, "ndim", 0) == 2 for value in values):
        return objects(labels([*map(_text, values)], values))
    is_numeric = all(isinstance(value, int | float | np.number | np.bool_) for value in values)
    return np.array(values) if is_numeric else objects(values)


def _column(values: list[Any]) -> NDArray[Any]:
    # As objects, arrays of whole numbers would have their mean cut to whole numbers.
    if all(isinstance(value, np.ndarray) and value.shape == values[0].shape for value in values):
        return np.stack(values)
    if any(isinstance(value, str | np.ndarray) for value in values):
        return objects(values)
    return np.array([math.nan if value is None else value for value in values])
