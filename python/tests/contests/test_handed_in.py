"""Entries as pupils hand them in."""

import io
import os
import shutil
import stat
import zipfile

import pytest
from entries import STARTERS, make_contest, picky, python_bot
from helpers import ROOT, VIRANTS, needs_linux, run, run_json

from virants import virus
from virants.errors import ArgumentError

pytestmark = needs_linux

HANDED_IN = ROOT / "testdata" / "entries"
BROKEN = {
    "abcnet": "PascalABC.NET",
    "error-after-warnings": "build: error-after-warnings.cpp:32:5: error: ",
    "wrong-hint": "build: wrong-hint.cpp:2:10: fatal error: stdafx.h",
}
BOT = STARTERS["py"]
BOARD = virus.Board.random(1, 6, 7)


def zipped(files, **options):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, **options) as packer:
        for name, content in files.items():
            packer.writestr(name, content)
    return archive.getvalue()


def verdicts(folder, entries):
    """Why each entry does not qualify."""
    result = virus.contest(make_contest(folder, entries))
    assert result.forfeits == {}
    return result.unqualified


def plays_as_greedy(folder, files):
    make_contest(folder, files)
    record = virus.play(str(folder / "entries"), "greedy", BOARD, time_limit=20)
    return record.game == virus.play("greedy", "greedy", BOARD).game


def test_each_real_entry_plays_or_is_told_why_not_loose_and_zipped(tmp_path):
    shutil.copytree(HANDED_IN, tmp_path / "entries")
    for entry in HANDED_IN.iterdir():
        shutil.make_archive(
            tmp_path / "entries" / f"{entry.stem}-zip", "zip", HANDED_IN, entry.name
        )
    settings = 'seed = 1\npairs = 1\ntime_limit = 20\nagainst = "house"\nhouse.greedy = "greedy"'
    result = virus.contest(make_contest(tmp_path, {}, settings), workers=6)

    assert result.sandbox
    assert result.forfeits == {}
    assert set(result.unqualified) == {name + end for name in BROKEN for end in ("", "-zip")}
    for name, reason in result.unqualified.items():
        assert BROKEN[name.removesuffix("-zip")] in reason.splitlines()[0]
        assert "UTF-8" not in reason
    assert len(result.records) == 4 * (len(os.listdir(HANDED_IN)) - len(BROKEN))
    for record in result.records:
        own_moves = [color.value for color in record.game.moves[record.bots[0] == "greedy" :: 2]]
        assert own_moves[:6] == [1, 2, 3, 4, 5, 1], record
    assert "it has the same source as stack-zip" in result.remarks["stack"]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "undeclared_thing" in page
    assert "undeclared_thing = 1" not in page


