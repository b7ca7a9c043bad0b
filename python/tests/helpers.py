import ctypes
import faulthandler
import json
import os
import re
import signal
import subprocess
import sys
import sysconfig
import textwrap
import threading
import time
import zlib
from pathlib import Path

import pytest

from virants import virus

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "testdata" / "formats"
IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
VIRANTS, VIRUS_BOT = (
    str(Path(sysconfig.get_path("scripts"), name + ".exe" * IS_WINDOWS))
    for name in ("virants", "virus-bot")
)
SMALL = {"seed": 1, "rows": 4, "cols": 5}
SHELL_BOT = """while read row && [ ${#row} -gt 1 ]; do :; done
[ "$row" = 0 ] || read move
while echo $((n % 5 + 1)) && read move; do n=$((n + 1)); done"""

needs_unix = pytest.mark.skipif(IS_WINDOWS, reason="it needs a shell, signals or forks")
needs_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="it needs Linux's processes, limits or sandbox"
)


def vectors(name):
    return json.loads((ROOT / "testdata" / f"{name}.json").read_text())["rows"]


def game_of(row):
    rules = virus.Rules(
        **{key: row[key] for key in ("capture", "layout", "move_limit") if key in row}
    )
    return virus.Game(virus.Board.parse("\n".join(row["board"])), rules, row.get("moves"))


def run(*command, input="", **options):
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120, **options}
    return subprocess.run([*map(str, command)], input=input, **options)


def run_json(*arguments, **options):
    done = run(VIRANTS, *arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_refused(done, cause):
    assert done.returncode != 0
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def _press_ctrl_c():
    if IS_WINDOWS:
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)


def wait_until_in_a_call(thread):
    """Waits until a thread stands at one instruction, as it does inside a long native call."""
    places = []
    while len(places) < 3 or len(set(places[-3:])) > 1:
        time.sleep(0.002)
        frame = sys._current_frames()[thread.ident]
        places.append((frame.f_code, frame.f_lasti))


def assert_stops_on_ctrl_c(long_call, once=lambda: True, after=0.1, deadline=2):
    """Presses Ctrl-C when the call is under way and `once` holds, and it has gone on for `after`.

    The thread that does so runs only if the call releases the interpreter.
    """
    has_begun = threading.Event()
    has_ended = threading.Event()
    pressed = []

    def press():
        has_begun.wait()
        wait_until(once)
        wait_until_in_a_call(threading.main_thread())
        if not has_ended.wait(after):
            pressed.append(time.monotonic())
            _press_ctrl_c()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # Nothing else can end a call that never looks up.
    faulthandler.dump_traceback_later(120, exit=True, file=sys.__stderr__)
    threading.Thread(target=press, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            has_begun.set()
            long_call()
        assert time.monotonic() - pressed[0] < deadline
    finally:
        has_ended.set()
        faulthandler.cancel_dump_traceback_later()
        signal.signal(signal.SIGINT, previous)


def run_python(code, folder, *arguments, **options):
    """Runs a script that must succeed with no panic, and returns what it prints."""
    (folder / "main.py").write_text(textwrap.dedent(code), "utf-8")
    done = run(sys.executable, "main.py", *arguments, cwd=folder, **options)
    assert (done.returncode, "panicked" in done.stderr) == (0, False), done.stderr
    return done.stdout


def write_program(path, body=SHELL_BOT):
    """A quick executable, by default one that plays the colors in turn."""
    if IS_WINDOWS:
        pytest.skip("it needs a shell")
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    if IS_WINDOWS:
        import _winapi

        try:
            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, int(pid))
        except OSError:
            return False
        is_waiting = _winapi.WaitForSingleObject(process, 0) == _winapi.WAIT_TIMEOUT
        _winapi.CloseHandle(process)
        return is_waiting
    state = run("ps", "-o", "stat=", "-p", pid).stdout.strip()
    return state != "" and not state.startswith("Z")


def kill_midway(endless_command, journal, lines=5):
    """Kills a run once its journal has more than some lines, and tears the next one."""
    with subprocess.Popen([*map(str, endless_command)]) as process:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > lines)
        assert process.poll() is None
        process.kill()
    kept = journal.read_bytes().splitlines(keepends=True)[: lines + 1]
    journal.write_bytes(b"".join(kept)[:-7])


def reseal(journal, pattern, replacement):
    """Edits a journal's lines, as the docs say that their checksums are made."""
    lines = [line[: line.rindex(b',"crc":')] for line in journal.read_bytes().splitlines()]
    bodies = [re.sub(pattern, replacement, line) for line in lines]
    journal.write_bytes(b"".join(b'%b,"crc":"%08x"}\n' % (it, zlib.crc32(it)) for it in bodies))


def set_moves(widget, moves):
    """As a `Play`'s page does when its user has made these the game's moves."""
    moves = "".join(str(int(move)) for move in moves)
    state = widget._view["state"]
    place = {"game": state["game"] | {"moves": moves}, "line": moves, "ply": len(moves)}
    widget._receive("note", {"state": state | place, "origin": "page"})


def undated(page):
    return re.sub("<time>.*?</time>", "", page.read_text("utf-8"), count=1)
