"""A journal gives the results of these bots, whole, or says why not."""

import json
import os
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import (
    SAMPLES,
    SHELL_BOT,
    SMALL,
    VIRANTS,
    assert_refused,
    kill_midway,
    reseal,
    run,
    run_json,
    write_program,
)
from stored_bots import LOGGING_BOT, RELAY, counting

from virants import ants, virus
from virants.errors import ArgumentError, FileError

FLAGS = ["greedy", "--pairs", 1, "--rows", 4, "--cols", 5, "--time-limit", 30, "--out", "g.jsonl"]


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "g.jsonl"


def play(bot, journal, pairs=1, **options):
    return virus.match(bot, "greedy", pairs, time_limit=30, out=journal, **SMALL, **options)


def test_results_say_how_many_games_were_played(journal):
    results = [play("random", journal, pairs) for pairs in (2, 2, 3)]
    assert [result.played for result in results] == [4, 0, 2]
    assert results[0] == results[1]
    assert "journal" not in repr(results[0]) + results[0]._repr_html_()
    assert repr(results[1]).endswith("No game was played: all 4 came from the journal.")
    assert "Played 2 now; 4 came from the journal." in results[2]._repr_html_()
    with ThreadPoolExecutor(2) as pool:
        assert play("random", journal, 5, executor=pool).played == 4
    assert all(
        isinstance(json.loads(line), dict) for line in journal.read_text("utf-8").splitlines()
    )


def test_a_result_does_not_show_another_matchs_games(journal):
    first = play("random", journal)
    journal.unlink()
    play("counter", journal)
    with pytest.raises(FileError, match="no longer holds this result's 2 games"):
        first.records[0]


def test_an_edited_file_is_refused_in_one_sentence_and_a_moved_one_is_not(tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "bot.py").write_text("def move(game): return min(game.gains())")
    assert run_json("match", "bot.py:move", *FLAGS, cwd=old)["played"] == 2
    new = old.rename(tmp_path / "new")
    assert_refused(run(VIRANTS, "match", "bot.py:move", *FLAGS, cwd=new), "or --resume")
    assert run_json("match", f"{new}/bot.py:move", *FLAGS, "--resume", cwd=new)["played"] == 0
    before = (new / "g.jsonl").read_bytes()
    (new / "bot.py").write_text("def move(game): return max(game.gains())")
    done = run(VIRANTS, "match", "bot.py:move", *FLAGS, "--resume", cwd=new)
    change = "bot.py:move has changed since these games: the file bot.py differs"
    assert_refused(done, f"virants: g.jsonl: {change}; choose another file\n")
    assert (new / "g.jsonl").read_bytes() == before


def test_a_program_is_its_arguments_and_the_files_that_they_name(tmp_path, journal):
    def program(folder, *more, **options):
        return {
            "mine": virus.Program([folder / "bot", *more], cwd=folder, **options),
            "g": "greedy",
        }

    def resume(bots):
        return virus.tournament(bots, 1, time_limit=30, out=journal, resume=True, **SMALL).played

    (old := tmp_path / "old").mkdir()
    write_program(old / "bot")
    (old / "weights").write_text("1")
    assert resume(program(old, f"--weights={old}/weights", "1/2")) == 2
    new = old.rename(tmp_path / "new")
    arguments = ["--weights=weights", "1/2"]
    assert resume(program(new, *arguments)) == 0
    for bots, change, cause in (
        (program(new, arguments[0], "3/2"), None, "its command line differs"),
        (program(new, *arguments, env={"DEPTH": "2"}), None, "its environment differs"),
        (None, lambda: (new / "weights").write_text("2"), "the file weights differs"),
        (None, (new / "weights").unlink, "the file weights is gone"),
        (None, lambda: write_program(new / "bot", f"n=1\n{SHELL_BOT}"), "its executable differs"),
    ):
        if change:
            change()
        with pytest.raises(FileError, match=f"mine has changed since these games: {cause}"):
            resume(bots or program(new, *arguments))


def test_a_program_resumes_only_on_the_users_word(tmp_path, journal):
    program = virus.Program([write_program(tmp_path / "go"), "--model", "models"], cwd=tmp_path)
    (weights := tmp_path / "real" / "deep" / "weights").parent.mkdir(parents=True)
    weights.write_text("1")
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "best").symlink_to("../real")
    play(program, journal)
    with pytest.raises(FileError, match="may have changed unseen, since it is a program"):
        play(program, journal)
    assert play(program, journal, 2, resume=True).played == 2
    weights.write_text("2")
    with pytest.raises(FileError, match="the file models/best/deep/weights differs"):
        play(program, journal, 2, resume=True)
    with pytest.raises(ArgumentError, match="resume=True needs out="):
        play(program, None, resume=True)


