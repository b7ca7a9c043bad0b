import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.common import Options, in_a_fresh_process, ratio, say, timed
from virants import virus


def _played_well(seed: int, ply: int) -> virus.Game:
    game, engine = virus.Game(virus.Board.random(seed)), virus.Engine(nodes=2000)
    while game.ply < ply:
        game.play(engine(game))
    return game


def _best_time(work: Callable[[], object]) -> float:
    return min(timed(work)[1] for _ in range(7))


def each_move(options: Options) -> None:
    """solve_moves at ply 20, beside a solve of each different move"""

    def apart(game: virus.Game, margin: bool) -> list[virus.Solution]:
        children = {child.key: child for child in map(game.after, virus.Color)}
        return [virus.solve(child, margin) for child in children.values()]

    games = [_played_well(options.seed + index, 20) for index in range(options.boards)]
    for margin in True, False:
        shared, separate = [], []
        for game in games:
            shared.append(timed(virus.solve_moves, game, margin)[1])
            separate.append(timed(apart, game, margin)[1])
        total = f"{sum(shared):.1f} s against {sum(separate):.1f} s"
        share = f"{sum(shared) / sum(separate):.0%}; by position {ratio(shared, separate)}"
        say(f"{'exact leads' if margin else 'winners'}: {total}, {share}")


def estimate_speed(options: Options) -> None:
    """estimate from Python, in nodes of the solver from the first move"""
    boards = [virus.Board.random(options.seed + index) for index in range(10)]
    solutions = [virus.solve(board, nodes=500_000) for board in boards]
    node = sum(one.seconds for one in solutions) / sum(one.nodes for one in solutions)
    say(f"a node takes {1e6 * node:.2f} us")
    games = virus.sample(4096, (0, 60), options.seed)
    batch = virus.Batch.from_games(games, observations=False)
    for name, work in {
        "one call a game, each on its own board": lambda: [virus.estimate(one) for one in games],
        "a list": lambda: virus.estimate(games),
        "a Batch": lambda: virus.estimate(batch),
    }.items():
        each = _best_time(work) / len(games)
        say(f"{name}: {1e6 * each:.2f} us, {each / node:.2f} nodes")


def estimate_error(options: Options) -> None:
    """the estimate against the exact lead, on sampled positions"""
    for plies, count in ((10, 19), 60), ((20, 29), 300), ((30, 39), 2000), ((40, 60), 2000):
        games = virus.sample(count, plies, options.seed)
        exact = virus.solve_many(games, margin=True)["low"]
        errors = np.abs(virus.estimate(games) - exact)
        error = f"{errors.mean():.2f} +- {errors.std(ddof=1) / count**0.5:.2f}"
        say(f"ply {plies[0]} to {plies[1]}, {count} positions: mean error {error} cells")


def review(options: Options) -> None:
    """games of engine:2000, against itself and against territory in turn"""
    times: dict[str, list[float]] = {"exact": [], "winners": [], "apart": []}
    for seed in range(options.seed, options.seed + options.boards):
        rival = ("engine:2000", "territory")[seed % 2]
        record = virus.play("engine:2000", rival, virus.Board.random(seed), seed=seed)
        times["exact"].append(timed(virus.review, record)[1])
        times["winners"].append(timed(virus.review, record, margin=False)[1])
        times["apart"].append(sum(timed(virus.solve, game)[1] for game in record.replay()))
    say(f"an exact review: {statistics.geometric_mean(times['exact']):.2f} s")
    say(f"the winners, beside solving each apart: {ratio(times['winners'], times['apart'])}")


def rungs(options: Options) -> None:
    """the built-in bots and some levels of the engine, on 100 fair boards"""
    engines = [f"engine:{nodes}" for nodes in (1, 10, 100, 1000, 10_000)]
    bots = ["random", "greedy", "counter", "territory", *engines]
    result = virus.tournament(bots, 100, options.seed, boards="fair", progress=False)
    for row in result.standings[::-1]:
        say(f"{row.bot}: {row.elo - result.ratings['greedy']:+.0f} ({row.elo - row.low:.0f})")


def ladder(options: Options) -> None:
    """20,000 nodes a move against 2,000, on 200 boards from both seats"""
    for name, boards in {"fair": "fair", "random": None}.items():
        result = virus.match("engine:20000", "engine:2000", 200, options.seed, boards=boards)
        scores = np.repeat(np.linspace(0, 1, 5), result.pair_counts).tolist()
        score = f"{result.score:.1%} +- {statistics.stdev(scores) / len(scores) ** 0.5:.1%}"
        lead = f"{result.lead:+.2f} +- {result.lead_error:.2f}"
        say(f"{name}: score {score}, lead {lead}, {result.pair_counts[2]} pairs tied")


def gymnasium(options: Options) -> None:
    """1,024 games against greedy with observations, as a vector environment and as a Batch"""
    from virants import rl

    actions = np.random.default_rng(options.seed).integers(5, size=(200, 1024))
    batch = virus.Batch(1024, options.seed, opponent="greedy")
    plain = _best_time(lambda: [len(batch.step(row)) for row in actions])
    say(f"Batch: {actions.size / plain / 1e6:.2f} million steps a second")
    for seat, rotate in (0, False), (None, True):
        env = rl.vector_env(1024, "greedy", seat, rotate)
        env.reset(seed=options.seed)
        seconds = _best_time(lambda env=env: [len(env.step(row)) for row in actions])  # type: ignore[misc]
        say(f"vector_env(seat={seat}, rotate={rotate}): {plain / seconds:.2f}x that")


def gif(options: Options) -> None:
    """plots.animate, in a fresh process"""
    subjects = {
        "a contest game": 'virus.play("territory", "greedy", seed=1)',
        "160 ants on 40 x 40": "ants.Anthill(40, 40, 160, 1)",
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.gif")
        for name, subject in subjects.items():
            setup = f"from virants import plots; subject = {subject}"
            work = f"[plots.animate(subject, {str(path)!r}), peak()][1]"
            peak, seconds, _ = in_a_fresh_process(setup, work)
            size = path.stat().st_size / 1000
            say(f"{name}: {seconds:.2f} s, {peak:.0f} MiB in all, {size:.0f} kB")
