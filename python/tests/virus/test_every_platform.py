"""What differs by platform. These need nothing but Python, so they run everywhere."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from helpers import (
    SMALL,
    VIRANTS,
    VIRUS_BOT,
    assert_refused,
    assert_stops_on_ctrl_c,
    is_running,
    run,
    run_json,
    run_python,
    wait_until,
)

from virants import ants, virus
from virants.errors import ArgumentError, FileError

pytestmark = pytest.mark.filterwarnings("ignore::virants.errors.ForfeitWarning")

BOARD = virus.Board.random(1, 4, 5)
LEAVE_A_CHILD = """
child = subprocess.Popen([sys.executable, "-I", "-S", "-c", "import time; time.sleep(99)"])
with open(sys.argv[1] + ".new", "w") as file:
    print(os.getpid(), child.pid, file=file)
os.rename(file.name, sys.argv[1])
"""


def test_virus_bot_plays_a_served_python_bot(tmp_path):
    folder = tmp_path / "Zoë's bots"
    folder.mkdir()
    (folder / "bot.py").write_text("def bot(game):\n    print('thinking')\n    return 2\n")
    engine = f'"{VIRUS_BOT}" --seconds 0.01'
    flags = ["--pairs", 1, "--rows", 5, "--cols", 6, "--seed", 1, "--time-limit", 9]
    run_json("match", engine, f"{folder / 'bot.py'}:bot", *flags, "--out", tmp_path / "games")
    records = virus.MatchResult.load(tmp_path / "games").records
    assert records[0].bots == (f"{VIRUS_BOT.rsplit(os.sep)[-1]} --seconds 0.01", "bot.py:bot")
    assert [(record.fault, record.outcome.winner) for record in records] == [(None, 0), (None, 1)]


@pytest.mark.parametrize(
    ("misdeed", "kind", "cause"),
    [
        ("time.sleep(99)", "time", "did not answer"),
        ("sys.exit('last words')", "crash", "exited with status 1"),
        ("import faulthandler; faulthandler._read_null()", "crash", "a bad index or pointer"),
        ("while True: print(end='x' * 999)", "bad-move", "flooded"),
        ("while True: print('noise' * 999, file=sys.stderr)", "time", "did not answer"),
        ("hoard = b'x' * (300 << 20); time.sleep(99)", "memory", "over the limit of 200 MiB"),
    ],
)
def test_a_bad_program_forfeits_and_leaves_no_process(script, tmp_path, misdeed, kind, cause):
    command = [*script(LEAVE_A_CHILD + misdeed), tmp_path / "pids"]
    program = virus.Program(command, memory_limit_mb=200)
    fault = virus.play(program, "greedy", BOARD, time_limit=3 if kind == "time" else 30).fault
    assert (fault.kind, cause in fault.detail) == (kind, True), fault
    assert ("last words" in fault.stderr) == ("last words" in misdeed)
    pids = (tmp_path / "pids").read_text("utf-8").split()
    wait_until(lambda: not any(map(is_running, pids)))


def test_programs_end_with_a_referee_that_is_killed(script, tmp_path):
    command = [*script(LEAVE_A_CHILD + "time.sleep(99)"), str(tmp_path / "pids")]
    code = f"""
        import os
        from virants import virus
        print(os.getpid(), flush=True)
        virus.play(virus.Program({command!a}), "greedy", time_limit=99)
    """
    with subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(code)], stdout=subprocess.PIPE
    ) as referee:
        wait_until((tmp_path / "pids").exists)
        os.kill(int(referee.stdout.readline()), 9)
    pids = (tmp_path / "pids").read_text("utf-8").split()
    wait_until(lambda: not any(map(is_running, pids)))


def test_ctrl_c_ends_a_game_against_a_silent_program(script, tmp_path):
    started = tmp_path / "started"
    silent = virus.Program([*script("open(sys.argv[1], 'w'); time.sleep(99)"), started])
    assert_stops_on_ctrl_c(
        lambda: virus.play(silent, "greedy", BOARD, time_limit=99), once=started.exists
    )


def test_a_file_that_is_no_program_is_refused_or_forfeits(tmp_path):
    (tmp_path / "bot.txt").write_text("1")
    with pytest.raises(ArgumentError, match=r"not executable: .*name its interpreter"):
        virus.Program([tmp_path / "bot.txt"])
    (tmp_path / "bot.exe").write_text("1")
    (tmp_path / "bot.exe").chmod(0o755)
    assert virus.play(str(tmp_path / "bot.exe"), "greedy", BOARD).fault.kind == "start"


def test_a_contest_of_starters_runs(tmp_path):
    for name in "Zoë", "Юра":
        assert "virants check" in run(VIRANTS, "new", tmp_path / "entries" / name).stdout
    (tmp_path / "entries" / "broken.py").write_text("print('é'", "utf-8")
    result = virus.contest(tmp_path, pairs=1, seed=1, time_limit=20, sandbox=False)
    assert sorted(result.standings["bot"]) == ["Zoë", "Юра"]
    assert [record.fault for record in result.records] == [None, None]
    assert "print('é'" in result.unqualified["broken"]


@pytest.mark.skipif(sys.platform == "linux", reason="it has the sandbox")
def test_the_sandbox_says_that_it_needs_linux(tmp_path):
    for name in "one", "other":
        run(VIRANTS, "new", tmp_path / "entries" / name)
    refused = run(VIRANTS, "contest", tmp_path)
    assert_refused(refused, "the sandbox needs Linux")
    assert "--no-sandbox" in refused.stderr


def test_a_journal_has_one_writer_and_any_readers(tmp_path):
    journal = tmp_path / "игры.jsonl"
    seen = []

    def bot(game):
        if not seen:
            seen.append(json.loads(journal.read_bytes())["kind"])
            with pytest.raises(FileError, match="another run is writing"):
                virus.match("greedy", "random", 1, out=journal, **SMALL)
        return 1

    bot.journal_id = "bot"
    result = virus.match(bot, "random", 1, out=journal, workers=1, **SMALL)
    assert (seen, [record.fault for record in result.records]) == (["contest"], [None, None])


def test_saving_replaces_a_file_and_errors_have_pythons_classes(tmp_path):
    for seed in 1, 2:
        ants.Anthill(3, 3, 2, seed).save(tmp_path / "hill")
    assert ants.Anthill.load(tmp_path / "hill").seed == 2
    assert [path.name for path in tmp_path.iterdir()] == ["hill"]
    for call in ants.Anthill.load, ants.Anthill(3, 3).save:
        with pytest.raises(FileNotFoundError) as caught:
            call(tmp_path / "no" / "hill")
        assert caught.value.filename == str(tmp_path / "no" / "hill")


def test_the_deepest_search_fits_a_small_stack(tmp_path):
    code = """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        from virants import virus

        def work():
            # Each move takes one or two cells, so the game is as long as any can be.
            cells = np.arange(2 * 32).reshape(32, 2).T % 5 + 1
            # Stripes bring in the two-sided search.
            stripes = np.arange(16 * 32).reshape(16, 32) % 2 + 1
            cells[-1, 0] = cells[0, -1] = stripes[-1, 0] = stripes[0, -1] = 0
            made = map(virus.Board.from_array, [cells, stripes])
            for board in *made, virus.Board.random(1, 16, 32):
                game = virus.Game(board, virus.Rules(move_limit=500))
                virus.solve(game, margin=True, nodes=100_000)
                virus.Engine(nodes=50_000)(game)
            virus.solve(virus.Board.random(1, 12, 14), proof=True)
            print("done")

        # The least that any of the three systems gives a thread.
        threading.stack_size(512 << 10)
        ThreadPoolExecutor().submit(work).result()
    """
    assert run_python(code, tmp_path) == "done\n"
