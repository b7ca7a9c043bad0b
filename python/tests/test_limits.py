"""Input that is too large, endless or idle, and memory that runs out."""

import os
import subprocess
import sys

import pytest
from helpers import (
    SAMPLES,
    VIRANTS,
    assert_refused,
    assert_stops_on_ctrl_c,
    needs_linux,
    run,
    run_python,
)

from virants import ants, virus
from virants.errors import FileError, VirantsError

pytestmark = needs_linux

MATCH = SAMPLES / "match-1.jsonl"


def test_running_out_of_memory_is_an_exception(tmp_path):
    code = """
        import resource, subprocess, sys
        from virants import ants, virus

        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + (260 << 20), -1))
        game = open(sys.argv[1]).readlines()[1].strip()
        endless = subprocess.Popen(["yes", game], stdout=subprocess.PIPE)
        board = virus.Board.random(1)
        for call in (
            lambda: virus.tournament(["greedy"] * 500, rows=2, cols=2),
            lambda: virus.Records.load(f"/dev/fd/{endless.stdout.fileno()}"),
            lambda: virus.Batch(10**6),
            lambda: virus.Batch(10**5).reset(),
            lambda: virus.Game(board).playouts(10**8),
            lambda: ants.Anthill(10_000, 10_000),
            lambda: ants.Anthill(2000, 2000, 3_000_000, max_id=10**7),
            lambda: ants.Anthill(5000, 6000).map,
            lambda: ants.sweep({"rows": 10_000, "cols": 10_000, "population": 2}),
        ):
            try:
                call()
            except MemoryError as error:
                print(error)
        endless.kill()
        print(virus.match("greedy", "random", 1).played)
    """
    *errors, played = run_python(code, tmp_path, MATCH).splitlines()
    assert [error[:30] for error in errors] == ["there is not enough memory for"] * 9
    assert ("pass out=" in errors[0], played) == (True, "2")


def test_a_padded_checkpoint_is_refused_unread(tmp_path):
    ants.Anthill(3, 3, 2).save(path := tmp_path / "hill")
    os.truncate(path, 8 * 10**9)
    with pytest.raises(FileError, match="hill: this checkpoint is over 4 GiB"):
        ants.Anthill.load(path)
    path.unlink()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (" " * 99, "the input is over 1 MiB"),
        (MATCH.read_text("utf-8").splitlines()[0], "16 MiB with no game"),
    ],
    ids=["blank", "headers"],
)
def test_an_endless_pipe_with_no_game_is_refused(line, cause):
    assert_refused(run("sh", "-c", 'yes "$1" | "$0" replay -', VIRANTS, line), cause)


def test_an_endless_line_is_refused():
    assert_refused(run(VIRANTS, "replay", "/dev/zero"), "the input is over 1 MiB")
    endless = run("sh", "-c", """printf '{"bots":' | cat - /dev/zero | "$0" replay -""", VIRANTS)
    assert_refused(endless, "line 1: it is over 16 MiB long")
    blank = run("sh", "-c", 'yes "  " | cat "$1" - | "$0" review -', VIRANTS, MATCH)
    assert_refused(blank, "16 MiB of blank lines")


@pytest.mark.parametrize(
    "load", [virus.Records.load, virus.Board.load, virus.tournament, ants.Anthill.load]
)
def test_ctrl_c_ends_a_wait_for_a_pipe(tmp_path, load):
    os.mkfifo(path := tmp_path / "pipe")
    assert_stops_on_ctrl_c(lambda: load(path))
    with open(path, "r+b", buffering=0):
        assert_stops_on_ctrl_c(lambda: load(path))


def test_ctrl_c_ends_a_wait_for_standard_input():
    code = """
from helpers import assert_stops_on_ctrl_c, virus
assert_stops_on_ctrl_c(lambda: virus.Records.load("-"))
assert_stops_on_ctrl_c(lambda: virus.Board.load("/dev/stdin"))
"""
    options = {"stdin": subprocess.PIPE, "cwd": os.path.dirname(__file__)}
    with subprocess.Popen([sys.executable, "-c", code], **options) as reader:
        assert reader.wait(60) == 0


def test_a_named_pipe_is_read_when_its_writer_comes(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with subprocess.Popen(["sh", "-c", 'sleep 0.1; cat "$0" >"$1"', MATCH, path]):
        assert virus.Records.load(path) == virus.Records.load(MATCH)


def test_a_long_roster_is_refused_at_its_first_bot_too_many(tmp_path):
    (roster := tmp_path / "roster").write_text("".join(f"{n}=greedy\n" for n in range(80_000)))
    with pytest.raises(FileError, match="line 501: a roster has at most 500 bots"):
        virus.tournament(roster)


def test_an_error_does_not_repeat_a_huge_input(tmp_path):
    huge = "\x1b[2J" + "x" * 999_000
    (roster := tmp_path / "roster").write_text(huge)
    (record := tmp_path / "record").write_text(f'{{"version":"{huge[4:]}"}}')
    for call in (
        lambda: virus.tournament(roster),
        lambda: virus.Record.load(record),
        lambda: virus.match(huge, "greedy"),
        lambda: virus.match([huge], "greedy"),
        lambda: virus.Board.random(1).picture(huge),
        lambda: ants.Anthill(2, 2, fights=huge),
        lambda: ants.sweep({huge: 1}),
    ):
        with pytest.raises(VirantsError) as caught:
            call()
        assert (len(str(caught.value)) < 700, "\x1b" in str(caught.value)) == (True, False)
    for arguments in ["tournament", "--roster", roster], ["board", "--rows", huge[:99_000]]:
        assert 0 < len(run(VIRANTS, *arguments).stderr) < 800


def test_a_file_that_may_not_be_written_is_not_replaced(tmp_path):
    code = """
        import os
        from virants import ants, virus

        board = virus.Board.random(1)
        things = board, board.picture(), virus.play("greedy", "random"), ants.Anthill(2, 2)
        open("a.svg", "w").write("mine")
        os.chmod("a.svg", 0o444)
        os.chmod(".", 0o777)
        if os.geteuid() == 0:  # who may write anything
            os.chroot(".")
            os.setuid(65534)
        board.save("b.txt")
        for thing in things:
            try:
                thing.save("a.svg")
            except PermissionError as error:
                print(error.filename, open("a.svg").read())
    """
    assert run_python(code, tmp_path) == "a.svg mine\n" * 4
