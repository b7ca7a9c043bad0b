import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.baselines import compiled
from benchmarks.common import VIRANTS, Options, ratio, say
from benchmarks.workbench import CUTOFF, Solver, agreed
from virants import virus

_LISTED = Path(__file__).parents[2] / "testdata" / "patterned.json"
_DRAWN_CUTOFF = 2.0


def _listed() -> Iterator[tuple[str, virus.Board]]:
    for row in json.loads(_LISTED.read_text(encoding="utf-8"))["rows"]:
        yield row["name"], virus.Board.parse("\n".join(row["board"]))


def _drawn(options: Options) -> Iterator[tuple[str, virus.Board]]:
    """Random blocks, which may be slanted, or so long that they are stripes."""
    chance = random.Random(options.seed)
    for _ in range(2 * options.boards):
        rows, cols = chance.choice([(12, 16), (14, 18), (16, 20), (12, 24)])
        height, width = chance.sample([1, 2, 3, 4, 6, 32, 32], 2)
        slant, colors = chance.randint(0, 1), chance.randint(2, 4)
        cells = [
            [
                1 + (row // height + (col + slant * row // 2) // width) % colors
                for col in range(cols)
            ]
            for row in range(rows)
        ]
        cells[0][-1] = cells[-1][0] = 0
        name = f"{rows} x {cols}, {colors} colors in {height} x {width}, slant {slant}"
        yield name, virus.Board.from_array(cells)


def _compare(boards: Iterator[tuple[str, virus.Board]], cutoff: float) -> None:
    ours, baseline = Solver([VIRANTS]), Solver(compiled("virus"), is_baseline=True)
    slower = 0
    for name, board in boards:
        game = virus.Game(board)
        expected = baseline.solve(game, cutoff, False)
        result = ours.solve(game, 2 * cutoff, False)
        agreed([result, expected], name)
        seconds, allowed = ours.searches[-1], 1.25 * baseline.searches[-1] + 0.05
        is_slower = expected != "unknown" and seconds > allowed
        slower += is_slower
        times = f"{seconds:.3f} s, the baseline {baseline.searches[-1]:.3f} s"
        say(f"{name}, {result}: {times}{' (slower)' * is_slower}")
    speed = ratio(baseline.searches, ours.searches)
    say(f"{speed} as fast; {slower} of {len(ours.searches)} took over 1.25x its time plus 50 ms")


def beside_the_baseline(options: Options) -> None:
    """the winner of patterned boards, by the solvers' own clocks: a fixed list, then random ones"""
    _compare(_listed(), CUTOFF)
    _compare(_drawn(options), _DRAWN_CUTOFF)
