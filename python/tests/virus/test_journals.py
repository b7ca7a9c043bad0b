"""A journal gives the results of these bots, whole, or says why not."""

import json
import os
import re
import shutil
import subprocess
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import (
    SAMPLES,
    SHELL_BOT,
    SMALL,
    VIRANTS,
    assert_refused,
    kill_midway,
    run,
    run_json,
    write_program,
)
from stored_bots import LOGGING_BOT, RELAY, counting

from virants import ants, virus
from virants.errors import ArgumentError, FileError, JournalWarning

FLAGS = ["greedy", "--pairs", 1, "--rows", 4, "--cols", 5, "--time-limit", 30, "--out", "g.jsonl"]


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "g.jsonl"


def play(bot, journal, pairs=1, **options):
    return virus.match(bot, "greedy", pairs, time_limit=30, out=journal, **SMALL, **options)


def reseal(journal, change):
    """Edits a journal's header, as the docs say that its checksum is made."""
    header, *rest = journal.read_bytes().splitlines(keepends=True)
    body = change(header[: header.rindex(b',"crc":')])
    journal.write_bytes(b'%b,"crc":"%08x"}\n' % (body, zlib.crc32(body)) + b"".join(rest))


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
    (old / "bot.py").write_text(
        "from helper import pick\ndef move(game): return pick(game.gains())"
    )
    (old / "helper.py").write_text("pick = min")
    assert run_json("match", "bot.py:move", *FLAGS, cwd=old)["played"] == 2
    new = old.rename(tmp_path / "new")
    assert run_json("match", f"{new}/bot.py:move", *FLAGS, cwd=new)["played"] == 0
    before = (new / "g.jsonl").read_bytes()
    for name in "helper.py", "bot.py":
        (new / name).write_text((new / name).read_text("utf-8") + "\npick = max")
        done = run(VIRANTS, "match", "bot.py:move", *FLAGS, cwd=new)
        change = f"bot.py:move has changed since these games: the file {name} differs"
        assert_refused(done, f"virants: g.jsonl: {change}; choose another file\n")
    assert (new / "g.jsonl").read_bytes() == before


def test_a_program_is_its_arguments_and_the_files_that_they_name(tmp_path, journal):
    def program(folder, *more, **options):
        return {
            "mine": virus.Program([folder / "bot", *more], cwd=folder, **options),
            "g": "greedy",
        }

    def resume(bots):
        return virus.tournament(bots, 1, time_limit=30, out=journal, **SMALL).played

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


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ("bot.py", {"bot.py": "from pkg import (\n    other,\n    used,\n)", "pkg/used.py": ""}),
        ("bot.py", {"bot.py": "try: import used", "used.py": ""}),
        ("-m pkg.bot", {"pkg/bot.py": "from . import a", "pkg/a.py": "import used", "used.py": ""}),
        ("-cp lib:out Bot", {"out/Bot.class": "", "out/Bot$1.class": ""}),
        ("run.sh", {"run.sh": 'exec python "bot.py";', "bot.py": "import used", "used.py": ""}),
        ("--model models/best", {"models/best/weights": ""}),
    ],
)
def test_what_the_arguments_lead_to_is_a_part(tmp_path, journal, arguments, files):
    for name, text in files.items():
        (last := tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        last.write_text(text)
    program = virus.Program([write_program(tmp_path / "go"), *arguments.split()], cwd=tmp_path)
    assert [play(program, journal).played for _ in range(2)] == [2, 0]
    last.write_text("edited")
    with pytest.raises(FileError, match=r"the file \S+ differs"):
        play(program, journal)


def test_our_own_interpreter_is_no_part_of_a_program(script, journal):
    play(virus.Program(script("play(lambda move: print(move, flush=True))")), journal)
    [entrant, _] = json.loads(journal.read_text("utf-8").splitlines()[0])["entrants"]
    assert set(entrant["parts"]) == {"its command line", "its environment", "the file бот 1.py"}


def test_a_log_that_a_program_writes_blocks_no_resume_even_after_a_kill(tmp_path, journal):
    write_program(tmp_path / "bot", f'mkdir -p "${{1%/*}}"; echo game >>"$1"\n{SHELL_BOT}')
    command = ["match", f"{tmp_path}/bot {tmp_path}/logs/log", *FLAGS[:-1], journal]
    command[command.index("--pairs") + 1] = 150
    kill_midway([VIRANTS, *(10**9 if word == 150 else word for word in command)], journal)
    assert 0 < run_json(*command)["played"] < 300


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


def test_an_engine_is_its_limits_and_another_release_is_a_warning(journal):
    play(virus.Engine(nodes=50), journal)
    with pytest.raises(FileError, match="its limit was 50 nodes, and is now 60 nodes"):
        play(virus.Engine(nodes=60), journal)
    reseal(journal, lambda header: re.sub(rb'"release":"[^"]*"', b'"release":"0.1.9"', header))
    with pytest.warns(JournalWarning, match="its games of engine are from another release"):
        assert play(virus.Engine(nodes=50), journal, 2).played == 2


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
    with warnings.catch_warnings(action="ignore", category=JournalWarning):
        result = virus.tournament(bots, 1, time_limit=30, out=journal, **SMALL)
    assert (result.played, len(result.records)) == (0, 6)


FAILING_SYSTEM = """
#include <errno.h>
#include <stdlib.h>
static int fails(const char *variable, int code) { errno = code; return getenv(variable) ? -1 : 0; }
int flock(int file, int how) { return fails("NO_LOCK", ENOLCK); }
int fdatasync(int file) { return fails("NO_SYNC", EIO); }
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it replaces functions of the C library")
def test_a_lock_or_a_sync_that_fails_is_an_error(tmp_path):
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "failing.so"]
    subprocess.run(command, input=FAILING_SYSTEM, text=True, check=True)
    for variable, cause in ("NO_LOCK", "cannot be locked"), ("NO_SYNC", "Input/output error"):
        env = {**os.environ, "LD_PRELOAD": str(tmp_path / "failing.so"), variable: "1"}
        assert_refused(run(VIRANTS, "match", "random", *FLAGS, cwd=tmp_path, env=env), cause)
