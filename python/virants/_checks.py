"""Checks of arguments that the native code does not see."""

import reprlib
from typing import Any

from virants.errors import ArgumentError


def expect(value: object, name: str, *kinds: type[Any]) -> None:
    """Refuses an argument that is of none of these classes."""
    if not isinstance(value, kinds):
        *others, last = (kind.__name__ for kind in kinds)
        wanted = f"{', '.join(others)} or {last}" if others else last
        is_plain = isinstance(value, str | int | float | None)
        found = reprlib.repr(value) if is_plain else type(value).__name__
        raise ArgumentError(f"{name} must be of type {wanted}, not {found}")
