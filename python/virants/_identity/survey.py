"""The plain values and functions that a bot names, and whether it names anything else."""

import builtins
import enum
import functools
import inspect
import math
import os
import sys
from contextlib import suppress
from types import FunctionType, MethodType, ModuleType
from typing import Any

from virants import _core
from virants._identity import Identity
from virants._identity.names import HARMLESS, Names, Variable, names_in
from virants._identity.source import digest, source_digest
from virants._installed import is_users
from virants._values import Color

_SCALARS = type(None), bool, float, complex, str, bytes, range
_OURS = Color, _core.Rules, _core.Kind, _core.NativeBot
_MAKERS = {"__init__", "__post_init__"}
_FUNCTION_IN: dict[type, str] = {
    staticmethod: "__func__",
    classmethod: "__func__",
    property: "fget",
    functools.cached_property: "func",
}
_MISSING = object()


def plain_text(value: Any) -> str | None:
    """All of a plain value that cannot change, the same in every process. None for any other."""
    kind = type(value)
    if kind is tuple or kind is frozenset:
        items = [plain_text(item) for item in value]
        order = list if kind is tuple else sorted
        return None if None in items else f"{kind.__name__}({', '.join(order(map(str, items)))})"
    if kind is int or kind is _core.Board:
        return hex(value) if kind is int else f"Board({str(value)!r})"
    return ascii(value) if kind in _SCALARS or kind in _OURS else None


def _harmless() -> list[object]:
    loaded = {module: HARMLESS[module] for module in HARMLESS if module in sys.modules}
    named = [getattr(sys.modules[module], name) for module in loaded for name in loaded[module]]
    return [*named, math, *vars(math).values()]


