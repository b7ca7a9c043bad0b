"""Virus Attack: two viruses race for a board of colored hexagons."""

from virants._core import UNREACHABLE, Board, Game, NativeBot, Program, Rules, estimate
from virants._core import vector_level as _vector_level
from virants._values import Color, Outcome
from virants.virus import bots
from virants.virus._arena import match, play, tournament
from virants.virus._batch import Batch
from virants.virus._contest import contest
from virants.virus._engine import Engine
from virants.virus._proof import Proof
from virants.virus._records import Fault, Record, Records
from virants.virus._results import MatchResult, TournamentResult
from virants.virus._review import review
from virants.virus._sample import sample
from virants.virus._serve import serve
from virants.virus._solver import (
    Solver,
    load_solutions,
    perfect_game,
    solve,
    solve_many,
    solve_moves,
)
from virants.virus._values import Analysis, Solution

__all__ = [
    "UNREACHABLE",
    "Analysis",
    "Batch",
    "Board",
    "Color",
    "Engine",
    "Fault",
    "Game",
    "MatchResult",
    "NativeBot",
    "Outcome",
    "Program",
    "Proof",
    "Record",
    "Records",
    "Rules",
    "Solution",
    "Solver",
    "TournamentResult",
    "bots",
    "contest",
    "estimate",
    "load_solutions",
    "match",
    "perfect_game",
    "play",
    "review",
    "sample",
    "serve",
    "solve",
    "solve_many",
    "solve_moves",
    "tournament",
]

_vector_level()  # reports a mistyped VIRANTS_SIMD
