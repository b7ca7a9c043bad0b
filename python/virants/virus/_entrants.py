"""Whatever users pass as a bot, in the form that the native referee takes."""

import copy
import functools
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterable
from types import CodeType
from typing import Any, SupportsIndex

from virants import _core
from virants._core import Engine, Game, NativeBot, Program
from virants.errors import ArgumentError

Bot = Callable[[Game], SupportsIndex | str] | Program | str
"""A callable from Game to color, a Program, or a BOT as the command line writes it."""


class Scripted:
    """A Python callable, with what the referee needs to know of it."""

    def __init__(self, bot: Callable[[Game], object]) -> None:
        self.bot = bot
        self.description = f"{_name(bot)} {_fingerprint(bot)}"

    @property
    def owner(self) -> Any:
        """The object that holds the bot's state: for `player.move`, the player."""
        return self.bot.__self__ if inspect.ismethod(self.bot) else self.bot

    def identity(self) -> int:
        return id(self.owner)

    def new_game(self, seat: int, seed: int, time_limit: float | None) -> None:
        if hasattr(self.owner, "new_game"):
            self.owner.new_game(seat, seed, time_limit)


def _name(bot: object) -> str:
    bot = bot.func if isinstance(bot, functools.partial) else bot
    name = getattr(bot, "name", None)
    return name if isinstance(name, str) else getattr(bot, "__name__", type(bot).__name__)


def _fingerprint(bot: object) -> str:
    """Changes when the bot's own code does, so that a journal is not resumed with an edited bot."""

    def content(value: object) -> object:
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, [content(part) for part in value.co_consts]
        if isinstance(value, tuple):
            return [content(part) for part in value]
        if isinstance(value, frozenset):
            return sorted(map(repr, value))
        # The repr of most other things holds an address, which differs from run to run.
        return (
            value if isinstance(value, int | float | str | bytes | None) else type(value).__name__
        )

    bound: tuple[object, ...] = ()
    if isinstance(bot, functools.partial):
        bound = bot.args, tuple(sorted(bot.keywords.items()))
        bot = bot.func
    function = bot if hasattr(bot, "__code__") else type(bot).__call__
    parts = getattr(function, "__code__", None), getattr(function, "__defaults__", None), bound
    return hashlib.sha256(repr(content(parts)).encode()).hexdigest()[:12]


def entrants(named_bots: Iterable[tuple[str | None, Bot]]) -> list[tuple[str, Any]]:
    """(name, bot) for each. A bot with state that is entered twice is copied, to have two."""
    found: list[tuple[str, Any]] = []
    seen: set[int] = set()
    for name, given in named_bots:
        bot: Any
        if isinstance(given, str):
            natural, bot = _core.parse_bot(given, sys.executable)
        elif isinstance(given, Engine | NativeBot | Program):
            natural, bot = getattr(given, "name", "engine"), given
        elif callable(given) and not isinstance(given, type):
            natural, bot = _name(given), Scripted(given)
            if bot.identity() in seen and hasattr(bot.owner, "new_game"):
                bot = copy.deepcopy(bot)
            seen.add(bot.identity())
        else:
            advice = "make an instance of it" if isinstance(given, type) else "use a function"
            raise ArgumentError(f"{given!r} is not a bot: {advice}, an Engine or a Program")
        found.append((natural if name is None else str(name), bot))
    return found