class Survey:
    """`subjects` are under the names that messages give them."""

    def __init__(self, subjects: dict[str, object]) -> None:
        self._harmless = set(map(id, _harmless()))
        self._parts: dict[str, str] = {}
        self._doubts: list[str] = []
        self._seen: dict[int, tuple[str, object]] = {}
        # The parts that are variables, which are no settings if any code assigns to them.
        self._variables: dict[str, Variable] = {}
        self._code: list[tuple[str, Names]] = []
        self._home: dict[str, Any] | None = None
        for name, subject in subjects.items():
            self._visit(name, subject, is_subject=True)

    def identity(self) -> Identity:
        others = [names for function, names in self._code if function not in _MAKERS]
        makers = [names for function, names in self._code if function in _MAKERS]
        helpers = {name for names in makers for name in names.attributes}
        helpers -= {"new_game", *(name for names in others for name in names.attributes)}
        playing = [names for function, names in self._code if function not in _MAKERS | helpers]
        assigned = {variable for names in playing for variable in names.assigned}
        state = {part: name for part, name in self._variables.items() if name in assigned}
        parts = {part: it for part, it in self._parts.items() if part not in state}
        doubts = self._doubts + [f"assigns to {name}" for _, name in state.values()]
        return Identity(None, parts, next(iter(doubts), None))

    def changeable_globals(self) -> list[str]:
        """Those that the code assigns to, and the containers that it names."""
        assigned = {
            it for _, names in self._code for scope, it in names.assigned if scope == "GLOBAL"
        }
        containers = {name for name, it in self._seen.values() if isinstance(it, dict | list | set)}
        return sorted(assigned | containers)

    def _add(self, part: str, content: object) -> None:
        self._parts[part] = digest((self._parts.get(part), content))

    def _visit(
        self, name: str, value: Any, variable: Variable | None = None, is_subject: bool = False
    ) -> None:
        part = f"the value of {name}"
        self._variables |= {part: variable} if variable else {}
        if type(value) is str and self._home and self._home.get("__file__"):
            # A path beside the bot's file moves with it.
            value = value.removeprefix(os.path.dirname(self._home["__file__"]) + os.sep)
        if (text := plain_text(value)) is not None:
            self._add(part, text)
        elif id(value) in self._harmless:
            self._add(part, getattr(value, "__name__", None))
        elif id(value) in self._seen:
            self._add(part, self._seen[id(value)][0])
        else:
            self._seen[id(value)] = name, value
            self._open(name, value, is_subject)

    def _open(self, name: str, value: Any, is_subject: bool) -> None:
        if isinstance(value, FunctionType) and is_users(value.__globals__):
            self._function(name, value)
        elif type(value) is functools.partial or type(value) is tuple:
            members = dict(enumerate(value)) if type(value) is tuple else _arguments(value)
            for key, member in members.items():
                self._visit(f"{name}[{key}]", member, is_subject=is_subject and key == "function")
        else:
            self._doubts.append(f"names {name}" if not is_subject else "is no plain function")
            if isinstance(value, MethodType):
                self._visit(f"{name}.__func__", value.__func__)
                self._visit("self" if is_subject else name, value.__self__, is_subject=is_subject)
            elif isinstance(value, _core.NativeEngine | enum.Enum):
                self._add(f"the value of {name}", repr(value))
                self._class(type(value))
            elif inspect.getattr_static(value, "__wrapped__", None) is not None:
                self._visit(name, value.__wrapped__)
            elif isinstance(value, type):
                self._class(value)
            elif not isinstance(value, ModuleType):
                self._class(type(value))
                if is_subject:
                    self._attributes("self", value)

    def _attributes(self, name: str, owner: object) -> None:
        slots = inspect.getmembers_static(type(owner), inspect.ismemberdescriptor)
        own = {key: getattr(owner, key, None) for key, _ in slots if not key.startswith("__")}
        for key, value in sorted({**own, **getattr(owner, "__dict__", {})}.items()):
            self._visit(f"{name}.{key}", value, ("ATTR", key))

    def _class(self, kind: type) -> None:
        for base in kind.__mro__:
            home = getattr(sys.modules.get(base.__module__), "__dict__", {})
            if not is_users(home) or id(base.__mro__) in self._seen:
                continue
            self._seen[id(base.__mro__)] = base.__name__, base.__mro__
            written = []
            for key, member in sorted(vars(base).items()):
                holder = _FUNCTION_IN.get(type(member))
                value = getattr(member, holder) if holder else member
                # Python and `dataclass` add members of their own, which vary with the version.
                code = value.__code__ if isinstance(value, FunctionType) else None
                is_written = bool(code and code.co_qualname.endswith(f"{base.__name__}.{key}"))
                written += [key] * is_written
                if is_written or not key.startswith("__") or key == "__call__":
                    self._visit(f"{base.__name__}.{key}", value, ("ATTR", key))
            self._add(f"the source of {base.__name__}", written)

    def _function(self, name: str, function: FunctionType) -> None:
        code = function.__code__
        self._home = self._home or function.__globals__
        names = names_in(code)
        self._code.append((code.co_name, names))
        if source := source_digest(code):
            self._add(f"the source of {name}", source)
        else:
            self._doubts.append(f"has no source to be read for {name}")
        self._doubts += filter(None, [names.doubt])
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
        for parameter, value in (defaults | (function.__kwdefaults__ or {})).items():
            self._visit(f"{parameter} in {name}", value)
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # the variable is not set yet
                self._visit(f"{variable} in {name}", cell.cell_contents, ("DEREF", variable))
        self._attributes(name, function)
        for path in sorted(names.paths):
            self._global(path, function)

    def _global(self, path: tuple[str, ...], function: FunctionType) -> None:
        """Goes on through modules, to what is taken from them."""
        name, *attributes = path
        value = function.__globals__.get(name, getattr(builtins, name, _MISSING))
        variable = "GLOBAL", name
        while isinstance(value, ModuleType) and attributes:
            variable = "ATTR", attributes.pop(0)
            value = vars(value).get(variable[1], _MISSING)
            name += f".{variable[1]}"
        if function.__globals__ is not self._home:
            name = f"{function.__globals__.get('__name__')}:{name}"
        self._visit(name, value, variable)


def _arguments(call: Any) -> dict[Any, object]:
    return {"function": call.func, **dict(enumerate(call.args)), **call.keywords, **vars(call)}


def identity_of(name: str, subject: object) -> Identity:
    owner = subject.__self__ if isinstance(subject, MethodType) else subject
    for holder in subject, owner:
        if (journal_id := getattr(holder, "journal_id", None)) is not None:
            return Identity(str(journal_id), {}, None)
    return Survey({name: subject}).identity()
