"""Refereed games: one, a match, or a round robin."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from virants import _core
from virants._bulk import run_job
from virants._core import Board, Rules
from virants._files import StrPath
from virants.errors import ArgumentError, ForfeitWarning
from virants.virus._entrants import Bot, entrants
from virants.virus._records import Record, Records
from virants.virus._results import MatchResult, TournamentResult


def play(
    first: Bot,
    second: Bot,
    board: Board | None = None,
    rules: Rules | None = None,
    *,
    seed: int | None = None,
    time_limit: float | None = None,
) -> Record:
    """Plays one game, on `board` or else the random board of `seed`.

    `time_limit` is the wall time for a move. Without it a Program has 1 s, and others no limit.
    A bot that raises, returns no color or breaks the protocol forfeits, with a warning.
    """
    seed = _core.seed_for_journal(seed, None)
    one, other = entrants([(None, first), (None, second)])
    board = Board.random(seed) if board is None else board
    record = Records(_core.play((one, other), board, rules or Rules(), seed, time_limit))[0]
    if fault := record.fault:
        _warn(f"{record.bots[fault.player]} forfeited: it {fault.detail}", stacklevel=3)
    return record


def match(
    bot: Bot,
    opponent: Bot,
    pairs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    *,
    rules: Rules | None = None,
    boards: Iterable[Board] | None = None,
    rows: int = 16,
    cols: int = 20,
    sprt: Sequence[float] | None = None,
    workers: int | None = None,
    out: StrPath | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> MatchResult:
    """Plays `pairs` boards, each from both seats: 50 by default, or one for each of `boards`.

    `sprt=(elo0, elo1)` or `(elo0, elo1, alpha, beta)` stops as soon as it is clear which of the
    two differences holds; `pairs` is then a ceiling, 100,000 by default. `out` is a file that
    gets every game, and from which a killed run resumes.
    """
    if sprt is not None and len(sprt) not in (2, 4):
        raise ArgumentError(f"sprt is (elo0, elo1) or (elo0, elo1, alpha, beta), not {sprt!r}")
    given = _listed(boards)
    if pairs is None:
        pairs = len(given) if given is not None else 50 if sprt is None else 100_000
    test = None if sprt is None else (*sprt, 0.05, 0.05)[:4]
    terms = (pairs, _core.seed_for_journal(seed, out), time_limit, test)
    bots = entrants([(None, bot), (None, opponent)])
    arguments = (bots, (given, rows, cols), rules or Rules(), terms)
    return MatchResult._from_report(*_contest(0, arguments, workers, out, executor, progress))


def tournament(
    bots: Mapping[str, Bot] | Iterable[Bot] | StrPath,
    pairs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    *,
    rules: Rules | None = None,
    boards: Iterable[Board] | None = None,
    rows: int = 16,
    cols: int = 20,
    workers: int | None = None,
    out: StrPath | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> TournamentResult:
    """A round robin of a dict of bots by name, a list of them, or a roster file.

    Every two play the same `pairs` boards (10 by default) from both seats. The rest is as `match`.
    """
    named: Iterable[tuple[str | None, Bot]]
    if isinstance(bots, str | os.PathLike):
        named = _core.read_roster(bots, sys.executable)
    else:
        named = bots.items() if isinstance(bots, Mapping) else ((None, bot) for bot in bots)
    given = _listed(boards)
    if pairs is None:
        pairs = 10 if given is None else len(given)
    terms = (pairs, _core.seed_for_journal(seed, out), time_limit, None)
    arguments = (entrants(named), (given, rows, cols), rules or Rules(), terms)
    return TournamentResult._from_report(*_contest(1, arguments, workers, out, executor, progress))


def _listed(boards: Iterable[Board] | None) -> list[Board] | None:
    return [boards] if isinstance(boards, Board) else None if boards is None else list(boards)


def _contest(
    view: int,
    arguments: tuple[Any, ...],
    workers: int | None,
    out: StrPath | None,
    executor: Executor | None,
    progress: bool | None,
) -> tuple[dict[str, Any], str, Records]:
    """The report, as a match (view 0) or a tournament (view 1), its text, and the games."""
    *views, kept = run_job(
        _core.open_contest,
        arguments,
        unit="game",
        workers=workers,
        out=out,
        executor=executor,
        progress=progress,
    )
    (data, text), whole = views[view], json.loads(views[1][0])
    for row in whole["forfeits"]:
        _warn(f"{row['bot']} forfeited {row['games']}; in the first it {row['first']}", 4)
    source = kept if out is None else (os.path.abspath(out), whole["games"])
    return json.loads(data), text, Records(source)


def _warn(message: str, stacklevel: int) -> None:
    warnings.warn(message, ForfeitWarning, stacklevel)
