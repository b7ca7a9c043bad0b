"""A Python bot as a program that speaks the protocol."""

import functools
import os
import sys
import threading

from virants import _core
from virants._core import Rules
from virants.virus._entrants import Bot, entrant


@functools.cache
def reserve_stdout() -> int:
    """Returns standard output, and sends all other printing, native code's too, to stderr."""
    moves = os.dup(1)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return moves


_served = threading.Event()


def has_served() -> bool:
    """Whether this process has already played its game."""
    return _served.is_set()


def serve(bot: Bot, rules: Rules | None = None, time_limit: float | None = None) -> None:
    """Plays one game over the contest protocol, on standard input and output.

    The rules and the time limit default to the VIRANTS_* variables that the referee sets, and then
    to the contest's. From here on, whatever the process prints goes to standard error. Bad input,
    or an error in the bot, ends the process with a message and status 1.
    """
    _served.set()
    if problem := _core.serve(entrant(bot), rules, time_limit, reserve_stdout()):
        raise SystemExit(problem)
