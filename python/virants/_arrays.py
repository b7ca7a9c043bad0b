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


def numbers_or_flags(values: ArrayLike, name: str, error: type[VirantsError]) -> NDArray[np.int64]:
    """A 2-D array of whole numbers, in which True and False are 1 and 0."""
    mask = _mask(values, name, error)
    return whole_numbers(values, name, 2, error) if mask is None else mask.astype(np.int64)


def flags(values: ArrayLike, name: str, error: type[VirantsError]) -> NDArray[np.bool_]:
    """A copy of a 2-D array of True and False, or of 1 and 0."""
    if (mask := _mask(values, name, error)) is not None:
        return mask.copy()
    numbers = whole_numbers(values, name, 2, error)
    if (others := numbers[(numbers != 0) & (numbers != 1)]).size:
        raise error(f"{name} must hold flags, 0 or 1, not {others[0]}")
    return numbers.astype(bool)


def _mask(values: ArrayLike, name: str, error: type[VirantsError]) -> NDArray[np.bool_] | None:
    """The values, if they are a 2-D array of True and False."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise error(f"{name} must have rows of one length") from None
    is_mask = array.dtype == bool and array.ndim == 2 and not np.ma.is_masked(values)
    return array if is_mask else None
