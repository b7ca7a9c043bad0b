import itertools
import random
import statistics
from collections import Counter

from benchmarks.baselines import compiled
from benchmarks.common import VIRUS_BOT, Options, say
from virants import virus


def strength(options: Options) -> None:
    """the mean lead in cells, both seats of each board"""
    flags = ["--seconds", "0.05"]
    ours = virus.Program([VIRUS_BOT, *flags])
    theirs = virus.Program([*compiled("virus"), "prover", *flags])
    result = virus.match(ours, theirs, 200, options.seed)
    assert not result.forfeits
    lead = f"{result.lead:+.2f} +- {result.lead_error:.2f}"
    say(f"0.05 s a move against prover, 200 boards: {lead}, score {result.score:.1%}")
    result = virus.match(virus.Engine(0.01), virus.bots.territory, 20, options.seed)
    say(f"0.01 s a move against territory, 20 boards: {result.lead:+.1f}")


def clock(options: Options) -> None:
    """virus-bot with no arguments, over pipes, with every core busy"""
    greedy = virus.Program([*compiled("virus"), "greedy"])
    result = virus.match(virus.Program(VIRUS_BOT), greedy, 25, options.seed)
    times = [record.times[index % 2 :: 2] for index, record in enumerate(result.records)]
    say(f"{result.wins} wins in {len(times)} games, {sum(result.forfeits.values())} forfeits")
    first, any_move = max(moves[0] for moves in times), max(map(max, times))
    say(f"slowest move {any_move:.3f} s; slowest first move, with the start, {first:.3f} s")


def proving(options: Options) -> None:
    """the plies from which the winner and the lead are proved, at virus-bot's 0.9 s a move"""
    winner_plies, lead_plies = [], []
    for seed in range(options.seed, options.seed + options.boards):
        game = virus.Game(virus.Board.random(seed))
        engine, rival = virus.Engine(), virus.Engine(0.02)
        winner_ply = lead_ply = seat = seed % 2
        while not game.is_over:
            if game.to_move != seat:
                game.play(rival(game))
                continue
            analysis = engine.analyze(game)
            if analysis.result == "unknown":
                winner_ply = game.ply + 2
            if not analysis.proved:
                lead_ply = game.ply + 2
            game.play(analysis.move)
        winner_plies.append(winner_ply)
        lead_plies.append(lead_ply)
    for name, plies in (("the winner", winner_plies), ("the exact lead", lead_plies)):
        say(f"{name}: median ply {statistics.median(plies):g}, of {sorted(plies)}")


def keeping(options: Options) -> None:
    """games from a win proved by ply 20, with the clock then cut to 1 ms"""
    choose, results = random.Random(0).choice, Counter[tuple[str, bool]]()
    for seed in itertools.count(options.seed):
        game, opener = virus.Game(virus.Board.random(seed)), virus.Engine(nodes=2000)
        while game.ply < 19 + seed % 2:
            game.play(opener(game))
        engine, seat = virus.Engine(0.15), game.to_move
        analysis = engine.analyze(game)
        if analysis.result != ("first", "second")[seat]:
            continue
        game.play(analysis.move)
        engine.seconds, rival = 0.001, virus.Engine(0.02)
        replies = ("random", "strong")[results.total() % 2]
        while (outcome := game.outcome) is None:
            if game.to_move == seat:
                game.play(engine(game))
            else:
                game.play(rival(game) if replies == "strong" else choose(range(1, 6)))
        results[replies, outcome.winner == seat] += 1
        if results.total() == 200:
            break
    for replies in ("random", "strong"):
        say(f"{replies} replies: won {results[replies, True]}, missed {results[replies, False]}")
