"""House bots, an anchor, versions and the spreadsheet."""

import csv
import math

import pytest
from entries import SMALL_CONTEST, STARTERS, make_contest, picky
from helpers import VIRANTS, assert_refused, needs_linux, run, run_json

from virants import virus
from virants.errors import ArgumentError, FileError

pytestmark = needs_linux

LEAGUE = """seed = 1
pairs = 20
rows = 6
cols = 7
time_limit = 20
boards = "random"
against = "house"
anchor = "greedy"
[house]
greedy = "greedy"
boss = "territory"
"""


def rows_of(folder):
    with (folder / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["bot"]: row for row in csv.DictReader(file)}


def score_of(result, bot):
    return next(row.score for row in result.standings if row.bot == bot)


def test_ratings_stay_put_as_a_league_grows(tmp_path):
    folder = make_contest(tmp_path, {"v1.c": picky(1)}, LEAGUE)
    first = virus.contest(folder)
    assert first.played == 3 * 40
    assert first.ratings["greedy"] == 0
    second = virus.contest(make_contest(folder, {"v2.c": STARTERS["c"]}, None))
    assert second.played == 2 * 40
    assert "v1" not in second.cross_table["v2"]
    for row in first.standings:
        (later,) = (it for it in second.standings if it.bot == row.bot)
        assert (later.elo, later.low, later.high) == (row.elo, row.low, row.high)

    places = {row.bot: row.place for row in second.standings}
    assert [places["v2"], places["v1"]] == [1, 2]
    assert math.isnan(places["boss"])
    assert [rows_of(folder)["boss"][key] for key in ("place", "status")] == ["", "house"]
    assert {row["bot"]: row["place"] for row in run_json("contest", folder)["standings"]} == {
        "v2": 1,
        "v1": 2,
        "boss": None,
        "greedy": None,
    }
    # An entry is rated where it would be expected to score what it did, with one imaginary pair.
    elo = second.ratings
    expected = [1 / (1 + 10 ** ((elo[bot] - elo["v1"]) / 400)) for bot in ("greedy", "boss")]
    assert sum(expected) * 20.5 == pytest.approx(40 * score_of(second, "v1") + 0.5)


@pytest.mark.parametrize("against", ["all", "house"])
def test_an_anchor_only_moves_the_zero(tmp_path, against):
    settings = LEAGUE.replace('"house"\n', f'"{against}"\n')
    folder = make_contest(tmp_path, {"v1.c": picky(1)}, settings.replace("anchor", "# anchor"))
    centered = virus.contest(folder).ratings
    assert sum(centered.values()) == pytest.approx(0, abs=1e-6)
    for anchor in "boss", "v1":
        make_contest(folder, {}, settings.replace('anchor = "greedy"', f'anchor = "{anchor}"'))
        result = virus.contest(folder)
        assert result.played == 0
        for row in result.standings:
            assert row.elo == pytest.approx(centered[row.bot] - centered[anchor])
            assert row.low < row.elo < row.high or (row.bot, row.low, row.high) == (anchor, 0, 0)


def test_each_version_has_its_score_against_the_house(tmp_path):
    folder = make_contest(tmp_path, {}, LEAGUE.replace("pairs = 20", "pairs = 4"))
    versions = [picky(1), STARTERS["c"], picky(1)]
    results = [virus.contest(make_contest(folder, {"ann.c": it}, None)) for it in versions]
    old, new, undone = (score_of(result, "ann") for result in results)
    assert old == undone != new
    scores = run_json("report", folder / "games.jsonl")["house_scores"]
    assert [row["score"] for row in scores] == [old, new]
    assert [row["is_current"] for row in scores] == [True, False]
    assert scores[1]["against"]["boss"] == results[1].cross_table["ann"]["boss"] / 8
    assert f"by version: {old:.1%} (now), {new:.1%}" in repr(results[2])
    assert f"<td>{new:.1%}" in (folder / "report.html").read_text("utf-8")


