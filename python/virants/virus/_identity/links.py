"""What each kind of value leads to.

A function of the user's leads to its source, defaults, closure and the globals that it names. An
object of the user's leads to its class and attributes, and a library's to what pickle would store.
"""

import copyreg
import dis
import enum
import functools
import inspect
import os
import random
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from virants._core import NativeBot
from virants.virus._identity.authorship import Authorship
from virants.virus._identity.source import source_digest, with_nested

CONTAINERS: tuple[Any, ...] = list, tuple, deque, dict, set, frozenset
SCALARS: tuple[Any, ...] = int, float, complex, str, bytes, bytearray
# Playing moves these on, though with an executor only in another process.
_GENERATORS = random.Random, np.random.Generator, np.random.RandomState, Iterator


class Link(NamedTuple):
    """A value that another leads to, such as the default (its role) of `depth` (its name)."""

    name: str
    value: object
    role: str = "value"


@functools.lru_cache(4096)
def _names(code: CodeType, *operations: str) -> list[str]:
    """The names that some kinds of instruction mention, in this code and the code inside it."""
    steps = [step for one in with_nested(code) for step in dis.get_instructions(one)]
    return sorted({step.argval for step in steps if step.opname in operations})


def _assigned(*methods: object) -> set[str]:
    codes = [method.__code__ for method in methods if hasattr(method, "__code__")]
    return {name for code in codes for name in _names(code, "STORE_ATTR")}


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def wraps(value: object) -> bool:
    """Whether it is something like the result of `functools.cache`."""
    return callable(value) and inspect.getattr_static(value, "__wrapped__", None) is not None


def _pieces(value: Any) -> list[object]:
    """The state of a container, or of a library's object."""
    # An object that cannot give its state, such as a file or a lock, is known by its class.
    with suppress(Exception):
        if isinstance(value, Mapping):
            return [piece for item in list(value.items()) for piece in item]
        if isinstance(value, CONTAINERS):
            return list(value)
        if isinstance(value, os.PathLike):
            return [os.fspath(value)]
        if hasattr(value, "detach") and hasattr(value, "cpu"):
            value = value.detach().cpu().numpy()  # a tensor's pickle holds its address
        if isinstance(value, np.ndarray | np.generic):
            content = value.tolist() if value.dtype.hasobject else value.tobytes()
            return [value.dtype.str, value.shape, content]
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        return [reduced] if isinstance(reduced, str) else list(reduced[1:3])
    return []


