"""Limits on memory, and what the sandbox keeps out."""

import os
import pickle
import socket
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from entries import SMALL_CONTEST, STARTERS, make_contest, picky, python_bot
from helpers import VIRANTS, assert_refused, needs_linux, run, run_json, set_moves

from virants import virus, widgets
from virants.errors import ArgumentError, ForfeitWarning

pytestmark = needs_linux

BOARD = virus.Board.random(1, 6, 7)
ATTEMPT = """import glob, os, socket
def succeeds(attempt):
    try:
        attempt()
    except (OSError, LookupError):
        return False
    return True
"""


def program(tmp_path, code, **options):
    (tmp_path / "bot.py").write_text(code)
    return virus.Program([sys.executable, "bot.py"], tmp_path, **options)


def fault_of(bot):
    with pytest.warns(ForfeitWarning):
        return virus.play(bot, "greedy", BOARD, time_limit=20).fault


@pytest.mark.parametrize("sandbox", [False, True])
def test_an_entry_reaches_nothing_outside(tmp_path, monkeypatch, sandbox):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "rival": f"open('{tmp_path}/entries/rival.c').close()",
            "journal": f"open('{tmp_path}/games.jsonl').close()",
            "write": f"open('{tmp_path}/planted', 'w').close()",
            "build": f"open(glob.glob('{tmp_path}/.virants/*/*/')[0] + 'kept', 'w').close()",
            "server": f"socket.create_connection({server.getsockname()}).close()",
            "variable": "os.environ['TEACHERS_TOKEN']",
            "disk": "[open(str(n), 'wb').write(bytes(30 << 20)) for n in range(3)]",
        }
        checks = ", ".join(f"'{name}': lambda: {code}" for name, code in attempts.items())
        verdict = (
            f"done = [k for k, f in {{{checks}}}.items() if succeeds(f)]\nassert not done, done"
        )
        entries = {
            "rival.c": picky(1),
            "spy.py": python_bot(ATTEMPT + "open('own', 'w').close()\n" + verdict),
            "copycat.c": f'#include "{tmp_path}/entries/rival.c"',
        }
        result = virus.contest(make_contest(tmp_path, entries), sandbox=sandbox)
    assert (tmp_path / "planted").exists() != sandbox
    if sandbox:
        assert (list(result.unqualified), result.forfeits) == (["copycat"], {})
    else:
        del attempts["variable"]
        assert result.unqualified["spy"].endswith(str(list(attempts)))
        assert "copycat" in result.ratings


def test_nothing_outlives_its_game(tmp_path):
    mark = uuid.uuid4().hex
    daemon = f"[sys.executable, '-c', 'print(flush=True); import time; time.sleep(30)', '{mark}']"
    start = f"subprocess.Popen({daemon}, env={{}}, start_new_session=True, stdout=-1)"
    code = python_bot(f"import subprocess, sys\nassert {start}.stdout.readline()")
    assert (
        virus.play(program(tmp_path, code, sandbox=True), "greedy", BOARD, time_limit=20).fault
        is None
    )
    deadline = time.monotonic() + 10
    while mark in run("ps", "-eww", "-o", "args").stdout:
        assert time.monotonic() < deadline


def test_threads_are_capped(tmp_path):
    code = """import threading, time
for _ in range(300):
    threading.Thread(target=time.sleep, args=[30]).start()"""
    assert "over 256 processes" in fault_of(program(tmp_path, code, sandbox=True)).detail


def test_every_language_works_in_the_sandbox(tmp_path):
    entries = {f"{ending}.{ending}": text for ending, text in STARTERS.items()}
    result = virus.contest(make_contest(tmp_path, entries), pairs=1, workers=4)
    assert (result.unqualified, result.forfeits, result.played) == ({}, {}, 42)


def test_without_a_working_bubblewrap_nothing_runs(tmp_path):
    command = [VIRANTS, "contest", make_contest(tmp_path, {"ann.c": picky(1)})]
    variables = os.environ | {"PATH": str(tmp_path)}
    assert_refused(run(*command, env=variables), "apt install bubblewrap`. Or if you trust")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    assert_refused(run(*command, env=variables), "cannot run here (no namespaces)")
    assert "--no-sandbox" in run(*command, env=variables).stderr
    assert not (tmp_path / "games.jsonl").exists()


def test_ordinary_programs_work_in_it(tmp_path):
    python = """import getpass, multiprocessing, os, pwd, tempfile
assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name
tempfile.TemporaryFile(dir="/tmp").write(b"x")
assert multiprocessing.Pool(2).map(abs, [-1]) == [1]
open("log.txt", "a").write("more")"""
    c = "static int choose(Board board) {"
    java = "public static void main(String[] args) throws IOException {"
    entries = {
        "ann/main.py": python_bot(python),
        "ann/log.txt": "",
        "bob.c": "char big[68 << 20] = {1};\n" + STARTERS["c"].replace(c, c + "fclose(tmpfile());"),
        "cat.java": STARTERS["java"].replace(
            java, java + 'java.io.File.createTempFile("abc", "");'
        ),
    }
    result = virus.contest(make_contest(tmp_path, entries), pairs=1)
    assert result.unqualified == {}
    assert result.forfeits == {}