def test_a_house_bot_is_any_bot_and_plays_again_when_edited(tmp_path):
    house = '[house]\ndeep = "bots/mine.c book.txt"\nboss = "engine:100"'
    folder = make_contest(tmp_path, {"ann.c": picky(1), "boss.c": picky(2)}, SMALL_CONTEST + house)
    reads = "static int choose(Board board) { if (!has_book) exit(1);"
    opens = """#include <stdio.h>
static int has_book;
__attribute__((constructor)) static void look(int n, char **words) {
    has_book = !!fopen(words[1], "r");
}
"""
    (folder / "bots").mkdir()
    source = opens + STARTERS["c"].replace("static int choose(Board board) {", reads)
    (folder / "bots" / "mine.c").write_text(source)
    (folder / "book.txt").write_text("1")
    result = virus.contest(folder)
    assert result.played == 12
    assert "a house bot has its name" in result.unqualified["boss"]
    folder = folder.rename(tmp_path.with_name(tmp_path.name + "-moved"))
    assert virus.contest(folder).played == 0
    (folder / "book.txt").write_text("2")
    assert virus.contest(folder).played == 8


@needs_linux
def test_a_house_command_cannot_depend_on_a_file_that_it_does_not_name(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1)}, SMALL_CONTEST + 'house.boss = "b.py:move"')
    (folder / "helper.py").write_text("COLOR = 1")
    (folder / "b.py").write_text("def move(game): return max(game.gains())")
    assert virus.contest(folder).played == 4
    (folder / "b.py").write_text("import helper\ndef move(game): return helper.COLOR")
    with pytest.raises(ArgumentError, match="house bot has failed"):
        virus.contest(folder)


@pytest.mark.parametrize(
    ("settings", "error", "cause"),
    [
        ('house.boss = "false"', ArgumentError, "house bot has failed.*boss forfeits"),
        ('house.boss = "nobody"', FileError, "the house bot boss: there is no command"),
        ('against = "house"', FileError, r"needs a bot under \[house\]"),
        ('anchor = "bob"', FileError, 'anchor: there is no entry called "bob"'),
    ],
)
def test_the_houses_trouble_is_the_organizers(tmp_path, settings, error, cause):
    folder = make_contest(tmp_path, {"ann.c": picky(1)}, SMALL_CONTEST + settings)
    with pytest.raises(error, match=cause):
        virus.contest(folder)
    journal = folder / "games.jsonl"
    assert not journal.exists() or not virus.Records.load(journal, superseded=True)


def test_the_spreadsheet_has_every_entry_as_text(tmp_path):
    entries = {"Маша, 9б.c": picky(1), "=1+1.c": picky(2), "a;@b.c": "int main(", "007.c": ""}
    result = virus.contest(make_contest(tmp_path, entries))
    assert (tmp_path / "standings.csv").read_bytes().startswith(b"\xef\xbb\xbfplace,bot,")
    rows = rows_of(tmp_path)
    assert set(rows) == {"Маша, 9б", "'=1+1", "a;'@b", "'007"}
    assert float(rows["Маша, 9б"]["score"]) == score_of(result, "Маша, 9б")
    assert float(rows["'=1+1"]["elo"]) == pytest.approx(result.ratings["=1+1"], abs=0.05)
    assert rows["a;'@b"]["status"] == "unqualified"
    assert rows["a;'@b"]["remarks"].startswith("it does not build")
    assert_refused(run(VIRANTS, "contest", tmp_path, "--gauntlet", "x"), "no entry called")


def test_a_teachers_own_spreadsheet_is_not_replaced(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1)})
    (folder / "standings.csv").write_text("pupil,mark\nann,5\n")
    with pytest.raises(FileError, match="columns of your own"):
        virus.contest(folder)
    assert (folder / "standings.csv").read_text() == "pupil,mark\nann,5\n"
