"""A bot forfeits only for what it did."""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from helpers import (
    SHELL_BOT,
    SMALL,
    VIRANTS,
    assert_refused,
    needs_linux,
    run,
    run_json,
    wait_until,
    write_program,
)

from virants import virus
from virants.errors import ArgumentError, ForfeitWarning

pytestmark = needs_linux


def test_running_out_of_descriptors_is_an_error_and_nothing_false_is_written(tmp_path):
    write_program(tmp_path / "bot", f"until [ -e go ]; do sleep 0.05; done\n{SHELL_BOT}")
    flags = "match ./bot ./bot --pairs 8 --rows 4 --cols 5 --time-limit 30 --out games.jsonl"
    limited = f'ulimit -n 40; exec "$0" {flags} --workers 8'
    assert_refused(run("sh", "-c", limited, VIRANTS, cwd=tmp_path), "Too many open files")
    (tmp_path / "go").touch()
    assert run_json(*flags.split(), "--workers", 8, cwd=tmp_path)["forfeits"] == []


def test_a_program_that_is_removed_in_mid_match_is_an_error(tmp_path):
    path = write_program(tmp_path / "bot", f'rm "$0"\n{SHELL_BOT}')
    with pytest.raises(FileNotFoundError, match="could not start bot"):
        virus.match(virus.Program(path), "greedy", 2, workers=1, **SMALL)


PAUSED = """
import os, sys, time
from virants import virus

def pause_at_ply_4(game):
    if game.ply in (4, 5) and not os.path.exists("thinking"):
        with open("thinking", "w") as file:
            print(os.getpid(), file=file)
        while not os.path.exists("resumed"):
            time.sleep(0.01)
    return min(game.gains())

def engine():
    open("thinking", "w").write("0\\n")
    return virus.Engine(99)

if __name__ == "__main__":
    bot = eval(sys.argv[1])
    rules, board = virus.Rules(move_limit=3), virus.Board.random(1, 16, 32)
    record = virus.play(bot, "greedy", board, rules, time_limit=2)
    print(record.fault, record.times[2:].max() < 2)
"""


@pytest.mark.parametrize(
    ("bot", "program_too"),
    [
        ("'main.py:pause_at_ply_4'", False),
        ("'main.py:pause_at_ply_4'", True),
        ("pause_at_ply_4", False),
        ("engine()", False),
    ],
)
def test_a_referee_that_was_paused_goes_on(tmp_path, bot, program_too):
    (tmp_path / "main.py").write_text(PAUSED)
    sign = tmp_path / "thinking"
    command = [sys.executable, "main.py", bot]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as referee:
        wait_until(lambda: sign.exists() and sign.read_text("utf-8").endswith("\n"))
        paused = [referee.pid, int(sign.read_text("utf-8"))] if program_too else [referee.pid]
        for pid in paused[::-1]:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(2.2)
        (tmp_path / "resumed").touch()
        for pid in paused:
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.05)
        assert referee.stdout.read() == "None True\n"


@pytest.fixture
def handle():
    """Installs a signal's handler for one test."""
    previous = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGALRM)}
    yield signal.signal
    signal.alarm(0)
    for number, handler in previous.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("error", [SystemExit(3), TimeoutError("shutting down")])
def test_what_a_signals_handler_raises_ends_the_match(handle, tmp_path, error):
    def handler(*_):
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise error

    def bot(game):
        try:
            signal.raise_signal(signal.SIGTERM)
        except TimeoutError as caught:
            raise RuntimeError("the search failed") from caught

    handle(signal.SIGTERM, handler)
    with pytest.raises(type(error)) as caught:
        virus.match(bot, "greedy", 2, out=tmp_path / "games.jsonl")
    assert caught.value is error
    assert len(virus.Records.load(tmp_path / "games.jsonl")) == 0


def test_an_alarm_is_the_bots_only_if_it_was_not_set_before_the_game(handle):
    def ring(*_):
        raise TimeoutError

    def bot(game):
        signal.raise_signal(signal.SIGALRM)

    handle(signal.SIGALRM, ring)
    with pytest.warns(ForfeitWarning, match="raised TimeoutError"):
        virus.play(bot, "greedy")
    signal.alarm(999)
    with pytest.raises(TimeoutError):
        virus.play(bot, "greedy")


@pytest.mark.parametrize("opponent", ["random", lambda game: min(game.gains())])
def test_a_thread_that_keeps_the_interpreter_costs_no_bot_its_time(opponent):
    done = threading.Event()

    def hog():
        while not done.wait(0.02):
            ctypes.PyDLL(None).usleep(1_200_000)

    # The other thread then gets the interpreter only when this one lets go of it.
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(60)
    (thread := threading.Thread(target=hog)).start()
    try:
        board, rules = virus.Board.random(1, 16, 32), virus.Rules(move_limit=2)
        record = virus.play(virus.Engine(0.1), opponent, board, rules, time_limit=1)
    finally:
        done.set()
        sys.setswitchinterval(usual_interval)
        thread.join()
    assert (record.fault, record.game.ply) == (None, 4)