JAVA = STARTERS["java"]
LIBRARY = BOT[: BOT.index("if __name__")] + "run = main"
OLD_PYTHON = "raise SystemExit('the old one')"
OLD_C = "int gain; int main() { return 1; }"


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": BOT, "notes.py": "DEPTH = 3\ndef f(x):\n    return g(x)", "test_bot.py": "f()"},
        {"src/main.py": BOT, "src/old/main.py": OLD_PYTHON, "src/old/x.py": "print 1"},
        {"src/main.py": python_bot("open('w.txt')"), "src/w.txt": "", "README.md": ""},
        {"entry.toml": 'run = ["{python}", "-m", "bot"]', "bot/__main__.py": BOT},
        {"main.c": STARTERS["c"], "old/main.c": OLD_C, "old/x.c": "int choose(", "try.c": OLD_C},
        {"bot.c": '#include "all.c"\n// int main()', "all.c": STARTERS["c"]},
        {"Bot/Bot.java": JAVA, "Bot.iml": "", "out/Old.java": "broken"},
        {"Bot.java": ("// Привет\n" + JAVA).encode("cp1251")},
        {"Bot.csproj": "", "Bot.cs": STARTERS["cs"], "obj/Debug/Info.cs": "global using System;"},
        {"bot.py": python_bot("assert 'ж' != 'я' and len('жя') == 2").encode("cp1251")},
        {"bot.py": python_bot("# coding: cp1251\nassert ord('ж') == 0x436").encode("cp1251")},
        {"run.py": "from bot import main, run\nrun()", "bot.py": LIBRARY, "test.py": "run()"},
        {"bot/a.c": STARTERS["c"], "bot/hit_test.c": "#ifdef T\nint main() {}\n#endif", "x.md": ""},
        {"src/main.py": python_bot("open('src/w.txt')"), "src/w.txt": ""},
        {"a.zip": zipped({"a/main.py": BOT, "a/CMakeCache.txt": "", "a/CMakeFiles/x.c": ""})},
        {"site.zip": zipped({"ivan\\bot.py": BOT, "__MACOSX/._bot.py": "\0"})},
    ],
    ids=lambda files: " ".join(files),
)
def test_the_program_that_is_meant_plays(tmp_path, files):
    assert plays_as_greedy(tmp_path, files)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"bot.py": BOT, "train.py": "import bot\nprint(1)"}, "bot.py or train.py"),
        ({"bot.py": BOT, "old/main.py": OLD_PYTHON}, "bot.py or old/main.py"),
        ({"bot.py": "input()", "old/main.py": "import bot"}, "bot.py or old/main.py"),
        ({"a/main.py": BOT, "b/main.py": BOT}, "a/main.py or b/main.py"),
        ({"v1.c": OLD_C, "v2.c": OLD_C}, "v1.c or v2.c"),
        ({"Bot.java": JAVA + "class Try { void main() {} }"}, "Bot.java or class Try in Bot.java"),
        ({"Bot.java": JAVA, "Bot (1).java": JAVA}, r"Bot \(1\).java and Bot.java"),
    ],
)
def test_where_two_programs_could_be_meant_both_are_named(tmp_path, files, names):
    with pytest.raises(ArgumentError, match=names):
        plays_as_greedy(tmp_path, files)


def test_pascal_that_needs_short_strings_gets_them(tmp_path):
    turbo = (HANDED_IN / "turbo-result.pas").read_text()
    turbo = turbo.replace("do readln(s);", "do begin for k := 1 to 20 do read(s[k]); readln end;")
    (tmp_path / "bot.pas").write_text(turbo)
    assert virus.play(str(tmp_path / "bot.pas"), "greedy", time_limit=20).fault is None


