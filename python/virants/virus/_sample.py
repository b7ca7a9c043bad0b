"""Positions to learn from and to test on."""

from virants import _core
from virants._core import Game, Rules
from virants.errors import ArgumentError


class Sample(list[Game]):
    """A list of games that knows its seed."""

    seed: int


def sample(
    n: int,
    ply: int | tuple[int, int] = (26, 40),
    seed: int | None = None,
    *,
    rules: Rules | None = None,
    rows: int = 16,
    cols: int = 20,
) -> Sample:
    """A list of `n` unfinished games on random boards, played by simple bots and by chance.

    `ply` is the number of moves made, or the fewest and the most. A longer sample of one seed
    begins with the shorter one. The list has the seed as `.seed`.
    """
    plies = tuple(ply) if isinstance(ply, tuple | list) else (ply, ply)
    if len(plies) != 2:
        raise ArgumentError(f"ply is a number or (fewest, most), not {ply!r}")
    seed = _core.seed_for_journal(seed, None)
    games = Sample(_core.sample(n, plies, seed, rules, rows, cols))
    games.seed = seed
    return games
