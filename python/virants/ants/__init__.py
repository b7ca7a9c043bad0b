"""The anthill, where numbered ants wander a grid and duel, and ecosystems of species that do."""

from virants._core import Kind
from virants.ants._ant import Ant, Throw
from virants.ants._duels import Duels
from virants.ants._ecosystem import Ecosystem
from virants.ants._ecosystem_recording import EcosystemRecording
from virants.ants._experiment import experiment
from virants.ants._hill import Anthill
from virants.ants._recording import Recording
from virants.ants._sweep import sweep
from virants.ants._turn import Turn

__all__ = [
    "Ant",
    "Anthill",
    "Duels",
    "Ecosystem",
    "EcosystemRecording",
    "Kind",
    "Recording",
    "Throw",
    "Turn",
    "experiment",
    "sweep",
]
