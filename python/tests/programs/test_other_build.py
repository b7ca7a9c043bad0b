"""Another platform's `virants`, whose command line is VIRANTS_OTHER, gives what this one gives."""

import json
import os
import shlex

import pytest
from helpers import VIRANTS, run, run_json

OTHER = shlex.split(os.environ.get("VIRANTS_OTHER", ""))
pytestmark = pytest.mark.skipif(not OTHER, reason="`make test-platforms` runs it")


def run_other(*arguments):
    done = run(*OTHER, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "command",
    [
        "board --seed 1",
        "ants --seed 1",
        "ants --seed 2 --neighbors 8 --torus --fights group",
        "ants --seed 3 --rows 600 --cols 600 --population 9000 --max-id 9999 --max-ticks 300",
        "ants --seed 4 --kind a:20,throws=2/1/1,moves=hunt --kind b:20,throws=beat,moves=flee "
        "--max-ticks 300",
        "ecosystem --seed 1 --max-time 20",
        "ecosystem --seed 2 --rows 20 --cols 20 --convert 0.2,0.5,0.3 --neighbors all --until one",
    ],
)
def test_a_seed_gives_the_same_run(command):
    assert run_other(*command.split()) == run_json(*command.split())


def test_its_proof_is_the_same_and_verifies_here(tmp_path):
    board, ours, theirs = (tmp_path / name for name in ("board.txt", "ours", "theirs"))
    board.write_text(run(VIRANTS, "board", "--seed", 1, "--rows", 12, "--cols", 14).stdout)
    there = run_other("solve", board, "--proof", theirs)
    here = run_json("solve", board, "--proof", ours)
    assert (there["result"], there["nodes"]) == (here["result"], here["nodes"])
    assert run_json("verify", theirs) == run_json("verify", ours)