def test_a_file_that_changed_during_a_run_still_counts(tmp_path, journal):
    write_program(tmp_path / "go", f'[ "$(cat weights)" = 1 ] && echo 2 >weights\n{SHELL_BOT}')
    (tmp_path / "weights").write_text("1")
    play(program := virus.Program(["./go", "weights"], cwd=tmp_path), journal)
    (tmp_path / "weights").write_text("3")
    with pytest.raises(FileError, match="the file weights differs"):
        play(program, journal, resume=True)


def test_a_longer_list_extends_a_journal_of_solves_or_reviews(tmp_path, journal):
    boards = [virus.Board.random(seed, 4, 5) for seed in range(5)]
    first = virus.solve_many(boards[:2], each_move=True, out=journal)
    assert virus.load_solutions(journal) == first
    longer = virus.solve_many(boards, each_move=True, out=journal)
    assert longer[:2] == first
    assert virus.load_solutions(journal) == longer
    with pytest.raises(FileError, match="this is not the result of task 3"):
        virus.solve_many([*boards[:3], *boards[:2]], each_move=True, out=journal)
    games = virus.match("greedy", "random", 2, **SMALL).records
    virus.review(games[:1], nodes=99, out=tmp_path / "r")
    assert virus.review(games, nodes=99, out=tmp_path / "r") == virus.review(games, nodes=99)
    with pytest.raises(FileError, match="not the journal of solve_many"):
        virus.load_solutions(tmp_path / "r")

    old = shutil.copy(SAMPLES / "solve-1.jsonl", tmp_path)
    boards = [virus.Board.random(seed, 6, 7) for seed in range(14)]
    assert len(virus.solve_many(boards, margin=True, out=old)) == 14
    with pytest.raises(FileError, match="boards was"):
        virus.solve_many(boards[::-1], margin=True, out=old)


def test_a_log_that_a_program_writes_blocks_no_resume_even_after_a_kill(tmp_path, journal):
    write_program(tmp_path / "bot", f'mkdir -p "${{1%/*}}"; echo game >>"$1"\n{SHELL_BOT}')
    command = ["match", f"{tmp_path}/bot {tmp_path}/logs/log", *FLAGS[:-1], journal]
    command[command.index("--pairs") + 1] = 150
    kill_midway([VIRANTS, *(10**9 if word == 150 else word for word in command)], journal)
    assert 0 < run_json(*command, "--resume")["played"] < 300


def test_an_edit_during_the_games_stops_them_and_is_not_taken_for_play(tmp_path, journal):
    path = write_program(tmp_path / "bot")
    games = []

    def editor(game):
        games.extend([game] * (game.ply < 2))
        if len(games) == 3:
            write_program(tmp_path / "draft", f"n=1\n{SHELL_BOT}").replace(path)
        return min(game.gains())

    editor.journal_id = "editor"
    options = {"time_limit": 30, "out": journal, **SMALL}
    with pytest.raises(ArgumentError, match="bot has changed during the games"):
        virus.match(virus.Program(path), editor, 3, **options)
    assert 1 <= len(virus.Records.load(journal)) <= 2
    with pytest.raises(FileError, match="its executable differs"):
        virus.match(virus.Program(path), editor, 3, **options)


def test_a_journal_id_stands_for_the_bot(tmp_path):
    for at, make in enumerate(
        [
            lambda n: virus.Program(write_program(tmp_path / "bot", f"n={n}\n{SHELL_BOT}")),
            lambda n: lambda game: n,
        ]
    ):
        journal = tmp_path / f"{at}.jsonl"
        for n, played in (1, 2), (2, 0):
            (bot := make(n)).journal_id = "v1"
            assert play(bot, journal).played == played
        bot.journal_id = "v2"
        with pytest.raises(FileError, match='its journal_id was "v1", and is now "v2"'):
            play(bot, journal)
        with pytest.raises(FileError, match='it had the journal_id "v1"'):
            play(make(1), journal)


def test_an_engine_is_its_limits_and_another_release_needs_the_users_word(journal):
    play(virus.Engine(nodes=50), journal)
    with pytest.raises(FileError, match="its limit was 50 nodes, and is now 60 nodes"):
        play(virus.Engine(nodes=60), journal)
    reseal(journal, rb'"release":"[^"]*"', b'"release":"0.1.9"')
    with pytest.raises(FileError, match="from another release"):
        play(virus.Engine(nodes=50), journal, 2)
    assert play(virus.Engine(nodes=50), journal, 2, resume=True).played == 2


