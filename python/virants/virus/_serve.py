"""A Python bot as a contest entry."""

import functools
import os
import sys

from virants import _core
from virants._core import Rules
from virants.errors import ArgumentError
from virants.virus._entrants import Bot, entrants


@functools.cache
def reserve_stdout() -> int:
    """Returns standard output, and sends all other printing, native code's too, to stderr."""
    moves = os.dup(1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return moves


def _number(variable: str, default: int) -> int | float:
    text = os.environ.get(variable) or str(default)
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise ArgumentError(f"{variable} must be a number, not {text!r}") from None


def serve(bot: Bot, rules: Rules | None = None, time_limit: float | None = None) -> None:
    """Plays one game over the contest protocol, on standard input and output.

    The rules and the time limit default to the VIRANTS_* variables that the referee sets, and then
    to the contest's. From here on, whatever the process prints goes to standard error. Bad input,
    or an error in the bot, ends the process with a message and status 1.
    """
    if rules is None:
        capture = os.environ.get("VIRANTS_CAPTURE") or "adjacent"
        layout = os.environ.get("VIRANTS_LAYOUT") or "odd-r"
        rules = Rules(capture, layout, _number("VIRANTS_MOVE_LIMIT", 100))  # type: ignore[arg-type]
    limit = _number("VIRANTS_TIME_LIMIT", 1) if time_limit is None else time_limit
    seed = _number("VIRANTS_SEED", _core.seed_for_journal(None, None))
    [entrant] = entrants([(None, bot)])
    if problem := _core.serve(entrant, rules, (limit, seed), (0, reserve_stdout())):
        raise SystemExit(problem)
