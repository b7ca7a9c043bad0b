"""One ant's part of a tick."""

from dataclasses import dataclass

from virants.ants._ant import Ant, Cell
from virants.ants._duels import Duels


@dataclass(frozen=True, repr=False)
class Turn:
    """What an ant has just done. It prints as a few sentences."""

    ant: Ant
    """Whose turn it was."""
    origin: Cell
    """Where it stood."""
    destination: Cell
    """Where it went, and perhaps died."""
    duels: Duels
    """The rounds that were then played."""

    def __repr__(self) -> str:
        step = f"moves from {self.origin} to" if self.origin != self.destination else "stays at"
        return "\n  ".join([f"Ant {self.ant.id} {step} {self.destination}.", *map(str, self.duels)])
