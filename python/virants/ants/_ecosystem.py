"""Species on a map, which react with their neighbors and mix."""

import copy
import itertools
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._arrays import flags, numbers_or_flags, read_only
from virants._bulk import stop_if_called_off
from virants._checks import expect
from virants._core import Finish, Habitat, Picture, Scene, natural, whole_numbers, write_atomically
from virants._files import StrPath
from virants._pictures import Pictured
from virants._progress import Progress
from virants._table import Table, unused_name
from virants.ants._ant import replaceable
from virants.ants._correlation import correlation
from virants.ants._ecosystem_recording import EcosystemRecording
from virants.ants._settings import FixedSetting, check_callbacks, without_shape
from virants.ants._values import unlabeled, wall_mask
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    from virants._core import _Rates

Rate = float | Sequence[float] | NDArray[Any] | None
Until = Literal["loss", "one"] | Callable[["Ecosystem"], object] | None

_RATES = ("kill", "convert", "breed", "swap", "mobility", "reactions")
_FIXED = ("rows", "cols", "species", "beats", "neighbors", "torus", "walls", "habitat", "seed")
_MAX_RECORDED_CELLS = 2**30
_MAX_FRAMES = 10**6


class Ecosystem(Pictured):
    """A map of rows x cols cells, each empty or of one species, drawn at random.

    `reactions` maps each reaction, as "hare + empty -> hare + hare" or "lynx -> empty", to its
    rate. Cells also `swap` places; `mobility` sets swap to 2 * mobility * rows * cols. `walls` has
    a flag for each cell, and `habitat` a zone from 0. Any of those rates may be a list by zone.

    In place of reactions there is a shorthand. A cell may `kill` a partner that it beats, `convert`
    it, or `breed` into an empty one, at one rate or one for each species. Without convert, a kill
    or breed that is left out is 1. Each species beats the next, unless `beats` says otherwise.

    `species` is their names or their number: by default 3, or those of the reactions. `neighbors`
    is 4, 8, or "all" for a well-mixed population. One seed gives one run, however it is cut.
    """

    def __init__(
        self,
        rows: int,
        cols: int,
        *,
        kill: Rate = None,
        convert: Rate = None,
        breed: Rate = None,
        swap: Rate = None,
        mobility: Rate = None,
        species: int | Sequence[str] | None = None,
        beats: ArrayLike | None = None,
        neighbors: int | Literal["all"] = 4,
        torus: bool = True,
        seed: int | None = None,
        reactions: Mapping[str, Rate] | None = None,
        walls: ArrayLike | None = None,
        habitat: ArrayLike | None = None,
    ) -> None:
        rates = _rates(kill, convert, breed, swap, mobility, reactions)
        matrix = None if beats is None else flags(beats, "beats", HillError).astype(int).tolist()
        partners = neighbors if isinstance(neighbors, str) else str(natural(neighbors))
        habitat = unlabeled(habitat, "habitat")
        zones = None if habitat is None else numbers_or_flags(habitat, "habitat", HillError)
        terrain = partners, torus, wall_mask(walls), zones
        self._core = Habitat(rows, cols, rates, _species(species), matrix, *terrain, seed)

    @classmethod
    def from_array(cls, cells: ArrayLike, **options: Any) -> Self:
        """One whose map is this array: 0 for an empty cell or a wall, or a species' number."""
        values = whole_numbers(cells, "a map", 2, HillError)
        ecosystem = cls(*values.shape, **without_shape(options, values))
        ecosystem._core = ecosystem._core.with_cells(values)
        return ecosystem

    @property
    def settings(self) -> dict[str, Any]:
        """Its size, rates and rules, as the constructor takes them."""
        core = self._core
        rows, cols = core.shape()
        species = core.species()
        partners = core.neighbors()
        masks = {"walls": core.walls(), "habitat": core.habitat()}
        return {
            "rows": rows,
            "cols": cols,
            **(core.shorthand() or {"reactions": dict(core.reactions())}),
            "swap": core.swap(),
            "species": (
                len(species["names"])
                if core.shorthand() and not species["are_named"]
                else species["names"]
            ),
            "neighbors": partners if partners == "all" else int(partners),
            "torus": core.torus(),
            **{name: mask for name, mask in masks.items() if mask is not None},
        }

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)."""
        return self._core.shape()

    @replaceable
    def species(self) -> list[str]:
        """Their names, in the order of `counts`. Those with none are species_1 and so on."""
        return self._core.species()["names"]

    @replaceable
    def walls(self) -> NDArray[np.bool_]:
        """(rows, cols): whether each cell is a wall."""
        walls = self._core.walls()
        return read_only(np.zeros(self.shape, bool)) if walls is None else walls

    @property
    def seed(self) -> int:
        """The seed, given or drawn."""
        return self._core.seed()

    @property
    def time(self) -> float:
        """The time that has passed. In one unit, each cell tries each event at its rate."""
        return self._core.time()

    @property
    def map(self) -> NDArray[np.uint8]:
        """(rows, cols): 0 for an empty cell or a wall, or its species' number."""
        return self._core.map()

    @property
    def counts(self) -> NDArray[np.int64]:
        """The cells of each species: `counts[0]` is those of species 1."""
        return self._core.counts()

    @property
    def empty(self) -> int:
        """How many cells are empty. Walls are not."""
        return self._core.empty()

    @property
    def history(self) -> Table:
        """Columns time, empty and each species: a row for each unit of time, and one for now.

        Past 4,096 rows, every other one is dropped.
        """
        history = self._core.history()
        return self._table(history["time"], history["counts"])

    def correlation(self) -> Table:
        """Columns distance and correlation: how alike cells are that far apart in a row or column.

        It is 1 at distance 0, about 0 for a shuffled map, and NaN if all cells are alike.
        """
        values = correlation(self._core.map(), ~self.walls, self._core.torus())
        return Table({"distance": np.arange(len(values)), "correlation": values}, self.seed)

    def set_rates(
        self,
        *,
        kill: Rate = None,
        convert: Rate = None,
        breed: Rate = None,
        swap: Rate = None,
        mobility: Rate = None,
        reactions: Mapping[str, Rate] | None = None,
    ) -> None:
        """Changes these rates from now on, and leaves the others. A new reaction is added."""
        self._core.set_rates(_rates(kill, convert, breed, swap, mobility, reactions))

    def run(
        self,
        max_time: float | None = None,
        *,
        until: Until = None,
        progress: bool | None = None,
        each: Callable[[Self], object] | None = None,
    ) -> None:
        """Runs for `max_time` more, or until nothing more can happen.

        It stops sooner at `until`: "loss" when a species is lost, "one" when one is left, or a
        function of the ecosystem that is true. That and `each` are called once a unit of time. With
        neither a time nor a function, it also ends when only swaps can happen. Since `each` may
        change the rates, a run that has it goes on to `max_time` even if nothing can happen.
        """
        check_callbacks(until, each, ["loss", "one"], "ecosystem")
        is_met = until if callable(until) else None
        ending = None if callable(until) else until
        finish = self._core.finish(max_time, ending, is_met is not None, each is not None)
        stride = math.inf if is_met is None and each is None else 1
        with Progress(" units of time", shown=progress) as bar:
            for _ in self._strides(finish, stride, is_met, bar):
                if each is not None:
                    each(self)

    def record(self, max_time: float | None = None, every: float = 1) -> EcosystemRecording:
        """Runs for `max_time`, and keeps the map: now, each `every` units, and at the end."""
        if not isinstance(every, int | float | np.number) or not 0 < every < 1e300:
            raise ArgumentError(f"every must be a number above 0, not {every!r}")
        finish = self._core.finish(max_time, None, False, False)
        most = min(_MAX_FRAMES, _MAX_RECORDED_CELLS // math.prod(self.shape))
        advice = "give a larger every=, or a smaller max_time"
        too_long = HillError(f"a recording of this map has at most {most} frames: {advice}")
        if max_time is not None and most < max_time / every + 1 < math.inf:
            raise too_long
        times = []
        counts = []
        frames: list[NDArray[np.uint8]] = []
        with Progress(" units of time") as bar:
            for _ in itertools.chain([None], self._strides(finish, every, None, bar)):
                if len(frames) > most:
                    raise too_long
                times.append(self.time)
                counts.append([self.empty, *self.counts])
                frames.append(self.map)
        first = self._core.with_cells(frames[0].astype(np.int64))
        history = self._table(np.array(times), np.array(counts))
        return EcosystemRecording(history, np.array(frames), first)

    def picture(self) -> Picture:
        """The map, in a color for each species. Past 600 cells a side, it shows some of them."""
        return Picture(Scene.of_ecosystem(self._core, self.time))

    def copy(self) -> Self:
        """An independent ecosystem that goes on exactly as this one does."""
        return copy.deepcopy(self)

    __copy__ = copy

    def save(self, path: StrPath) -> None:
        """Writes a checkpoint."""
        write_atomically(path, self._core.to_bytes())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Reads a checkpoint."""
        ecosystem = cls.__new__(cls)
        ecosystem._core = Habitat.load(os.fsdecode(path))
        return ecosystem

    def _table(self, times: NDArray[np.float64], counts: NDArray[np.int64]) -> Table:
        columns: dict[str, Any] = {"time": times}
        for name, column in zip(["empty", *self._core.species()["names"]], counts.T, strict=True):
            columns[unused_name(name, columns)] = column
        return Table(columns, self.seed)

    def _strides(
        self, finish: Finish, stride: float, until: Callable[[Self], object] | None, bar: Progress
    ) -> Iterator[None]:
        """A run that comes back after each `stride` of time, and at its end."""
        start = self.time
        for count in itertools.count(1):
            if self._core.is_over(finish) or (until is not None and until(self)):
                return
            is_due = False
            while not is_due:
                is_due = self._core.proceed(finish, start + count * stride)
                stop_if_called_off()
                bar(int(self._core.time()))
            yield

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            # A subclass may have its own use for these names.
            if type(self) is Ecosystem and name in _RATES:
                raise FixedSetting(f"{name} cannot be assigned: call set_rates({name}=...)")
            if type(self) is Ecosystem and name in _FIXED:
                remedy = f"Ecosystem.from_array(eco.map, **eco.settings | {{{name!r}: ...}})"
                raise FixedSetting(f"{name} is fixed once an ecosystem is made: call {remedy}")
            super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return self._core.equals(other._core) if isinstance(other, Ecosystem) else NotImplemented

    def __str__(self) -> str:
        return self._core.text()

    def __repr__(self) -> str:
        rows, cols = self.shape
        state = f"time {self.time:g}, counts {self.counts.tolist()}"
        return f"<Ecosystem {rows} x {cols}, seed {self.seed}, {state}>"


def _rates(
    kill: Rate,
    convert: Rate,
    breed: Rate,
    swap: Rate,
    mobility: Rate,
    reactions: Mapping[str, Rate] | None,
) -> "_Rates":
    if (reactions := unlabeled(reactions, "reactions")) is not None:
        expect(reactions, "reactions", Mapping)
        for text in reactions:
            expect(text, "a reaction", str)
    return {
        "kill": kill,
        "convert": convert,
        "breed": breed,
        "swap": swap,
        "mobility": mobility,
        "reactions": None if reactions is None else list(reactions.items()),
    }


def _species(given: Any) -> int | list[str] | None:
    if isinstance(given, str | set | Mapping):
        raise ArgumentError(f"species must be a number or a list of names, not {given!r}")
    if not np.iterable(given):
        return None if given is None else natural(given)
    names = list(given)
    for name in names:
        expect(name, "a species' name", str)
    return names
