"""Plots on matplotlib. Each draws on `ax`, or on a new figure, and returns the Axes."""

import io
import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from virants import _core, ants, virus
from virants._checks import expect
from virants._core import Picture, write_atomically
from virants._extras import needs_extra
from virants._files import StrPath
from virants._pictures import Overlay
from virants._table import Table
from virants._text import message
from virants.ants._grid import objects
from virants.ants._playback import SUBJECTS, Subject, film
from virants.errors import ArgumentError
from virants.virus._review import blunders

with needs_extra("notebook"):
    from matplotlib import pyplot
    from matplotlib.axes import Axes
    from PIL import Image

__all__ = ["animate", "board", "lead", "population", "ratings", "sweep"]

_RED, _BLUE, _YELLOW, _GREEN = _core.kind_colors()[:4]
_WIDEST_HILL_CAPTION = 440
_RESULT_CENTISECONDS = 300
_LONGEST_CENTISECONDS = 0xFFFF


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        expect(ax, "ax", Axes)
    return ax or pyplot.subplots(figsize=(6.4, 3.6), layout="constrained")[1]


def _image(picture: Picture) -> Image.Image:
    return Image.open(io.BytesIO(picture.png)).convert("RGB")


def board(
    subject: virus.Board | virus.Game | virus.Record | virus.Analysis,
    overlay: Overlay = None,
    ax: Axes | None = None,
) -> Axes:
    """The picture of a board, game, record or analysis."""
    if not hasattr(subject, "picture"):
        expect(subject, "subject", virus.Board, virus.Game, virus.Record, virus.Analysis)
    image, ax = _image(subject.picture(overlay)), _axes(ax)
    ax.imshow(image)
    ax.set_axis_off()
    return ax


def lead(
    game: virus.Game | virus.Record | Table, blunder: float = 4, ax: Axes | None = None
) -> Axes:
    """The lead over a game, or its `review`.

    Moves are marked that changed the result, or lost `blunder` cells or more.
    """
    expect(game, "game", virus.Game, virus.Record, Table, virus.Board)
    table = game if isinstance(game, Table) else virus.review(game)
    if "game" in table and len(set(table["game"])) > 1:
        raise ArgumentError('this review is of many games: plot one, as table[table["game"] == 0]')
    plies, leads, ax = table["ply"], table["lead"], _axes(ax)
    ax.axhline(0, color="gray", linewidth=0.8)
    ax.plot(plies, leads, ":", color=_BLUE, label=None if table["proved"].all() else "estimated")
    ax.plot(plies, np.where(table["proved"], leads, np.nan), color=_BLUE, label="proved")
    marked = blunders(table, blunder)
    for player, marker in enumerate("v^"):
        if len(bad := marked[marked["player"] == player]):
            label = f"{('first', 'second')[player]} player's blunder"
            ax.plot(bad["ply"], bad["lead"], marker, color=(_RED, _GREEN)[player], label=label)
    ax.set(xlabel="ply", ylabel="first player's final lead, in cells")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax


def ratings(result: virus.TournamentResult, ax: Axes | None = None) -> Axes:
    """Each bot's rating with its 95% interval; an arrow marks an end that is open."""
    expect(result, "result", virus.TournamentResult)
    table, ax = result.standings[::-1], _axes(ax)
    for place, row in enumerate(table):
        reach = min(row.elo - row.low, row.high - row.elo)
        ax.plot([row.elo - reach, row.elo + reach], [place, place], color=_BLUE)
        for end, marker, sign in (row.low, "<", -1), (row.high, ">", 1):
            ax.plot(row.elo + sign * reach, place, marker if np.isinf(end) else "|", color=_BLUE)
    ax.plot(table["elo"], range(len(table)), "o", color=_BLUE)
    ax.set_yticks(range(len(table)), [message(name) for name in table["bot"]], parse_math=False)
    ax.set(xlabel="Elo", ylim=(-0.5, len(table) - 0.5))
    return ax


def population(
    hill: ants.Anthill | ants.Ecosystem | ants.EcosystemRecording, ax: Axes | None = None
) -> Axes:
    """The living ants of each kind over time, on logarithmic axes, or the cells of each species."""
    expect(hill, "hill", ants.Anthill, ants.Ecosystem, ants.EcosystemRecording)
    history, ax = hill.history, _axes(ax)
    names = history.columns[2:]
    colors = itertools.cycle(_core.kind_colors())
    if not isinstance(hill, ants.Anthill):
        lines = [ax.plot(history["time"], history[name], color=next(colors))[0] for name in names]
        names = hill._core.species()["labels"]
        ax.set(xlabel="time", ylabel="cells", ylim=(0, None))
    else:
        lines = []
        for name in names or ["population"]:
            # Only the ticks of a change are drawn, so a long run stays light.
            changes = np.diff(history[name], prepend=-1) != 0
            changes[-1] = True
            points = history["tick"][changes], history[name][changes]
            lines += ax.step(*points, where="post", color=next(colors) if names else None)
        ax.set_xscale("symlog", linthresh=1)
        ax.set(xlabel="tick", ylabel="ants", yscale="log")
    if names:
        _legend(ax, lines, names)
    return ax


