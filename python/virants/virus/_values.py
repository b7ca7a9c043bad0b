"""What the solver and the engine find."""

from dataclasses import dataclass, field

from virants._core import Game, Picture
from virants._pictures import Overlay, Pictured, of_game
from virants._values import Color, Outcome, sign_for
from virants.virus._proof import Proof

# Pickles look for all four here.
__all__ = ["Analysis", "Color", "Outcome", "Solution"]


@dataclass(frozen=True)
class Solution:
    """What a solve proved. Leads are the first player's cells minus the second's."""

    result: str
    """"first", "second", "draw" or "unknown"."""
    move: Color | None
    """A move that secures the mover's side of the bounds; None in a finished game."""
    low: int
    """The first player can force a final lead of at least this."""
    high: int
    """The second player can hold it to at most this."""
    nodes: int
    seconds: float = field(compare=False)
    proof: Proof | None = field(default=None, compare=False, repr=False, kw_only=True)
    """A proof of `low` and `high`, if one was asked for."""

    @property
    def lead(self) -> int | None:
        """The exact final lead, if the bounds meet."""
        return self.low if self.low == self.high else None

    def lead_for(self, player: int) -> int | None:
        """The exact final lead from a player's side, if the bounds meet."""
        sign = sign_for(player)
        return None if self.lead is None else sign * self.lead

    def bounds_for(self, player: int) -> tuple[int, int]:
        """(low, high) from a player's side."""
        return (self.low, self.high) if sign_for(player) > 0 else (-self.high, -self.low)


@dataclass(frozen=True)
class Analysis(Pictured):
    """What the engine makes of a position. Leads are the first player's."""

    move: Color
    lead: float
    """The final lead: exact if `proved`, and otherwise an estimate between the bounds."""
    result: str
    """Who is proved to win: "first", "second", "draw" or "unknown"."""
    low: int
    """The proved lower bound on the lead."""
    high: int
    """The proved upper bound."""
    line: tuple[Color, ...]
    """The play that the estimate expects, beginning with `move`."""
    depth: int
    """How many plies the estimate looked ahead."""
    nodes: int
    values: dict[Color, float]
    """The lead after each color: a guess, unless its `value_bounds` meet."""
    game: Game = field(repr=False)
    """The position that was analyzed."""
    value_bounds: dict[Color, tuple[int, int]] = field(default_factory=dict, kw_only=True)
    """What is proved of the lead after each color, as (low, high). `values` lie within these."""

    def __setstate__(self, state: dict[str, object]) -> None:
        # A pickle of release 0.1 has no bounds.
        vars(self).update({"value_bounds": {}} | state)

    @property
    def proved(self) -> bool:
        """Whether `lead` is exact. The winner is often proved much earlier: see `result`."""
        return self.low == self.high

    def picture(self, overlay: Overlay = None) -> Picture:
        """The position, with the move and the values below it."""
        verdicts = {"unknown": "nothing decided", "draw": "a draw is proved"}
        verdict = verdicts.get(self.result, f"a win is proved for the {self.result} player")
        kind = "exact" if self.proved else "estimated"
        exact = {color for color, (low, high) in self.value_bounds.items() if low == high}
        values = ", ".join(
            f"{color.name.lower()} {'' if color in exact else '~'}{round(lead):+}"
            for color, lead in self.values.items()
        )
        notes = [
            f"Play {self.move.name.lower()}: {verdict}",
            f"First player's {kind} lead: {self.lead:+.1f}",
        ]
        return of_game(self.game, overlay, notes=[*notes, values, "~ marks a guess"])

    def lead_for(self, player: int) -> float:
        """The lead from a player's side."""
        return sign_for(player) * self.lead
