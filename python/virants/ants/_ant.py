"""One ant, with the exercise's four duties."""

from collections.abc import Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Self

from virants._core import Hill
from virants.ants._built import goes_bare
from virants.ants._data import Duels
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    from virants.ants._hill import Anthill

Cell = tuple[int, int]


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


class Ant:
    """An ant on a hill. The constructor draws a free number and a free cell, or takes `at`.

    The hill owns its ants: dropping a reference kills nothing. A dead ant keeps its `id`, and its
    actions do nothing. To script an ant, override `choose_move`, `choose_throw` or both.
    """

    if not TYPE_CHECKING:
        _hill = _serial = SetByInit()

    def __init__(self, hill: "Anthill", at: Cell | None = None) -> None:
        if not isinstance(getattr(hill, "_core", None), Hill):
            raise ArgumentError(f"an ant's hill must be an Anthill, not {type(hill).__name__}")
        self._hill = hill
        self._serial = hill._core.add(
            at,
            type(self).choose_move is not Ant.choose_move,
            type(self).choose_throw is not Ant.choose_throw,
        )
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

    def move(self, to: Cell | None = None) -> None:
        """Steps to a free neighboring cell: `to`, or else its own choice. It stays if none is."""
        if to is None:
            self._hill._work("move", self._serial)
        else:
            self._hill._core.move_to(self._serial, to)

    def play(self) -> Duels:
        """Fights its neighbors, and returns the rounds."""
        first_round = self._hill._core.round_count()
        self._hill._work("play", self._serial)
        return Duels(**self._hill._core.rounds(first_round))

    def destroy(self) -> None:
        """Clears its number from the map. The end of a `with` block does this too."""
        self._hill._core.destroy(self._serial)

    def choose_move(self, free: Sequence[Cell]) -> Cell:
        """Hook: returns one of the free neighboring cells, of which there is at least one."""
        return free[self._hill._core.draw(len(free))]

    def choose_throw(self, opponents: Sequence["Ant"]) -> int:
        """Hook: returns its Throw for one round. It cannot see what the others throw in it."""
        return Throw(1 + self._hill._core.draw(3))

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
        return f"<{type(self).__name__} {self.id} {where}>"


def blank_ant(kind: type[Ant], serial: int) -> Ant:
    """A handle to an ant that is already on a hill; the caller sets `_hill`."""
    ant = object.__new__(kind)
    ant._serial = serial
    return ant
