import os
import tempfile
import time

from benchmarks.common import VIRUS_BOT, Options, in_a_fresh_process, say, timed
from virants import virus


def referee(options: Options) -> None:
    """the referee's own cost, on one core"""
    greedy = virus.bots.greedy
    _, seconds = timed(virus.match, greedy, greedy, 100_000, options.seed, workers=1)
    say(f"greedy against greedy: {200_000 / seconds:,.0f} games a second")
    quick = [VIRUS_BOT, "--seconds", "0.0001"]
    program = virus.Program([*options.baseline, "greedy"] if options.baseline else quick)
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