def test_a_bad_zip_is_refused_by_name(tmp_path):
    link = zipfile.ZipInfo("main.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    whole = zipped({"main.py": BOT})
    cases = {
        "climbs": (zipped({"a/../../x.py": ""}), 'a path that leaves it: "a/../../x.py"'),
        "rooted": (zipped({f"{tmp_path}/x.py": ""}), "a path that leaves it"),
        "drive": (zipped({"C:\\x.py": ""}), "a path that leaves it"),
        "bomb": (zipped({"main.py": bytes(40 << 20)}), "over 16 MiB"),
        "crowd": (zipped(dict.fromkeys(map(str, range(1001)), "")), "over 1000 files"),
        "linked": (zipped({link: "/etc/passwd"}), "main.py is a link"),
        "clash": (zipped({"a": "", "a/main.py": ""}), "two of its files would be a/main.py"),
        "long": (zipped({"x" * 300 + ".py": ""}), "too long a name"),
        "cut": (whole[:-30], "its zip cannot be read"),
        "flipped": (whole[:60] + b"x" + whole[61:], "its zip cannot be read"),
        "empty": (zipped({}), "no file in a language"),
    }
    found = verdicts(tmp_path, {f"{name}.zip": content for name, (content, _) in cases.items()})
    for name, (_, cause) in cases.items():
        assert cause in found[name]
    assert not list(tmp_path.rglob("x.py"))


def test_two_names_in_a_code_page_are_two(tmp_path):
    names = [os.fsdecode(name.encode("cp1251")) + ".c" for name in ("Маша", "Петя")]
    result = virus.contest(make_contest(tmp_path, dict.fromkeys(names, picky(1))))
    assert set(result.ratings) == {"%CC%E0%F8%E0", "%CF%E5%F2%FF"}


def test_a_failure_is_told_in_the_pupils_own_terms(tmp_path):
    java = "static int choose(int[][] board) {"
    csharp = "static int Choose(int[,] board) {"
    cases = {
        "ann.py": ("x = 1\nx = (", "SyntaxError: '(' was never closed, at ann.py:2"),
        "bob.py": ("import json\njson.loads('')", "(char 0), at bob.py:2)"),
        "cat.c": ("int main() { volatile int x = 0; return 7 / x; }", "(a division by zero)"),
        "dan.c": ('#include <stdio.h>\nint main() { freopen("in", "r", stdin); }', "freopen"),
        "eve.java": (
            JAVA.replace(java, java + "choose(board);"),
            "StackOverflowError, at eve.java:",
        ),
        "fay.cs": (
            STARTERS["cs"].replace(csharp, csharp + "board[99, 0]++;"),
            "outside the bounds of the array., at fay.cs:",
        ),
        "gus.pas": (
            "var result: integer;\nbegin\n  x := 1\nend.",
            "gus.pas(3,3) Error: Identifier",
        ),
        "joe/main.py": ("print('Hi, PyCharm')", "what was run is main.py, and not bot.py"),
        "joe/bot.py": (BOT, ""),
        "hal.c": ("int ж;".encode("cp1251"), "save it as UTF-8"),
        "ida.py": (
            python_bot(each_move="assert str(board).count('-2') > str(board).count('-1') / 9"),
            "against one who passes",
        ),
    }
    found = verdicts(tmp_path, {name: content for name, (content, _) in cases.items()})
    for name, (_, cause) in cases.items():
        assert cause in found[name[:3]].splitlines()[0], found[name[:3]]
    assert "json.loads" in found["bob"]
    assert "json.loads" not in (tmp_path / "report.html").read_text("utf-8")


def test_copies_and_users_of_virants_are_marked(tmp_path):
    dice = python_bot("import random", "return random.randint(1, 5)")
    entries = {
        "ann.py": dice,
        "bob/mine.py": "# All my own work\n" + dice.replace("(1, 5)", "( 1,5 )"),
        "cat.c": STARTERS["c"],
        "dan.py": BOT + "# import virants",
        "fay.c": picky(2),
        "gus.c": picky(2).replace("gain", "profit"),
        "eve.py": "from virants import virus\nvirus.serve('engine:100')",
    }
    result = virus.contest(make_contest(tmp_path, entries, "seed = 1\ntime_limit = 20"), pairs=1)
    assert result.remarks == {
        "ann": ["it has the same source as bob"],
        "bob": ["it has the same source as ann"],
        "eve": ["it uses virants"],
        "fay": ["it plays identically to gus"],
        "gus": ["it plays identically to fay"],
    }
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "It uses virants" in page
    assert "eve: it uses virants" in repr(result)
    checked = run_json("check", tmp_path / "entries" / "eve.py", "--time-limit", 20)
    assert checked["sandbox"]
    assert "uses virants" in checked["games"][-1]["warnings"][-1]


def test_check_names_a_bot_that_only_passes_and_a_source_saved_as_text(tmp_path):
    (tmp_path / "bot.py").write_text(
        python_bot(each_move="return min(range(1, 6), key=lambda it: len(captured(board, ME, it)))")
    )
    assert (
        "never took a cell" in run(VIRANTS, "check", tmp_path / "bot.py", "--time-limit", 20).stdout
    )
    text = (tmp_path / "bot.py").rename(tmp_path / "bot.py.txt")
    assert "its name ends in .txt" in run(VIRANTS, "check", text).stderr


def test_check_goes_on_where_it_cannot_sandbox(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    variables = os.environ | {"PATH": str(tmp_path)}
    done = run(VIRANTS, "check", tmp_path / "bot.py", "--time-limit", 20, env=variables)
    assert done.returncode == 0
    assert "checked without the sandbox" in done.stderr
    assert "in the sandbox" not in done.stdout
