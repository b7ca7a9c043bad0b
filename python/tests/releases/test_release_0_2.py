"""What release 0.2 stored. Its samples in `testdata` are never made again."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, needs_unix
from samples_0_2 import GAMES, READERS, TABLES, as_json, of_contest, of_record, of_table

from virants import virus
from virants.errors import FileError

RELEASE = ROOT / "testdata" / "release-0.2"
CONTENTS = json.loads((RELEASE / "contents.json").read_text("utf-8"))
# They need a shell, or name a program as Unix does.
OF_UNIX = {"program", "roster", "measured"}
# The others have the user's code, the engine's games, reviews or kinds.
ALIKE_IN_EVERY_RELEASE = {"native", "sequential", "fair", "positions", "gauntlet"}
ALIKE_IN_EVERY_RELEASE |= {"solve", "solve-checked", "sweep"}

pytestmark = pytest.mark.filterwarnings("ignore::virants.errors.ForfeitWarning")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE / "files", tmp_path / "files"))


def users_word(name, call):
    """The arguments that a journal needs, once it has been seen to be refused without them."""
    if name in ALIKE_IN_EVERY_RELEASE:
        return {}
    with pytest.raises(FileError, match="resume=True or --resume"):
        call()
    return {"resume": True}


@pytest.mark.parametrize("name", READERS)
def test_a_file_opens_whole(name):
    if name == "scripted.hill":
        pytest.importorskip("numpy", "2", reason="its pickle has an array of numpy 2")
    assert as_json(READERS[name](name)) == CONTENTS[name]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_unix] * (name in OF_UNIX)) for name in GAMES]
)
def test_a_journal_of_games_opens_whole_and_extends(name):
    journal = Path(f"{name}.jsonl")
    stored = journal.read_bytes()
    games = CONTENTS[journal.name]
    assert as_json(list(map(of_record, virus.Records.load(journal)))) == games

    word = users_word(name, lambda: GAMES[name](journal, 3))
    longer = GAMES[name](journal, 3, **word)
    assert journal.read_bytes().startswith(stored)
    assert as_json(list(map(of_record, longer.records[: len(games)]))) == games
    assert longer.records == GAMES[name]("fresh.jsonl", 3).records


@pytest.mark.parametrize("name", TABLES)
def test_another_journal_opens_whole_and_goes_on_from_its_middle(name):
    journal = Path(f"{name}.jsonl")
    stored = journal.read_bytes()
    table = CONTENTS[journal.name]
    word = users_word(name, lambda: TABLES[name](journal))
    assert of_table(TABLES[name](journal, **word), table) == table
    assert journal.read_bytes() == stored

    lines = stored.splitlines(keepends=True)
    journal.write_bytes(beginning := b"".join(lines[:2]))
    assert of_table(TABLES[name](journal, **word), table) == table
    assert journal.read_bytes().startswith(beginning)
    assert journal.read_bytes().count(b'{"index"') == len(lines) - 1


def test_a_contests_journal_opens_whole():
    result = virus.TournamentResult.load("contest/games.jsonl")
    assert as_json(of_contest(result)) == CONTENTS["contest"]


@needs_unix
def test_a_contests_folder_keeps_its_games_and_reviews_and_extends():
    journal = Path("contest/games.jsonl")
    stored = journal.read_bytes()
    with pytest.raises(FileError, match=r"release 0\.2.*--sandbox.*--no-sandbox"):
        virus.contest("contest")
    again = virus.contest("contest", review=30, sandbox=False)
    assert again.played == 0
    assert as_json(of_contest(again)) == CONTENTS["contest"]
    assert journal.read_bytes() == stored

    longer = virus.contest("contest", pairs=2)
    assert longer.played == len(again.records)
    assert longer.records[: longer.played] == list(again.records)
    assert journal.read_bytes().startswith(stored)


@needs_unix
def test_a_contests_old_rows_follow_this_release_unless_they_were_edited():
    shutil.rmtree("contest/entries")
    Path("contest/entries").mkdir()
    shutil.copy(ROOT / "testdata" / "entries" / "delphi-string.dpr", "contest/entries")
    shutil.copy(ROOT / "crates" / "contest" / "starters" / "Bot.cs", "contest/entries")
    settings = Path("contest/contest.toml")
    text = settings.read_text("utf-8").replace("rows = 5\ncols = 6", "")
    settings.write_text(text, "utf-8")
    assert virus.contest("contest", sandbox=False).unqualified == {}
    settings.write_text(text.replace('"-Mobjfpc"', '"-Mobjfpc", "-O1"'), "utf-8")
    assert (
        "board cut to 255" in virus.contest("contest", sandbox=False).unqualified["delphi-string"]
    )


def test_every_sample_is_opened():
    inputs = {"bot.py", "bot.sh", "served.py", "weights.txt", "roster.txt", "positions.txt"}
    journals = {f"{name}.jsonl" for name in GAMES | TABLES}
    assert {path.name for path in Path().iterdir()} == {*READERS, *journals, *inputs, "contest"}
