"""Refereed games: one, a match, or a round robin."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial

from virants import _core
from virants._bulk import journal, run_job
from virants._checks import expect
from virants._core import Board, Game, Report, Rules, Schedule
from virants._files import StrPath
from virants._parcel import refuse_initializer
from virants.errors import ForfeitWarning
from virants.virus._entrants import Bot, Scripted, entrants
from virants.virus._records import Record
from virants.virus._results import MatchResult, TournamentResult
from virants.virus._solver import as_game

Boards = Iterable[Board | Game] | Board | Game | StrPath | None


def play(
    first: Bot,
    second: Bot,
    board: Board | Game | None = None,
    rules: Rules | None = None,
    *,
    seed: int | None = None,
    time_limit: float | None = None,
    strict: bool = False,
) -> Record:
    """Plays one game, from a board or a position, or else on the random board of `seed`.

    `time_limit` is the wall time for a move. Without it a Program has 1 s, and others no limit.
    A bot that raises, returns no color or breaks the protocol forfeits, with a warning. With
    `strict` its own exception is raised instead, or MoveError for any other fault.
    """
    seed = _core.seed_for_journal(seed, None)
    one, other = entrants([(None, first), (None, second)])
    start = as_game(Board.random(seed) if board is None else board, rules)
    played = _core.play(one, other, start, seed, time_limit, strict)
    if warning := played.warning():
        warnings.warn(warning, ForfeitWarning, stacklevel=2)
    return Record._of(played)


def match(
    bot: Bot,
    opponent: Bot,
    pairs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    *,
    rules: Rules | None = None,
    boards: Boards = None,
    rows: int = 16,
    cols: int = 20,
    sprt: Sequence[float] | None = None,
    strict: bool = False,
    workers: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> MatchResult:
    """Plays `pairs` boards, each from both seats: 50 by default, or one for each of `boards`.

    `boards` is a list of boards or positions, a file of them, or "fair" for the proved draws, of
    which the seed picks `pairs`. `strict` is as in `play`.

    `sprt=(elo0, elo1)` or `(elo0, elo1, alpha, beta)` stops as soon as it is clear which of the
    two differences holds; `pairs` is then a ceiling, 100,000 by default. `out` is a file that
    gets every game, and from which a killed run goes on. Where that cannot tell whether a bot has
    changed, `resume=True` is your word that it has not.
    """
    seed = _core.seed_for_journal(seed, out)
    schedule = Schedule(pairs, seed, time_limit, rules, _listed(boards), rows, cols, strict)
    bots = entrants([(None, bot), (None, opponent)])
    open_job = partial(_core.open_match, bots, schedule, sprt, journal(out, resume))
    return MatchResult._of(*_play_all(open_job, bots, workers, out, executor, progress))


def tournament(
    bots: Mapping[str, Bot] | Iterable[Bot] | StrPath,
    pairs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    *,
    rules: Rules | None = None,
    boards: Boards = None,
    rows: int = 16,
    cols: int = 20,
    gauntlet: str | None = None,
    strict: bool = False,
    workers: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> TournamentResult:
    """A round robin of a dict of bots by name, a list of them, or a roster file.

    Every two play the same `pairs` boards (10 by default) from both seats. With `gauntlet`,
    only the games of the bot with that name are played. The rest is as `match`.
    """
    if isinstance(bots, str | os.PathLike):
        entered = _core.read_roster(bots, sys.executable)
    else:
        entered = entrants(bots.items() if isinstance(bots, Mapping) else ((None, b) for b in bots))
    seed = _core.seed_for_journal(seed, out)
    schedule = Schedule(pairs, seed, time_limit, rules, _listed(boards), rows, cols, strict)
    open_job = partial(_core.open_tournament, entered, schedule, gauntlet, journal(out, resume))
    return TournamentResult._of(*_play_all(open_job, entered, workers, out, executor, progress))


def _listed(boards: Boards) -> list[Board | Game] | StrPath | None:
    if boards is None or isinstance(boards, str | os.PathLike):
        return boards
    starts = list(boards) if isinstance(boards, Iterable) else [boards]
    for start in starts:
        expect(start, "each of boards", Board, Game)
    return starts


def _play_all(
    open_job: Callable[[], _core.Bulk[Report]],
    bots: list[_core.Entrant],
    workers: int | None,
    out: StrPath | None,
    executor: Executor | None,
    progress: bool | None,
) -> tuple[Report, str | None]:
    """Returns the report, and the journal's whole path."""
    if any(isinstance(one.bot, Scripted) for one in bots):
        refuse_initializer(executor)
    path = None if out is None else os.path.abspath(out)
    report = run_job(open_job, unit="game", workers=workers, executor=executor, progress=progress)
    for warning in report.forfeit_warnings:
        warnings.warn(warning, ForfeitWarning, stacklevel=3)
    return report, path
