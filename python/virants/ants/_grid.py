"""The values of a sweep's or an experiment's parameters."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from virants.ants._values import Label, labeled
from virants.errors import ArgumentError

_MAX_VALUES = 100_000


def values_of(name: str, given: Any) -> list[Any]:
    """A list is an axis. A mapping is one value, and so is a 2-D array."""
    is_one = isinstance(given, str | bytes | Mapping | type) or getattr(given, "ndim", 1) in (0, 2)
    if is_one or not isinstance(given, Iterable):
        return [given]
    values = list(islice(given, _MAX_VALUES + 1))
    if not 1 <= len(values) <= _MAX_VALUES:
        raise ArgumentError(f"{name} must have from 1 to {_MAX_VALUES} values")
    # A set has no order of its own, and the order decides the seeds.
    return sorted(values, key=repr) if isinstance(given, set | frozenset) else values


def labels(texts: list[str], values: list[Any]) -> list[Label]:
    """Values that would look alike are numbered."""
    totals = Counter(texts)
    seen: Counter[str] = Counter()
    found = []
    for text, value in zip(texts, values, strict=True):
        seen[text] += 1
        found.append(labeled(f"{text} #{seen[text]}" if totals[text] > 1 else text, value))
    return found


def objects(values: list[Any]) -> NDArray[np.object_]:
    """An array with each value as it is, be it a sequence."""
    return np.fromiter(values, object, len(values))
