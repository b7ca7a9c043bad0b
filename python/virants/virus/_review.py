"""What each move of a game cost."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from typing import Any

from virants import _core
from virants._bulk import journal, run_job
from virants._checks import expect
from virants._core import BLUNDER_CELLS, Board, Budget, Game, RecordData
from virants._files import StrPath
from virants._progress import Progress
from virants._table import Columns, Table, arrays_of, html_text
from virants.virus._records import Record, Records
from virants.virus._results import MatchResult, TournamentResult
from virants.virus._solver import as_game


class Review(Table):
    """A table that opens with the moves that changed the result, and the cells lost."""

    summary: str
    """That opening, as text."""

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), {"summary": self.summary}

    def __repr__(self) -> str:
        return f"{self.summary}\n{super().__repr__()}"

    def _repr_html_(self) -> str:
        opening = html_text(self.summary)
        moves = super()._repr_html_()
        return f"{opening}<details><summary>The table of moves</summary>{moves}</details>"


def blunders(review: Table, cells: float = BLUNDER_CELLS) -> Table:
    """The moves that are proved to have changed the result, or to have lost this many cells."""
    # An earlier release's table has no such column.
    changed = review["change"] != "" if "change" in review else False
    return review[(review["lost"] >= cells) | changed]


def _review_of(summary: str, columns: Columns, is_of_one_game: bool) -> Review:
    arrays = arrays_of(columns)
    if is_of_one_game:
        del arrays["game"]
    table = Review(arrays)
    table.summary = summary
    return table


def _played(game: Game | Board | Record) -> Game | RecordData:
    expect(game, "a game to review", Game, Record, Board)
    return game._data if isinstance(game, Record) else as_game(game)


def review_one(
    game: Game | Record,
    margin: bool,
    budget: Budget,
    progress: Callable[[int], object],
    desk: _core.Desk | None = None,
) -> Review:
    report = _core.review(_played(game), margin, budget, progress, desk)
    return _review_of(**report, is_of_one_game=True)


def review(
    game: Game | Record | MatchResult | TournamentResult | Iterable[Game | Record],
    seconds: float | None = None,
    threads: int = 1,
    *,
    margin: bool = True,
    nodes: int | None = None,
    memory_mb: int = 256,
    workers: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Review:
    """Proves what every move cost, in a game, a record, or many.

    It gives up after 60 s a game, or after `seconds` (or else `nodes`) for each move. Without
    `margin` it is much quicker, and only finds the moves that changed the result.

    The table opens with those moves, and the cells lost in each phase. Its columns are ply (the
    moves before it), player, played, best, lost (the cells of final lead that the player gave up),
    lead (the first player's, before the move), proved, bot, before and after (who is proved to
    win), phase, and change (such as "a win into a draw"). In a row that is not proved, lost is what
    is proved to be lost at least, best is a move that keeps that much, and lead is an estimate. Of
    many games it also has game, a place in their list.
    """
    budget = Budget(seconds if nodes is None else None, nodes, threads, memory_mb)
    if isinstance(game, str | os.PathLike):
        expect(game, "game", Game, Record, Records, MatchResult, TournamentResult)
    games: Any = game.records if isinstance(game, MatchResult | TournamentResult) else game
    is_one = not isinstance(games, Iterable)
    given_out = journal(out, resume)
    if is_one and out is None and executor is None:
        played = _played(games)
        ply = (played if isinstance(played, Game) else played.game()).ply
        with Progress("move", ply, progress) as bar:
            return review_one(games, margin, budget, bar)
    subjects = list(map(_played, [games] if is_one else games))
    open_job = partial(_core.open_review, subjects, margin, budget, given_out)
    report = run_job(open_job, unit="game", workers=workers, executor=executor, progress=progress)
    return _review_of(**report, is_of_one_game=is_one)