def test_python_bots_on_a_clock_think_one_at_a_time():
    thinking, company = [], []

    def make():
        def bot(game):
            thinking.append(bot)
            time.sleep(0.001)
            company.append(len(thinking))
            thinking.remove(bot)
            # A bot may still play games of its own.
            return virus.play(lambda game: 1, "greedy", game.board, time_limit=30).game.moves[0]

        return bot

    rules = virus.Rules(move_limit=3)
    virus.tournament([make() for _ in range(4)], 1, time_limit=30, rules=rules, workers=4, **SMALL)
    assert set(company) == {1}


def test_an_engine_that_gets_no_memory_is_an_error(tmp_path):
    code = "from virants import virus; virus.play(virus.Engine(memory_mb=99_999), 'greedy')"
    done = run("sh", "-c", 'ulimit -v 2000000; exec "$0" -c "$1"', sys.executable, code)
    assert "MemoryError: there is not enough memory for the search" in done.stderr


AT_HOME = """
from __future__ import annotations
import dataclasses, multiprocessing, pathlib, pickle

@dataclasses.dataclass
class Book:
    color: int

def double(number):
    return 2 * number

def move(game):
    stored = pathlib.Path(__file__).with_name("books").read_bytes().split(b"|")
    assert all(type(pickle.loads(book)) is Book for book in [*stored, pickle.dumps(Book(1))])
    if game.ply < 2:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.apply(double, [2]) == 4
    return min(game.gains())
"""


@pytest.mark.parametrize(("stem", "modules"), [("bot", ["__main__", "bot"]), ("a.b", ["__main__"])])
def test_a_function_in_a_file_can_do_what_a_script_or_a_module_can(tmp_path, stem, modules):
    (tmp_path / f"{stem}.py").write_text(AT_HOME)
    books = [pickle.GLOBAL + f"{module}\nBook\n(I1\ntR.".encode() for module in modules]
    (tmp_path / "books").write_bytes(b"|".join(books))
    board = virus.Board.random(1, 4, 5)
    assert virus.play(f"{tmp_path}/{stem}.py:move", "greedy", board, time_limit=30).game.is_over


def test_a_file_that_serves_as_it_loads_plays(tmp_path):
    code = "from virants import virus\nmove = lambda game: min(game.gains())\nvirus.serve(move)\n"
    (tmp_path / "bot.py").write_text(code)
    assert virus.match(f"{tmp_path}/bot.py:move", "greedy", 1, time_limit=30, **SMALL).played == 2


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def mvoe(game): return 1", "bot.py has no function 'move'"),
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("def move(game:", "SyntaxError"),
    ],
)
def test_a_function_that_cannot_be_loaded_stops_a_match_before_it_begins(tmp_path, code, cause):
    (tmp_path / "bot.py").write_text(code)
    asked = []
    with pytest.raises(ArgumentError, match=f"bot.py:move cannot be loaded: .*{cause}"):
        virus.match(asked.append, f"{tmp_path}/bot.py:move", out=tmp_path / "games.jsonl")
    assert (asked, (tmp_path / "games.jsonl").exists()) == ([], False)


def test_in_a_tournament_it_forfeits_and_the_reason_is_shown_once(tmp_path):
    (tmp_path / "bot.py").write_text("def move(game): return 1")
    done = run(VIRANTS, "tournament", "greedy", "bot.py:mvoe", "--pairs", 1, cwd=tmp_path)
    assert (done.returncode, (done.stdout + done.stderr).count("has no function 'mvoe'")) == (0, 1)


def test_a_forfeit_names_its_game_and_the_last_line_of_stderr(tmp_path):
    body = "echo hello >&2; echo 'index out of range' >&2; echo >&2; exit 3"
    program = virus.Program(write_program(tmp_path / "bot", body))
    expected = r"status 3 when its move was due \(game 2; stderr: index out of range\)"
    with pytest.warns(ForfeitWarning, match=expected):
        result = virus.tournament(["greedy", "random", program], 1, **SMALL)
    assert "(game 2; stderr: index out of range)" in repr(result)


def test_the_documented_ways_to_seed_numpy_work():
    class Seeded:
        def new_game(self, seat, seed, time_limit):
            self.rng = np.random.default_rng(seed)
            self.legacy = np.random.RandomState(seed % 2**32)

        def __call__(self, game):
            return self.rng.choice(list(game.gains()))

    assert virus.match(Seeded(), "greedy", 2, seed=1) == virus.match(Seeded(), "greedy", 2, seed=1)
