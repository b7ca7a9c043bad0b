"""Virus Attack: two viruses race for a board of colored hexagons."""

from virants._core import UNREACHABLE, Board, Engine, Game, Rules
from virants._core import vector_level as _vector_level
from virants.virus._values import Analysis, Color, Outcome

__all__ = ["UNREACHABLE", "Analysis", "Board", "Color", "Engine", "Game", "Outcome", "Rules"]

_vector_level()  # reports a mistyped VIRANTS_SIMD
