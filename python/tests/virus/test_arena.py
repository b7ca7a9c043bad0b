import json
import math
import pickle
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import SAMPLES, SMALL, VIRANTS, VIRUS_BOT, assert_refused, kill_midway, run, run_json

from virants import virus
from virants.errors import FileError, ForfeitWarning, VirantsError
from virants.virus import Board, bots


def my_greedy(game):
    gains = game.gains()
    return max(gains, key=gains.get)


class Jealous:
    """Fails if it is ever in two games at once."""

    def new_game(self, seat, seed, time_limit):
        self.seat, self.seed, self.board = seat, seed, None

    def __call__(self, game):
        self.board = self.board or game.board
        time.sleep(0)
        assert (game.to_move, game.board) == (self.seat, self.board)
        game.play(move := sorted(game.gains())[self.seed % len(game.gains())])
        return move


def test_a_python_bot_plays_like_its_native_twin():
    mine, native = (virus.match(bot, bots.random, 5, seed=1) for bot in (my_greedy, bots.greedy))
    assert [r.game for r in mine.records] == [r.game for r in native.records]
    first, second = mine.records[:2]
    assert (first.game.board, first.bots) == (second.game.board, second.bots[::-1])
    assert virus.play(my_greedy, bots.random, first.game.board, seed=first.seed) == first
    leads = [record.outcome.lead_for(index % 2) for index, record in enumerate(mine.records)]
    assert (mine.lead, mine.wins) == (pytest.approx(sum(leads) / 10), sum(x > 0 for x in leads))
    assert pickle.loads(pickle.dumps(mine)) == mine
    assert list(mine.to_pandas()["lead"][::2]) == leads[::2]


def test_one_seed_gives_the_same_games_however_they_are_shared_out():
    bot = Jealous()
    alone = virus.match(bot, bot, 20, seed=3)
    with ThreadPoolExecutor(4) as pool:
        assert virus.match(bot, bot, 20, seed=3, executor=pool) == alone
    assert virus.match(bot, bot, 20, seed=3, workers=4) == alone
    assert alone.bots == ("Jealous", "Jealous (2)")


def test_the_native_bots_rank_in_order():
    result = virus.tournament(["random", "greedy", "counter", "territory"], 40, seed=1)
    assert list(result.ratings) == ["territory", "counter", "greedy", "random"]
    assert result.cross_table["greedy"]["counter"] + result.cross_table["counter"]["greedy"] == 80
    assert sum(result.ratings.values()) == pytest.approx(0, abs=1e-6)
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_clean_sweep_leaves_one_end_of_the_interval_open():
    result = virus.match(bots.territory, lambda game: 1, 10, seed=1)
    assert result.wins == 20
    assert result.elo_interval[1] == math.inf
    assert "Elo +759 (95%: +140 to +inf)" in repr(result)


def test_a_sequential_test_stops_at_the_same_game_under_any_workers():
    one, many = (virus.match("counter", "greedy", seed=1, sprt=(0, 20), workers=n) for n in (1, 3))
    assert one == many
    assert (one.accepted, len(one.records) < 200) == ("H1", True)


def test_own_boards_and_names_that_stay_text():
    boards = [Board.random(seed, 4, 5) for seed in (1, 2)]
    result = virus.tournament({"<b>$x$\x1b[2J": "greedy", "b": "random"}, boards=boards, seed=1)
    assert [record.game.board for record in result.records][::2] == boards
    assert "<b>" not in result._repr_html_() + result.records._repr_html_()
    assert "\x1b" not in repr(result) + repr(result.records[0])


def test_a_huge_name_and_a_change_of_direction_do_not_reach_the_terminal():
    bots = {"x" * 65_536: "greedy", "a\u202eb": lambda game: None}
    with pytest.warns(ForfeitWarning) as caught:
        result = virus.tournament(bots, 1, seed=1)
    assert list(result.ratings) == list(bots)
    assert len(repr(result)) < 1000
    texts = [repr(result), repr(result.standings), result._repr_html_(), str(caught[0].message)]
    texts += [
        repr(result.records[0]),
        repr(result.records.table()),
        result.records[0].picture().svg,
    ]
    assert not any("\u202e" in text for text in texts)


@pytest.mark.parametrize(
    ("bot", "kind", "detail"),
    [
        (lambda game: 1 / 0, "crash", "raised ZeroDivisionError"),
        (lambda game: sys.exit(), "crash", "raised SystemExit"),
        (lambda game: None, "bad-move", "returned None"),
        (lambda game: time.sleep(0.06) or 1, "time", "over the limit"),
    ],
)
def test_a_bad_python_bot_forfeits_with_a_warning(bot, kind, detail):
    with pytest.warns(ForfeitWarning, match=detail):
        record = virus.play("greedy", bot, time_limit=0.05)
    assert (record.fault.player, record.fault.kind, record.game.ply) == (1, kind, 1)
    assert record.outcome == virus.Outcome(0, (320, 0), "forfeit")
    assert ("test_arena.py" in record.fault.stderr) == (kind == "crash")


def test_a_killed_match_resumes_to_the_uninterrupted_result(tmp_path):
    journal = tmp_path / "матч 1.jsonl"
    command = ["match", "counter", "random", "--out", journal, "--pairs"]
    kill_midway([VIRANTS, *command, 10**9], journal)
    resumed = run_json(*command, 4000)
    whole = virus.match("counter", "random", 4000, resumed["seed"])
    assert (resumed["wins"], resumed["lead"]["value"]) == (whole.wins, whole.lead)
    assert virus.Records.load(journal) == whole.records


