"""Results from a journal alone, their pages, and the review in them."""

import json
import pickle
import re
import shutil

import pytest
from entries import make_contest, picky
from helpers import (
    SAMPLES,
    SMALL,
    VIRANTS,
    assert_refused,
    needs_unix,
    reseal,
    run,
    run_json,
    undated,
)

from virants import virus
from virants.errors import ArgumentError, FileError

BOTS = ["greedy", "random", "territory", "counter"]


def data_of(page):
    return json.loads(re.search('application/json">(.*?)</script>', page.read_text("utf-8"))[1])


def reviews_in(folder):
    lines = map(json.loads, (folder / "games.jsonl").read_text("utf-8").splitlines())
    notes = [line["note"] for line in lines if "note" in line]
    return [note["review"]["judgement"] for note in notes if "review" in note]


def test_results_load_from_their_journals(tmp_path):
    match = virus.match("greedy", "random", sprt=(0, 50), out=tmp_path / "m.jsonl", **SMALL)
    assert virus.MatchResult.load(tmp_path / "m.jsonl") == match
    tournament = virus.tournament(BOTS, 3, out=tmp_path / "t.jsonl", **SMALL)
    assert repr(virus.TournamentResult.load(tmp_path / "t.jsonl")) == repr(tournament)
    listed = run(VIRANTS, "report", tmp_path / "t.jsonl", "--games").stdout
    assert listed.startswith(repr(tournament))
    assert listed.count("\nGame ") == 36
    assert run_json("report", tmp_path / "m.jsonl")["wins"] == match.wins
    with pytest.raises(FileError, match="use TournamentResult"):
        virus.MatchResult.load(tmp_path / "t.jsonl")


def test_a_result_needs_a_journal_and_its_page_never_replaces_that(tmp_path):
    with pytest.raises(FileError, match="not the journal"):
        virus.MatchResult.load(SAMPLES / "record-2.json")
    journal = shutil.copy(SAMPLES / "class-2.jsonl", tmp_path)
    assert_refused(run(VIRANTS, "report", journal, "--html", journal), "is an input")


def test_a_gauntlet_is_one_bots_games_of_the_tournament(tmp_path):
    whole = virus.tournament(BOTS, 3, **SMALL)
    part = virus.tournament(BOTS, 3, gauntlet="random", out=tmp_path / "g.jsonl", **SMALL)
    assert list(part.records) == [record for record in whole.records if "random" in record.bots]
    assert part.cross_table["greedy"] == {"random": whole.cross_table["greedy"]["random"]}
    assert "random" in part._repr_html_()
    assert repr(virus.TournamentResult.load(tmp_path / "g.jsonl")) == repr(part)
    assert run_json("tournament", *BOTS, "--gauntlet", "random", "--pairs", 3)["games"] == 18
    with pytest.raises(ArgumentError, match='no bot is called "me"'):
        virus.tournament(BOTS, gauntlet="me")


def test_names_stay_text_and_only_true_twins_are_flagged(tmp_path):
    name = "</script><img src=x>"
    bots = {name: "counter", "copy": "counter", "greedy": "greedy", "also greedy": "greedy"}
    result = virus.tournament(bots, 3, 1)
    pickle.loads(pickle.dumps(result)).save_html(page := tmp_path / "page.html")
    assert "<img" not in page.read_text("utf-8")
    assert data_of(page)["names"] == list(bots)
    assert page.read_text("utf-8").count("It plays identically to") == 2


@needs_unix
def test_a_review_finds_the_move_that_lost_and_is_kept(tmp_path):
    folder = make_contest(tmp_path, {"ann.c": picky(1), "bob.c": picky(2)})
    result = virus.contest(folder, pairs=5, review=30)
    games = data_of(folder / "report.html")["games"]
    stored = [{ply: cells for ply, cells, *_ in one["losses"]} for one in reviews_in(folder)]
    for record, game in zip(result.records, games, strict=True):
        positions = record.replay()
        leads = [virus.solve(position, margin=True).lead for position in positions]
        losses = {ply: abs(leads[ply + 1] - leads[ply]) for ply in range(len(leads) - 1)}
        assert {ply: cells for ply, cells in losses.items() if cells} in stored
        was_alive = [ply for ply, lead in enumerate(leads) if lead * leads[-1] <= 0]
        assert game.get("losing") == (was_alive[-1] if leads[-1] and was_alive else None)
        assert game.get("hopeless", False) == (leads[-1] != 0 and not was_alive)
    journal = (folder / "games.jsonl").read_bytes()
    virus.contest(folder, pairs=5, review=60)
    assert (folder / "games.jsonl").read_bytes() == journal
    run(VIRANTS, "report", folder / "games.jsonl", "--html", tmp_path / "again.html")
    assert undated(tmp_path / "again.html") == undated(folder / "report.html")


@needs_unix
def test_a_hurried_review_names_no_loss_that_is_not_proved(tmp_path):
    folder = make_contest(
        tmp_path, {"ann.c": picky(1), "bob.c": picky(2)}, "seed = 1\npairs = 1\ntime_limit = 30"
    )
    virus.contest(folder, review=1e-6)
    assert "<td>≥" in (folder / "report.html").read_text("utf-8")
    assert len(reviews_in(folder)) == 2
    for review in reviews_in(folder):
        exact_from = review["exact_from"]
        assert exact_from > 0
        assert all(is_exact for ply, _, _, is_exact in review["losses"] if ply >= exact_from)

    # Another release's unfinished reviews are dropped, and its games are kept.
    reseal(folder / "games.jsonl", rb'"release":"[^"]*"', b'"release":"0.1.9"')
    assert virus.contest(folder).played == 0
    assert "Games reviewed" not in (folder / "report.html").read_text("utf-8")
