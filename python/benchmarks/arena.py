import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks.baselines import compiled
from benchmarks.common import Options, in_a_fresh_process, say, timed
from virants import virus


def referee(options: Options) -> None:
    """the referee's own cost, on one core"""
    greedy = virus.bots.greedy
    _, seconds = timed(virus.match, greedy, greedy, 100_000, options.seed, workers=1)
    say(f"greedy against greedy: {200_000 / seconds:,.0f} games a second")
    program = virus.Program([*compiled("virus"), "greedy"])
    start = time.process_time()
    result = virus.match(program, program, 200, options.seed, workers=1)
    spent, moves = time.process_time() - start, result.records.table()["plies"].sum()
    say(f"between programs: {1e6 * spent / moves:.1f} microseconds of CPU a move, with the starts")


def journal(options: Options) -> None:
    """greedy against greedy, written to a file"""
    for games in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "games.jsonl")
            work = (
                f"virus.match('greedy', 'greedy', {games // 2}, {options.seed}, out={path!r}).wins"
            )
            _, seconds, growth = in_a_fresh_process("", work)
            size = os.path.getsize(path) / 2**20
        say(f"{games:,} games: {seconds:.2f} s, {growth:.1f} MiB of memory, {size:.0f} MiB of file")


def executors(options: Options) -> None:
    """solve_many of 4 x 4 boards: the median of 5 runs, in turn with the threads of this process"""
    from distributed import Client, LocalCluster

    boards = [virus.Board.random(options.seed + index, 4, 4) for index in range(10_000)]
    cluster: Any = LocalCluster
    client: Any = Client
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with ProcessPoolExecutor() as pool:
        pool.submit(abs, 0).result()  # it forks before Dask starts its threads
        with cluster(**local) as workers, client(workers) as dask:
            places = {"threads": None, "process pool": pool, "Dask": dask}
            for count in 1000, 10_000:
                times: dict[str, list[float]] = {name: [] for name in places}
                for name in [*places] * 5:
                    solved = timed(virus.solve_many, boards[:count], executor=places[name])
                    times[name].append(solved[1])
                medians = {name: statistics.median(runs) for name, runs in times.items()}
                shown = [
                    f"{name} {seconds:.2f} s ({seconds / medians['threads']:.1f}x)"
                    for name, seconds in medians.items()
                ]
                say(f"{count:,} boards: {', '.join(shown)}")
