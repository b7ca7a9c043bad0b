"""Forks, pools and clusters."""

import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)

import pytest
from helpers import (
    SMALL,
    assert_stops_on_ctrl_c,
    is_running,
    needs_linux,
    run_python,
    wait_until,
    wait_until_in_a_call,
    write_program,
)

from virants import ants, virus

# These tests fork a process that has threads, on purpose.
pytestmark = [needs_linux, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
HARD = virus.Board.random(1, 16, 32)


def draw(barrier, results):
    barrier.wait(60)
    game = virus.Game(virus.Board.random(0), moves="12345" * 3)
    choices = tuple(int(virus.bots.random(game)) for _ in range(60))
    results.put((virus.Board.random().seed, ants.Anthill(2, 2).seed, choices))


@pytest.mark.parametrize("method", ["fork", "forkserver"])
def test_each_process_draws_seeds_of_its_own(method):
    virus.Board.random()
    context = multiprocessing.get_context(method)
    context.set_forkserver_preload(["test_processes"])
    barrier, results = context.Barrier(3), context.Queue()
    for _ in range(3):
        context.Process(target=draw, args=(barrier, results)).start()
    drawn = [results.get(timeout=60) for _ in range(3)]
    assert [len(set(column)) for column in zip(*drawn, strict=True)] == [3, 3, 3]


def smallest(game):
    return min(game.gains())


def every_job(program):
    start = virus.Game(virus.Board.random(1, 5, 6), virus.Rules("connected"), "123")
    positions = [start, virus.Game.from_arrays(start.colors, start.owners, 1).after(2)]
    positions += [virus.Board.random(seed, 5, 6) for seed in range(9)]
    boards = positions[2:5]
    grid = {"rows": [5, 9], "cols": 9, "population": 12}
    bots = [smallest, virus.Engine(nodes=99), "random", "random"]
    return [
        lambda **how: virus.match(program, "random", 20, 0, 30, **how),
        lambda **how: virus.tournament(bots, 4, 1, boards=boards, **how),
        lambda **how: virus.solve_many(positions, margin=True, **how)["low"].tolist(),
        lambda **how: ants.sweep(grid, 100, seed=1, **how),
    ]


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_a_process_pool_gives_the_same_results(method, tmp_path):
    jobs = every_job(virus.Program(write_program(tmp_path / "bot")))
    expected = [job() for job in jobs]
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert [job(executor=pool) for job in jobs] == expected


def test_dask(tmp_path):
    """One cluster serves all of these, as it is slow to start."""
    (tmp_path / "mine.py").write_text("COLOR = 3\ndef bot(game): return COLOR")
    write_program(tmp_path / "bot")
    code = """
        import os, pathlib, random, sys
        import pytest
        from concurrent.futures import ThreadPoolExecutor
        sys.path.insert(0, sys.argv[1])
        from distributed import Client, LocalCluster
        from helpers import assert_stops_on_ctrl_c, wait_until
        from test_processes import HARD, every_job
        from virants import ants, virus

        def model(seed, divisor):
            if not divisor:
                wait_until(pathlib.Path("begun").exists)
                return {"ratio": 1 / divisor}
            pathlib.Path("begun").touch()
            ants.Ecosystem(300, 300).run(10**9)

        def whim(game):
            return random.choice(list(game.gains()))

        def moves(executor):
            result = virus.match(whim, "greedy", 4, seed=1, executor=executor)
            return [record.game.moves for record in result.records]

        if __name__ == "__main__":
            local = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0")
            with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
                print([job(executor=client) == job() for job in every_job("./bot")])
                with ThreadPoolExecutor(2) as both:
                    one, other = both.map(moves, [client.get_executor()] * 2)
                print(sum(a == b for a, b in zip(one, other)))
                assert_stops_on_ctrl_c(
                    lambda: virus.solve_many([HARD] * 9, margin=True, executor=client), after=0.5
                )
                import mine
                for mine.COLOR in 1, 2:
                    result = virus.match(mine.bot, "greedy", 1, executor=client)
                    assert result.records[0].game.moves[0] == mine.COLOR
                workers = set(client.run(os.getpid).values())
                data = client.scatter(-7, broadcast=True)
                with pytest.raises(ZeroDivisionError):
                    ants.experiment(model, {"divisor": [0, 1]}, executor=client)
                wait_until(lambda: not any(client.processing().values()))
                print(client.submit(abs, data).result(timeout=60))
                print(set(client.run(os.getpid).values()) == workers)
    """
    printed = run_python(code, tmp_path, os.path.dirname(__file__))
    assert printed.splitlines() == ["[True, True, True, True]", "0", "7", "True"]


class Weighing(Executor):
    """Runs each chunk from its pickle, and adds up their sizes."""

    bytes = 0

    def submit(self, *call):
        self.bytes += len(stored := pickle.dumps(call))
        function, *arguments = pickle.loads(stored)
        (future := Future()).set_result(function(*arguments))
        return future


class Heavy:
    def __init__(self):
        self.ballast = random.randbytes(100_000)

    __call__ = staticmethod(smallest)


def test_a_chunk_carries_only_its_own_inputs():
    boards = [virus.Board.random(seed, 2, 3) for seed in range(1000)]
    grid = {"rows": 2, "cols": 2, "population": 2, "max_ticks": range(1000)}
    for job in (
        lambda **how: virus.solve_many(boards, **how),
        lambda **how: virus.match("greedy", "greedy", boards=boards[:500], **how),
        lambda **how: ants.sweep(grid, **how),
    ):
        job(executor=(executor := Weighing()), workers=1000)
        assert executor.bytes < 1000 * 800
    # Of 12 games, each in a chunk of its own, the heavy bot plays 6.
    bots = [Heavy(), "greedy", "random", "counter"]
    virus.tournament(bots, 1, executor=(executor := Weighing()), workers=12, **SMALL)
    assert executor.bytes // 100_000 == 6


def test_a_large_bot_reaches_a_pool_once_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    table = random.randbytes(5 << 20)

    def bot(game):
        (tmp_path / "files").write_text(str(len(list(tmp_path.glob("virants-bots-*/*")))))
        return 1 + table[game.ply] % 5

    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        result = virus.match(bot, "greedy", 9, executor=pool, **SMALL)
    assert (tmp_path / "files").read_text() == "1"
    assert list(tmp_path.glob("virants-bots-*")) == []
    assert result == virus.match(bot, "greedy", 9, **SMALL)


def pools():
    yield ThreadPoolExecutor(2)
    yield ProcessPoolExecutor(2, multiprocessing.get_context("fork"))


@pytest.mark.parametrize("kind", [0, 1], ids=["threads", "processes"])
def test_after_ctrl_c_a_pool_starts_no_game_and_is_soon_free(kind, tmp_path):
    log = tmp_path / "started"
    program = virus.Program(write_program(tmp_path / "bot", f"echo $$ >>'{log}'; exec sleep 999"))
    with list(pools())[kind] as pool:
        pool.submit(abs, 0).result()
        for long_call in (
            lambda: virus.match(program, "greedy", 9, time_limit=999, executor=pool),
            lambda: virus.solve_many([HARD] * 9, margin=True, executor=pool),
        ):
            assert_stops_on_ctrl_c(long_call, once=log.exists)
            # This waits behind every chunk that could not be taken back.
            pool.submit(abs, 0).result(timeout=60)
    started = log.read_text("utf-8").split()
    assert 1 <= len(started) <= 2
    assert not any(map(is_running, started))


def test_a_pool_that_is_shut_down_ends_the_match():
    pool = ThreadPoolExecutor(1)

    def bot(game):
        time.sleep(0.01)
        pool.shutdown(wait=False, cancel_futures=True)
        return 1

    with pytest.raises((CancelledError, RuntimeError)):
        virus.match(bot, "greedy", 2, executor=pool, **SMALL)


def test_ctrl_c_at_a_terminal_reaches_the_workers_too_and_no_game_starts(tmp_path):
    write_program(tmp_path / "bot", "echo $$ >>started; exec sleep 99")
    code = """
import signal
from concurrent.futures import ProcessPoolExecutor
from virants import virus
signal.signal(signal.SIGINT, signal.default_int_handler)
with ProcessPoolExecutor(2) as pool:
    virus.match("./bot", "greedy", 9, time_limit=99, executor=pool)
"""
    log = tmp_path / "started"
    options = {"cwd": tmp_path, "process_group": 0, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", code], **options) as caller:
        wait_until(lambda: log.exists() and len(log.read_text("utf-8").split()) == 2)
        os.killpg(caller.pid, signal.SIGINT)
        caller.wait(20)
    assert len(log.read_text("utf-8").split()) == 2


def test_a_child_forked_in_mid_game_can_play_the_same_bots():
    parent, thinking, done = os.getpid(), threading.Event(), threading.Event()
    engine = virus.Engine(1000)
    searchers = []

    def bot(game):
        if os.getpid() == parent:
            thinking.set()
            done.wait()
        return smallest(game)

    def search():
        engine.seconds = 1
        searchers.append(threading.current_thread())
        engine(virus.Game(HARD))

    def child():
        virus.play(bot, "greedy")
        engine(virus.Game(virus.Board.random(1, 3, 3)))

    with ThreadPoolExecutor(2) as pool:
        pool.submit(virus.play, bot, "greedy")
        pool.submit(search)
        thinking.wait()
        wait_until(lambda: searchers)
        wait_until_in_a_call(searchers[0])
        process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
        process.start()
        process.join(20)
        done.set()
    assert process.exitcode == 0


def test_a_forked_child_keeps_neither_the_programs_alive_nor_the_journal_locked(tmp_path):
    write_program(tmp_path / "bot", "echo $$ >pid; exec sleep 99")
    code = """
import os, time
from virants import virus
def forking(game):
    if os.fork():
        while not os.path.exists("pid") or not os.path.getsize("pid"):
            time.sleep(0.01)
        os.kill(os.getpid(), 9)
    time.sleep(99)
virus.match(forking, "./bot", out="games.jsonl", time_limit=99)
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, process_group=0) as referee:
        try:
            assert referee.wait(60) == -signal.SIGKILL
            wait_until(lambda: not is_running((tmp_path / "pid").read_text("utf-8").strip()))
            assert virus.match("greedy", "random", 1, out=tmp_path / "games.jsonl").played == 2
        finally:
            os.killpg(referee.pid, signal.SIGKILL)


def test_a_thread_that_still_works_at_exit_does_not_panic(tmp_path):
    code = """
        import threading, time
        from virants import virus

        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        def bot(game):
            return 1

        def endless(game):
            while True:
                sum(range(100))

        game = virus.Game(virus.Board.random(1, 16, 32))
        for work in (
            lambda: virus.review(game, 99),
            lambda: virus.match(bot, "engine", workers=2),
            lambda: virus.play(endless, "greedy"),
            lambda: virus.match(lambda game: time.sleep(0.001) or 1, "greedy", 10**6),
        ):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
        time.keeps_the_exit_waiting = Slow()
    """
    assert run_python(code, tmp_path) == ""
