"""How a journal of version 1 knows a Python bot. This is part of that format, and cannot change."""

import functools
import hashlib
from types import CodeType


def fingerprint(bot: object) -> str:
    """A digest of the bot's own bytecode and plain defaults."""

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
