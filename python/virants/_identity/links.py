"""What each kind of value leads to.

A function of the user's leads to its source, defaults, closure and the globals that it names. An
object of the user's leads to its class and attributes, and a library's to what pickle would store.
"""

import copyreg
import dataclasses
import dis
import enum
import functools
import inspect
import itertools
import os
import random
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from virants._core import NativeBot
from virants._identity.authorship import Authorship
from virants._identity.source import with_nested

CONTAINERS: tuple[Any, ...] = list, tuple, deque, dict, set, frozenset
SCALARS: tuple[Any, ...] = int, float, complex, str, bytes, bytearray
_FEW = 32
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


@functools.lru_cache(4096)
def _passed_whole(code: CodeType) -> set[str]:
    """The globals that are used other than to take an attribute."""
    steps = [step for one in with_nested(code) for step in dis.get_instructions(one)]
    return {
        step.argval
        for step, following in itertools.pairwise(steps)
        if step.opname == "LOAD_GLOBAL" and following.opname not in ("LOAD_ATTR", "LOAD_METHOD")
    }


def entries(value: object) -> dict[str, Any] | None:
    """What a small table of settings or a short list of objects holds, each under a name."""
    if type(value) is SimpleNamespace:
        value = vars(value)
    if type(value) is dict and 0 < len(value) <= _FEW and all(type(key) is str for key in value):
        return dict(value)
    if (type(value) is list or type(value) is tuple) and 0 < len(value) <= _FEW:
        has_objects = not all(isinstance(item, SCALARS + CONTAINERS) for item in value)
        return {str(at): item for at, item in enumerate(value)} if has_objects else None
    return None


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
            items = [piece for item in list(value.items()) for piece in item]
            return [getattr(value, "default_factory", None), *items]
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
                members = vars(value).items() if self._authorship.is_users(value) else ()
                wanted = [(key, one) for key, one in sorted(members) if not _is_dunder(key)]
                return value.__name__, [Link(f"{value.__name__}:{key}", one) for key, one in wanted]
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
                return f"{kind}.{value.name}", [Link(name, type(value), "class")]
            case NativeBot():
                return repr(value), []
            case _ if (named := entries(value)) is not None:
                return f"{kind} {list(named)}", [Link(f"{name}.{key}", named[key]) for key in named]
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
        yield Link(title, code, "source")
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
        modules = self._imported_by(code, namespace.get("__package__") or "")
        for name in _names(code, "LOAD_GLOBAL", "LOAD_NAME"):
            if name not in namespace or _is_dunder(name):
                continue
            value = namespace[name]
            is_users_module = isinstance(value, ModuleType) and self._authorship.is_users(value)
            if is_users_module and name not in _passed_whole(code):
                modules.append(value)
            else:
                yield Link(prefix + name, value)
        # Of the user's modules, it may use any member that it names as an attribute.
        attributes = _names(code, "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
        for module in filter(self._authorship.is_users, modules):
            for name in attributes:
                value = vars(module).get(name, module)
                if isinstance(value, ModuleType):
                    modules += [] if value in modules else [value]
                elif not _is_dunder(name):
                    yield Link(f"{module.__name__}:{name}", value)

    def _imported_by(self, code: CodeType, package: str) -> list[ModuleType]:
        """The import may be relative, and what it takes from a package may be a module too."""
        homes = ["", package, package.rpartition(".")[0]]
        members = ["", *_names(code, "IMPORT_FROM")]
        paths = itertools.product(homes, _names(code, "IMPORT_NAME"), members)
        names = sorted({".".join(filter(None, path)) for path in paths} - {""})
        return list(filter(None, map(self._authorship.imported, names)))

    def _of_class(self, kind: type) -> Iterator[Link]:
        if not self._authorship.is_users(kind):
            return
        is_enum = issubclass(kind, enum.Enum)
        if issubclass(kind, enum.Enum):
            yield Link(kind.__name__, [(one.name, one.value) for one in kind], "list")
        for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
            for default in field.default, field.default_factory:
                if default is not dataclasses.MISSING:
                    yield Link(f"{kind.__name__}.{field.name}", default, "default")
        for base in filter(self._authorship.is_users, kind.__mro__):
            for name, member in sorted(vars(base).items()):
                is_method = isinstance(member, staticmethod | classmethod)
                value = member.__func__ if is_method else member
                if isinstance(value, FunctionType):
                    is_wanted = not self._is_generated(name, value)
                else:
                    is_wanted = type(value) is property or not (is_enum or _is_dunder(name))
                if is_wanted or name == "__call__":
                    yield Link(f"{base.__name__}.{name}", value)

    def _is_generated(self, name: str, method: FunctionType) -> bool:
        """What `dataclass`, `Enum` and their like add differs between versions of Python."""
        inner = inspect.unwrap(method)
        if not isinstance(inner, FunctionType):
            return False
        if self._authorship.is_users(inner):
            is_tuples = inner.__globals__.get("__name__", "").startswith("namedtuple_")
            return is_tuples or inner.__code__.co_qualname.startswith("__create_fn__")
        return _is_dunder(name) or (name.startswith("_") and not inner.__closure__)

    def _of_object(self, name: str, value: Any) -> Iterator[Link]:
        yield Link(name, type(value), "class")
        bases = [base for base in CONTAINERS + SCALARS if isinstance(value, base)]
        yield from (Link(name, base(value), "content") for base in bases)
        if isinstance(value, np.ndarray):
            yield Link(name, np.asarray(value), "content")
        state = None if bases or isinstance(value, np.ndarray) else object.__getstate__(value)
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
