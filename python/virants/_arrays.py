"""Arrays from users, and arrays for them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._core import whole_numbers
from virants.errors import VirantsError


def read_only(values: ArrayLike) -> NDArray[Any]:
    view = np.asarray(values).view()
    view.flags.writeable = False
    return view


def flags(values: ArrayLike, name: str, error: type[VirantsError]) -> NDArray[np.bool_]:
    """A copy of a 2-D array of True and False, or of 1 and 0."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise error(f"{name} must have rows of one length") from None
    if array.dtype == bool and array.ndim == 2 and not np.ma.is_masked(values):
        return array.copy()
    numbers = whole_numbers(values, name, 2, error)
    if (others := numbers[(numbers != 0) & (numbers != 1)]).size:
        raise error(f"{name} must hold flags, 0 or 1, not {others[0]}")
    return numbers.astype(bool)
