import os
import sys
import textwrap

import pytest

for variable in ("CAPTURE", "LAYOUT", "MOVE_LIMIT", "TIME_LIMIT", "SEED"):
    os.environ.pop(f"VIRANTS_{variable}", None)

# These are about Unix's own ways, or play shell scripts. test_every_platform.py stands in for them.
_UNIX_ONLY = ["bad_programs", "blame", "contest", "limits", "processes", "sandbox", "starters"]
_LINUX_ONLY = ["bad_programs", "blame", "limits", "processes", "sandbox"]
_LEFT_OUT = {"linux": [], "win32": _UNIX_ONLY}.get(sys.platform, _LINUX_ONLY)
collect_ignore = [f"test_{name}.py" for name in _LEFT_OUT]

PREAMBLE = """
import os, signal, subprocess, sys, time
def opening():
    while len(line := input()) > 1:
        pass
    return int(line)
def play(write):
    color = 0
    try:
        if opening():
            input()
        while True:
            write(color % 5 + 1)
            color += 1
            input()
    except EOFError:
        pass
"""


@pytest.fixture
def script(tmp_path):
    """Makes the command line of a Python program, in a folder whose name a shell would mangle."""

    def make(body, name="бот 1.py"):
        folder = tmp_path / "мои боты; $(x)"
        folder.mkdir(exist_ok=True)
        (folder / name).write_text(PREAMBLE + textwrap.dedent(body), "utf-8")
        return [sys.executable, "-I", "-S", str(folder / name)]

    return make
