import statistics
import tempfile
from pathlib import Path

from benchmarks.common import Options, ratio, say, timed
from virants import virus

NODES = 20_000_000


def cost(options: Options) -> None:
    """keeping and checking proofs of contest boards, on one thread, cut off at 20 million nodes"""
    plain, kept, checked, sizes = [], [], [], []
    for index in range(options.boards):
        board = virus.Board.random(options.seed + index)
        # The order alternates, so that neither always has the warmer cache.
        runs = {
            keep: timed(virus.solve, board, proof=keep, nodes=NODES, memory_mb=1024)
            for keep in (index % 2 == 0, index % 2 == 1)
        }
        proof = runs[True][0].proof
        assert proof is not None
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "board.proof")
            proof.save(path)
            checked.append(timed(virus.Proof.load, path)[1])
        plain.append(runs[False][1])
        kept.append(runs[True][1])
        sizes.append(len(bytes(proof)) / 1000)
    worst = max(check / solve for check, solve in zip(checked, plain, strict=True))
    say(f"solving with a proof, over solving without: {ratio(kept, plain)}")
    say(f"checking, over solving: {ratio(checked, plain)}; at worst {worst:.2f}x")
    say(f"files: median {statistics.median(sizes):,.0f} kB, largest {max(sizes):,.0f} kB")


def playing(options: Options) -> None:
    """the winner's proof against the engine at 20 ms a move, and in 50 games against random"""
    held = games = 0
    for index in range(options.boards):
        board = virus.Board.random(options.seed + index)
        proof = virus.solve(board, proof=True, nodes=NODES // 10).proof
        assert proof is not None
        bot = proof.bot(int(proof.result == "second"))
        others: list[virus.Engine | virus.NativeBot] = [virus.bots.random] * 50
        others.append(virus.Engine(seconds=0.02))
        for other in others:
            first, second = (other, bot) if proof.result == "second" else (bot, other)
            record = virus.play(first, second, board)
            lead = record.outcome.lead
            holds = lead <= proof.high if proof.result == "second" else lead >= proof.low
            held += holds and record.fault is None
            games += 1
    say(f"it held its bound in {held} of {games} games")
