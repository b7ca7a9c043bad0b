"""Entries for the tests of contests."""

import sys

from helpers import ROOT

STARTERS = {path.suffix[1:]: path.read_text() for path in ROOT.glob("crates/contest/starters/*.*")}
SMALL_CONTEST = "seed = 1\nrows = 6\ncols = 7\npairs = 2\ntime_limit = 5\n"
if sys.platform != "linux":
    SMALL_CONTEST += "sandbox = false\n"


def picky(color):
    """A bot in C that plays one color whenever that takes anything."""
    opening = "static int choose(Board board) {"
    return STARTERS["c"].replace(opening, f"{opening} if (gain(board, {color})) return {color};")


def python_bot(first_lines="", each_move="pass"):
    opening = "def choose(board: Board) -> int:\n"
    return first_lines + "\n" + STARTERS["py"].replace(opening, f"{opening}    {each_move}\n")


def make_contest(folder, entries, settings=SMALL_CONTEST):
    (folder / "entries").mkdir(parents=True, exist_ok=True)
    if settings is not None:
        (folder / "contest.toml").write_text(settings)
    for name, content in entries.items():
        path = folder / "entries" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