def test_a_python_that_is_reached_through_a_linked_folder_runs_in_it(tmp_path, monkeypatch):
    (tmp_path / "linked").symlink_to(sys.base_prefix)
    (tmp_path / "venv" / "bin").mkdir(parents=True)
    (tmp_path / "venv" / "pyvenv.cfg").write_text(f"home = {tmp_path}/linked/bin\n")
    python = tmp_path / "venv" / "bin" / "python"
    python.symlink_to(tmp_path / "linked" / "bin" / f"python3.{sys.version_info.minor}")
    monkeypatch.setenv("VIRANTS_PYTHON", str(python))
    folder = make_contest(tmp_path / "class", {"ann.py": python_bot("import decimal")})
    assert virus.contest(folder).unqualified == {}


def test_a_match_confines_every_kind_of_program_and_resumes_a_source(tmp_path):
    (tmp_path / "secret").touch()
    blind = f"import os\nassert not os.path.exists('{tmp_path}/secret')\n"
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "__main__.py").write_text(python_bot(blind))
    (tmp_path / "f.py").write_text(blind + "def move(game): return 1")
    flags = ["--sandbox", "--pairs", 1, "--time-limit", 20, "--rows", 4, "--cols", 5]
    bots = ["./bot", f"{sys.executable} -m bot", "f.py:move"]
    assert run_json("tournament", *bots, *flags, cwd=tmp_path)["forfeits"] == []
    for played in 2, 0:
        result = run_json("match", "./bot", "greedy", *flags, "--out", "games", cwd=tmp_path)
        assert result["played"] == played


def test_it_outlives_the_thread_that_began_it(tmp_path):
    bot = program(tmp_path, python_bot(), sandbox=True)
    with ThreadPoolExecutor() as pool:
        widget = pool.submit(widgets.Play, bot, BOARD, seat=1).result()
    widget.wait()
    set_moves(widget, [*widget.game.moves, min(widget.game.gains())])
    widget.wait()
    assert widget.game.ply == 3
    widget.close()


def test_a_contest_that_entries_could_read_is_refused(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1)}, SMALL_CONTEST + "readable = ['..']")
    assert_refused(run(VIRANTS, "contest", folder, "--sandbox"), "entries could read this folder")


@pytest.mark.parametrize("sandbox", [False, True])
def test_memory_is_limited_and_its_peak_kept(tmp_path, sandbox):
    code = python_bot("b'x' * (80 << 20)")
    roomy = program(tmp_path, code, memory_limit_mb=200, sandbox=sandbox)
    own, other = virus.play(roomy, "greedy", BOARD, time_limit=20).peak_memory_mb
    assert (80 < own < 120, other) == (True, None)
    assert pickle.loads(pickle.dumps(roomy)) == roomy
    assert fault_of(program(tmp_path, code, memory_limit_mb=60, sandbox=sandbox)).kind == "memory"
    with pytest.raises(ArgumentError, match="memory limit"):
        virus.Program("true", memory_limit_mb=0)


def test_a_childs_memory_counts(tmp_path):
    code = "import os, time\nif os.fork() == 0:\n    x = b'x' * (80 << 20)\ntime.sleep(30)"
    assert fault_of(program(tmp_path, code, memory_limit_mb=60)).kind == "memory"


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize(
    "hoards",
    [
        "fd = os.memfd_create('m'); [os.write(fd, bytes(1 << 20)) for _ in range(80)]",
        "threading.Timer(0.1, lambda: b'x' * (80 << 20)).start()",
    ],
    ids=["in a file", "on its rival's turn"],
)
def test_memory_counts_wherever_and_whenever_it_is_held(tmp_path, hoards, sandbox):
    def slow(game):
        time.sleep(0.2)
        return 1

    code = python_bot(f"import os, threading\n{hoards}")
    bot = program(tmp_path, code, memory_limit_mb=60, sandbox=sandbox)
    with pytest.warns(ForfeitWarning, match="over the limit of 60 MiB"):
        assert virus.play(bot, slow, time_limit=20).fault.player == 0


def test_memory_that_is_shared_counts_once(tmp_path):
    code = """import mmap, multiprocessing, os, time
kept = b"x" * (40 << 20)
os.ftruncate(file := os.memfd_create("m"), 40 << 20)
(mapped := mmap.mmap(file, 0)).write(kept)
pool = multiprocessing.get_context("fork").Pool(8)
time.sleep(0.1)"""
    bot = program(tmp_path, python_bot(code), memory_limit_mb=130, sandbox=True)
    record = virus.play(bot, "greedy", BOARD, time_limit=20)
    assert record.fault is None
    assert record.peak_memory_mb[0] > 80


def test_java_may_make_garbage_but_not_keep_it(tmp_path):
    def java(keeps):
        opening = "static int choose(int[][] board) {"
        take = f"kept.add(new byte[1 << 20]); if (!{keeps}) kept.clear();"
        waste = f"for (int i = 0; i < 300; i++) {{ {take} }}"
        return STARTERS["java"].replace(
            opening, f"static ArrayList<byte[]> kept = new ArrayList<>(); {opening} {waste}"
        )

    entries = {"wasteful.java": java("false"), "hoarder.java": java("true")}
    large = "static byte[] large = new byte[120 << 20]; static int choose("
    entries["wasteful.java"] = entries["wasteful.java"].replace("static int choose(", large)
    result = virus.contest(make_contest(tmp_path, entries), memory_limit_mb=128)
    assert list(result.ratings) == ["wasteful"]
    assert "memory" in result.unqualified["hoarder"].splitlines()[0]
