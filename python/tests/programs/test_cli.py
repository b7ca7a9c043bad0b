import os
import re

import pytest
from helpers import VIRANTS, assert_refused, needs_unix, run, run_json

from virants import ants, virus


def test_board_prints_what_python_makes():
    assert run(VIRANTS, "board", "--seed", 7).stdout == str(virus.Board.random(7))
    drawn = run_json("board", "--rows", 3, "--cols", 4)
    assert drawn["board"] == str(virus.Board.random(drawn["seed"], 3, 4)).split()
    assert run(VIRANTS, "board", "-", input="Title\n1,0\n0,2\n").stdout == "10\n02\n"


def test_play_takes_digits_and_names_and_asks_again():
    moves = "pink\nred\n" + "1\n2\n3\n4\n5\n" * 30
    result = run_json("play", "--seed", 1, "--seconds", 0.002, "--layout", "even-r", input=moves)
    game = virus.Game(virus.Board.random(1), virus.Rules(layout="even-r"), result["moves"])
    assert game.moves[:6:2] == [1, 1, 2]
    assert list(game.outcome.scores) == result["outcome"]["scores"]


def test_play_saves_a_game_that_can_be_resumed_and_reviewed(tmp_path):
    file = tmp_path / "mine.json"
    board = ["--seed", 1, "--rows", 4, "--cols", 5]
    run(VIRANTS, "play", "greedy", *board, "--save", file, input="1\nq\n")
    assert virus.Game.load(file).ply == 2
    run(VIRANTS, "play", "greedy", "--board", file, "--save", file, input="1\n2\n3\n4\n5\n" * 9)
    game = virus.Game.load(file)
    assert (game.is_over, game.moves[0]) == (True, 1)
    assert len(run_json("review", file)["moves"]) == game.ply


def test_a_newcomers_slips_are_named(tmp_path):
    (tmp_path / "entries").mkdir()
    (tmp_path / "result.json").write_text('{"moves": "12"}')
    assert_refused(run(VIRANTS, "contest", tmp_path / "entries"), "name the folder above")
    assert_refused(run(VIRANTS, "review", tmp_path / "result.json"), "no saved game")
    assert_refused(run(VIRANTS, "play", "gredy"), "the native bots are random, greedy")
    bot = tmp_path / "idle.py"
    bot.write_text("def move(game): ...")
    report = run(VIRANTS, "check", bot).stdout
    assert "virus.serve" in report
    assert "copied alone" in report
    with pytest.raises(ValueError, match=r"bot\.py:move"):
        virus.Program(bot)


def test_play_is_the_same_text_with_color_and_without():
    def play(**variables):
        moves, env = "1\nq\n", {**os.environ, "NO_COLOR": "", **variables}
        return run(VIRANTS, "play", "greedy", "--seed", 1, input=moves, env=env).stdout

    plain, colored = play(), play(CLICOLOR_FORCE="1")
    assert str(virus.Game(virus.Board.random(1))) in plain
    assert "\x1b[48;2;204;51;17" in colored
    assert re.sub(r"\x1b\[[\d;]*m", "", colored).split() == plain.split()


@needs_unix
def test_play_says_why_a_program_failed():
    done = run(VIRANTS, "play", "sh -c 'echo oops >&2; exit 3'", "--seat", 1)
    assert_refused(done, "the bot exited with status 3 when its move was due (stderr: oops)")


def test_ants_gives_what_python_gives():
    flags = "--rows 9 --cols 12 --population 30 --seed 3 --neighbors 8 --torus --fights group"
    hill = ants.Anthill(9, 12, 30, 3, neighbors=8, torus=True, fights="group")
    winner = hill.run()
    result = run_json("ants", *flags.split())
    assert (result["ticks"], result["winner"]) == (hill.tick, winner.id)
    assert run(VIRANTS, "ants", *flags.split(), "--watch").stdout.endswith(str(hill))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("board --rows 17", "17 x 20"),
        ("board no-such-file", "no-such-file"),
        ("board /dev/zero", "over 1 MiB"),
        ("play --move-limit 0", "move limit"),
        ("ants --rows 0", "0 x 20"),
        ("ants --rows 99999 --cols 99999", "at most 100000000 cells"),
        ("ants --population 401", "the map is full"),
        ("ants --rows 100 --population 1000", "raise max_id"),
    ],
)
def test_bad_input_gets_one_line(command, cause):
    assert_refused(run(VIRANTS, *command.split()), cause)
