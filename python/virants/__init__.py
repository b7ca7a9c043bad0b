"""Two small worlds: `virants.virus` (Virus Attack) and `virants.ants` (the anthill)."""

from importlib import import_module
from types import ModuleType

from virants import errors as errors
from virants._core import VERSION as __version__
from virants._core import vector_level

__all__ = ["__version__", "vector_level"]


def __getattr__(name: str) -> ModuleType:
    # Loaded on first use, so that the programs start without numpy.
    if name in {"ants", "plots", "rl", "virus", "widgets"}:
        return import_module(f"virants.{name}")
    raise AttributeError(f"module 'virants' has no attribute {name!r}")
