"""One ant, with the exercise's four duties."""

import random
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from virants._checks import expect
from virants._core import Hill, Kind, Work
from virants.ants._built import goes_bare
from virants.ants._duels import Duels, duels_from
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    from virants.ants._hill import Anthill

Cell = tuple[int, int]
_Value = TypeVar("_Value")

_LONGEST_NAME = 100
_HANDLE = frozenset({"_hill", "_serial"})


class Throw(IntEnum):
    """A sign, as GAME writes it. Each beats the next, and paper beats rock."""

    ROCK = 1
    SCISSORS = 2
    PAPER = 3

    def __repr__(self) -> str:
        return f"Throw.{self.name}"


class _NotInitialized(HillError, AttributeError):
    """`hasattr` takes it for a missing attribute."""


class SetByInit:
    """Stands in for an attribute until `__init__` sets it, to explain a subclass's omission."""

    def __get__(self, instance: object, kind: type) -> Any:
        if instance is None:
            return self
        raise _NotInitialized(f"{kind.__name__}.__init__ must first call super().__init__(...)")


class replaceable(Generic[_Value]):
    """A property that gives way to an attribute, since a subclass may have one of its name."""

    def __init__(self, getter: Callable[[Any], _Value]) -> None:
        self._getter = getter
        self.__doc__ = getter.__doc__

    def __get__(self, instance: object, kind: type) -> _Value:
        return self if instance is None else self._getter(instance)  # type: ignore[return-value]


class Overrides(NamedTuple):
    """Which of Ant's methods a class has its own of."""

    moves: bool
    throws: bool
    turn: bool
    destroy: bool

    @classmethod
    def of(cls, script: "type[Ant]") -> Self:
        return cls(
            moves=script.choose_move is not Ant.choose_move,
            throws=script.choose_throw is not Ant.choose_throw,
            turn=script.move is not Ant.move or script.play is not Ant.play,
            destroy=script.destroy is not Ant.destroy,
        )


def kind_of(script: "type[Ant]", number: int = 1) -> Kind:
    """A subclass is a kind of its own name. From the second of one name on, they are numbered."""
    suffix = f" #{number}" if number > 1 else ""
    name = script.__name__.strip()[: _LONGEST_NAME - len(suffix)]
    return Kind((name if name and script is not Ant else "ant") + suffix)


class Ant:
    """An ant on a hill. The constructor draws a free number and a free cell, or takes `at`.

    The hill owns its ants: dropping a reference kills nothing. A dead ant keeps its `id`, and its
    actions do nothing. To script an ant, override `choose_move` or `choose_throw`, which choose
    for it, or `move`, `play` or `destroy`, which a run then calls. A `kind` names it, and chooses
    whatever its class does not.
    """

    if not TYPE_CHECKING:
        _hill = _serial = SetByInit()

    def __init__(
        self, hill: "Anthill", at: Cell | None = None, *, kind: Kind | None = None
    ) -> None:
        if not isinstance(getattr(hill, "_core", None), Hill):
            raise ArgumentError(f"an ant's hill must be an Anthill, not {type(hill).__name__}")
        kind = hill._kind_of(type(self)) if kind is None else kind
        expect(kind, "kind", Kind)
        self._hill = hill
        self._serial = hill._core.add(at, kind, Overrides.of(type(self)))
        hill._built[self._serial] = self

    @property
    def hill(self) -> "Anthill":
        """The hill that it belongs to."""
        return self._hill

    @property
    def id(self) -> int:
        """Its number on the map."""
        return self._hill._core.id(self._serial)

    @property
    def position(self) -> Cell | None:
        """(row, col), or None once it is dead."""
        return self._hill._core.position(self._serial)

    @property
    def alive(self) -> bool:
        """Whether it is on the map."""
        return self.position is not None

    @property
    def neighbors(self) -> list["Ant"]:
        """The ants next to it."""
        return [self._hill._ant(serial) for serial in self._hill._core.neighbors(self._serial)]

    @replaceable
    def kind(self) -> str:
        """The name of its kind."""
        return self._hill._core.kind(self._serial)

    @cached_property
    def rng(self) -> random.Random:
        """Its own generator, which the hill's seed decides. It takes nothing from the hill's."""
        self._hill._keep(self)
        return random.Random(self._hill._core.seed_for(self._serial))

    def near(self, radius: int) -> list["Ant"]:
        """The other ants within `radius` steps, nearest first. Walls do not hide them."""
        return [self._hill._ant(serial) for serial in self._hill._core.near(self._serial, radius)]

    def move(self, to: Cell | None = None) -> None:
        """Steps to a free neighboring cell: `to`, or else its own choice. It stays if none is."""
        if to is None:
            self._hill._work(Work.begin_move, self._serial)
        else:
            self._hill._core.move_to(self._serial, to)

    def play(self) -> Duels:
        """Fights its neighbors, and returns the rounds."""
        first_round = self._hill._core.round_count()
        self._hill._work(Work.begin_play, self._serial)
        return duels_from(self._hill._core, first_round)

    def destroy(self) -> None:
        """Clears its number from the map. The end of a `with` block does this too."""
        self._hill._core.destroy(self._serial)

    def choose_move(self, free: Sequence[Cell]) -> Cell:
        """Hook: returns one of the free neighboring cells (there is one), or `position` to stay."""
        return free[self._hill._core.draw(len(free))]

    def choose_throw(self, opponents: Sequence["Ant"]) -> int:
        """Hook: returns its Throw for one round. It cannot see what the others throw in it."""
        return Throw(1 + self._hill._core.draw(3))

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            super().__setattr__(name, value)
            if type(self) is Ant and name not in _HANDLE and vars(self).keys() >= _HANDLE:
                self._hill._keep(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.destroy()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ant):
            return NotImplemented
        return self._hill is other._hill and self._serial == other._serial

    def __hash__(self) -> int:
        return self._serial

    def __reduce__(self) -> tuple[Any, ...]:
        # The serial comes first, so that ants which keep sets of each other can be unpickled.
        blank = blank_ant, (type(self), self._serial)
        return blank if goes_bare(self) else (*blank, self.__getstate__())

    def __repr__(self) -> str:
        where = f"at {self.position}" if self.alive else "(dead)"
        name = type(self).__name__
        kind = self._hill._core.kind(self._serial)
        of_kind = "" if kind == kind_of(type(self)).name else f" of kind {kind!r}"
        return f"<{name} {self.id}{of_kind} {where}>"


def is_only_a_handle(ant: Ant) -> bool:
    """Whether the native hill knows all that there is to it."""
    return type(ant) is Ant and vars(ant).keys() == _HANDLE


def blank_ant(kind: type[Ant], serial: int) -> Ant:
    """A handle to an ant that is already on a hill; the caller sets `_hill`."""
    ant = object.__new__(kind)
    ant._serial = serial
    return ant
