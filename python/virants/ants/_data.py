"""What a hill remembers, as arrays."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from virants._arrays import read_only
from virants._core import Hill
from virants._table import Table
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    import pandas

_MAX_FRAME_CELLS = 2**29


class Duels:
    """Rounds of fighting, a row for each pair of throws."""

    def __init__(
        self, tick: NDArray[np.int64], ants: NDArray[np.uint32], throws: NDArray[np.uint8]
    ) -> None:
        self.tick: NDArray[np.int64] = read_only(tick)
        """(P,): when each round was played."""
        self.ants: NDArray[np.uint32] = read_only(ants)
        """(P, 2): the two ants' numbers; in a pair fight, the acting ant is first."""
        self.throws: NDArray[np.uint8] = read_only(throws)
        """(P, 2): what each threw."""

    def _table(self) -> Table:
        (who, whom), (throw, reply) = self.ants.T, self.throws.T
        return Table({"tick": self.tick, "who": who, "whom": whom, "throw": throw, "reply": reply})

    def to_pandas(self) -> "pandas.DataFrame":
        """Columns tick, who, whom, throw (who's) and reply (whom's)."""
        return self._table().to_pandas()

    def __len__(self) -> int:
        return len(self.tick)

    def __iter__(self) -> Any:
        return iter(self._table())

    def __eq__(self, other: object) -> bool:
        return self._table() == other._table() if isinstance(other, Duels) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return Duels, (self.tick, self.ants, self.throws)

    def __repr__(self) -> str:
        return repr(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()


@dataclass(frozen=True, repr=False)
class Throws:
    """GAME: `game[who][whom]` or `game[who, whom]` is the last throw, or 0 if they never met."""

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

    def __repr__(self) -> str:
        who = "who" if self._who is None else self._who
        return f"<GAME[{who}][whom], after {self._hill.round_count()} rounds>"


@dataclass(frozen=True, eq=False)
class Recording:
    """Where every ant was, at some ticks of a run."""

    shape: tuple[int, int]
    """The map's (rows, cols)."""
    _ticks: tuple[int, ...]
    tracks: Table
    """Columns tick, id, row and col: a row for each living ant at each recorded tick."""

    @property
    def ticks(self) -> NDArray[np.int64]:
        """The recorded ticks."""
        return read_only(np.array(self._ticks, np.int64))

    @property
    def frames(self) -> NDArray[np.uint32]:
        """(ticks, rows, cols): MAP at each recorded tick."""
        if len(self) * self.shape[0] * self.shape[1] > _MAX_FRAME_CELLS:
            raise HillError("these frames would take over 2 GiB: use tracks, or a larger every=")
        frames, tracks = np.zeros((len(self), *self.shape), np.uint32), self.tracks
        frame = np.searchsorted(self.ticks, tracks["tick"])
        frames[frame, tracks["row"], tracks["col"]] = tracks["id"]
        return read_only(frames)

    def to_pandas(self) -> "pandas.DataFrame":
        """The tracks."""
        return self.tracks.to_pandas()

    def __len__(self) -> int:
        return len(self._ticks)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Recording) else NotImplemented

    def __repr__(self) -> str:
        return f"<Recording of {len(self)} frames, ticks {self._ticks[0]} to {self._ticks[-1]}>"