BOARDS = [virus.Board.random(seed, 2, 3) for seed in range(2)]
TINY = {"seed": 1, "rows": 2, "cols": 3}
JOBS = {
    "match": lambda **out: list(virus.match("random", "greedy", 1, **TINY, **out).records),
    "solve": lambda **out: virus.solve_many(BOARDS, margin=True, **out)["low"].tolist(),
    "sweep": lambda **out: ants.sweep({"rows": 2, "cols": 3, "population": 2}, 2, 1, **out),
}


@pytest.mark.parametrize("kind", JOBS)
def test_every_flipped_bit_is_refused(journal, kind):
    JOBS[kind](out=journal)
    whole = journal.read_bytes()
    readers = [lambda: JOBS[kind](out=journal)] + [lambda: virus.Records.load(journal)] * (
        kind == "match"
    )
    with journal.open("r+b", buffering=0) as file:
        for at, byte in enumerate(whole):
            for bit in range(8):
                file.seek(at)
                file.write(bytes([byte ^ 1 << bit]))
                for read in readers:
                    with pytest.raises(FileError):
                        read()
            file.seek(at)
            file.write(bytes([byte]))
    assert journal.read_bytes() == whole


def test_every_cut_is_played_again_and_no_part_of_a_game_is_dropped_in_silence(journal):
    games = JOBS["match"](out=journal)
    whole = journal.read_bytes()
    for length in range(len(whole)):
        journal.write_bytes(whole[:length])
        kept = max(0, whole[: length + 1].count(b"\n") - 1)
        if length > whole.index(b"\n"):
            with warnings.catch_warnings(record=True, action="always") as caught:
                assert list(virus.Records.load(journal)) == games[:kept]
            assert len(caught) == (whole[length - 1 : length + 1].count(b"\n") == 0)
        if length % 7 == 0 or b"\n" in whole[length - 1 : length + 2]:  # each waits for the disk
            result = virus.match("random", "greedy", 1, out=journal, **TINY)
            assert (list(result.records), result.played) == (games, 2 - kept)


def test_an_impossible_result_in_version_1_is_refused(journal):
    boards = [virus.Board.random(seed, 6, 7) for seed in range(12)]
    text = (SAMPLES / "solve-1.jsonl").read_text("utf-8")
    for old, new in ('"first"', '"fisst"'), ('"low":2', '"low":6'), ('"draw"', '"first"'):
        journal.write_text(text.replace(old, new))
        with pytest.raises(FileError, match="line"):
            virus.solve_many(boards, margin=True, out=journal)


def test_the_stored_journal_of_version_2_resumes(tmp_path):
    journal = shutil.copy(SAMPLES / "tournament-2.jsonl", tmp_path)
    (tmp_path / "bot.sh").write_text(LOGGING_BOT, newline="\n")
    (tmp_path / "log").write_text("anything")
    program = virus.Program([sys.executable, "-c", RELAY, "bot.sh", "log"], cwd=tmp_path)
    bots = {"program": program, "function": counting, "engine": virus.Engine(nodes=50)}
    result = virus.tournament(bots, 1, time_limit=30, out=journal, resume=True, **SMALL)
    assert (result.played, len(result.records)) == (0, 6)


FAILING_SYSTEM = """
#include <errno.h>
#include <stdlib.h>
static int fails(const char *variable, int code) { errno = code; return getenv(variable) ? -1 : 0; }
int flock(int file, int how) { return fails("NO_LOCK", ENOLCK); }
int fsync(int file) { return fails("UNSUPPORTED", ENOTSUP); }
int fdatasync(int file) { return fails("NO_SYNC", EIO) ? -1 : fsync(file); }
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it replaces functions of the C library")
def test_a_lock_or_a_sync_that_fails_is_an_error_but_not_a_sync_that_is_unsupported(tmp_path):
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "failing.so"]
    subprocess.run(command, input=FAILING_SYSTEM, text=True, check=True)
    for variable, cause in ("NO_LOCK", "cannot be locked"), ("NO_SYNC", "Input/output error"):
        env = {**os.environ, "LD_PRELOAD": str(tmp_path / "failing.so"), variable: "1"}
        assert_refused(run(VIRANTS, "match", "random", *FLAGS, cwd=tmp_path, env=env), cause)
    env = {**os.environ, "LD_PRELOAD": str(tmp_path / "failing.so"), "UNSUPPORTED": "1"}
    (tmp_path / "g.jsonl").unlink()
    assert run_json("match", "random", *FLAGS, cwd=tmp_path, env=env)["played"] == 2
    run_json("report", "g.jsonl", "--html", "page.html", cwd=tmp_path, env=env)
    assert (tmp_path / "page.html").exists()
