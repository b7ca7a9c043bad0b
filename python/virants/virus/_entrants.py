"""Whatever users pass as a bot, in the form that the native referee takes."""

import copy
import functools
import inspect
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from types import CodeType, TracebackType
from typing import Any, SupportsIndex

from virants._core import Entrant, Game, NativeBot, NativeEngine, Program, is_held_by_outer_game
from virants._identity import Identity
from virants._parcel import Parcel
from virants.errors import ArgumentError

Bot = Callable[[Game], SupportsIndex | str] | Program | str
"""A callable from Game to color, a Program, or a BOT as the command line writes it."""

_HAS_ALARMS = hasattr(signal, "getitimer")
_REQUESTS = [
    getattr(signal, f"SIG{name}")
    for name in ("INT", "TERM", "HUP", "QUIT", "USR1", "USR2", "XCPU", "BREAK")
    if hasattr(signal, f"SIG{name}")
]


class Scripted:
    """A Python callable, with what the referee needs to know of it."""

    def __init__(self, bot: Callable[[Game], object]) -> None:
        self.bot = bot
        self.key = id(self.owner)
        """Bots with one key never play two games at once."""
        self.has_been_told = False
        """Whether it is a copy of a bot in mid-game, for which the next game is not new."""
        self._handlers = [signal.getsignal(number) for number in _REQUESTS]
        # An alarm that is already set is the caller's. A later one may be the bot's own.
        self._alarm_handler = signal.getsignal(signal.SIGALRM) if _HAS_ALARMS else None
        if _HAS_ALARMS and signal.getitimer(signal.ITIMER_REAL)[0] > 0:
            self._handlers.append(self._alarm_handler)

    @functools.cached_property
    def parcel(self) -> Parcel:
        return Parcel(self, _name(self.bot))

    def __reduce__(self) -> tuple[Any, ...]:
        return Scripted, (self.bot,)

    @property
    def owner(self) -> Any:
        """The object that holds the bot's state: for `player.move`, the player."""
        return self.bot.__self__ if inspect.ismethod(self.bot) else self.bot

    @property
    def has_memory(self) -> bool:
        return hasattr(self.owner, "new_game")

    def new_game(self, seat: int, seed: int, time_limit: float | None) -> None:
        if self.has_been_told:
            self.has_been_told = False
        elif self.has_memory:
            self.owner.new_game(seat, seed, time_limit)

    def interruption(self, error: BaseException, frames: TracebackType | None) -> object:
        """The exception that must end the games, if the bot is not to blame for this one.

        Python runs a signal's handler inside any code that is running, the bot's too.
        """
        errors: list[BaseException] = []
        # The bot may have caught it, and raised another.
        while error not in errors:
            errors.append(error)
            is_exit = not isinstance(error, Exception)
            handlers = set(map(_code_of, self._handlers + [self._alarm_handler] * is_exit))
            is_handlers = any(frame.f_code in handlers for frame, _ in traceback.walk_tb(frames))
            if is_handlers or isinstance(error, KeyboardInterrupt):
                return errors[-1]
            error = error.__context__ or error
            frames = error.__traceback__
        return None

    def identity(self) -> Identity:
        from virants._identity.survey import identity_of  # it is slow to load

        return identity_of(_name(self.bot), self.bot)


def _code_of(function: object) -> CodeType | None:
    while isinstance(function, functools.partial):
        function = function.func
    code = getattr(function, "__code__", None)
    return (
        code or getattr(type(function).__call__, "__code__", None) if callable(function) else None
    )


def _name(bot: object) -> str:
    bot = bot.func if isinstance(bot, functools.partial) else bot
    name = getattr(bot, "name", None)
    return name if isinstance(name, str) else getattr(bot, "__name__", type(bot).__name__)


def entrants(named_bots: Iterable[tuple[str | None, Bot]]) -> list[Entrant]:
    """A bot with a memory is copied if it is entered twice, or is in the calling game."""
    found: list[Entrant] = []
    seen: set[int] = set()
    for name, given in named_bots:
        bot: Any
        if isinstance(given, str):
            parsed = Entrant.parse(given, sys.executable)
            natural, bot = parsed.name, parsed.bot
        elif isinstance(given, NativeEngine | NativeBot | Program):
            natural, bot = getattr(given, "name", "engine"), given
        elif callable(given) and not isinstance(given, type):
            natural, bot = _name(given), Scripted(given)
            is_held = is_held_by_outer_game(bot.key)
            if bot.has_memory and (is_held or bot.key in seen):
                bot = copy.deepcopy(bot)
            elif is_held:
                bot.key = id(bot)
            seen.add(bot.key)
        else:
            advice = "make an instance of it" if isinstance(given, type) else "use a function"
            raise ArgumentError(f"{given!r} is not a bot: {advice}, an Engine or a Program")
        found.append(Entrant(natural if name is None else str(name), bot))
    return found


def entrant(bot: Bot) -> Entrant:
    return entrants([(None, bot)])[0]
