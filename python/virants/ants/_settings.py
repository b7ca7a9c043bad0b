"""What the two worlds share of their settings and of a run's arguments."""

from typing import Any

from numpy.typing import NDArray

from virants._core import natural
from virants.errors import ArgumentError, HillError


class FixedSetting(HillError, AttributeError):
    """An assignment that would have had no effect on the run."""


def without_shape(options: dict[str, Any], cells: NDArray[Any]) -> dict[str, Any]:
    """`settings` has rows and cols, which a map gives too. They must agree."""
    for name, size in zip(("rows", "cols"), cells.shape, strict=True):
        if natural(options.get(name, size)) != size:
            raise HillError(f"{name} is {options[name]}, but the map has {size}")
    return {name: value for name, value in options.items() if name not in ("rows", "cols")}


def check_callbacks(until: object, each: object, endings: list[str], subject: str) -> None:
    if not (until is None or callable(until) or (isinstance(until, str) and until in endings)):
        names = ", ".join(f'"{ending}"' for ending in endings)
        raise ArgumentError(f"until must be {names} or a function of the {subject}, not {until!r}")
    if each is not None and not callable(each):
        raise ArgumentError(f"each must be a function of the {subject}, not {each!r}")
