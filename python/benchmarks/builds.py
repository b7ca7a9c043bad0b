"""This build beside another, in turn: `python -m benchmarks.builds /other/venv/bin/python`."""

import argparse
import statistics
import sys

from benchmarks.common import ratio, run_json, say

_SETUP = """
import json, multiprocessing, tempfile, time
from concurrent.futures import ProcessPoolExecutor
import numpy as np
from virants import _core, ants, virus

boards = [virus.Board.random(2_000_000 + at) for at in range(3)]
shell = virus.Program(["sh", "-c", '''
while read row && [ ${#row} -gt 1 ]; do :; done; [ "$row" = 0 ] || read move
while echo $((n % 5 + 1)) && read move; do n=$((n + 1)); done'''])
folder = tempfile.TemporaryDirectory()

def largest(game):
    gains = game.gains()
    return max(gains, key=gains.get)

def model(seed, size):
    hill = ants.Anthill(size, size, 50, seed)
    hill.run()
    return {"ticks": hill.tick}

def in_a_pool(job, *arguments):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        job(*arguments, executor=pool)

def stepping():
    for seed in range(10_000):
        game = virus.Game(virus.Board.random(seed))
        while not game.is_over:
            game.play(1 + game.ply // 2 % 5)

def batch(observations, steps):
    games = virus.Batch(1024, 0, observations=observations)
    for actions in np.random.default_rng(0).integers(0, 5, (steps, 1024)):
        games.step(actions)
"""

WORK = {
    "solver": "[virus.solve(board, nodes=200_000) for board in boards]",
    "perft": "_core.perft(virus.Game(boards[0]), 13)",
    "arena": "virus.match('greedy', 'greedy', 20_000, 0, workers=1)",
    "arena, Python bots": "virus.match(largest, largest, 3000, 0)",
    "arena, programs": "virus.match(shell, shell, 60, 0, workers=1)",
    "arena, to a journal": "virus.match('greedy', 'greedy', 20_000, 0, out=folder.name + '/g')",
    "pool, native bots": "in_a_pool(virus.match, 'greedy', 'greedy', 20_000, 0)",
    "pool, Python bots": "in_a_pool(virus.match, largest, largest, 10_000, 0)",
    "pool, a model": "in_a_pool(ants.experiment, model, {'size': [20, 30]}, 5000, 0)",
    "stepping": "stepping()",
    "batch": "batch(False, 4000)",
    "batch, observations": "batch(True, 500)",
    "anthill": "ants.sweep({'rows': 100, 'cols': 100, 'population': 999}, 150, 0, workers=1)",
    "ecosystem": "ants.Ecosystem(200, 200, swap=1, seed=0).run(1000)",
}


def seconds(python: str, work: str) -> float:
    code = f"{_SETUP}\nstart = time.perf_counter()\n{work}\nprint(time.perf_counter() - start)"
    return float(run_json([python, "-I", "-c", code]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.builds", description=__doc__)
    parser.add_argument("other", help="an interpreter that has the other build")
    parser.add_argument("only", nargs="*", metavar="WORK", help=f"of: {'; '.join(WORK)}")
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    for name in options.only or WORK:
        times: dict[str, list[float]] = {sys.executable: [], options.other: []}
        for turn in range(options.rounds):
            # The order alternates, so that a drift in the machine's speed favors nobody.
            for python in list(times)[:: 1 if turn % 2 else -1]:
                times[python].append(seconds(python, WORK[name]))
        ours, theirs = times.values()
        say(f"{name}: {statistics.median(ours):.2f} s, {ratio(theirs, ours)} as fast as the other")


if __name__ == "__main__":
    main()
