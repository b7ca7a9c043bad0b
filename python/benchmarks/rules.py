import random
import statistics
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.baselines import compiled
from benchmarks.common import Options, ratio, run_json, say, timed
from virants import virus

_PERFT = """
import json, sys, time
from virants import _core, vector_level, virus
game = virus.Game(virus.Board.parse(sys.stdin.read()))
start = time.perf_counter()
count = _core.perft(game, 14)
seconds = time.perf_counter() - start
print(json.dumps({**count, "seconds": seconds, "level": vector_level()}))
"""


def perft(options: Options) -> None:
    """millions of leaves a second, at depth 14 on 8 boards"""
    rates: dict[str, list[float]] = {}
    for seed in range(options.seed, options.seed + 8):
        board, command = str(virus.Board.random(seed)), [sys.executable, "-c", _PERFT]
        runs = [
            run_json(command, board, VIRANTS_SIMD=cap) for cap in ("avx512", "avx2", "portable")
        ]
        runs.append(run_json([*compiled("virus"), "perft", "--depth", 14], board))
        assert len({(run["leaves"], run["leads"]) for run in runs}) == 1
        for level, run in {run.get("level", "baseline"): run for run in runs}.items():
            rates.setdefault(level, []).append(run["leaves"] / run["seconds"] / 1e6)
    for level, values in rates.items():
        say(f"{level}: {statistics.geometric_mean(values):.0f}, {ratio(values, rates['baseline'])}")


def open_spiel_hex() -> Any:
    import pyspiel

    return pyspiel.load_game("hex")


def _rate(play: Callable[[], int]) -> float:
    moves, seconds = timed(play)
    return moves / seconds


def stepping(options: Options) -> None:
    """random games from a Python loop, beside OpenSpiel's hex"""
    choose, hex_game = random.Random(0).choice, open_spiel_hex()

    def any_color() -> int:
        moves, legal = 0, list(virus.Color)
        for seed in range(3000):
            game = virus.Game(virus.Board.random(options.seed + seed))
            while not game.is_over:
                game.play(choose(legal))
            moves += game.ply
        return moves

    def capturing() -> int:
        moves = 0
        for seed in range(3000):
            game = virus.Game(virus.Board.random(options.seed + seed))
            while not game.is_over:
                game.play(choose(list(game.gains())))
            moves += game.ply
        return moves

    def theirs() -> int:
        moves = 0
        for _ in range(1000):
            state = hex_game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choose(state.legal_actions()))
            moves += state.move_number()
        return moves

    for name, ours in ("any legal color", any_color), ("capturing colors", capturing):
        mine, others = zip(*((_rate(ours), _rate(theirs)) for _ in range(7)), strict=True)
        rates = f"{statistics.median(mine):,.0f} against {statistics.median(others):,.0f}"
        say(f"{name}: {rates} moves a second, {ratio(mine, others)}")


def batch(options: Options) -> None:
    """millions of steps a second on one core: 1,024 games, random actions, resets included"""
    actions = np.random.default_rng(0).integers(0, 5, (1000, 1024))
    for observations in (False, True):
        games = virus.Batch(1024, options.seed, observations=observations)
        times = [timed(lambda g: sum(len(g.step(a)) for a in actions), games)[1] for _ in range(5)]
        say(f"observations={observations}: {actions.size / statistics.median(times) / 1e6:.1f}")
    choose, hex_game = random.Random(0).choice, open_spiel_hex()

    def theirs() -> int:
        moves = 0
        for _ in range(100):
            state = hex_game.new_initial_state()
            while not state.is_terminal():
                state.observation_tensor()
                state.apply_action(choose(state.legal_actions()))
            moves += state.move_number()
        return moves

    say(f"OpenSpiel's hex with observations, one game at a time: {_rate(theirs) / 1e6:.3f}")


def picture(options: Options) -> None:
    """a game's SVG, at ply 20"""
    game = virus.play("greedy", "greedy", seed=options.seed).game.at(20)
    seconds = statistics.median(timed(lambda: game.picture().svg)[1] for _ in range(500))
    say(f"{1000 * seconds:.2f} ms, {len(game.picture().svg) / 1000:.1f} kB")
