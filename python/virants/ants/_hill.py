"""The hill: the map, the clock and the records."""

import copy
import io
import itertools
import os
import pickle
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._arrays import whole_numbers
from virants._core import Hill, Question, Scene, natural, write_atomically
from virants._files import StrPath
from virants._pictures import Picture, Pictured
from virants._progress import Progress
from virants._table import Table
from virants.ants._ant import Ant, SetByInit, blank_ant
from virants.ants._built import Built
from virants.ants._data import Duels, Recording, Throws
from virants.errors import ArgumentError, FileError, HillError, VirantsError

_TOKENS = itertools.count(1)


class Anthill(Pictured):
    """A map of rows x cols cells, with `population` ants placed at random.

    `neighbors` is 4 or 8; `torus` wraps the edges; `fights` is "pair" or "group"; ants draw their
    numbers from 1 to `max_id`. One seed gives one run, however it is stepped or recorded.
    """

    if not TYPE_CHECKING:
        _core = _built = SetByInit()

    def __init__(
        self,
        rows: int,
        cols: int,
        population: int = 0,
        seed: int | None = None,
        *,
        neighbors: int = 4,
        torus: bool = False,
        fights: str = "pair",
        max_id: int = 999,
    ) -> None:
        self._core = Hill(rows, cols, population, seed, neighbors, torus, fights, max_id)
        # Other ants get a handle on demand.
        self._built: dict[int, Ant] = Built()

    @classmethod
    def from_array(cls, map: ArrayLike, seed: int | None = None, **options: Any) -> Self:
        """A hill whose MAP is this array: 0 for a free cell, or an ant's number."""
        numbers = whole_numbers(map, "a map", 2, HillError)
        hill = cls(numbers.shape[0], numbers.shape[1], seed=seed, **options)
        hill._core.fill(numbers)
        return hill

    @property
    def settings(self) -> dict[str, Any]:
        """rows, cols, neighbors, torus, fights and max_id, as the constructor takes them."""
        return self._core.settings()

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
    def tick(self) -> int:
        """How many ticks have begun."""
        return self._core.tick()

    @property
    def population(self) -> int:
        """How many ants are alive."""
        return self._core.population()

    @property
    def ants(self) -> dict[int, Ant]:
        """The living ants by number, as a new dict."""
        return {number: self._ant(serial) for number, serial in self._core.living().items()}

    @property
    def winner(self) -> Ant | None:
        """The only ant alive, if there is just one."""
        serial = self._core.winner()
        return None if serial is None else self._ant(serial)

    @property
    def map(self) -> NDArray[np.uint32]:
        """MAP, (rows, cols): 0 for a free cell, or the number of the ant on it."""
        return self._core.map()

    @property
    def game(self) -> Throws:
        """GAME: `game[who][whom]` is what `who` last threw against `whom`, or 0."""
        return Throws(self._core)

    @property
    def duels(self) -> Duels:
        """The log of every round so far."""
        return Duels(**self._core.rounds(0))

    @property
    def lives(self) -> Table:
        """Every ant that has lived here: id, born, died (-1 if alive), killer (or 0) and wins."""
        return Table(self._core.lives(), self.seed)

    @property
    def history(self) -> Table:
        """The population at the end of each tick, from tick 0."""
        population = self._core.population_by_tick()
        return Table({"tick": np.arange(len(population)), "population": population}, self.seed)

    def step(self) -> None:
        """One tick: every living ant moves and fights, in a fresh random order."""
        self._work("step", None)

    def run(self, max_ticks: int | None = None, *, progress: bool | None = None) -> Ant | None:
        """Ticks until at most one ant is left or `max_ticks` more have passed. Returns `winner`."""
        with Progress("tick", shown=progress) as bar:
            self._work("run", max_ticks, lambda: bar(self.tick, f"{self.population} ants"))
        return self.winner

    def record(self, max_ticks: int | None = None, every: int = 1) -> Recording:
        """Like `run`, and keeps where the ants were: now, each `every` ticks, and at the end."""
        left = float("inf") if max_ticks is None else natural(max_ticks)
        if natural(every) == 0:
            raise ArgumentError("every must be at least 1")
        frames = {self.tick: self._core.positions()}
        with Progress("tick") as bar:
            while left > 0 and self.population > 1:
                self._work("run", int(min(every, left)))
                left -= every
                frames[self.tick] = self._core.positions()
                bar(self.tick, f"{self.population} ants")
        ticks = np.repeat(list(frames), [len(frame["id"]) for frame in frames.values()])
        places = {
            name: np.concatenate([frame[name] for frame in frames.values()], dtype=np.int64)
            for name in ("id", "row", "col")
        }
        tracks = Table({"tick": ticks, **places}, self.seed)
        return Recording(self.shape, tuple(frames), tracks)

    def picture(self) -> Picture:
        """The map: numbered ants, or a raster if a side is over 40 cells."""
        return Picture(Scene.of_hill(self._core))

    def copy(self) -> Self:
        """An independent hill that goes on exactly as this one does."""
        return copy.deepcopy(self)

    __copy__ = copy

    def save(self, path: StrPath) -> None:
        """Writes a checkpoint. Ants of your own classes, or with attributes, go in as a pickle."""
        custom = {
            serial: ant
            for serial, ant in self._built.items()
            if type(ant) is not Ant or vars(ant).keys() != {"_hill", "_serial"}
        }
        attachment = io.BytesIO()
        if custom:
            _AntPickler(attachment, self).dump(Built(custom))
        write_atomically(path, self._core.to_bytes(attachment.getvalue()))

    @classmethod
    def load(cls, path: StrPath, *, allow_pickle: bool = False) -> Self:
        """Reads a checkpoint. Scripted ants need `allow_pickle`, since a pickle can run code."""
        hill = cls.__new__(cls)
        checkpoint = Hill.load(os.fsdecode(path))
        hill._core, attachment = checkpoint["hill"], checkpoint["attachment"]
        if attachment and not allow_pickle:
            advice = "if you trust it, pass allow_pickle=True"
            raise FileError(f"{os.fspath(path)}: it has scripted ants: {advice}")
        hill._built = Built(
            _AntUnpickler(io.BytesIO(attachment), hill).load() if attachment else {}
        )
        return hill

    def _ant(self, serial: int) -> Ant:
        if (ant := self._built.get(serial)) is None:
            ant = blank_ant(Ant, serial)
            ant._hill = self
        return ant

    def _work(
        self, task: str, number: int | None, breathe: Callable[[], None] = lambda: None
    ) -> None:
        """Runs the native hill, and answers for scripted ants whenever it pauses."""
        # The token lets `end` undo exactly this `begin`, wherever Ctrl-C lands.
        core, token = self._core, next(_TOKENS)
        try:
            core.begin(token, task, number)
            while (question := core.proceed()) is not None:
                if (serial := question.ant) is not None:
                    self._ask(serial, question)
                breathe()
        finally:
            core.end(token)

    def _ask(self, serial: int, question: Question) -> None:
        ant, free = self._ant(serial), question.free
        hook = "choose_throw" if free is None else "choose_move"
        options = [self._ant(other) for other in question.opponents] if free is None else free
        try:
            choice = getattr(ant, hook)(options)
        except Exception as error:
            error.add_note(f"in {hook} of {ant!r}, at tick {self.tick}")
            raise
        try:
            if free is None:
                self._core.answer_throw(choice)
            else:
                self._core.answer_move(serial, choice)
        except VirantsError as error:
            raise HillError(f"{hook} of {ant!r} returned {choice!r}: {error}") from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Anthill):
            return NotImplemented
        return self._core.to_bytes(b"") == other._core.to_bytes(b"")

    def __str__(self) -> str:
        return self._core.text()

    def __repr__(self) -> str:
        rows, cols = self.shape
        state = f"tick {self.tick}, {self.population} alive"
        return f"<Anthill {rows} x {cols}, seed {self.seed}, {state}>"


class _AntPickler(pickle.Pickler):
    """Pickles ants without the hill that they point to, which the checkpoint already holds."""

    def __init__(self, file: io.BytesIO, hill: Anthill) -> None:
        super().__init__(file, protocol=5)
        self._hill = hill

    def persistent_id(self, obj: object) -> str | None:
        return "hill" if obj is self._hill else "core" if obj is self._hill._core else None


class _AntUnpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, hill: Anthill) -> None:
        super().__init__(file)
        self._known = {"hill": hill, "core": hill._core}

    def persistent_load(self, pid: str) -> object:
        return self._known[pid]
