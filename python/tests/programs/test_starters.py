"""Starters, and what `check` tells a pupil."""

import itertools
import subprocess
import sys

import pytest
from entries import STARTERS, python_bot
from helpers import VIRANTS, assert_refused, needs_unix, run, run_json

from virants import virus

pytestmark = needs_unix


@pytest.mark.parametrize("language", ["python", "c", "cpp", "csharp", "java", "pascal", "rust"])
def test_a_starter_plays_as_greedy_does(tmp_path, language):
    assert run(VIRANTS, "new", tmp_path / "my bot", "--language", language).returncode == 0
    (source,) = (tmp_path / "my bot").iterdir()
    assert_refused(run(VIRANTS, "new", source.parent, "--language", language), "exists")
    for game in run_json("check", source, "--move-limit", 9, "--time-limit", 5)["games"]:
        assert (game["fault"], game["remark"], game["warnings"]) == (None, None, [])

    boards = [virus.Board.random(1, 16, 32), virus.Board.parse("1032\n2413\n5021")]
    virus.Board.save_all(boards, tmp_path / "boards.txt")
    for capture, layout in itertools.product(["adjacent", "connected"], ["odd-r", "even-r"]):
        out = tmp_path / f"{capture}-{layout}.jsonl"
        rules = ["--capture", capture, "--layout", layout, "--boards", tmp_path / "boards.txt"]
        run_json("match", source.parent, "greedy", *rules, "--time-limit", 5, "--out", out)
        for record in virus.Records.load(out):
            assert record.game == virus.play("greedy", "greedy", record.start).game


def check(tmp_path, code, *flags):
    (tmp_path / "bot.py").write_text(code)
    return run(VIRANTS, "check", tmp_path / "bot.py", "--time-limit", 30, *flags)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("variable", "guess"), [("VIRANTS_LAYOUT", "even-r"), ("VIRANTS_CAPTURE", "connected")]
)
def test_the_other_rules_are_named(tmp_path, variable, guess, seed):
    code = python_bot(f"import os\nos.environ['{variable}'] = '{guess}'")
    done = check(tmp_path, code, "--seed", seed)
    assert done.returncode == 1
    assert f"this fits --{variable[8:].lower()} {guess}" in done.stdout


def test_a_program_that_never_stops_gets_a_remark(tmp_path):
    done = check(tmp_path, STARTERS["py"].replace("while moves <", "while True or moves <"))
    assert done.returncode == 0
    assert done.stdout.count("did not stop by itself") == 2


def test_a_slow_first_move_has_one_verdict_in_both_seats(tmp_path):
    code = python_bot("import time\nnaps = [0.8]", "time.sleep(naps.pop() if naps else 0)")
    (tmp_path / "bot.py").write_text(code)
    for game in run_json("check", tmp_path / "bot.py", "--time-limit", 0.5)["games"]:
        assert game["slowest"] > 0.8
        assert "passes only by the 2 s for starting" in game["warnings"][0]


def test_the_saved_input_makes_the_program_fail_again(tmp_path):
    code = python_bot("calls = []", "calls.append(1); assert len(calls) < 5, len(calls)")
    done = check(tmp_path, code, "--save-input", tmp_path / "input.txt")
    assert "after 4 good moves" in done.stdout
    with (tmp_path / "input.txt").open() as sent:
        again = subprocess.run(
            [sys.executable, tmp_path / "bot.py"], stdin=sent, capture_output=True
        )
    assert (len(again.stdout.split()), again.stderr.split()[-1]) == (4, b"5")


def test_a_source_that_does_not_build_shows_the_compilers_words(tmp_path):
    (tmp_path / "bot.c").write_text("int main() { return x; }")
    (tmp_path / "bot.c").chmod(0o755)
    done = run(VIRANTS, "check", tmp_path / "bot.c")
    assert done.returncode == 1
    assert "undeclared" in done.stderr
    assert "does not build" in done.stderr.splitlines()[-1]


def test_a_journal_notices_an_edited_source(tmp_path):
    command = [
        VIRANTS,
        "match",
        tmp_path / "bot.c",
        "greedy",
        "--pairs",
        1,
        "--out",
        tmp_path / "j",
        "--resume",
    ]
    (tmp_path / "bot.c").write_text(STARTERS["c"])
    run(*command)
    assert "No game was played" in run(*command).stdout
    (tmp_path / "bot.c").write_text(STARTERS["c"].replace("int best = 1", "int best = 2"))
    assert_refused(run(*command), "its source differs")
