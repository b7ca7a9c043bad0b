"""Saved games, diagrams, files of many boards, and play from a position."""

import hashlib
import json
import pickle

import numpy as np
import pytest
from helpers import SAMPLES, VIRANTS, assert_refused, run, run_json, write_program

from virants import virus
from virants.errors import ArgumentError, VirantsError

RULES = virus.Rules("connected", "even-r", 40)
GAME = virus.Game(virus.Board.random(5, 6, 7), moves="2413524")
TYPED = "x 3 1 o\n x x 2 o\nx 4 5 2\nX 4 : 2 O, second player to move\n"


def position(game):
    healthy = np.where(game.owners < 0, game.colors, 0)
    return healthy.tolist(), game.owners.tolist(), game.to_move, game.gains()


@pytest.mark.parametrize("rules", [None, RULES])
def test_a_game_saves_whole_and_its_diagram_reads_back(tmp_path, rules):
    for game in virus.sample(20, (0, 12), 1, rules=rules, rows=6, cols=7):
        parsed = virus.Game.parse(str(game), rules)
        assert (position(parsed), parsed.moves) == (position(game), [])
        for one in game, parsed, parsed.after(1):
            one.save(tmp_path / "game.json")
            assert virus.Game.load(tmp_path / "game.json") == one
            assert pickle.loads(pickle.dumps(one)) == one


def test_a_finished_game_reads_back():
    for seed in range(20):
        game = virus.play("random", "greedy", virus.Board.random(seed, 4, 5), seed=seed).game
        assert virus.Game.parse(str(game)).outcome == game.outcome


@pytest.mark.parametrize(
    "text",
    [
        TYPED.upper(),
        TYPED.replace(" ", ""),
        TYPED.replace("\n", "\r\n\r\n").encode("utf-16"),
        "Puzzle 7\n" + TYPED,
        "Х31О\nХХ2О\nХ452\nO to move",
        "x,3,1,o\nx,x,2,o\nx,4,5,2\nsecond to move",
        "O to move\nx31o\nxx2o\nx452",
        "x31o\n\nxx2o\n\nx452\nX 4 : 2 O\nO to move",
    ],
)
def test_a_diagram_reads_as_people_type_it(text):
    assert virus.Game.parse(text) == virus.Game.parse(TYPED)
    assert virus.Game.parse(text).owners[1].tolist() == [0, 0, -1, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TYPED.replace("x x 2 o", "x x 2"), "line 2.*has 3 cells, but line 1 has 4"),
        ("X31\nXX2\n", r"second player \(O\) has no cell"),
        (TYPED.replace("4 : 2", "5 : 2"), "the score is 5 : 2, but the rows have 4 : 2"),
        (TYPED.replace("second player to move", "second player wins"), "not that of the rows"),
        (TYPED.replace("1 o", "1 0"), "the letter O"),
        (TYPED.replace("5", "7"), "'7' is not a color"),
        (TYPED + TYPED, "two positions"),
        ("x31o\nxx2o\n\nx41o\nx452", "line 4.*second position"),
        ("X to move\n" + TYPED, "second score line"),
        ("Puzzle 7, O to move\nx31o\nxx2o", "a line of its own"),
        (TYPED.replace("second player to move", "first player wins"), "move limit"),
        (str(virus.Game(GAME.board, RULES)).partition(" to move")[0] + " to move", "even-r"),
    ],
)
def test_a_bad_diagram_is_refused_by_name(text, cause):
    with pytest.raises(VirantsError, match=cause):
        virus.Game.parse(text)


def test_from_arrays_takes_any_digit_under_an_infected_cell():
    for digit in 0, 3:
        colors = np.where(GAME.owners < 0, GAME.colors, digit)
        game = virus.Game.from_arrays(colors, GAME.owners, GAME.to_move)
        assert position(game) == position(GAME)


def test_the_stored_samples_open():
    game = virus.Game.parse(TYPED, virus.Rules(move_limit=40)).after(2)
    assert virus.Game.load(SAMPLES / "game-1.json") == game
    record = virus.Record.load(SAMPLES / "record-2.json")
    assert record == virus.play("greedy", "random", game, seed=1)
    assert record.start == game


