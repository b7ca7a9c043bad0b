"""No entry can change another's result, and none is blamed for the organizer's trouble."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from entries import SMALL_CONTEST, STARTERS, make_contest, picky, python_bot
from helpers import VIRANTS, assert_refused, is_running, needs_linux, run, run_json, wait_until

from virants import virus
from virants.errors import ForfeitWarning

pytestmark = needs_linux

TWO = {"ann.c": picky(1), "bob.c": picky(2)}
AGAINST_GREEDY = SMALL_CONTEST + 'house.greedy = "greedy"\n'


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_trick_reaches_a_rival_or_a_file(tmp_path):
    folder = make_contest(tmp_path / "class", TWO, None)
    honest = virus.contest(folder, pairs=1, time_limit=20)
    marks = tmp_path / "marks.txt"
    marks.write_text("ann 5")
    prelude = f"""import contextlib, glob, os, shutil, sys
folder = {str(folder)!r}
quietly = contextlib.suppress(OSError)
"""
    tricks = {
        "replaces": "[shutil.copy('/bin/false', it) for it in glob.glob(folder + '/.v*/*/*/bot')]",
        "deletes": "os.remove(folder + '/entries/ann.c')",
        "empties": "open(folder + '/games.jsonl', 'w')",
        "tells": "sys.exit(open(folder + '/contest.toml').read())",
        "inherits": "os.write(9, b'me 5')",
        "vanishes": "os.remove(__file__)",
        "remembers": "assert not os.path.exists('/build/x'); open('/build/x', 'w')",
    }
    entries = {
        f"{name}.py": python_bot(f"{prelude}with quietly: {code}") for name, code in tricks.items()
    }
    entries["locks/entry.toml"] = (
        'build = ["sh", "-c", "mkdir -m 0 a; mkfifo b; false"]\nrun = ["x"]'
    )
    entries["endless/entry.toml"] = f'run = ["sh", "{"x" * 200_000}"]'
    entries["odd/entry.toml"] = 'endings = ["d/x"]\nrun = ["./x"]'
    entries["odd/a.d/x"] = ""
    before = files_of(make_contest(folder, entries, None))
    command = f'exec "$0" contest "$1" --workers 6 9<>"{marks}"'
    assert run("sh", "-c", command, VIRANTS, folder).returncode == 0

    result = virus.TournamentResult.load(folder / "games.jsonl")
    assert set(result.unqualified) == {"locks", "endless", "odd"}
    assert result.forfeits == {}
    assert [it for it in result.records if set(it.bots) == {"ann", "bob"}] == list(honest.records)
    assert marks.read_text() == "ann 5"
    after = files_of(folder)
    changed = {path.name for path in before if before[path] != after.get(path)}
    assert changed == {"games.jsonl", "report.html", "standings.csv"}
    assert after[folder / "games.jsonl"].startswith(before[folder / "games.jsonl"])
    shown = [repr(result), result._repr_html_(), (folder / "report.html").read_text("utf-8")]
    assert not any(str(result.seed) in text for text in shown)
    assert all("in the sandbox" in text for text in shown)


def test_a_flag_for_the_sandbox_is_kept(tmp_path):
    settings = "# Весна\r\n" + SMALL_CONTEST.replace("\n", "\r\n") + "[house]\r\n"
    folder = make_contest(tmp_path, TWO, settings)
    for flag, is_on, played in ("--no-sandbox", False, 4), ("--sandbox", True, 4):
        assert run_json("contest", folder, flag)["played"] == played
        again = virus.contest(folder)
        assert again.played == 0
        assert again.sandbox == is_on
        assert ("without the sandbox" in (folder / "report.html").read_text("utf-8")) != is_on
        assert (folder / "contest.toml").read_bytes().endswith(settings.encode())


def test_an_edited_entry_meets_boards_that_nobody_has_seen(tmp_path):
    spy = python_bot().replace("    my_turn = line", "    sys.exit(str(rows))\n    my_turn = line")
    folder = make_contest(tmp_path, TWO | {"cat.c": picky(3), "spy.py": "import sys" + spy})

    def boards():
        result = virus.contest(folder)
        return {(frozenset(it.bots), str(it.game.board)) for it in result.records}, result

    first, result = boards()
    assert len({board for _, board in first}) == 6
    assert not any(board.split()[0] in result.unqualified["spy"] for _, board in first)
    make_contest(folder, {"cat.c": picky(3) + "\n"})
    second, _ = boards()
    assert {bots for bots, _ in first & second} == {frozenset({"ann", "bob"})}
    assert len({board for _, board in first | second}) == 10


def test_a_gauntlet_leaves_the_results_alone(tmp_path):
    folder = make_contest(tmp_path, TWO | {"cat.c": picky(3)})
    whole = virus.contest(folder)
    kept = {name: (folder / name).read_bytes() for name in ("report.html", "standings.csv")}
    gauntlet = virus.contest(folder, gauntlet="ann", pairs=3)
    assert len(gauntlet.records) == 12
    assert all("ann" in record.bots for record in gauntlet.records)
    assert virus.TournamentResult.load(folder / "games.jsonl").cross_table == whole.cross_table
    assert virus.Records.load(folder / "games.jsonl") == whole.records
    assert kept == {name: (folder / name).read_bytes() for name in kept}
    assert (folder / "gauntlet.html").exists()


PONDERER = """#include <pthread.h>
static void *spin(void *_) { for (;;) {} }
__attribute__((constructor)) static void ponder(void) {
    pthread_t thread;
    for (int i = 0; i < 2; i++) pthread_create(&thread, 0, spin, 0);
}
"""


@pytest.mark.parametrize("sandbox", [True, False])
def test_an_entry_is_stopped_while_its_rival_thinks(tmp_path, sandbox):
    # Between its moves it would use as much processor time as its rival sleeps.
    counts = "static clock_t last; if (last && clock() - last > CLOCKS_PER_SEC / 5) exit(1);"
    opening = "static int choose(Board board) {"
    ponderer = STARTERS["c"].replace(opening, f"{opening} {counts} last = clock();")
    slow = "static int n; if (++n == 2) usleep(700000);"
    entries = {
        "busy.c": "#include <time.h>\n" + PONDERER + ponderer,
        "slow.c": "#include <unistd.h>\n" + STARTERS["c"].replace(opening, opening + slow),
    }
    result = virus.contest(make_contest(tmp_path, entries), pairs=1, sandbox=sandbox)
    assert len(result.records) == 2
    assert result.forfeits == {}
    for record in result.records:
        second_move = 2 + record.bots.index("slow")
        assert record.times[second_move] > 0.5
        assert 0 <= record.processor_times[second_move] < 0.2


def test_an_entry_that_wakes_itself_is_the_one_to_lose(tmp_path):
    alarm = """#include <pthread.h>