class Linker:
    def __init__(self, bot: Any, authorship: Authorship) -> None:
        self._bot = bot
        self._authorship = authorship

    def describe(self, name: str, value: Any) -> tuple[str, list[Link]]:
        """What a value is in itself, and what it leads to. `name` is how it is known."""
        kind = type(value).__name__
        match value:
            case FunctionType():
                return value.__qualname__, list(self._of_function(name, value))
            case type():
                return value.__qualname__, list(self._of_class(value))
            case ModuleType():
                return value.__name__, []
            case MethodType():
                owner = Link(name, value.__self__, "object")
                return kind, [Link(name, value.__func__, "method"), owner]
            case functools.partial():
                given = {str(at): one for at, one in enumerate(value.args, 1)} | value.keywords
                links = [Link(f"argument {key} in {name}", one) for key, one in given.items()]
                return f"{kind} {sorted(given)}", [Link(name, value.func, "function"), *links]
            case property():
                return kind, [Link(name, value.fget, "getter")]
            case functools.cached_property():
                return kind, [Link(name, value.func, "getter")]
            case enum.Enum():
                return f"{kind}.{value.name}", [Link(name, value.value, "member")]
            case NativeBot():
                return repr(value), []
            case _ if self._authorship.is_users(type(value)):
                return kind, list(self._of_object(name, value))
            case _ if isinstance(value, _GENERATORS):
                return kind, []
            case _ if wraps(value):
                return kind, [Link(name, value.__wrapped__, "function")]
        return kind, [Link(name, piece, "piece") for piece in _pieces(value)]

    def _of_function(self, name: str, function: FunctionType) -> Iterator[Link]:
        code = function.__code__
        is_users = self._authorship.is_users(function)
        is_named = code.co_name != "<lambda>" or name == "self"
        title = code.co_qualname.rpartition("<locals>.")[2] if is_named else name
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            # A library's decorator keeps the user's function here.
            with suppress(ValueError):  # the variable is not set yet
                if is_users or callable(cell.cell_contents):
                    yield Link(f"{variable} in {title}", cell.cell_contents)
        if not is_users:
            return
        yield Link(title, source_digest(code), "source")
        positional = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(positional[::-1], (function.__defaults__ or ())[::-1], strict=False))
        for parameter, value in (defaults | (function.__kwdefaults__ or {})).items():
            yield Link(f"{parameter} in {title}", value, "default")
        for attribute, value in sorted(vars(function).items()):
            if not _is_dunder(attribute) or attribute == "__wrapped__":
                yield Link(f"{title}.{attribute}", value)
        yield from self._of_globals(code, function.__globals__)

    def _of_globals(self, code: CodeType, namespace: dict[str, Any]) -> Iterator[Link]:
        home = str(namespace.get("__name__"))
        prefix = "" if home == self._authorship.module else f"{home}:"
        modules = list(filter(None, map(self._authorship.imported, _names(code, "IMPORT_NAME"))))
        for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME"):
            if name in namespace and not _is_dunder(name):
                value = namespace[name]
                yield Link(prefix + name, value)
                modules += [value] if isinstance(value, ModuleType) else []
        # Of the user's modules, it may use any member that it names as an attribute.
        attributes = _names(code, "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
        for module in filter(self._authorship.is_users, modules):
            for name in attributes:
                value = vars(module).get(name, module)
                if isinstance(value, ModuleType):
                    modules += [] if value in modules else [value]
                elif not _is_dunder(name):
                    yield Link(f"{module.__name__}:{name}", value)

    def _of_class(self, kind: type) -> Iterator[Link]:
        is_enum = issubclass(kind, enum.Enum)
        if issubclass(kind, enum.Enum) and self._authorship.is_users(kind):
            yield Link(kind.__name__, {one.name: one.value for one in kind}, "list")
        for base in filter(self._authorship.is_users, kind.__mro__):
            for name, member in sorted(vars(base).items()):
                value = (
                    member.__func__ if isinstance(member, staticmethod | classmethod) else member
                )
                # What `dataclass`, `Enum` and their like add differs between versions of Python.
                if isinstance(value, FunctionType):
                    is_written = value.__code__.co_qualname.startswith(base.__qualname__)
                    is_wanted = is_written or not name.startswith("_")
                else:
                    is_wanted = not (is_enum or _is_dunder(name))
                if is_wanted or name == "__call__":
                    yield Link(f"{base.__name__}.{name}", value)

    def _of_object(self, name: str, value: Any) -> Iterator[Link]:
        yield Link(name, type(value), "class")
        bases = [base for base in CONTAINERS + SCALARS if isinstance(value, base)]
        yield from (Link(name, base(value), "content") for base in bases)
        state = None if bases else object.__getstate__(value)
        in_slots = state[1] if isinstance(state, tuple) else {}
        attributes = {**getattr(value, "__dict__", {}), **in_slots}
        for attribute in sorted(attributes.keys() - self._set_only_by_play(value)):
            yield Link(f"{name}.{attribute}", attributes[attribute])

    def _set_only_by_play(self, value: object) -> set[str]:
        """The attributes that a fresh bot does not have, and gets from its first game."""
        is_method = isinstance(self._bot, MethodType)
        if value is not (self._bot.__self__ if is_method else self._bot):
            return set()
        kind = type(value)
        makers = [vars(base).get(m) for base in kind.__mro__ for m in ("__init__", "__post_init__")]
        declared = {*dir(kind), *getattr(kind, "__dataclass_fields__", ()), *_assigned(*makers)}
        mover = self._bot if is_method else kind.__call__
        return _assigned(getattr(value, "new_game", None), mover) - declared
