"""A run that can be played back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from virants._arrays import read_only
from virants._core import Hill, HillTables, Picture, Scene
from virants._table import Table
from virants.ants._duels import kind_names
from virants.errors import ArgumentError, HillError

if TYPE_CHECKING:
    import pandas

    from virants._core import _Frame

_MAX_FRAME_CELLS = 2**29
_PLACES = ("id", "row", "col")


def check_frame(frame: object, frames: int) -> None:
    if not isinstance(frame, int | np.integer) or not -frames <= frame < frames:
        raise ArgumentError(f"frame must be from 0 to {frames - 1}, not {frame!r}")


@dataclass(frozen=True, eq=False)
class Recording:
    """Where every ant was, at some ticks of a run. `widgets.Hill` and `plots.animate` play it."""

    shape: tuple[int, int]
    """The map's (rows, cols)."""
    _ticks: tuple[int, ...]
    tracks: Table
    """Columns tick, id, row, col and any kind: a row for each living ant at each recorded tick."""
    _kinds: tuple[str, ...] = ()
    _walls: NDArray[np.bool_] | None = None
    _victories: tuple[NDArray[np.uint32], ...] = ()
    """For each frame, the fights since the one before."""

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

    def picture(self, frame: int = -1) -> Picture:
        """One frame, by its place among `ticks`, with the fights since the frame before."""
        check_frame(frame, len(self))
        tick = self._ticks[frame]
        ants = self.tracks[slice(*np.searchsorted(self.tracks["tick"], [tick, tick + 1]))]
        numbers = {name: number for number, name in enumerate(self._kinds)}
        kinds = [numbers[name] for name in ants["kind"]] if numbers else [0] * len(ants)
        fields: _Frame = {
            "shape": self.shape,
            "walls": self._walls,
            "kinds": self._kinds,
            "tick": tick,
            "ants": np.array([*(ants[name] for name in _PLACES), kinds], np.int64).T,
            "victories": self._victories[frame].tolist() if self._victories else [],
        }
        return Picture(Scene.of_frame(fields))

    def to_pandas(self) -> "pandas.DataFrame":
        """The tracks."""
        return self.tracks.to_pandas()

    def __len__(self) -> int:
        return len(self._ticks)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Recording):
            return NotImplemented
        arrays = zip(
            [self._walls, *self._victories], [other._walls, *other._victories], strict=False
        )
        is_alike = (self.shape, self._ticks, self._kinds) == (
            other.shape,
            other._ticks,
            other._kinds,
        )
        is_same = all(
            np.array_equal(np.asarray(ours), np.asarray(theirs)) for ours, theirs in arrays
        )
        return is_alike and is_same and self.tracks == other.tracks

    def __repr__(self) -> str:
        return f"<Recording of {len(self)} frames, ticks {self._ticks[0]} to {self._ticks[-1]}>"


class Recorder:
    """Takes a frame of a hill as it is made, and at each call of `take`."""

    def __init__(self, hill: Hill) -> None:
        self._hill = hill
        self._tables = HillTables(hill)
        self._positions: dict[int, dict[str, Any]] = {}
        self._victories: dict[int, NDArray[np.uint32]] = {}
        self._first_new_tick = hill.tick()
        self.take()

    def take(self) -> None:
        tick = self._hill.tick()
        self._positions[tick] = self._tables.positions()
        self._victories[tick] = self._tables.victories(min(self._first_new_tick, tick))
        self._first_new_tick = tick + 1

    def finish(self) -> Recording:
        hill, frames = self._hill, self._positions.values()

        def joined(name: str) -> NDArray[np.int64]:
            return np.concatenate([frame[name] for frame in frames], dtype=np.int64)

        ticks = np.repeat(list(self._positions), [len(frame["id"]) for frame in frames])
        columns: dict[str, Any] = {"tick": ticks} | {name: joined(name) for name in _PLACES}
        if hill.has_kinds():
            columns["kind"] = kind_names(hill, joined("kind"))
        settings = hill.settings()
        return Recording(
            (settings["rows"], settings["cols"]),
            tuple(self._positions),
            Table(columns, hill.seed()),
            tuple(hill.kinds()) if hill.has_kinds() else (),
            self._tables.walls() if hill.has_walls() else None,
            tuple(self._victories.values()),
        )
