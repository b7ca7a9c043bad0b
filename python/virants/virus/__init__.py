"""Virus Attack: two viruses race for a board of colored hexagons."""

from virants._core import UNREACHABLE, Board, Engine, Game, Rules
from virants._core import vector_level as _vector_level
from virants.virus._solver import review, solve, solve_many
from virants.virus._values import Analysis, Color, Outcome, Solution

__all__ = [
    "UNREACHABLE",
    "Analysis",
    "Board",
    "Color",
    "Engine",
    "Game",
    "Outcome",
    "Rules",
    "Solution",
    "review",
    "solve",
    "solve_many",
]

_vector_level()  # reports a mistyped VIRANTS_SIMD
