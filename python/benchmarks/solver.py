from collections.abc import Iterator

from benchmarks.baselines import compiled
from benchmarks.common import VIRANTS, Options, in_a_fresh_process, say
from benchmarks.workbench import CUTOFF, Solver, compare
from virants import virus


def _new_games(options: Options) -> Iterator[tuple[int, virus.Game]]:
    for seed in range(options.seed, options.seed + options.boards):
        yield seed, virus.Game(virus.Board.random(seed))


def from_the_first_move(options: Options) -> None:
    """the winner of random boards: wall times of whole processes, cut off at 30 s"""
    solvers = {"1 thread": Solver([VIRANTS]), "2 threads": Solver([VIRANTS], threads=2)}
    solvers["baseline"] = Solver(compiled("virus"), is_baseline=True)
    compare(solvers, _new_games(options), CUTOFF)


def exact_lead(options: Options) -> None:
    """the exact lead of random boards, in the same way, on one thread"""
    compare({"1 thread": Solver([VIRANTS])}, _new_games(options), CUTOFF, margin=True)


def connected(options: Options) -> None:
    """200 boards a layout, under the connected capture"""
    boards = [virus.Board.random(options.seed + index) for index in range(200)]
    for layout in ("odd-r", "even-r"):
        table = virus.solve_many(boards, virus.Rules("connected", layout), workers=1)
        times = sorted(1000 * table["seconds"])
        wins = (table["result"] == "first").sum()
        say(f"{layout}: median {times[100]:.2f} ms, slowest {times[-1]:.1f} ms; first wins {wins}")


def memory(options: Options) -> None:
    """the peak memory of a solve too long to finish"""
    board = f"virus.Board.random({options.seed}, 16, 32)"
    for cap in (32, 256):
        work = f"virus.solve({board}, True, 8, 2, memory_mb={cap}).nodes"
        nodes, _, growth = in_a_fresh_process("", work)
        say(f"a cap of {cap} MiB: {growth:.0f} MiB after {nodes:,} nodes")
