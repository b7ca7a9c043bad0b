from statistics import geometric_mean

from benchmarks.common import VIRANTS, Options, in_a_fresh_process, ratio, run_json, say, timed
from virants import virus

CUTOFF = 30
_WINNERS = {0: "first", 1: "second"}


def from_the_first_move(options: Options) -> None:
    """the winner of random boards: wall times of whole processes, cut off at 30 s"""
    ours = [VIRANTS, "solve", "-", "--json", "--seconds", str(CUTOFF), "--threads"]
    commands = {"1 thread": [*ours, "1"], "2 threads": [*ours, "2"]}
    if options.baseline:
        commands["baseline"] = [*options.baseline, "solve", "--seconds", str(CUTOFF)]
    times: dict[str, list[float]] = {name: [] for name in commands}
    for seed in range(options.seed, options.seed + options.boards):
        results = set()
        for name, command in commands.items():
            answer, seconds = timed(run_json, command, str(virus.Board.random(seed)))
            result = answer.get("result") or _WINNERS.get(answer["winner"], answer["winner"])
            times[name].append(CUTOFF if result == "unknown" else min(seconds, CUTOFF))
            results |= {result} - {"unknown"}
        assert len(results) <= 1, f"the winners differ on board {seed}"
        shown = ", ".join(f"{name} {values[-1]:.2f} s" for name, values in times.items())
        say(f"board {seed}, {results.pop() if results else 'unknown'}: {shown}")
    for name, values in times.items():
        quick, late = sum(time <= 0.9 for time in values), values.count(CUTOFF)
        say(f"{name}: {geometric_mean(values):.2f} s; {quick} within 0.9 s, {late} cut off")
    say(f"the second thread gives {ratio(times['1 thread'], times['2 threads'])}")
    if options.baseline:
        say(f"one thread is {ratio(times['baseline'], times['1 thread'])} as fast as the baseline")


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
