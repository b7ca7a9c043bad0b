import faulthandler
import json
import os
import signal
import subprocess
import sys
import sysconfig
import textwrap
import threading
import time
from pathlib import Path

import pytest

from virants import virus

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "testdata" / "formats"
IS_WINDOWS = sys.platform == "win32"
VIRANTS, VIRUS_BOT = (
    str(Path(sysconfig.get_path("scripts"), name + ".exe" * IS_WINDOWS))
    for name in ("virants", "virus-bot")
)
SMALL = {"seed": 1, "rows": 4, "cols": 5}
SHELL_BOT = """while read row && [ ${#row} -gt 1 ]; do :; done
[ "$row" = 0 ] || read move
while echo $((n % 5 + 1)) && read move; do n=$((n + 1)); done"""

needs_unix = pytest.mark.skipif(IS_WINDOWS, reason="it needs a shell, signals or forks")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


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


def assert_stops_on_ctrl_c(long_call, after=0.2, deadline=2):
    """The call must outlast the deadline if it is left alone, or this proves nothing.

    The timer's thread runs only if the call releases the interpreter.
    """
    timer = threading.Timer(after, _press_ctrl_c)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # Nothing else can end a call that never looks up.
    faulthandler.dump_traceback_later(after + 10 * deadline, exit=True, file=sys.__stderr__)
    started = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            long_call()
        assert time.monotonic() - started < after + deadline
    finally:
        faulthandler.cancel_dump_traceback_later()
        timer.cancel()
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


def kill_midway(command, journal, lines=5):
    """Kills a run once its journal has some lines, and tears the last one."""
    with subprocess.Popen([*map(str, command)]) as process:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > lines)
        assert process.poll() is None
        process.kill()
    journal.write_bytes(journal.read_bytes()[:-7])
