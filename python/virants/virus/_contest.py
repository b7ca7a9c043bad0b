"""A contest, from a folder of source files."""

import sys
import warnings
from collections.abc import Iterable

from virants import _core
from virants._files import StrPath
from virants._progress import Stages
from virants.errors import ForfeitWarning
from virants.virus._results import TournamentResult


def contest(
    folder: StrPath,
    *,
    pairs: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    memory_limit_mb: int | None = None,
    sandbox: bool | None = None,
    redo: str | Iterable[str] = (),
    gauntlet: str | None = None,
    review: float | None = None,
    workers: int | None = None,
    progress: bool | None = None,
) -> TournamentResult:
    """Builds and checks `folder/entries`, plays the missing games, and writes the report.

    The first call writes `pairs`, `seed` and the limits to `contest.toml`. After that the file has
    the settings, and an argument replaces one for that call alone. Entries run in the sandbox:
    `sandbox=False` is your word that you trust them all, and is kept for later calls.

    `redo` names entrants to build, check and play afresh. With `gauntlet`, only that entrant's
    games are played and shown, and the contest's own results stay as they are. `review` is the
    seconds to spend comparing a game with perfect play.
    """
    names = [redo] if isinstance(redo, str) else list(redo or ())
    limits = time_limit, memory_limit_mb, sandbox
    with Stages(progress) as bar:
        report = _core.run_contest(
            folder, pairs, seed, *limits, names, gauntlet, review, workers, sys.executable, bar
        )
    for warning in report.forfeit_warnings:
        warnings.warn(warning, ForfeitWarning, stacklevel=2)
    return TournamentResult._of(report)
