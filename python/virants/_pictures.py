"""Pictures, which need nothing but the package itself."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from virants._core import UNREACHABLE, Board, Game, Scene, write_atomically
from virants._files import StrPath
from virants.errors import ArgumentError

Overlay = str | ArrayLike | None


class Picture:
    """A drawing. It shows itself in a notebook, and saves as SVG or PNG."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._raster = scene, scene.is_raster()

    @cached_property
    def svg(self) -> str:
        """The text of an SVG file."""
        return self._scene.svg()

    @cached_property
    def png(self) -> bytes:
        """The bytes of a PNG file."""
        return self._scene.png(small=False)

    def save(self, path: StrPath) -> None:
        """Writes a .svg or a .png file, by the path's ending."""
        ending = os.path.splitext(path)[1].lower()
        if ending not in (".svg", ".png"):
            raise ArgumentError(f"a picture is saved as .svg or .png, not {os.fspath(path)!r}")
        write_atomically(path, self.png if ending == ".png" else self.svg.encode())

    def _repr_svg_(self) -> str | None:
        return None if self._raster else self.svg

    def _repr_png_(self) -> bytes:
        # Jupyter prefers the SVG, but shows none in a notebook that is not trusted.
        return self._small_png

    @cached_property
    def _small_png(self) -> bytes:
        # One that was unpickled has only its files.
        return self._scene.png(small=True) if hasattr(self, "_scene") else self.png

    def __getstate__(self) -> dict[str, Any]:
        return {"svg": self.svg, "png": self.png, "_raster": self._raster}

    def __eq__(self, other: object) -> bool:
        return self.svg == other.svg if isinstance(other, Picture) else NotImplemented

    def __repr__(self) -> str:
        return f"<Picture, {len(self.svg):,} bytes as SVG>"


class Pictured:
    """Something that shows its picture in a notebook."""

    def picture(self) -> Picture:
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        return self.picture()._repr_svg_()

    def _repr_png_(self) -> bytes:
        return self.picture()._repr_png_()


def of_game(
    game: Game,
    overlay: Overlay = None,
    names: tuple[str, str] | None = ("first player", "second player"),
    notes: Sequence[str] = (),
) -> Picture:
    if isinstance(overlay, str) and overlay == "distances":
        overlay = game.distances()
    if overlay is None or isinstance(overlay, str):
        return Picture(Scene.of_game(game, overlay or "", None, names, notes))
    array: Any = np.ma.asarray(overlay)
    if array.shape != game.board.shape or array.dtype.kind not in "biuf":
        found = f"{array.dtype} {array.shape}"
        raise ArgumentError(f"an overlay is numbers of shape {game.board.shape}, not {found}")
    values = array.astype(float).filled(np.nan)
    # What is false, unreachable or missing leaves its cell as it is.
    if array.dtype in (bool, np.int16):
        values[values == (0 if array.dtype == bool else UNREACHABLE)] = np.nan
    return Picture(Scene.of_game(game, "", values.ravel().tolist(), names, notes))


def of_board(board: Board, overlay: Overlay = None) -> Picture:
    return of_game(Game(board), overlay, names=None)
