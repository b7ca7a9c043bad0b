"""The ants that users constructed, and how they are pickled and copied.

If each ant brought its own state, a long chain of ants that name each other would overflow the
stack. So a hill's ants go bare, and then their states one after another.
"""

import io
import pickle
import threading
import weakref
from typing import Any

from virants._core import Kind

# With any of these, a class decides for itself how it is copied.
_HOOKS = ("__reduce__", "__reduce_ex__", "__deepcopy__", "__setstate__")


class _Roll:
    """The ants that go bare: from when their hill is reduced, until this is."""

    def __init__(self, ants: list[Any]) -> None:
        self.ids = set(map(id, ants))

    def __reduce__(self) -> tuple[Any, ...]:
        self.ids.clear()
        return tuple, ()


# Weakly, so that a pickle which fails leaves nothing behind.
_calling = threading.local()


def goes_bare(ant: object) -> bool:
    roll = _calling.roll() if hasattr(_calling, "roll") else None
    return roll is not None and id(ant) in roll.ids


def _has_hooks(kind: type) -> bool:
    users = [base for base in kind.__mro__[:-1] if base.__module__ != "virants.ants._ant"]
    return any(hook in vars(base) for base in users for hook in _HOOKS)


class Built(dict[int, Any]):
    """By serial."""

    def __reduce__(self) -> tuple[Any, ...]:
        ants = list(self.values())
        if any(map(_has_hooks, set(map(type, ants)))):
            return Built, (), (dict(self), (), [])
        _calling.roll = weakref.ref(roll := _Roll(ants))
        return Built, (), (dict(self), roll, [(ant, ant.__getstate__()) for ant in ants])

    def __setstate__(self, state: tuple[dict[int, Any], object, list[tuple[Any, Any]]]) -> None:
        ants, _, states = state
        self.update(ants)
        for ant, its_state in states:
            set_state(ant, its_state)


def set_state(instance: object, state: Any) -> None:
    """Does what pickle does for a class with no `__setstate__`."""
    in_dict, in_slots = state if isinstance(state, tuple) else (state, {})
    vars(instance).update(in_dict or {})
    for name, value in in_slots.items():
        setattr(instance, name, value)


class Handles(weakref.WeakValueDictionary[int, Any]):
    """The handles of native ants that are in use, so that each has one. A copy starts empty."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Handles, ()

    def __deepcopy__(self, memo: object) -> "Handles":
        return Handles()


class ScriptNames(dict[type, Kind]):
    """The kind that each class has on one hill. A copy starts empty."""

    reserved: set[str] | frozenset[str] = frozenset()
    """Names that native kinds are about to take."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ScriptNames, ()


class AntPickler(pickle.Pickler):
    """Pickles ants without the hill that they point to, which the checkpoint already holds."""

    def __init__(self, file: io.BytesIO, hill: Any) -> None:
        super().__init__(file, protocol=5)
        self._hill = hill

    def persistent_id(self, obj: object) -> str | None:
        return "hill" if obj is self._hill else "core" if obj is self._hill._core else None


class AntUnpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, hill: Any) -> None:
        super().__init__(file)
        self._known = {"hill": hill, "core": hill._core}

    def persistent_load(self, pid: str) -> object:
        return self._known[pid]
