import os
import subprocess
import sys

import pytest
from helpers import VIRUS_BOT, assert_refused, run

from virants import virus

BOARD = virus.Board.random(4)


def start(*flags):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([VIRUS_BOT, "--seconds", "0.005", *flags], bufsize=0, **pipes)


@pytest.mark.parametrize(("seat", "flags"), [(0, []), (1, []), (0, ["--ponder"])])
@pytest.mark.parametrize(
    ("end", "encoding"), [("\n", "ascii"), ("\r", "ascii"), ("\r\n", "utf-16-le")]
)
def test_plays_a_whole_game_and_exits_by_itself(seat, flags, end, encoding):
    game = virus.Game(BOARD)
    with start(*flags) as bot:
        bot.stdin.write(f"{BOARD}{seat}\n".replace("\n", end).encode(encoding))
        while not game.is_over:
            if game.to_move == seat:
                line = bot.stdout.readline()
                assert len(line) == 2
                assert int(line) in game.gains()
                game.play(int(line))
            else:
                game.play(move := min(game.gains()))
                bot.stdin.write(f"{move}{end}".encode(encoding))
        if game.frontier(seat).any():  # only the opponent is blocked, so the jury has the last word
            if game.to_move == seat:
                assert int(bot.stdout.readline()) in game.colors[game.frontier(seat)]
            bot.stdin.close()
        assert (bot.wait(30), bot.stdout.read(), bot.stderr.read()) == (0, b"", b"")
    assert game.outcome.winner == seat


SERVE = [sys.executable, "-c", "from virants import virus; virus.serve(lambda g: min(g.gains()))"]


@pytest.mark.parametrize("command", [[VIRUS_BOT], SERVE], ids=["virus-bot", "serve"])
def test_it_answers_while_it_can_capture_though_the_opponent_is_blocked(command):
    assert run(*command, input="2110\n0111\n0\n1\n").stdout == "1\n2\n"


def test_a_jury_that_sees_a_block_only_on_that_players_turn_gets_every_move():
    late_blocks = 0
    for seed in range(12):
        board, seat = virus.Board.random(seed, 5, 6), seed % 2
        game = virus.Game(board)
        with start() as bot:
            bot.stdin.write(f"{board}{seat}\n".encode())
            while not game.is_over:
                if game.to_move == seat:
                    game.play(int(bot.stdout.readline()))
                else:
                    game.play(move := min(game.gains()))
                    bot.stdin.write(f"{move}\n".encode())
            if not game.frontier(seat).any():
                assert bot.wait(30) == 0
            elif game.to_move == seat:
                late_blocks += 1
                assert int(bot.stdout.readline()) in game.colors[game.frontier(seat)]
            assert bot.communicate(timeout=30) == (b"", b"")
    assert late_blocks > 0


def test_exits_after_its_last_move_without_waiting():
    with start("--move-limit", "1") as bot:
        bot.stdin.write(f"{BOARD}0\n".encode())
        assert (bot.wait(30), len(bot.stdout.read())) == (0, 2)


def test_the_end_of_input_after_the_seat_is_no_error():
    done = run(VIRUS_BOT, input=f"{BOARD}1\n")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no board"),
        (str(BOARD), "before the seat"),
        (f"{BOARD}2\n", "line 17, column 1: the seat"),
        (f"{BOARD}1\n6\n", 'line 18: a move is one digit from 1 to 5, not "6"'),
        (f"{BOARD}1\n12\n", '"12"'),
        (str(BOARD)[:30] + "x" + str(BOARD)[31:], "line 2, column 10"),
        pytest.param(f"{BOARD}1" + "\n" * 2**21, "1 MiB long with no move", id="blank lines"),
    ],
)
def test_bad_input_gets_one_line(text, cause):
    done = run(VIRUS_BOT, input=text)
    assert_refused(done, cause)
    assert done.stdout == ""


def test_a_bad_row_is_refused_while_the_pipe_stays_open():
    with start() as bot:
        bot.stdin.write(b"1230\n01x5\n")
        assert bot.wait(30) == 1


@pytest.mark.parametrize("also_stderr", [False, True])
def test_a_closed_pipe_is_no_panic(also_stderr):
    with start() as bot:
        bot.stdout.close()
        if also_stderr:
            bot.stderr.close()
        bot.stdin.write(f"{BOARD}0\n".encode())
        assert bot.wait(30) == 1
        assert also_stderr or bot.stderr.read().startswith(b"virus-bot: cannot write the move")


def test_a_mistyped_vector_level_is_reported():
    assert_refused(run(VIRUS_BOT, env={**os.environ, "VIRANTS_SIMD": "avx3"}), "VIRANTS_SIMD")


def test_the_programs_start_without_numpy():
    code = "import sys, virants._programs; print('numpy' in sys.modules)"
    assert run(sys.executable, "-c", code).stdout == "False\n"
