"""Which code is the user's. A journal looks inside that, and knows a library's only by name."""

import functools
import importlib
import importlib.util
import inspect
import os
import sys
import sysconfig
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any


@functools.cache
def _is_installed(file: str) -> bool:
    is_standard = file.startswith(sysconfig.get_path("stdlib") + os.sep)
    return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))


def _namespace(thing: FunctionType | ModuleType | type) -> dict[str, Any]:
    if isinstance(thing, FunctionType):
        return thing.__globals__
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
    return vars(module) if module else {"__name__": thing.__module__}


def _heart(bot: Any) -> FunctionType | type:
    """The function or class that the user wrote."""
    while isinstance(bot, functools.partial):
        bot = bot.func
    bot = inspect.unwrap(bot.__func__ if isinstance(bot, MethodType) else bot)
    if isinstance(bot, FunctionType):
        return bot
    # A class does not know its file unless its module is still loaded, but its functions do.
    call = vars(type(bot)).get("__call__")
    return inspect.unwrap(call) if isinstance(call, FunctionType) else type(bot)


class Authorship:
    """All that is not installed is the user's, and so is the bot's own package."""

    def __init__(self, bot: object) -> None:
        namespace = _namespace(_heart(bot))
        self.module = str(namespace.get("__name__"))
        """The bot's own."""
        self.folder: str = os.path.dirname(namespace.get("__file__") or "")
        """That of the bot's file, if it has one."""

    def is_users(self, thing: FunctionType | ModuleType | type) -> bool:
        namespace = _namespace(thing)
        return self._is_users_module(str(namespace.get("__name__")), namespace.get("__file__"))

    def _is_users_module(self, name: str, file: str | None) -> bool:
        package = name.partition(".")[0]
        is_standard = package in sys.stdlib_module_names and (not file or _is_installed(file))
        if package == "virants" or is_standard:
            return False
        return package == self.module.partition(".")[0] or not (file and _is_installed(file))

    def imported(self, name: str) -> ModuleType | None:
        """A module that a function may import as it runs, if there is one and it is the user's."""
        with suppress(Exception):  # if it matters, the bot meets this error itself
            spec = importlib.util.find_spec(name.partition(".")[0])
            if spec and self._is_users_module(name, spec.origin if spec.has_location else None):
                return importlib.import_module(name)
        return None