def test_a_journal_from_other_settings_is_left_untouched(tmp_path):
    journal = tmp_path / "games.jsonl"
    virus.match(lambda game: 1, "greedy", 2, seed=1, out=journal)
    before = journal.read_bytes()
    for bot, seed, cause in (
        (lambda game: 1, 2, "seed was 1"),
        (lambda game: 2, 1, "<lambda> has changed"),
        ("random", 1, "bot 1 was <lambda>, not random"),
    ):
        with pytest.raises(FileError, match=cause):
            virus.match(bot, "greedy", 2, seed, out=journal)
    assert journal.read_bytes() == before


def test_stored_version_1_files_open(tmp_path):
    whole = virus.match("greedy", "random", 3, seed=1)
    assert (
        virus.match("greedy", "random", 3, out=shutil.copy(SAMPLES / "match-1.jsonl", tmp_path))
        == whole
    )
    forfeit = virus.Record.load(SAMPLES / "record-1.json")
    assert (forfeit.fault.kind, forfeit.fault.stderr, forfeit.game.ply) == ("crash", "oops\n", 1)


def test_records_save_load_and_replay(tmp_path):
    record, path = virus.play("greedy", "random", seed=1), tmp_path / "game.json"
    record.save(path)
    data = json.loads(path.read_text("utf-8"))
    assert [game.ply for game in record.replay()] == list(range(len(record.times) + 1))
    assert str(record.game) in run(VIRANTS, "replay", "-", input=path.read_text("utf-8")).stdout
    for encoding in "utf-8-sig", "utf-16":
        path.write_text(json.dumps(data, indent=2), encoding, newline="\r\n")
        assert virus.Record.load(path) == record
    for change, cause in (
        ({"version": 3}, "version 3"),
        ({"moves": "1" * len(record.times)}, "lead"),
    ):
        path.write_text(json.dumps({**data, **change}))
        with pytest.raises(FileError, match=f"game.json: line 1: .*{cause}"):
            virus.Record.load(path)
    assert_refused(run(VIRANTS, "replay", SAMPLES / "match-1.jsonl", "--game", 9), "it holds 4")


def test_a_roster_of_every_kind_under_other_rules(tmp_path):
    (tmp_path / "мой бот.py").write_text(
        "print('loading')\ndef move(game):\n    print('thinking')\n"
        "    assert (game.rules.capture, game.rules.move_limit) == ('connected', 9)\n"
        "    return max(game.gains())\n"
    )
    roster = tmp_path / "roster.txt"
    lines = ["# Spring", "", "Маша = мой бот.py:move", f"'{VIRUS_BOT}' --seconds=0.01", "greedy"]
    roster.write_text("\r\n".join(lines), "utf-16")
    rules = ["--capture", "connected", "--layout", "even-r", "--move-limit", 9]
    result = run_json(
        "tournament", "--roster", roster, "--pairs", 1, "--seed", 1, *rules, "--time-limit", 30
    )
    assert result["forfeits"] == []
    assert [row["bot"] for row in result["standings"]] == [
        f"{Path(VIRUS_BOT).name} --seconds=0.01",
        "greedy",
        "Маша",
    ]
    roster.write_text("greedy\nghost = ./no-such-bot\n")
    with pytest.raises(FileError, match="line 2: there is no command"):
        virus.tournament(roster)


def test_serve_reports_bad_input_and_errors():
    code = "from virants import virus; print('hello'); virus.serve(lambda game: 1 / game.ply)"
    command = [sys.executable, "-E", "-c", code]
    crashed = run(*command, input="110\n011\n0\n")
    assert (crashed.returncode, crashed.stdout) == (1, "")
    assert "ZeroDivisionError" in crashed.stderr
    assert "line 4: a move is one digit" in run(*command, input="110\n011\n1\nx\n").stderr


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: virus.match(Jealous, "greedy"), "make an instance"),
        (lambda: virus.match("greedy", "greedy", 0), "pairs must be"),
        (lambda: virus.match("greedy", "greedy", boards=[]), "no boards"),
        (lambda: virus.match("greedy", "greedy", sprt=(5, 0)), "elo0 < elo1"),
        (lambda: virus.match("greedy", "greedy", time_limit=-1), "above 0"),
        (lambda: virus.match("greedy", "missing.py:move"), "no file"),
        (lambda: virus.tournament(["greedy"]), "not 1"),
        (lambda: virus.Program(["no-such-command"]), "no command"),
        (lambda: virus.Program(__file__), "not executable"),
        (lambda: virus.Program([]), "empty"),
    ],
)
def test_bad_values_are_named(call, cause):
    with pytest.raises(VirantsError, match=cause):
        call()


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bot_may_play_games_with_the_bot_that_it_is_playing(workers):
    class Policy:
        def new_game(self, seat, seed, time_limit):
            self.seat = seat

        def __call__(self, game):
            assert game.to_move == self.seat
            return min(game.gains())

    def plain(game):
        return min(game.gains())

    for policy in plain, Policy():

        def searcher(game, policy=policy):
            virus.play(policy, policy, game, strict=True)
            virus.match(policy, "greedy", 2, time_limit=30, workers=workers, strict=True, **SMALL)
            return max(game.gains())

        result = virus.match(searcher, policy, 1, time_limit=30, strict=True, **SMALL)
        assert len(result.records) == 2
