"""Pictures, which need nothing but the package itself."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from virants._core import Game, Picture, Scene

Overlay = str | ArrayLike | None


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
    return Picture(Scene.of_game(game, overlay, names, notes))
