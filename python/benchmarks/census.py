"""Who wins random boards under perfect play: `python -m benchmarks.census`."""

import argparse
import itertools
import math
from collections import Counter

from virants import virus

_Z = 1.96


def wilson(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    half = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return max(middle - half, 0.0), min(middle + half, 1.0)


def share(proved: int, possible: int, total: int) -> str:
    """Unproved boards are no random sample, so the interval allows each to go any open way."""
    low, high = wilson(proved, total)[0], wilson(possible, total)[1]
    return f"{proved} ({100 * low:.0f}\N{EN DASH}{high:.0%})"


def row(bounds: list[tuple[int, int]]) -> list[str]:
    """Wins, draws, losses and the unproved, from bounds on the first player's lead."""
    proved, possible = Counter[int](), Counter[int]()
    for low, high in bounds:
        signs = [
            sign for sign, fits in ((1, high > 0), (0, low <= 0 <= high), (-1, low < 0)) if fits
        ]
        possible.update(signs)
        proved.update(signs if len(signs) == 1 else [])
    shares = [share(proved[sign], possible[sign], len(bounds)) for sign in (1, 0, -1)]
    return [*shares, str(len(bounds) - proved.total())]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.census", description=__doc__)
    parser.add_argument("--seed", type=int, default=4_000_000, help="the first board's seed")
    parser.add_argument("--boards", type=int, default=1000)
    parser.add_argument("--nodes", type=int, help="the most for one board")
    parser.add_argument("--memory-mb", type=int, default=1024, help="for each core")
    options = parser.parse_args()
    boards = [virus.Board.random(options.seed + index) for index in range(options.boards)]
    columns = ["Capture", "Layout", "First player wins", "Draws", "Loses"]
    if options.nodes is not None:
        columns.append("Unproved")
    print("|", " | ".join(columns), "|")
    print("|---" * len(columns) + "|")
    for capture, layout in itertools.product(("adjacent", "connected"), ("odd-r", "even-r")):
        rules = virus.Rules(capture, layout)
        table = virus.solve_many(
            boards, rules, check=True, nodes=options.nodes, memory_mb=options.memory_mb
        )
        bounds = list(zip(table["low"].tolist(), table["high"].tolist(), strict=True))
        cells = [f"`{capture}`", f"`{layout}`", *row(bounds)]
        print("|", " | ".join(cells[: len(columns)]), "|", flush=True)


if __name__ == "__main__":
    main()
