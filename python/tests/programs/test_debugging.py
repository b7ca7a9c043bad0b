"""From one bad move to what a program was thinking, and to a run under a debugger."""

import math
import os
import pickle
import sys

from entries import make_contest, python_bot
from helpers import IS_WINE, SMALL, VIRANTS, assert_refused, run

from virants import virus

THINKS = python_bot(
    "import os, random, sys\nrandom.seed(os.environ['VIRANTS_SEED'])",
    "color = random.randint(1, 5); print('хочу', color, file=sys.stderr); return color",
)


def test_each_move_has_what_its_program_wrote_and_can_be_played_again(tmp_path):
    (tmp_path / "bot.py").write_text(THINKS, "utf-8")
    journal = tmp_path / "games.jsonl"
    virus.match("greedy", str(tmp_path / "bot.py"), 1, time_limit=20, out=journal, **SMALL)
    record = pickle.loads(pickle.dumps(virus.Record.load(journal)))
    digits = [color.value for color in record.game.moves]
    assert record.stderr[1::2] == tuple(f"хочу {digit}\n" for digit in digits[1::2])
    assert set(record.stderr[::2]) == {""}
    assert all(map(math.isnan, record.processor_times[::2]))
    if not IS_WINE:  # It gives every job a processor time of 0.
        assert record.processor_times[1] > 0
    assert f"#   stderr | хочу {digits[3]}" in run(VIRANTS, "replay", journal, "--ply", 4).stdout

    sent = run(VIRANTS, "replay", journal, "--input", "second")
    assert sent.stdout == run(VIRANTS, "replay", journal, "--game", 0, "--input", 1).stdout
    variables = dict(word.split("=") for word in sent.stderr.split() if "=" in word)
    variables |= os.environ | {"PYTHONUTF8": "1"}
    again = run(sys.executable, tmp_path / "bot.py", input=sent.stdout, env=variables)
    assert list(map(int, again.stdout.split()))[: len(digits) // 2] == digits[1::2]


def test_a_long_thought_loses_its_middle_and_a_contest_keeps_none(tmp_path):
    talks = python_bot("import sys", "print('a', 'x' * 50_000, 'z', file=sys.stderr)")
    folder = make_contest(tmp_path, {"ann.py": talks, "bob.py": talks})
    record = virus.play(str(folder / "entries" / "ann.py"), "greedy", time_limit=20)
    assert all(990 < len(text) <= 1000 for text in record.stderr[::2])
    assert all(text.startswith("a x") and text.endswith("x z\n") for text in record.stderr[::2])
    result = virus.contest(folder, pairs=1, sandbox=False)
    assert {text for record in result.records for text in record.stderr} == {""}


def test_a_game_from_a_position_has_no_input(tmp_path):
    (tmp_path / "position.txt").write_text("X 3 1 O\n X X 2 O\nX 4 5 2")
    assert_refused(run(VIRANTS, "replay", tmp_path / "position.txt", "--input", 0), "a position")