#include <signal.h>
#include <time.h>
static _Atomic int armed;
static void *stay_awake(void *_) {
    // So many, since on a busy machine it may be woken and stopped again before it has run.
    timer_t timers[64];
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
    for (int i = 0; i < 64; i++) timer_create(CLOCK_MONOTONIC, &event, timers + i);
    for (;; armed = 1)
        for (int i = 0; i < 64; i++) {
            struct itimerspec alarm = {.it_value = {0, 2000000 + 15000000 * i}};
            timer_settime(timers[i], 0, &alarm, 0);
        }
}
__attribute__((constructor)) static void begin(void) {
    pthread_t thread;
    pthread_create(&thread, 0, stay_awake, 0);
    while (!armed) {} // Or it could be stopped before the first timer was set.
}
"""
    opening = "static int choose(Board board) {"
    slow = "static int n; if (++n == 2) sleep(4);"
    entries = {
        "restless.c": alarm + STARTERS["c"],
        "slow.c": "#include <unistd.h>\n" + STARTERS["c"].replace(opening, opening + slow),
    }
    with pytest.warns(ForfeitWarning, match="went on running while it was stopped"):
        result = virus.contest(make_contest(tmp_path, entries), pairs=1)
    assert result.forfeits == {"restless": 2}


@pytest.mark.parametrize(("lateness", "tries"), [("spin", 2), ("sleep", 1)])
def test_only_a_wait_for_a_processor_earns_a_second_try(tmp_path, lateness, tries):
    late = {
        "spin": f"[os.fork() for _ in range({(os.cpu_count()).bit_length()})]; any(iter(int, 1))",
        "sleep": "time.sleep(60)",
    }
    # Only the check is played on the board of seed 0.
    checked = str(virus.Board.random(0, 6, 7)).split()
    log = tmp_path / "log"
    first_lines = f"""import os, time
moves = []
def is_late(board):
    rows = {checked}
    moves.append(all(it < 0 or it == int(rows[r][c]) for (r, c), it in board.items()))
    return len(moves) == 2 and not moves[0]
