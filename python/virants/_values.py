"""The two classes that the native module imports. Nothing here may need that module."""

from dataclasses import dataclass
from enum import IntEnum

from virants.errors import ArgumentError


class Color(IntEnum):
    """A healthy cell's color, and so a move."""

    RED = 1
    GREEN = 2
    BLUE = 3
    YELLOW = 4
    LILAC = 5

    def __repr__(self) -> str:
        return f"Color.{self.name}"


def sign_for(player: int) -> int:
    """What turns the first player's lead into this one's."""
    if isinstance(player, bool) or player not in (0, 1):
        raise ArgumentError(f"expected a player, 0 or 1, not {player!r}")
    return -1 if player else 1


@dataclass(frozen=True)
class Outcome:
    """How a game ended."""

    winner: int | None
    """0, 1, or None for a draw."""
    scores: tuple[int, int]
    """Each player's cells, with any that were handed over."""
    reason: str
    """"filled", "blocked" or "move-limit"; in a record, also "forfeit"."""

    @property
    def lead(self) -> int:
        """The first player's cells minus the second's."""
        return self.scores[0] - self.scores[1]

    def lead_for(self, player: int) -> int:
        """The lead from a player's side."""
        return sign_for(player) * self.lead