def _legend(ax: Axes, lines: Sequence[Any], names: Sequence[str]) -> None:
    for text in ax.legend(lines, [message(name) for name in names]).get_texts():
        text.set_parse_math(False)


def _distinct(column: Any) -> list[Any]:
    """Numbers go in order, and labels as they came."""
    values = np.asarray(column)
    return list(dict.fromkeys(values) if values.dtype == object else np.unique(values))


def sweep(
    table: Table, x: str, y: str = "ticks", by: str | None = None, ax: Axes | None = None
) -> Axes:
    """The mean of `y` against `x`, with two standard errors; a line for each value of `by`.

    A run in which one of these is NaN or None is left out.
    """
    if not hasattr(table, "__getitem__") or isinstance(table, str):  # a DataFrame serves too
        expect(table, "table", Table)
    table = Table({name: np.asarray(table[name]) for name in (x, y, by) if name is not None})
    for name in table.columns:
        if isinstance(table[name][0] if len(table) else None, np.ndarray):
            raise ArgumentError(f"{name} has an array for each run, and this plot needs a number")
    is_known = [[*map(_is_known, table[name])] for name in table.columns]
    table = table[np.flatnonzero(np.all(is_known, axis=0))]
    if not len(table):
        raise ArgumentError(f"no run has a value for {' and '.join(table.columns)}")
    groups = {"": table} if by is None else {}
    if by is not None:
        groups = {f"{by} = {key}": table[_equals(table[by], key)] for key in _distinct(table[by])}
    ax = _axes(ax)
    lines = []
    for label, group in groups.items():
        xs = _distinct(group[x])
        samples = [group[y][_equals(group[x], value)].astype(float) for value in xs]
        errors = [2 * it.std(ddof=1) / len(it) ** 0.5 if len(it) > 1 else np.nan for it in samples]
        places = xs if isinstance(xs[0], np.generic) else [message(str(it)) for it in xs]
        style = "o-" if places is xs else "o"
        means = [*map(np.mean, samples)]
        lines.append(ax.errorbar(places, means, errors, fmt=style, capsize=3, label=label))
    ax.set(xlabel=x, ylabel=f"mean {y}")
    for text in ax.get_xticklabels() if np.asarray(table[x]).dtype == object else []:
        text.set_parse_math(False)
    if by is not None:
        _legend(ax, lines, list(groups))
    return ax


def _is_known(value: object) -> bool:
    return value is not None and not (isinstance(value, float | np.floating) and np.isnan(value))


def _equals(column: Any, value: object) -> NDArray[np.bool_]:
    """A value that is a sequence is compared whole."""
    return np.asarray(np.asarray(column) == objects([value]))


def animate(
    subject: virus.Game | virus.Record | Subject,
    path: StrPath,
    fps: float = 8,
    frames: int = 150,
    *,
    every: int | None = None,
) -> None:
    """Writes a GIF of a game or a recording, or of a copy of a hill's or an ecosystem's run.

    All but a game are shown in at most `frames` frames, `every` ticks, recorded frames or units of
    time apart. By default a hill speeds up as its ants thin out, a recording is shown to its end,
    and an ecosystem takes a unit a frame. The last frame stays for 3 s.
    """
    expect(subject, "subject", virus.Game, virus.Record, *SUBJECTS)
    if every is not None and (every := _core.natural(every)) == 0:
        raise ArgumentError("every must be at least 1")
    if not 0 < fps <= 50 or frames < 1:
        raise ArgumentError(
            f"fps is above 0 and at most 50, and frames at least 1: {fps}, {frames}"
        )
    if not str(path).lower().endswith(".gif"):
        raise ArgumentError(f"an animation is saved as .gif, not {str(path)!r}")
    pictures: Iterable[Picture]
    is_raster = False
    if isinstance(subject, SUBJECTS):
        scene = subject.picture()._scene
        pictures = film(subject, _core.natural(frames), every)
        size = max(scene.size()[0], _WIDEST_HILL_CAPTION), scene.size()[1]
        is_raster = scene.is_raster()
    else:
        pictures = _game_pictures(subject)
        # A longer caption widens a small picture, and a forfeit adds a line.
        widths, heights = zip(*(picture._scene.size() for picture in pictures), strict=True)
        size = max(widths), max(heights)
    animation = _core.Animation(size, is_raster)
    centiseconds = min(round(100 / fps), _LONGEST_CENTISECONDS)
    for picture, following in itertools.pairwise(itertools.chain(pictures, [None])):
        assert picture is not None
        delay = centiseconds if following else max(centiseconds, _RESULT_CENTISECONDS)
        animation.add(picture._scene, delay)
    write_atomically(path, animation.finish())


def _game_pictures(subject: virus.Game | virus.Record) -> list[Picture]:
    if isinstance(subject, virus.Record):
        return [subject._picture_at(position) for position in subject.replay()]
    return [subject.at(ply).picture() for ply in range(subject.ply + 1)]
