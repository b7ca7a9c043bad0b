"""cloudpickle for the user's modules, mended where a copy would not act as its original."""

import dis
import enum
import functools
import importlib
import importlib.machinery
import io
import marshal
import pickle
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from virants._identity.source import with_nested
from virants._installed import is_users

_EXTENSIONS = tuple(importlib.machinery.EXTENSION_SUFFIXES)
_CACHED = type(functools.cache(abs))
_LOCKS: dict[type, Callable[[], object]] = {
    type(threading.Lock()): threading.Lock,
    type(threading.RLock()): threading.RLock,
}
# cloudpickle's list of the modules that go by value is the whole process's.
_packing = threading.Lock()

# An enum's member or the name of a module, and an attribute to give it.
_Setting = tuple[object, str, object]


class _Module:
    """The copy of a module, whose attributes are the globals of its functions' copies."""

    def __init__(self, function: FunctionType) -> None:
        self.__dict__ = function.__globals__


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, modules: dict[str, ModuleType]) -> None:
        super().__init__(file)
        self._modules = modules
        self.settings: list[_Setting] = []

    def reducer_override(self, thing: Any) -> Any:
        kind = type(thing)
        if kind in _LOCKS:
            return _LOCKS[kind], ()
        if kind is CodeType:
            for code in with_nested(thing):
                self._add_imported(code)
            return marshal.loads, (marshal.dumps(thing),)  # with its file's name, for tracebacks
        if kind is weakref.WeakKeyDictionary:  # as `singledispatch` has
            return kind, (dict(thing),)
        if kind is _CACHED and is_users(getattr(thing.__wrapped__, "__globals__", vars(sys))):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if kind is ModuleType and self._modules.get(thing.__name__) is thing:
            handle = FunctionType((lambda: None).__code__, vars(thing))
            left_out = "__builtins__", "__loader__", "__spec__"
            return _Module, (handle,), {k: it for k, it in vars(thing).items() if k not in left_out}
        if isinstance(thing, type) and thing.__module__ in ("__main__", *self._modules):
            self._add_class(thing)
        return super().reducer_override(thing)

    def _add_class(self, kind: type) -> None:
        # Pickle finds a class by its name, so the worker's module must have this copy.
        if getattr(sys.modules[kind.__module__], kind.__qualname__, None) is kind:
            self.settings.append((kind.__module__, kind.__qualname__, kind))
        for member in kind if issubclass(kind, enum.Enum) else ():
            own = [key for key in vars(member) if not (key[0] == "_" and key[-1] == "_")]
            self.settings += [(member, key, vars(member)[key]) for key in own]

    def _add_imported(self, code: CodeType) -> None:
        """An import inside a function gets the worker's module, so that needs what is named."""
        steps = [step for step in dis.get_instructions(code) if step.opname.startswith("IMPORT_")]
        words = {word for step in steps for word in str(step.argval).split(".")}
        for name, module in self._modules.items():
            named = vars(module).keys() & code.co_names if name.split(".")[-1] in words else ()
            values = {key: vars(module)[key] for key in named}
            self.settings += [
                (name, key, it) for key, it in values.items() if not isinstance(it, ModuleType)
            ]


def _users_modules() -> dict[str, ModuleType]:
    loaded = {name: it for name, it in sys.modules.copy().items() if type(it) is ModuleType}
    files = {name: str(vars(it).get("__file__")) for name, it in loaded.items()}
    # What has native code in it cannot go by value.
    native = {name.partition(".")[0] for name in files if files[name].endswith(_EXTENSIONS)}
    return {
        name: module
        for name, module in loaded.items()
        if files[name].endswith(".py") and name.partition(".")[0] not in native
        if vars(module).get("__name__") == name and is_users(vars(module))
    }


def pack(content: object) -> bytes:
    modules = _users_modules()
    packer = _Packer(file := io.BytesIO(), modules)
    with _packing:
        added = modules.keys() - cloudpickle.list_registry_pickle_by_value()
        try:
            for name in added:
                cloudpickle.register_pickle_by_value(modules[name])
            packer.dump(content)
            # These may lead to more. An empty list ends them.
            while settings := packer.settings:
                packer.settings = []
                packer.dump(settings)
            packer.dump([])
        finally:
            for name in added:
                cloudpickle.unregister_pickle_by_value(modules[name])
    return file.getvalue()


def unpack(packed: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(packed))
    content = unpickler.load()
    while settings := unpickler.load():
        for owner, name, value in settings:
            with suppress(ImportError):  # another machine need not have the module
                setattr(
                    importlib.import_module(owner) if type(owner) is str else owner, name, value
                )
    return content
