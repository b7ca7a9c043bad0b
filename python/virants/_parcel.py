"""The user's bots and models, on their way to another process.

Pickle sends a function or a class as its name, so a worker that was started before an edit would
run the old one. These go by value, with what they use of the user's modules.
"""

import functools
import importlib.machinery
import os
import pickle
import sys
import threading
import time
import weakref
from typing import Any

from virants._installed import is_users
from virants.errors import ArgumentError

_KEPT_SECONDS = 10
_EXTENSIONS = tuple(importlib.machinery.EXTENSION_SUFFIXES)

_packing = threading.Lock()
_sent: "weakref.WeakValueDictionary[tuple[int, bytes], Parcel]" = weakref.WeakValueDictionary()
# A job's next chunk finds its bot here, with all that it has loaded or cached.
_opened: dict[bytes, tuple[float, Any]] = {}


class Parcel:
    """It unpickles to its content."""

    def __init__(self, content: object, name: str) -> None:
        self._content = content
        self._name = name
        self._token = os.urandom(16)
        _sent[os.getpid(), self._token] = self

    @functools.cached_property
    def _packed(self) -> bytes:
        try:
            return by_value(self._content)
        except (TypeError, pickle.PicklingError) as error:
            advice = "make such a thing as it runs, or keep it in an installed package"
            problem = f"{self._name} cannot be sent to another process ({error}): {advice}"
            raise ArgumentError(problem) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return _opening, (self._token, self._packed)


def _opening(token: bytes, packed: bytes) -> Any:
    # Unpickling a class where it came from would replace its methods with copies.
    if parcel := _sent.get((os.getpid(), token)):
        return parcel._content
    now = time.monotonic()
    known = _opened.get(token)
    content = known[1] if known else pickle.loads(packed)
    _opened[token] = now, content
    for old, (last_used, _) in list(_opened.items()):
        if now - last_used > _KEPT_SECONDS:
            _opened.pop(old, None)
    return content


def by_value(content: object) -> bytes:
    import cloudpickle  # it is slow to load

    files = {name: str(vars(it).get("__file__")) for name, it in _modules().items()}
    # What has native code in it cannot go by value.
    native = {name.partition(".")[0] for name in files if files[name].endswith(_EXTENSIONS)}
    with _packing:
        names = {name for name in files if files[name].endswith(".py")}
        names -= cloudpickle.list_registry_pickle_by_value()
        modules = {sys.modules[name] for name in names if name.partition(".")[0] not in native}
        ours = [module for module in modules if is_users(vars(module))]
        try:
            for module in ours:
                cloudpickle.register_pickle_by_value(module)
            return bytes(cloudpickle.dumps(content))
        finally:
            for module in ours:
                cloudpickle.unregister_pickle_by_value(module)


def _modules() -> dict[str, Any]:
    """Those that are loaded under their own names."""
    plain = {name: it for name, it in sys.modules.copy().items() if type(it) is type(sys)}
    return {name: it for name, it in plain.items() if vars(it).get("__name__") == name}
