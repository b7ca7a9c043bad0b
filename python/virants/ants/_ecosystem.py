"""Species that beat each other in a circle, breed and mix."""

import copy
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._arrays import flags
from virants._bulk import stop_if_called_off
from virants._core import Habitat, Picture, Scene, natural, whole_numbers, write_atomically
from virants._files import StrPath
from virants._pictures import Pictured
from virants._progress import Progress
from virants._table import Table
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    from virants._core import _Rates

Rate = float | Sequence[float] | NDArray[Any] | None


class Ecosystem(Pictured):
    """A map of rows x cols cells, each empty or of one species, drawn at random.

    A cell acts on a partner at four rates: it may `kill` one that it beats, `convert` it, `breed`
    into an empty one, or `swap` places. The first three may have a rate for each species; if none
    of them is given, kill and breed are 1. `mobility` sets swap to mobility * rows * cols / 2.

    Each of the `species` beats the next, unless `beats` has a row of flags for each. `neighbors` is
    4, 8, or "all" for a well-mixed population. One seed gives one run, however it is cut.
    """

    def __init__(
        self,
        rows: int,
        cols: int,
        *,
        kill: Rate = None,
        convert: Rate = None,
        breed: Rate = None,
        swap: float | None = None,
        mobility: float | None = None,
        species: int = 3,
        beats: ArrayLike | None = None,
        neighbors: int | Literal["all"] = 4,
        torus: bool = True,
        seed: int | None = None,
    ) -> None:
        matrix = None if beats is None else flags(beats, "beats", HillError).astype(int).tolist()
        partners = neighbors if isinstance(neighbors, str) else str(natural(neighbors))
        rates: _Rates = {
            "kill": kill,
            "convert": convert,
            "breed": breed,
            "swap": swap,
            "mobility": mobility,
        }
        self._core = Habitat(rows, cols, rates, species, matrix, partners, torus, seed)

    @classmethod
    def from_array(cls, cells: ArrayLike, **options: Any) -> Self:
        """One whose map is this array: 0 for an empty cell, or a species' number from 1."""
        values = whole_numbers(cells, "a map", 2, HillError)
        ecosystem = cls(*values.shape, **options)
        ecosystem._core = ecosystem._core.with_cells(values)
        return ecosystem

    @property
    def settings(self) -> dict[str, Any]:
        """Its size, rates and rules, as the constructor takes them."""
        settings = self._core.settings()
        partners = settings["neighbors"]
        return settings | {"neighbors": partners if partners == "all" else int(partners)}

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)."""
        settings = self._core.settings()
        return settings["rows"], settings["cols"]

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
        """(rows, cols): 0 for an empty cell, or its species' number."""
        return self._core.map()

    @property
    def counts(self) -> NDArray[np.int64]:
        """The cells of each species: `counts[0]` is those of species 1."""
        return self._core.counts()

    @property
    def empty(self) -> int:
        """How many cells are empty."""
        return self._core.empty()

    @property
    def history(self) -> Table:
        """Columns time, empty, species_1 and so on: a row for each unit of time, and one for now.

        Past 4,096 rows, every other one is dropped.
        """
        history = self._core.history()
        empty, *species = history["counts"].T
        columns = {f"species_{number}": counts for number, counts in enumerate(species, 1)}
        return Table({"time": history["time"], "empty": empty} | columns, self.seed)

    def run(
        self,
        max_time: float | None = None,
        *,
        until: Literal["loss", "one"] | None = None,
        progress: bool | None = None,
    ) -> None:
        """Runs for `max_time` more, or until a species dies out ("loss") or one is left ("one").

        It also ends when nothing more can happen; with no `max_time`, when only swaps can.
        """
        if not isinstance(until, str | None):
            raise ArgumentError(f'until must be "loss" or "one", not {until!r}')
        goal = self._core.goal(max_time, until)
        with Progress(" units of time", shown=progress) as bar:
            while not self._core.proceed(goal):
                stop_if_called_off()
                bar(int(self._core.time()))

    def picture(self) -> Picture:
        """The map, in a color for each species. Past 600 cells a side, it shows some of them."""
        return Picture(Scene.of_habitat(self._core))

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

    def __eq__(self, other: object) -> bool:
        return self._core.equals(other._core) if isinstance(other, Ecosystem) else NotImplemented

    def __str__(self) -> str:
        return self._core.text()

    def __repr__(self) -> str:
        rows, cols = self.shape
        state = f"time {self.time:g}, counts {self.counts.tolist()}"
        return f"<Ecosystem {rows} x {cols}, seed {self.seed}, {state}>"
