"""Arrays from users, and arrays for them."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants.errors import VirantsError


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def whole_numbers(
    values: ArrayLike, name: str, ndim: int, error: type[VirantsError]
) -> NDArray[np.int64]:
    """The values as int64. Floats pass only if nothing is lost."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise error(f"{name} must have rows of one length") from None
    if array.ndim != ndim:
        raise error(f"{name} must be a {ndim}-D array, but its shape is {array.shape}")
    if array.dtype == object and all(map(_is_number, array.flat)):
        # As from pandas' nullable columns. Only what is too large for a number stays an object.
        array = np.array(array.tolist()).reshape(array.shape)
    if array.dtype.kind not in "iuf":
        raise error(f"{name} must hold whole numbers, not {array.dtype}")
    if np.ma.is_masked(values):
        raise error(f"{name} has masked values")
    with np.errstate(invalid="ignore"):
        whole = np.require(array, np.int64, ["C", "A"])
    if not np.can_cast(array.dtype, np.int64) and (lost := whole != array).any():
        at = tuple(map(int, np.argwhere(lost)[0]))
        raise error(f"{name} must hold whole numbers, but has {array[at]} at {at}")
    return whole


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
