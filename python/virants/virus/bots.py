"""Native bots, from weakest to strongest. `virus.Engine` is far stronger than all of them."""

from virants._core import NativeBot as _NativeBot

__all__ = ["counter", "greedy", "random", "territory"]

random = _NativeBot("random")
"""Plays any capturing color."""

greedy = _NativeBot("greedy")
"""Takes the most cells now."""

counter = _NativeBot("counter")
"""Has the most cells after four plies of best play."""

territory = _NativeBot("territory")
"""Plays the color after which the most cells are nearer to it than to the opponent."""
