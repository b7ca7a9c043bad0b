"""Populations and walls as users give them, and their labels in a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._arrays import flags
from virants._core import Kind, natural
from virants.ants._ant import Ant, kind_of
from virants.errors import ArgumentError, HillError

Population = int | Mapping[Kind | type[Ant], int] | Mapping[Kind, int] | Mapping[type[Ant], int]


class Label(str):
    """A table's name for a population or for walls. A hill takes it in their place."""

    value: Any


def labeled(text: str, value: object) -> Label:
    label = Label(text)
    label.value = value
    return label


def unlabeled(given: Any, name: str) -> Any:
    if isinstance(given, str) and not isinstance(given, Label) and not given.isdigit():
        advice = "give the value itself. A label replays only from a row of the table itself"
        raise ArgumentError(f"{name} cannot be the text {given!r}: {advice}")
    return given.value if isinstance(given, Label) else given


def kind_counts(population: Mapping[Any, Any]) -> dict[Kind | type[Ant], int]:
    for key in population:
        if not is_kind(key):
            raise ArgumentError(f"a population's keys are Kinds or subclasses of Ant, not {key!r}")
    return {
        kind_of(Ant) if key is Ant else key: natural(count) for key, count in population.items()
    }


def is_kind(key: object) -> bool:
    return isinstance(key, Kind) or (isinstance(key, type) and issubclass(key, Ant))


def population_text(population: Population) -> str:
    if not isinstance(population, Mapping):
        return str(natural(population))
    kinds = (key if isinstance(key, Kind) else kind_of(key) for key in population)
    counts = zip(kinds, population.values(), strict=True)
    return ", ".join(f"{kind.name} {count}" for kind, count in counts)


def wall_mask(walls: ArrayLike | None) -> NDArray[np.bool_] | None:
    walls = unlabeled(walls, "walls")
    return None if walls is None else flags(walls, "walls", HillError)
