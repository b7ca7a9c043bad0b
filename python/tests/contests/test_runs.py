"""A contest, from its folder to its table."""

import os
import pickle
import re
import shutil
import unicodedata

import pytest
from entries import SMALL_CONTEST, STARTERS, make_contest, picky, python_bot
from helpers import SAMPLES, VIRANTS, assert_refused, kill_midway, needs_unix, run, run_json

from virants import virus
from virants.errors import ArgumentError, FileError, ForfeitWarning

pytestmark = needs_unix

THREE = {"ann.c": picky(1), "bob.c": picky(2), "eve.c": picky(3)}
JAVA = "package school;\n// class Decoy { void main }\n" + STARTERS["java"]
MARKUP = "<b onclick='x'>$(id) & \"co\""
GOOD = {
    "Маша.CPP": ("// Привет\n" + STARTERS["cpp"]).replace("\n", "\r\n").encode("cp1251"),
    "olya.java": JAVA.encode("utf-8-sig"),
    "petya.PAS": STARTERS["pas"].encode("utf-16"),
    "random.py": "import random\nrandom.seed(1)\n" + STARTERS["py"],
    "-rf.rs": STARTERS["rs"],
    MARKUP + ".c": picky(1),
    unicodedata.normalize("NFD", "Йося") + "/src/x.c": picky(2),
    "own/entry.toml": 'build = ["./make.sh"]\nrun = ["./it"]',
    "own/make.sh": "#!/bin/sh\ngcc -x c -o it code.txt",
    "own/code.txt": picky(3),
}
LITTER = [".DS_Store", "__MACOSX/._a.c", "a.c~", "#a.c#", "a.c.bak", "Thumbs.db", "own/.git/x.py"]
BROKEN = {
    "typo": (
        {"typo.c": "int main() { return x; }"},
        "does not build: typo.c:1:21: error",
    ),
    "raises": ({"raises.py": "1 / 0"}, '(?s)exited with status 1.*File "raises.py".*ZeroDivision'),
    "chatty": ({"chatty.py": python_bot("print('Enter:')")}, "belong on standard error"),
    "old": ({"old.py": python_bot("Ч = 1").encode("cp1251")}, "save it as UTF-8"),
    "twice": ({"twice.c": "", "twice.py": ""}, "twice.c and twice.py have one name"),
    "essay.docx": ({"essay.docx": ""}, "no language"),
    "mixed": ({"mixed/a.c": "", "mixed/b.py": ""}, "both c and python"),
    "lost": ({"lost/a.py": "", "lost/b.py": ""}, "none of its source files is a program"),
    "exotic": ({"exotic/entry.toml": 'run = ["no-such-tool"]'}, "not on the organizer's machine"),
    "sloppy": ({"sloppy/entry.toml": "\nrun = 5"}, "entry.toml: line 2"),
    "huge": ({"huge.c": b" " * (17 << 20)}, "over 16 MiB"),
    "hog": ({"hog.py": python_bot("x = b'x' * (300 << 20)")}, "over the limit of 256 MiB"),
}


def table(result):
    return result.standings.to_pandas().to_dict(), result.cross_table, list(result.records)


def test_real_entries_play_and_broken_ones_are_named(tmp_path):
    broken = {name: text for files, _ in BROKEN.values() for name, text in files.items()}
    folder = make_contest(tmp_path / "весна 26", GOOD | broken | dict.fromkeys(LITTER, ""))
    (folder / "entries" / "spy.c").symlink_to(folder / "entries" / f"{MARKUP}.c")
    result = virus.contest(folder, pairs=1, workers=4)
    names = {"Маша", "olya", "petya", "random", "-rf", MARKUP, "Йося", "own"}
    assert (set(result.ratings), result.played, result.forfeits) == (names, 56, {})
    assert set(result.unqualified) == {*BROKEN, "spy"}
    for name, (_, cause) in BROKEN.items():
        assert re.search(cause, result.unqualified[name]), result.unqualified[name]
    assert all(0 < peak < 256 for record in result.records for peak in record.peak_memory_mb)
    page = (folder / "report.html").read_text("utf-8")
    assert "<b onclick" not in page
    assert str(tmp_path) not in page
    assert pickle.loads(pickle.dumps(result)).unqualified == result.unqualified


def test_each_change_plays_just_the_games_that_it_must(tmp_path):
    folder = make_contest(tmp_path / "a", THREE)
    journal = b""

    def played(**options):
        nonlocal journal
        result = virus.contest(folder, **options)
        before, journal = journal, (folder / "games.jsonl").read_bytes()
        assert journal.startswith(before)
        return result.played, len(result.records)

    assert played() == (12, 12)
    assert played() == (0, 12)
    make_contest(folder, {"cat.c": picky(4)})
    assert played(gauntlet="ann") == (4, 12)
    assert played() == (8, 24)
    make_contest(folder, {"bob.c": picky(5)})
    assert played() == (12, 24)
    (folder / "entries" / "ann.c").unlink()
    assert played() == (0, 12)
    assert played(redo="eve") == (8, 12)
    assert played(pairs=3) == (6, 18)
    folder = folder.rename(tmp_path / "moved")
    assert played() == (0, 12)
    shutil.rmtree(folder / ".virants")
    make_contest(folder, {"bob.c": picky(2)})
    assert played() == (4, 12)

    fresh = make_contest(tmp_path / "b", {"bob.c": picky(2), "cat.c": picky(4), "eve.c": picky(3)})
    assert table(virus.contest(folder)) == table(virus.contest(fresh))
    loaded = virus.TournamentResult.load(folder / "games.jsonl")
    assert table(loaded) == table(virus.contest(fresh))
    assert len(virus.Records.load(folder / "games.jsonl", superseded=True)) == 54


