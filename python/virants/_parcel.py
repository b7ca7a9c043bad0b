"""The user's bots and models, on their way to another process.

Pickle sends a function or a class as its name, so a worker that was started before an edit would
run the old one. These go by value, with what they use of the user's modules.
"""

import functools
import os
import pickle
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from virants.errors import ArgumentError

_KEPT_SECONDS = 10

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
        from virants._by_value import pack  # it is slow to load

        try:
            return pack(self._content)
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
    from virants._by_value import unpack

    now = time.monotonic()
    known = _opened.get(token)
    content = known[1] if known else unpack(packed)
    _opened[token] = now, content
    for old, (last_used, _) in list(_opened.items()):
        if now - last_used > _KEPT_SECONDS:
            _opened.pop(old, None)
    return content


def refuse_initializer(executor: object) -> None:
    """A copy by value has the caller's globals, and would miss what an initializer put there."""
    is_pool = not isinstance(executor, ThreadPoolExecutor)
    if initializer := is_pool and getattr(executor, "_initializer", None):
        from virants._identity.survey import Survey

        if names := Survey({"initializer": initializer}).changeable_globals():
            problem = f"a bot or a model would not see the {names[0]} of the pool's initializer"
            raise ArgumentError(f"{problem}: load it in a function with @functools.cache instead")
