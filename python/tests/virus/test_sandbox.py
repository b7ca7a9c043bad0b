"""Limits on memory, and what the sandbox keeps out."""

import os
import pickle
import socket
import sys
import time
import uuid

import pytest
from entries import SMALL_CONTEST, STARTERS, make_contest, picky, python_bot
from helpers import VIRANTS, assert_refused, needs_linux, run

from virants import virus
from virants.errors import ArgumentError, ForfeitWarning

pytestmark = needs_linux

BOARD = virus.Board.random(1, 6, 7)
ATTEMPT = """import os, socket
def succeeds(attempt):
    try:
        attempt()
    except (OSError, KeyError):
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
            "build": "open(os.path.dirname(__file__) + '/kept', 'w').close()",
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
    result = virus.contest(make_contest(tmp_path, entries), pairs=1, sandbox=True)
    assert (result.unqualified, result.forfeits, result.played) == ({}, {}, 30)


def test_without_a_working_bubblewrap_nothing_runs(tmp_path):
    command = [VIRANTS, "contest", make_contest(tmp_path, {"ann.c": picky(1)}), "--sandbox"]
    variables = os.environ | {"PATH": str(tmp_path)}
    assert_refused(run(*command, env=variables), "bwrap is not on PATH")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho no namespaces >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    assert_refused(run(*command, env=variables), "cannot run here (no namespaces)")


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


def test_java_may_make_garbage_but_not_keep_it(tmp_path):
    def java(keeps):
        opening = "static int choose(int[][] board) {"
        take = f"kept.add(new byte[1 << 20]); if (!{keeps}) kept.clear();"
        waste = f"for (int i = 0; i < 300; i++) {{ {take} }}"
        return STARTERS["java"].replace(
            opening, f"static ArrayList<byte[]> kept = new ArrayList<>(); {opening} {waste}"
        )

    entries = {"wasteful.java": java("false"), "hoarder.java": java("true")}
    result = virus.contest(make_contest(tmp_path, entries), memory_limit_mb=128)
    assert list(result.ratings) == ["wasteful"]
    assert "memory" in result.unqualified["hoarder"].splitlines()[0]