def test_a_killed_contest_goes_on(tmp_path):
    folder = make_contest(tmp_path, THREE, SMALL_CONTEST.replace("pairs = 2", "pairs = 20"))
    kill_midway([VIRANTS, "contest", folder, "--pairs", 10_000], folder / "games.jsonl")
    result = run_json("contest", folder)
    assert 0 < result["played"] < result["games"] == 120
    assert len(virus.Records.load(folder / "games.jsonl")) == 120


def test_the_first_run_writes_the_settings_and_later_flags_do_not(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1)}, None)
    first = virus.contest(folder, pairs=1, time_limit=3)
    written = (folder / "contest.toml").read_text("utf-8")
    assert f"seed = {first.seed}\n" in written
    assert "pairs = 1\n" in written
    assert (list(first.ratings), len(first.records)) == (["ann"], 0)
    assert "nan" not in (repr(first) + first._repr_html_()).lower()
    make_contest(folder, {"bob.c": picky(2)}, None)
    assert virus.contest(folder, pairs=2).played == 4
    assert (folder / "contest.toml").read_text("utf-8") == written
    (folder / "contest.toml").write_text("pairs = 2\ntime_limit = 3")
    assert virus.contest(folder).played == 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pears = 3", "line 2: unknown field `pears`"),
        ("pairs = 0", "line 2: expected a whole number from 1"),
        ("time_limit = '1s'", "line 2: expected a number of seconds"),
        ("layout = 'odd'", "line 2: unknown variant"),
        ("title = Spring", "line 2"),
        ("languages.c.run = []", "line 2: a command begins"),
        ("boards = 'fare'", 'line 2: boards: "fare" is not "fresh", "random", "fair" or a file'),
        ("boards = 'fair'\nrows = 5", "the fair boards are 16 x 20"),
    ],
)
def test_an_error_in_the_settings_is_placed(tmp_path, line, cause):
    with pytest.raises(FileError, match=f"contest.toml: .*{cause}"):
        virus.contest(make_contest(tmp_path, THREE, f"seed = 1\n{line}"))
    assert not (tmp_path / "games.jsonl").exists()


def test_a_wrong_folder_or_name_is_refused(tmp_path):
    assert_refused(run(VIRANTS, "contest", tmp_path), "put the entries in it")
    assert os.listdir(tmp_path) == []
    with pytest.raises(ArgumentError, match='redo: there is no entry called "anne"'):
        virus.contest(make_contest(tmp_path, THREE), redo=["anne"])


@pytest.mark.parametrize("build", ['"no-such-cc"', '"gcc", "--no-such-flag"'])
def test_a_missing_or_broken_compiler_is_the_organizers_problem(tmp_path, build):
    language = f'[languages.c]\nendings = ["c"]\nbuild = [{build}]\nrun = ["{{program}}"]'
    done = run(VIRANTS, "contest", make_contest(tmp_path, THREE, language))
    assert_refused(done, "the organizer's problem")


def test_a_build_is_timed_and_tried_again_in_each_run(tmp_path):
    log = tmp_path / "log"
    slow = f'build = ["sh", "-c", "echo >> {log}; sleep 100"]\nrun = ["true"]'
    folder = make_contest(tmp_path, {"slow/entry.toml": slow}, "build_time_limit = 0.5")
    for _ in range(2):
        log.unlink(missing_ok=True)
        assert "took over 0.5 s" in virus.contest(folder, sandbox=False).unqualified["slow"]
        assert log.exists()


def test_each_game_has_a_fresh_folder_and_forfeits_stay_out_of_the_lead(tmp_path):
    tidy = python_bot("import os\nassert 'notes' not in os.listdir()\nopen('notes', 'w').close()")
    second_board = virus.match("greedy", "greedy", 2, 1, rows=6, cols=7).records[2].game.board
    first_row = str(second_board).split()[0]
    fickle = STARTERS["py"].replace(
        "    my_turn = line", f"    assert rows[0] != '{first_row}'\n    my_turn = line"
    )
    entries = {"tidy.py": tidy, "fickle.py": fickle}
    with pytest.warns(ForfeitWarning, match="fickle forfeited 2"):
        result = virus.contest(make_contest(tmp_path, entries, SMALL_CONTEST + 'boards = "random"'))
    assert result.forfeits == {"fickle": 2}
    assert result.standings["lead"].tolist() == [0, 0]


def test_the_stored_journal_of_a_class_opens():
    result = virus.TournamentResult.load(SAMPLES / "class-2.jsonl")
    assert (list(result.unqualified), len(result.records)) == (["typo"], 12)
    assert set(result.ratings) == {"ann", "bob", "eve"}
    assert len(virus.Records.load(SAMPLES / "class-2.jsonl", superseded=True)) == 20
