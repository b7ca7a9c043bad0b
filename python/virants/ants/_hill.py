"""The hill: the map, the clock and the records."""

import copy
import io
import itertools
import math
import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._bulk import stop_if_called_off
from virants._core import (
    Hill,
    HillTables,
    Kind,
    Picture,
    Scene,
    Work,
    natural,
    whole_numbers,
    write_atomically,
)
from virants._files import StrPath
from virants._pictures import Pictured
from virants._progress import Progress
from virants._table import Table, unused_name
from virants.ants._ant import (
    Ant,
    Overrides,
    SetByInit,
    blank_ant,
    is_only_a_handle,
    kind_of,
    replaceable,
)
from virants.ants._built import AntPickler, AntUnpickler, Built, Handles, ScriptNames, set_state
from virants.ants._duels import Duels, Throws, duels_from, kind_names
from virants.ants._recording import Recorder, Recording
from virants.ants._settings import FixedSetting, check_callbacks, without_shape
from virants.ants._turn import Turn
from virants.ants._values import Population, kind_counts, unlabeled, wall_mask
from virants.errors import ArgumentError, FileError, HillError

Until = Literal["one"] | Callable[["Anthill"], object] | None

_MAX_TIES = 100
_FIXED = ("rows", "cols", "seed", "neighbors", "torus", "fights", "max_id", "walls", "max_ties")


