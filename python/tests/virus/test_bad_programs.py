"""Real processes that misbehave in every way."""

import shlex
import signal
import subprocess

import pytest
from helpers import VIRANTS, assert_stops_on_ctrl_c, is_running, needs_linux, run, wait_until

from virants import virus
from virants.errors import ForfeitWarning

pytestmark = needs_linux

SMALL = virus.Board.random(1, 5, 6)
GOOD = "play(lambda move: print(move, flush=True))"
# One good move first, so that the allowance for starting is over.
AFTER_A_MOVE = "opening(); print(1, flush=True); input(); "


@pytest.mark.parametrize(
    ("body", "kind", "detail"),
    [
        ("1 / 0", "crash", "exited with status 1"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "crash", "killed by signal 9"),
        ("os.kill(os.getpid(), signal.SIGSTOP)", "crash", "stopped itself"),
        ("os.close(1); time.sleep(99)", "crash", "closed its standard output"),
        ("subprocess.Popen(['sleep', '99'])", "crash", "exited with status 0"),
        (AFTER_A_MOVE + "time.sleep(99)", "time", "did not answer within 0.3 s"),
        (AFTER_A_MOVE + "time.sleep(0.6); print(2, flush=True)", "time", "0.3 s"),
        (AFTER_A_MOVE + "\nwhile True: os.write(2, b'x' * 9999)", "time", "did not answer"),
        (AFTER_A_MOVE + "os.write(1, b'2'); time.sleep(99)", "bad-move", "printed no newline"),
        ("print('My move: 3')", "bad-move", 'printed "My move: 3"'),
        ("print(6)", "bad-move", 'printed "6"'),
        (r"os.write(1, b'\xff\xfe\n')", "bad-move", "not UTF-8"),
        ("while True: os.write(1, b'1' * 9999)", "bad-move", "flooded"),
        (r"while True: os.write(1, b'\n' * 9999)", "bad-move", "flooded"),
        (r"while True: os.write(1, b'1\n' * 9999)", "out-of-turn", "moved out of turn"),
    ],
)
def test_a_bad_program_forfeits_with_the_reason(script, body, kind, detail):
    # A short limit is only for those that are to miss it.
    limit = 0.3 if kind == "time" else 3
    with pytest.warns(ForfeitWarning):
        record = virus.play(virus.Program(script(body)), "greedy", SMALL, time_limit=limit)
    assert (record.fault.player, record.fault.kind, record.outcome.winner) == (0, kind, 1)
    assert detail in record.fault.detail
    assert len(record.fault.stderr) <= 2000
    assert ("ZeroDivisionError" in record.fault.stderr) == (body == "1 / 0")


def test_a_match_goes_on_past_a_program_that_cannot_start(tmp_path):
    (path := tmp_path / "bot").write_text("#!/no/such/interpreter\n")
    path.chmod(0o755)
    with pytest.warns(ForfeitWarning, match="could not be started"):
        result = virus.match(virus.Program(path), "greedy", 2)
    assert (result.losses, result.forfeits) == (4, {"bot": 4})


@pytest.mark.parametrize(
    "body",
    [
        r"play(lambda move: os.write(1, b'\r\n \t%d \r\n' % move))",
        "play(lambda move: (os.write(2, b'x' * 10**6), print(move, flush=True)))",
        GOOD + "; print('good game'); sys.exit(3)",
        GOOD + "; time.sleep(99)",
        "assert (os.environ['LEVEL'], os.listdir()) == ('9', ['бот 1.py']); " + GOOD,
    ],
)
def test_untidy_programs_are_not_faulted(script, body):
    command = script(body)
    program = virus.Program(command, cwd=command[-1].rpartition("/")[0], env={"LEVEL": "9"})
    result = virus.match(program, "greedy", boards=[SMALL], time_limit=20)
    assert all(record.game.is_over for record in result.records)


@pytest.fixture
def family(script, tmp_path):
    """A program with a child and a daemon, and a function that waits for their numbers."""
    path = tmp_path / "pids"

    def make(then, daemon=True):
        return script(f"""
            quiet = dict.fromkeys(['stdin', 'stdout', 'stderr'], subprocess.DEVNULL)
            starts = [False, {daemon}]
            nap = ['sleep', '99']
            pids = [subprocess.Popen(nap, start_new_session=s, **quiet).pid for s in starts]
            with open({str(path)!r}, 'w') as file:
                print(os.getpid(), *pids, file=file)
            {then}
        """)

    def pids():
        wait_until(lambda: path.exists() and path.read_text("utf-8").endswith("\n"))
        return path.read_text("utf-8").split()

    return make, pids


def assert_all_end(pids):
    wait_until(lambda: not any(map(is_running, pids)))


def test_no_process_outlives_its_game(family):
    make, pids = family
    assert virus.play(virus.Program(make(GOOD)), "greedy", SMALL, time_limit=20).game.is_over
    assert_all_end(pids())


def test_no_process_outlives_ctrl_c(family):
    make, pids = family
    program = virus.Program(make("time.sleep(99)"))
    assert_stops_on_ctrl_c(lambda: virus.play(program, "greedy", time_limit=999), once=pids)
    assert_all_end(pids())


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_the_referee(family, how):
    make, pids = family
    bot = shlex.join(make("time.sleep(99)", daemon=how != "SIGKILL"))
    command = [VIRANTS, "match", bot, "greedy", "--time-limit", "99", "--workers", "1"]
    with subprocess.Popen(command) as referee:
        started = pids()
        referee.send_signal(signal.Signals[how])
    assert_all_end(started)


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        (GOOD, "It obeys the protocol"),
        ("play(lambda move: os.write(1, b'%d' % move))", "printed no newline"),
        ("opening(); print(1); sys.stdin.read()", "did not flush"),
        ("opening(); print(1, flush=True); sys.stdin.read()", "moved out of turn"),
    ],
)
def test_check_says_what_is_wrong(script, body, finding):
    limit = 30 if body == GOOD else 0.3
    done = run(VIRANTS, "check", shlex.join(script(body)), "--rows", 4, "--time-limit", limit)
    assert finding in done.stdout
    assert (done.returncode == 0) == (body == GOOD)
