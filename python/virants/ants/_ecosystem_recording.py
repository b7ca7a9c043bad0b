"""An ecosystem's run that can be played back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from virants._arrays import read_only
from virants._core import Habitat, Picture, Scene
from virants._table import Table
from virants.ants._recording import check_frame

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False, repr=False)
class EcosystemRecording:
    """An ecosystem's map at some times of a run. `widgets.Hill` and `plots.animate` play it."""

    history: Table
    """The columns of the ecosystem's own history, with a row for each frame."""
    _frames: NDArray[np.uint8]
    _core: Habitat
    """It has the names and the walls."""

    @property
    def shape(self) -> tuple[int, int]:
        """The map's (rows, cols)."""
        return self._core.shape()

    @property
    def times(self) -> NDArray[np.float64]:
        """The recorded times."""
        return self.history["time"]

    @property
    def frames(self) -> NDArray[np.uint8]:
        """(times, rows, cols): the map at each recorded time."""
        return read_only(self._frames)

    def picture(self, frame: int = -1) -> Picture:
        """One frame, by its place among `times`."""
        check_frame(frame, len(self))
        core = self._core.with_cells(self._frames[frame].astype(np.int64))
        return Picture(Scene.of_ecosystem(core, self.times[frame]))

    def to_pandas(self) -> "pandas.DataFrame":
        """The history."""
        return self.history.to_pandas()

    def __len__(self) -> int:
        return len(self._frames)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EcosystemRecording):
            return NotImplemented
        return self.history == other.history and np.array_equal(self._frames, other._frames)

    def __repr__(self) -> str:
        first, last = self.times[[0, -1]]
        return f"<EcosystemRecording of {len(self)} frames, time {first:g} to {last:g}>"
