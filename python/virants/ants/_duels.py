"""The rounds that a hill remembers: their log, and GAME."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from virants._arrays import read_only
from virants._core import Hill, HillTables
from virants._table import Row, Table
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    import pandas

_SIGNS = (None, "rock", "scissors", "paper")
_MOST_ANTS_SHOWN = 24
_MAX_ARRAY_SIDE = 2**14


class Duel(Row):
    """One round: tick, who, whom, throw and reply. It prints as a sentence."""

    def __str__(self) -> str:
        who, whom = f"ant {self.who}", f"ant {self.whom}"
        throw, reply = _SIGNS[self.throw], _SIGNS[self.reply]
        if throw == reply:
            return f"Tick {self.tick}: {who} and {whom} both throw {throw}."
        verb = "beats" if self.throw % 3 + 1 == self.reply else "loses to"
        return f"Tick {self.tick}: {who}'s {throw} {verb} {whom}'s {reply}."

    __repr__ = __str__


class Duels:
    """Rounds of fighting, a row for each pair of throws. `duels[i]` prints as a sentence."""

    def __init__(
        self,
        tick: NDArray[np.int64],
        ants: NDArray[np.uint32],
        throws: NDArray[np.uint8],
        kinds: NDArray[np.object_] | None = None,
    ) -> None:
        self.tick: NDArray[np.int64] = read_only(tick)
        """(P,): when each round was played."""
        self.ants: NDArray[np.uint32] = read_only(ants)
        """(P, 2): the two ants' numbers; in a pair fight, the acting ant is first."""
        self.throws: NDArray[np.uint8] = read_only(throws)
        """(P, 2): what each threw."""
        self.kinds: NDArray[np.object_] | None = None if kinds is None else read_only(kinds)
        """(P, 2): the names of their kinds, or None if the hill has only plain ants."""

    def _table(self) -> Table:
        who, whom = self.ants.T
        throw, reply = self.throws.T
        columns = {"tick": self.tick, "who": who, "whom": whom, "throw": throw, "reply": reply}
        if self.kinds is not None:
            columns |= {"who_kind": self.kinds[:, 0], "whom_kind": self.kinds[:, 1]}
        return Table(columns)

    def to_pandas(self) -> "pandas.DataFrame":
        """Columns tick, who, whom, throw (who's), reply (whom's), and the kinds of each, if any."""
        return self._table().to_pandas()

    @overload
    def __getitem__(self, key: int) -> Duel: ...
    @overload
    def __getitem__(self, key: slice | NDArray[Any]) -> "Duels": ...
    def __getitem__(self, key: int | slice | NDArray[Any]) -> "Duel | Duels":
        if isinstance(key, int | np.integer):
            if not -len(self) <= key < len(self):
                raise IndexError(f"there are {len(self)} rounds, so none is at {key}")
            return Duel(**vars(self._table()[key]))
        kinds = None if self.kinds is None else self.kinds[key]
        return Duels(self.tick[key], self.ants[key], self.throws[key], kinds)

    def __len__(self) -> int:
        return len(self.tick)

    def __iter__(self) -> Iterator[Duel]:
        return (Duel(**vars(row)) for row in self._table())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Duels):
            return NotImplemented
        return self._table() == other._table()

    def __reduce__(self) -> tuple[Any, ...]:
        return Duels, (self.tick, self.ants, self.throws, self.kinds)

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()


def kind_names(hill: Hill, numbers: NDArray[Any]) -> NDArray[np.object_]:
    names: NDArray[np.object_] = np.array(hill.kinds(), object)[numbers]
    return names


def duels_from(hill: Hill, first_round: int) -> Duels:
    rounds = HillTables(hill).rounds(first_round)
    kinds = None if rounds["kinds"] is None else kind_names(hill, rounds["kinds"])
    return Duels(rounds["tick"], rounds["ants"], rounds["throws"], kinds)


@dataclass(frozen=True, repr=False)
class Throws:
    """GAME: `game[who][whom]` or `game[who, whom]` is the last throw, or 0 if they never met.

    It prints the part for the ants that fought last, and `numpy.array(game)` is all of it.
    """

    _hill: Hill
    _who: int | None = None

    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    @overload
    def __getitem__(self, key: int) -> Any: ...
    def __getitem__(self, key: int | tuple[int, int]) -> "int | Throws":
        ids = (key if isinstance(key, tuple) else (key,)) if self._who is None else (self._who, key)
        match ids:
            case (who, whom):
                return self._hill.last_throw(who, whom)
            case (who,):
                self._hill.last_throw(who, who)  # a bad number fails here, not one index later
                return Throws(self._hill, who)
        raise ArgumentError(f"GAME is indexed by two ants' numbers, not {key!r}")

    # It is sparse, and Python would otherwise iterate it by indexing from 0.
    __iter__ = None

    def _pairs(self) -> NDArray[np.uint32]:
        """The numbers in each round that bears on it, the latest first."""
        pairs: NDArray[np.uint32] = HillTables(self._hill).rounds(0)["ants"][::-1]
        return pairs if self._who is None else pairs[(pairs == self._who).any(axis=1)]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        side = self._hill.settings()["max_id"] + 1
        if side > _MAX_ARRAY_SIDE:
            raise HillError(
                f"GAME is an array only for a max_id below {_MAX_ARRAY_SIDE}: use duels"
            )
        array = np.zeros((side, side), dtype or np.uint8)
        for who, whom in np.unique(self._pairs(), axis=0).tolist():
            array[who, whom] = self._hill.last_throw(who, whom)
            array[whom, who] = self._hill.last_throw(whom, who)
        return array if self._who is None else array[self._who]

    def __repr__(self) -> str:
        numbers, firsts = np.unique(self._pairs(), return_index=True)
        shown = sorted(numbers[np.argsort(firsts)[:_MOST_ANTS_SHOWN]].tolist())
        name = f"GAME[{'who' if self._who is None else self._who}][whom]"
        if not shown:
            return f"{name} is 0 everywhere: nobody has thrown"
        whos = shown if self._who is None else [self._who]
        rows = [[who, *(self._hill.last_throw(who, whom) for whom in shown)] for who in whos]
        width = len(str(shown[-1]))
        lines = [" ".join(f"{cell:>{width}}" for cell in row) for row in [["", *shown], *rows]]
        part = f", among the last {len(shown)} of {len(numbers)} ants to fight"
        title = f"{name}{part * (len(numbers) > len(shown))}: 1 rock, 2 scissors, 3 paper"
        return "\n".join([title, *lines])
