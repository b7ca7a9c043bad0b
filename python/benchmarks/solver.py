import itertools
from collections.abc import Iterator
from statistics import geometric_mean

from benchmarks.baselines import compiled
from benchmarks.common import VIRANTS, Options, in_a_fresh_process, ratio, say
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


def second_thread(options: Options) -> None:
    """what a second thread adds on boards that take 0.5 s or more, beside a second solve"""
    alone: list[float] = []
    shared: list[float] = []
    side_by_side: list[float] = []
    boards = map(virus.Board.random, itertools.count(options.seed))
    while len(alone) < options.boards:
        board = next(boards)
        # The time that chooses a board is biased, so it is not the one that counts.
        if virus.solve(board, seconds=CUTOFF).seconds < 0.5:
            continue
        shared.append(virus.solve(board, seconds=CUTOFF, threads=2).seconds)
        alone.append(virus.solve(board, seconds=CUTOFF).seconds)
        both = virus.solve_many([board, board], seconds=CUTOFF, workers=2)
        side_by_side.append(both["seconds"].mean() / 2)
    say(f"a second thread: {ratio(alone, shared)}; a second solve: {ratio(alone, side_by_side)}")
    by_thread = geometric_mean(alone) / geometric_mean(shared) - 1
    by_solve = geometric_mean(alone) / geometric_mean(side_by_side) - 1
    say(f"the thread adds {by_thread / by_solve:.0%} of what the solve adds")


def connected(options: Options) -> None:
    """200 boards a layout, under the connected capture"""
    boards = [virus.Board.random(options.seed + index) for index in range(200)]
    for layout in ("odd-r", "even-r"):
        table = virus.solve_many(boards, virus.Rules("connected", layout), workers=1)
        times = sorted(1000 * table["seconds"])
        wins = (table["result"] == "first").sum()
        say(f"{layout}: median {times[100]:.2f} ms, slowest {times[-1]:.1f} ms; first wins {wins}")


def little_memory(options: Options) -> None:
    """the nodes of an exact lead with 24 MiB, beside those with 256"""
    ample = []
    tight = []
    for seed, game in _new_games(options):
        nodes = virus.solve(game, margin=True).nodes
        found = virus.solve(game, margin=True, memory_mb=24, nodes=16 * nodes)
        if found.low < found.high:
            say(f"board {seed} was given up")
            continue
        ample.append(nodes)
        tight.append(found.nodes)
    worst = max(one / other for one, other in zip(tight, ample, strict=True))
    say(f"{ratio(tight, ample)}, and at worst {worst:.1f}x")


def memory(options: Options) -> None:
    """the peak memory of a solve too long to finish"""
    board = f"virus.Board.random({options.seed}, 16, 32)"
    for cap in (32, 256):
        work = f"virus.solve({board}, True, 8, 2, memory_mb={cap}).nodes"
        nodes, _, growth = in_a_fresh_process("", work)
        say(f"a cap of {cap} MiB: {growth:.0f} MiB after {nodes:,} nodes")
