import shlex
import subprocess
import sys

import pytest
from helpers import ROOT, VIRANTS


def run_module(name, *flags):
    # The sources beside the benchmarks must not hide a wheel that is being tested.
    code = f"import runpy, sys, virants; sys.path.append({str(ROOT / 'python')!r}); "
    code += f"runpy.run_module('benchmarks.{name}', run_name='__main__')"
    command = [sys.executable, "-X", "utf8", "-c", code, *map(str, flags)]
    return subprocess.check_output(command, encoding="utf-8")


def test_the_workbench_divides_the_other_by_the_build(tmp_path):
    wasteful = tmp_path / "wasteful.py"
    wasteful.write_text(
        "import json, subprocess, sys\n"
        f"answer = json.loads(subprocess.check_output([{VIRANTS!r}, *sys.argv[1:]]))\n"
        "print(json.dumps({**answer, 'nodes': 3 * answer['nodes']}))\n"
    )
    other = shlex.join([sys.executable, str(wasteful)])
    flags = ["--against", other, "--rows", 7, "--cols", 8, "--ply", 2, "--boards", 2]
    assert "other over build, nodes: 3.00x (3.00 to 3.00)" in run_module("workbench", *flags)


def test_the_census_lets_an_unproved_board_go_any_open_way(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python")
    from benchmarks import census

    assert census.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    wins, draws, losses, unproved = census.row([(2, 318)] * 80 + [(0, 318)] * 10 + [(-8, -2)] * 10)
    dash = "\N{EN DASH}"
    assert (wins, draws) == (f"80 (71{dash}94%)", f"0 (0{dash}17%)")
    assert (losses, unproved) == (f"10 (6{dash}17%)", "10")