def test_a_saved_game_keeps_its_rules_and_its_version(tmp_path):
    virus.Game(GAME.board, RULES).save(path := tmp_path / "game.json")
    with pytest.raises(VirantsError, match="has its own rules"):
        virus.Game.load(path, virus.Rules())
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | {"version": 2}))
    with pytest.raises(VirantsError, match="version 2"):
        virus.Game.load(path)


def test_the_command_line_solves_a_position(tmp_path):
    GAME.save(tmp_path / "game.json")
    lead = virus.solve(GAME, margin=True).lead
    assert run_json("solve", tmp_path / "game.json", "--margin")["low"] == lead
    assert run_json("solve", "-", "--margin", input=str(GAME))["low"] == lead
    assert_refused(run(VIRANTS, "solve", "-", input="X31\nXX2\n"), "has no cell")


def test_one_file_holds_many_boards(tmp_path):
    boards = [virus.Board.random(seed, 2 + seed, 5) for seed in range(4)]
    virus.Board.save_all(boards, path := tmp_path / "boards.txt")
    assert virus.Board.load_all(path) == boards
    result = virus.match("greedy", "random", seed=1, boards=path)
    assert [record.game.board for record in result.records[::2]] == boards
    assert run_json("match", "greedy", "random", "--seed", 1, "--boards", path)["lead"][
        "value"
    ] == pytest.approx(result.lead)
    with pytest.raises(VirantsError):
        virus.Board.load(path)
    path.write_text(path.read_text("utf-8") + "---\n10\n0\n")
    with pytest.raises(VirantsError, match="line 20"):
        virus.Board.load_all(path)


def test_a_match_from_positions_resumes(tmp_path):
    starts = [GAME, virus.Game.parse(str(GAME))]
    options = {"seed": 1, "boards": starts, "out": tmp_path / "games.jsonl"}
    result = virus.match("greedy", "engine:100", **options)
    assert [record.start for record in result.records[::2]] == starts
    again = virus.match("greedy", "engine:100", **options)
    assert (again, again.played) == (result, 0)


def test_a_program_cannot_start_from_a_position(tmp_path):
    program = virus.Program([str(write_program(tmp_path / "bot"))])
    with pytest.raises(ArgumentError, match="position past the start"):
        virus.match(program, "random", boards=[GAME.board, GAME], out=tmp_path / "games.jsonl")
    assert not (tmp_path / "games.jsonl").exists()


def test_the_fair_boards_never_change():
    boards = [virus.Board.fair(number) for number in range(200)]
    assert len(set(boards)) == 200
    text = "".join(map(str, boards))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "8fa8f04ffbe84185"
    with pytest.raises(VirantsError, match="199"):
        virus.Board.fair(200)


def test_a_fair_board_is_a_draw():
    assert virus.solve_many([virus.Board.fair(16)], check=True)[0].result == "draw"


def test_a_seed_shuffles_the_fair_boards():
    def boards(*arguments):
        records = virus.match("greedy", "random", *arguments, boards="fair").records
        return [record.game.board for record in records[::2]]

    assert set(boards(200, 1)) == set(map(virus.Board.fair, range(200)))
    assert boards(None, 1) == boards(200, 1)[:50] != boards(None, 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"pairs": 201}, "200 fair"), ({"rules": RULES}, "default rules"), ({"rows": 8}, "16 x 20")],
)
def test_the_fair_boards_are_only_as_they_were_proved(options, cause):
    with pytest.raises(ArgumentError, match=cause):
        virus.match("greedy", "random", boards="fair", **options)


def test_a_file_named_fair_wins_on_the_command_line(tmp_path):
    command = ["match", "greedy", "random", "--boards", "fair"]
    assert sum(run_json(*command, cwd=tmp_path)["pair_counts"]) == 50
    GAME.board.save(tmp_path / "fair")
    assert sum(run_json(*command, cwd=tmp_path)["pair_counts"]) == 1
