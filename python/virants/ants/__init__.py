"""The anthill: numbered ants wander a grid and duel until one is left."""

from virants.ants._ant import Ant, Throw
from virants.ants._data import Duels, Recording
from virants.ants._hill import Anthill
from virants.ants._sweep import sweep

__all__ = ["Ant", "Anthill", "Duels", "Recording", "Throw", "sweep"]
