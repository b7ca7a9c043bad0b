import os
import sys
import textwrap

import pytest

for variable in ("CAPTURE", "LAYOUT", "MOVE_LIMIT", "TIME_LIMIT", "SEED"):
    os.environ.pop(f"VIRANTS_{variable}", None)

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
