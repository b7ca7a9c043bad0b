"""Older pickles look for these classes here."""

from virants.ants._duels import Duels, Throws
from virants.ants._recording import Recording

__all__ = ["Duels", "Recording", "Throws"]