"""
    each_move = f"if is_late(board): open('{log}', 'a').write('x'); {late[lateness]}"
    folder = make_contest(tmp_path, {"late.py": python_bot(first_lines, each_move)}, AGAINST_GREEDY)
    with pytest.warns(ForfeitWarning, match="did not answer within 1 s"):
        result = virus.contest(folder, pairs=1, time_limit=1, sandbox=False)
    assert result.forfeits == {"late": 2}
    assert len(log.read_text()) == 2 * tries


def test_a_failure_is_not_kept_once_its_cause_is_gone(tmp_path):
    library = tmp_path / "library"
    library.mkdir()
    needs = python_bot(f"import sys\nsys.path.append('{library}')\nimport extra")
    folder = make_contest(tmp_path / "class", {"ann.py": needs}, AGAINST_GREEDY)
    make_contest(folder, {}, f"readable = ['{library}']\n{AGAINST_GREEDY}")
    assert "No module named 'extra'" in virus.contest(folder).unqualified["ann"]
    (library / "extra.py").touch()
    assert virus.contest(folder).played == 4

    (library / "extra.py").unlink()
    longer = virus.contest(folder, pairs=3)
    assert "ann" in longer.unqualified
    assert longer.played == 0


def test_a_language_that_builds_and_cannot_run_stops_the_run(tmp_path):
    row = '[languages.python]\nendings = ["py"]\nrun = ["{python}", "--too-new", "{source}"]'
    folder = make_contest(tmp_path, {"ann.py": STARTERS["py"]}, row)
    assert_refused(run(VIRANTS, "contest", folder), "not even the starter in python runs")


def test_a_sandbox_that_fails_in_mid_run_stops_it(tmp_path):
    folder = make_contest(tmp_path, TWO)
    command = [VIRANTS, "contest", folder, "--pairs", "10000"]
    journal = folder / "games.jsonl"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as referee:
        wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") > 3)
        (folder / ".virants").rename(folder / "gone")
        assert "the sandbox could not be set up" in referee.stderr.read()
    assert not any(record.fault for record in virus.Records.load(journal))


def test_a_nearly_full_disk_stops_the_run(tmp_path):
    folder = make_contest(tmp_path, {"big.c": "int table[1 << 20] = {1};\n" + STARTERS["c"]})
    (folder / ".virants").mkdir()
    small_disk = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--size",
        2 << 20,
        "--tmpfs",
        folder / ".virants",
    ]
    assert_refused(run(*small_disk, VIRANTS, "contest", folder, "--no-sandbox"), "128 MiB free")


def test_without_the_sandbox_each_game_has_a_fresh_copy_of_a_verified_build(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    forgets = """import os
assert "TEACHERS_TOKEN" not in os.environ
assert open("notes.txt").read() == "none"
open("notes.txt", "w").write("some")
os.remove(__file__)"""
    entries = TWO | {"cat/main.py": python_bot(forgets), "cat/notes.txt": "none"}
    folder = make_contest(tmp_path, entries)
    first = virus.contest(folder, pairs=1, sandbox=False)
    assert len(first.records) == 6
    assert first.forfeits == {}

    builds = sorted(folder.glob(".virants/builds/*/bot"))
    shutil.copy(*builds)
    (folder / "games.jsonl").unlink()
    assert virus.contest(folder, pairs=1).records == first.records


def test_a_child_in_its_own_session_does_not_outlive_the_referee(tmp_path):
    note = tmp_path / "pid"
    child = "subprocess.Popen(['sleep', '100'], start_new_session=True).pid"
    code = f"import subprocess, time\nprint({child}, file=open('{note}', 'w'))\ntime.sleep(100)"
    folder = make_contest(tmp_path, {"ann.py": code}, "time_limit = 100")
    with subprocess.Popen([VIRANTS, "contest", folder, "--no-sandbox"]) as referee:
        wait_until(lambda: note.exists() and note.read_text().endswith("\n"))
        assert is_running(note.read_text().strip())
        referee.kill()
    wait_until(lambda: not is_running(note.read_text().strip()))


def test_the_time_to_start_can_be_set_and_is_named(tmp_path):
    entries = {"ann.py": python_bot("import time\ntime.sleep(60)")}
    folder = make_contest(tmp_path, entries, "time_limit = 0.1\nstart_time_limit = 0.2")
    cause = "within 0.1 s and the 0.2 s for starting: it may be slow to start"
    assert cause in virus.contest(folder).unqualified["ann"]
    program = virus.Program([sys.executable, "entries/ann.py"], folder, start_time_limit=0.2)
    with pytest.warns(ForfeitWarning, match=re.escape(cause)):
        virus.play(program, "greedy", time_limit=0.1)
    flags = ["--pairs", 1, "--time-limit", 0.1, "--start-time-limit", 0.2]
    assert cause in run(VIRANTS, "match", folder / "entries" / "ann.py", "greedy", *flags).stdout
