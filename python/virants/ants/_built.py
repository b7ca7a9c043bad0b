"""The ants that users constructed, and how they are pickled and copied.

If each ant brought its own state, a long chain of ants that name each other would overflow the
stack. So a hill's ants go bare, and then their states one after another.
"""

import threading
import weakref
from typing import Any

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
            in_dict, in_slots = its_state if isinstance(its_state, tuple) else (its_state, {})
            vars(ant).update(in_dict or {})
            for name, value in in_slots.items():
                setattr(ant, name, value)
