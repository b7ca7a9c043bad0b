"""Whatever users pass as a bot, in the form that the native referee takes."""

import copy
import functools
import inspect
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from types import CodeType, TracebackType
from typing import TYPE_CHECKING, Any, SupportsIndex

from virants._core import Entrant, Game, NativeBot, NativeEngine, Program
from virants._identity.version_1 import fingerprint
from virants.errors import ArgumentError

if TYPE_CHECKING:
    from virants._identity.copies import Version
    from virants._identity.survey import Survey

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

    def __init__(
        self, bot: Callable[[Game], object], originals: "dict[str, Version] | None" = None
    ) -> None:
        self.bot = bot
        self._originals = originals
        self._refusal: ArgumentError | None = None
        self._handlers = [signal.getsignal(number) for number in _REQUESTS]
        # An alarm that is already set is the caller's. A later one may be the bot's own.
        self._alarm_handler = signal.getsignal(signal.SIGALRM) if _HAS_ALARMS else None
        if _HAS_ALARMS and signal.getitimer(signal.ITIMER_REAL)[0] > 0:
            self._handlers.append(self._alarm_handler)

    @functools.cached_property
    def _versions(self) -> "dict[str, Version]":
        from virants._identity.copies import versions

        return versions(self.bot)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scripted, (self.bot, self._versions)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Scripted":
        return Scripted(copy.deepcopy(self.bot, memo))

    def _check_code(self) -> None:
        """In a copy that was sent to a pool, before its first game."""
        from virants._identity.copies import refuse_outdated

        originals, self._originals = self._originals, None
        try:
            refuse_outdated(self.bot, originals or {})
        except ArgumentError as refusal:
            self._refusal = refusal
            raise

    @property
    def owner(self) -> Any:
        """The object that holds the bot's state: for `player.move`, the player."""
        return self.bot.__self__ if inspect.ismethod(self.bot) else self.bot

    def identity(self) -> int:
        return id(self.owner)

    def new_game(self, seat: int, seed: int, time_limit: float | None) -> None:
        if self._originals:
            self._check_code()
        if hasattr(self.owner, "new_game"):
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
            if is_handlers or isinstance(error, KeyboardInterrupt) or error is self._refusal:
                return errors[-1]
            error = error.__context__ or error
            frames = error.__traceback__
        return None

    def journal_id(self) -> str | None:
        holders = self.bot, self.owner
        given = (getattr(holder, "journal_id", None) for holder in holders)
        return next((str(one) for one in given if one is not None), None)

    @functools.cached_property
    def _survey(self) -> "Survey":
        from virants._identity.survey import Survey  # it is slow to load

        return Survey(self.bot)

    def parts(self) -> dict[str, str]:
        return self._survey.parts()

    def description_in_version_1(self) -> str:
        return f"{_name(self.bot)} {fingerprint(self.bot)}"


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
    """A bot with state that is entered twice is copied, to have two."""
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
            if bot.identity() in seen and hasattr(bot.owner, "new_game"):
                bot = copy.deepcopy(bot)
            seen.add(bot.identity())
        else:
            advice = "make an instance of it" if isinstance(given, type) else "use a function"
            raise ArgumentError(f"{given!r} is not a bot: {advice}, an Engine or a Program")
        found.append(Entrant(natural if name is None else str(name), bot))
    return found


def entrant(bot: Bot) -> Entrant:
    return entrants([(None, bot)])[0]