class Anthill(Pictured):
    """A map of rows x cols cells, with `population` ants placed at random.

    `population` is a number of plain ants, or a mapping from each `Kind` or subclass of `Ant` to
    its number. `neighbors` is 4 or 8; `torus` wraps the edges; `fights` is "pair" or "group"; ants
    draw their numbers from 1 to `max_id`. `walls` has a flag for each cell. A fight is abandoned
    after `max_ties` ties running. One seed gives one run, however it is stepped or recorded.
    """

    if not TYPE_CHECKING:
        _core = _built = SetByInit()

    def __init__(
        self,
        rows: int,
        cols: int,
        population: Population = 0,
        seed: int | None = None,
        *,
        neighbors: int = 4,
        torus: bool = False,
        fights: str = "pair",
        max_id: int = 999,
        walls: ArrayLike | None = None,
        max_ties: int = _MAX_TIES,
    ) -> None:
        given = unlabeled(population, "population")
        counts: dict[Any, int] = kind_counts(given) if isinstance(given, Mapping) else {None: given}
        total = sum(map(natural, counts.values()))
        rules = neighbors, torus, fights, max_id, max_ties
        self._core = Hill(rows, cols, total, seed, *rules, wall_mask(walls))
        # Other ants get a handle on demand.
        self._built: dict[int, Ant] = Built()
        if None not in counts:
            self._script_names.reserved = {key.name for key in counts if isinstance(key, Kind)}
        for key, count in counts.items():
            if key is None or isinstance(key, Kind):
                self._core.populate(key, count)
                continue
            for _ in range(count):
                key(self)
            if count == 0:
                self._core.populate(self._kind_of(key), 0)

    @classmethod
    def from_array(cls, map: ArrayLike, seed: int | None = None, **options: Any) -> Self:
        """A hill whose MAP is this array: 0 for a free cell, or an ant's number."""
        numbers = whole_numbers(map, "a map", 2, HillError)
        hill = cls(numbers.shape[0], numbers.shape[1], seed=seed, **without_shape(options, numbers))
        hill._core.fill(numbers)
        return hill

    @property
    def settings(self) -> dict[str, Any]:
        """rows, cols, neighbors, torus, fights, max_id and any other max_ties or walls.

        They are as the constructor takes them.
        """
        settings = dict(self._core.settings())
        if settings["max_ties"] == _MAX_TIES:
            del settings["max_ties"]
        return settings | ({"walls": self._tables.walls()} if self._core.has_walls() else {})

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
        return self._tables.map()

    @replaceable
    def kinds(self) -> list[str]:
        """The name of each kind that has been here, in the order of arrival."""
        return self._core.kinds()

    @replaceable
    def counts(self) -> dict[str, int]:
        """How many of each kind are alive."""
        return dict(zip(self._core.kinds(), self._core.counts(), strict=True))

    @replaceable
    def kind_map(self) -> NDArray[np.uint16]:
        """Like `map`, with each ant's kind: 1 for the first of `kinds`, and so on."""
        return self._tables.kind_map()

    @replaceable
    def walls(self) -> NDArray[np.bool_]:
        """(rows, cols): whether each cell is a wall."""
        return self._tables.walls()

    @property
    def game(self) -> Throws:
        """GAME: `game[who][whom]` is what `who` last threw against `whom`, or 0."""
        return Throws(self._core)

    @property
    def duels(self) -> Duels:
        """The log of every round so far."""
        return duels_from(self._core, 0)

    @property
    def lives(self) -> Table:
        """Every ant that has lived: id, born, died (-1 if alive), killer (or 0), wins and kind.

        A number can be drawn again, so `serial` is the ant's row, and `killer_serial` its killer's
        (or -1).
        """
        columns = self._tables.lives()
        return Table(columns | {"kind": kind_names(self._core, columns["kind"])}, self.seed)

    @property
    def history(self) -> Table:
        """The population at the end of each tick, from tick 0, and that of any kinds by name."""
        population = self._tables.population_by_tick(None)
        columns = {"tick": np.arange(len(population)), "population": population}
        for number, name in enumerate(self._core.kinds() if self._core.has_kinds() else []):
            columns[unused_name(name, columns)] = self._tables.population_by_tick(number)
        return Table(columns, self.seed)

    def step(self) -> None:
        """One tick: every living ant moves and fights, in a fresh random order."""
        self._work(Work.begin_step)

    def turns(self) -> Iterator[Turn]:
        """The same tick as `step`, an ant at a time. Each turn is given once it has been taken.

        If the loop is left early, the next `turns`, `step` or `run` finishes the tick.
        """
        core = self._core
        last_tick = core.finished_ticks() + 1
        births = core.births()
        while (serial := core.next_up(last_tick, births)) is not None:
            origin = core.position(serial)
            first_round = core.round_count()
            self._work(Work.begin_turn)
            births = core.births()
            destination = core.last_position(serial)
            assert origin is not None
            assert destination is not None
            yield Turn(self._ant(serial), origin, destination, duels_from(core, first_round))

    def run(
        self,
        max_ticks: int | None = None,
        *,
        until: Until = None,
        each: Callable[[Self], object] | None = None,
        progress: bool | None = None,
    ) -> Ant | None:
        """Ticks until at most one ant is left or `max_ticks` more have passed. Returns `winner`.

        It stops sooner at `until`: "one" for one kind left, or a function of the hill that is true.
        `each` is called with the hill after every tick. With no limit of either sort, a run of
        native ants also ends in a certain stalemate. If kinds go very long with no loss, it raises
        `HillError`.
        """
        check_callbacks(until, each, ["one"], "hill")
        with Progress("tick", shown=progress) as bar:
            if each is None and not callable(until):
                self._work(Work.begin_run, max_ticks, until == "one", max_ticks is None, bar=bar)
            else:
                for _ in self._strides(max_ticks, 1, until, bar):
                    if each is not None:
                        each(self)
        return self.winner

    def record(self, max_ticks: int | None = None, every: int = 1) -> Recording:
        """Like `run`, and keeps where the ants were: now, each `every` ticks, and at the end."""
        if natural(every) == 0:
            raise ArgumentError("every must be at least 1")
        recorder = Recorder(self._core)
        with Progress("tick") as bar:
            for _ in self._strides(max_ticks, natural(every), None, bar):
                recorder.take()
        return recorder.finish()

    def picture(self) -> Picture:
        """The map, with the last tick's fights: numbered ants, or a raster if a side is over 40."""
        return self._picture(self.tick)

    def copy(self) -> Self:
        """An independent hill that goes on exactly as this one does."""
        return copy.deepcopy(self)

    __copy__ = copy

    def save(self, path: StrPath) -> None:
        """Writes a checkpoint. Ants of your own classes, or with attributes, go in as a pickle."""
        custom = {serial: ant for serial, ant in self._built.items() if not is_only_a_handle(ant)}
        attachment = io.BytesIO()
        if custom:
            AntPickler(attachment, self).dump(Built(custom))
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
        hill._built = Built(AntUnpickler(io.BytesIO(attachment), hill).load() if attachment else {})
        hill._restore_kinds()
        return hill

    def _restore_kinds(self) -> None:
        """A checkpoint of version 1 knows a scripted ant's kind only by its class."""
        if self._core.lacks_kinds():
            classes = [(serial, type(self._built[serial])) for serial in sorted(self._built)]
            self._core.restore_kinds(
                [(at, self._kind_of(it), Overrides.of(it)) for at, it in classes]
            )

    @property
    def _tables(self) -> HillTables:
        return HillTables(self._core)

    @cached_property
    def _handles(self) -> Handles:
        return Handles()

    @cached_property
    def _script_names(self) -> ScriptNames:
        return ScriptNames()

    def _kind_of(self, script: type[Ant]) -> Kind:
        """A subclass is a kind of its own, so a name that another has taken is numbered."""
        names = self._script_names
        if script in names:
            return names[script]
        if script is Ant:
            return kind_of(Ant)
        taken = {kind_of(Ant).name, *names.reserved, *(kind.name for kind in names.values())}
        if kind_of(script).name in (enrolled := self._core.kinds()):
            # A hill that was loaded or copied knows its classes' kinds only by their ants.
            own = {self._core.kind(at) for at, ant in self._built.items() if type(ant) is script}
            taken |= {enrolled[number] for number in np.unique(self._tables.lives()["kind"])} - own
        kinds = (kind_of(script, number) for number in itertools.count(1))
        names[script] = next(kind for kind in kinds if kind.name not in taken)
        return names[script]

    def _ant(self, serial: int) -> Ant:
        ant = self._built.get(serial)
        if ant is None and (ant := self._handles.get(serial)) is None:
            ant = self._handles[serial] = blank_ant(Ant, serial)
            vars(ant)["_hill"] = self
        return ant

    def _keep(self, ant: Ant) -> None:
        """Holds on to a handle that has been given an attribute."""
        self._built.setdefault(ant._serial, ant)

    def _picture(self, first_tick: int) -> Picture:
        """With the fights from that tick on."""
        return Picture(Scene.of_hill(self._core, first_tick))

    def _is_over(self) -> bool:
        return self._core.is_over(False, True)

    def _strides(
        self, max_ticks: int | None, stride: int, until: Until, bar: Progress
    ) -> Iterator[None]:
        """A run that comes back after each `stride` ticks, and after the last."""
        left = math.inf if max_ticks is None else natural(max_ticks)
        ending = until == "one", max_ticks is None and not callable(until)
        while left > 0 and not self._core.is_over(*ending):
            if callable(until) and until(self):
                return
            self._work(Work.begin_run, int(min(stride, left)), *ending, bar=bar)
            left -= stride
            yield

    def _work(self, begin: Callable[..., None], *given: Any, bar: Progress | None = None) -> None:
        """Does some work of the native hill, and has scripted ants do their duties in it."""
        work = Work(self._core)
        try:
            begin(work, *given)
            while (interlude := work.proceed(self, self._built)) is not None:
                if interlude.ant is None:
                    self._breathe(bar)
                else:
                    self._do_duty(self._ant(interlude.ant), interlude.duty, bar)
        finally:
            work.end()
        self._breathe(bar)

    def _breathe(self, bar: Progress | None) -> None:
        stop_if_called_off()
        if bar is not None:
            bar(self._core.tick(), f"{self._core.population()} ants")

    def _do_duty(self, ant: Ant, duty: str, bar: Progress | None) -> None:
        try:
            getattr(ant, duty)()
        except Exception as error:
            error.add_note(f"in {duty} of {ant!r}, at tick {self.tick}")
            raise
        self._breathe(bar)

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            # A subclass may have its own use for these names.
            if type(self) is Anthill and name in _FIXED:
                remedy = f"call Anthill(...) or Anthill.from_array(hill.map, ...) with {name}="
                raise FixedSetting(f"{name} is fixed once a hill is made: {remedy}")
            super().__setattr__(name, value)

    def __setstate__(self, state: Any) -> None:
        set_state(self, state)
        self._restore_kinds()

    def __eq__(self, other: object) -> bool:
        return self._core.equals(other._core) if isinstance(other, Anthill) else NotImplemented

    def __str__(self) -> str:
        return self._core.text()

    def __repr__(self) -> str:
        rows, cols = self.shape
        state = f"tick {self.tick}, {self.population} alive"
        return f"<Anthill {rows} x {cols}, seed {self.seed}, {state}>"
