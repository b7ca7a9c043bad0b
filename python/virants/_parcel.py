"""The user's bots and models, on their way to another process.

Pickle sends a function or a class as its name, so a worker that was started before an edit would
run the old one. These go by value, with what they use of the user's modules.
"""

import copyreg
import functools
import io
import os
import pickle
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from virants.errors import ArgumentError

_KEPT_SECONDS = 10
_LARGE_BYTES = 1 << 20

_sent: "weakref.WeakValueDictionary[tuple[int, bytes], Parcel]" = weakref.WeakValueDictionary()
# A job's next chunk finds its bot here, with all that it has loaded or cached.
_opened: dict[bytes, tuple[float, Any]] = {}


class Parcel:
    """Once it is sealed, it unpickles to its content."""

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

    def reduced(self, folder: Path | None) -> tuple[Any, ...]:
        """A large one goes by way of a file, if there is a folder that the workers can see."""
        if folder is None or len(self._packed) < _LARGE_BYTES:
            return _opening, (self._token, self._packed)
        if not (file := folder / self._token.hex()).exists():
            file.write_bytes(self._packed)
        return _opening, (self._token, file)


def seal(chunk: object, folder: Path | None) -> bytes:
    """The pickle of something that holds parcels."""
    pickler = pickle.Pickler(sealed := io.BytesIO())
    pickler.dispatch_table = {**copyreg.dispatch_table, Parcel: lambda it: it.reduced(folder)}
    pickler.dump(chunk)
    return sealed.getvalue()


def _opening(token: bytes, packed: bytes | Path) -> Any:
    # Unpickling a class where it came from would replace its methods with copies.
    if parcel := _sent.get((os.getpid(), token)):
        return parcel._content
    from virants._by_value import unpack

    now = time.monotonic()
    known = _opened.get(token)
    if known:
        content = known[1]
    else:
        content = unpack(packed if isinstance(packed, bytes) else packed.read_bytes())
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
