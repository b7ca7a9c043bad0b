"""A solver that remembers, and the review that stands on it, beside solves from nothing."""

import itertools
import pickle
import random
import signal
import subprocess

import numpy as np
import pytest
from helpers import VIRANTS, needs_unix, run, run_json

from virants import plots, virus

RULES = [virus.Rules(), virus.Rules("connected", "even-r"), virus.Rules(move_limit=9)]


def played(seed, rules, rows=7, cols=8):
    board = virus.Board.random(seed, rows, cols)
    return virus.play(
        "territory", ["random", "counter"][seed % 2], virus.Game(board, rules), seed=seed
    )


def lead_of(game):
    return virus.solve(game, margin=True).lead


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_it_answers_as_a_fresh_solve_does_wherever_it_wanders(rules):
    solver = virus.Solver()
    for seed in range(3):
        chance = random.Random(seed)
        game = virus.Game(virus.Board.random(seed, 6, 7), rules)
        for _ in range(60):
            if game.is_over or chance.random() < 0.2:
                game = game.at(chance.randrange(game.ply + 1) if game.ply else 0)
            if game.is_over:
                continue
            margin = chance.random() < 0.7
            found = solver.solve(game, margin, nodes=chance.choice([None, None, 20]))
            assert found.low <= lead_of(game) <= found.high
            after = lead_of(game.after(found.move))
            assert after >= found.low if game.to_move == 0 else after <= found.high
            if chance.random() < 0.2:
                table = solver.solve_moves(game, margin=True)
                assert table["low"].tolist() == [lead_of(game.after(it)) for it in virus.Color]
            game = game.after(chance.choice([found.move, chance.randint(1, 5)]))


def test_what_it_has_proved_costs_next_to_nothing():
    solver = virus.Solver()
    game = virus.Game(virus.Board.random(2, 12, 14))
    first = solver.solve(game, margin=True)
    line = game
    for _ in range(6):
        line = line.after(solver.solve(line, margin=True).move)
    for position in line, game:
        again = solver.solve(position, margin=True)
        assert again.lead == first.lead
        assert again.nodes <= 200 < first.nodes / 100
    assert pickle.loads(pickle.dumps(solver)).solve(game, margin=True).nodes > 1000
    assert solver.solve(game, proof=True).proof.result == first.result


def test_a_strategy_that_outgrows_its_memory_is_still_proved():
    game = virus.Game(virus.Board.random(1, 14, 16))
    solver = virus.Solver(memory_mb=1)
    found = solver.solve(game, margin=True)
    assert found.lead == lead_of(game)
    assert solver.solve(game.after(found.move), margin=True).lead == found.lead


@pytest.mark.parametrize(("seed", "rules"), list(itertools.product(range(4), RULES)), ids=str)
def test_a_review_is_exact_and_under_any_limit_calls_only_a_proved_loss_a_loss(seed, rules):
    record = played(seed, rules)
    positions = record.replay()
    leads = list(map(lead_of, positions))
    exact = virus.review(record)
    assert exact["proved"].all()
    assert exact["lead"].tolist() == leads[:-1]
    assert exact["lost"].tolist() == np.abs(np.diff(leads)).tolist()
    assert [lead_of(positions[row.ply].after(row.best)) for row in exact] == leads[:-1]

    winners = virus.review(record, margin=False)
    assert winners["change"].tolist() == exact["change"].tolist()
    for partial in winners, *(virus.review(record, nodes=nodes) for nodes in (1, 30, 300)):
        for row, truth in zip(partial, exact, strict=True):
            assert row.change in ("", truth.change)
            assert (row.best != row.played) == (row.lost > 0) or not row.lost
            kept = abs(lead_of(positions[row.ply].after(row.best)) - leads[row.ply + 1])
            assert bool(row.change) <= row.lost <= kept <= truth.lost


def test_a_small_loss_that_changes_the_result_is_marked():
    review = virus.review(virus.play("greedy", "territory", virus.Board.random(3, 6, 7), seed=1))
    changes = review[review["change"] != ""]
    assert changes["lost"].min() < 4
    marks = plots.lead(review, blunder=100).lines[3:]
    assert sorted(ply for line in marks for ply in line.get_xdata()) == changes["ply"].tolist()


@pytest.mark.parametrize("nodes", [1, 2, 7, 30, 100, 1000, 20_000])
def test_a_node_limit_is_kept(nodes):
    for position in played(0, virus.Rules(), 16, 20).replay()[:-1:9]:
        assert virus.Engine(nodes=nodes).analyze(position).nodes <= nodes
        assert virus.solve(position, margin=True, nodes=nodes).nodes <= nodes


def test_the_phases_of_a_solve_add_up(tmp_path):
    virus.Board.random(2, 12, 14).save(board := tmp_path / "board.txt")
    answer = run_json("solve", board, "--margin", "--stats")
    phases = answer["stats"]["phases"]
    assert sum(phase["nodes"] for phase in phases.values()) == answer["nodes"]
    assert min(phases[name]["nodes"] for name in ("guess", "join", "expand", "leaves")) > 0
    assert "Questions: 2 proved" in run(VIRANTS, "solve", board, "--margin", "--stats").stdout


@needs_unix
def test_a_binding_limit_is_told_at_once_and_ctrl_c_gives_the_bounds(tmp_path):
    virus.Board.random(1).save(board := tmp_path / "board.txt")
    command = [VIRANTS, "solve", board, "--move-limit", "30"]
    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True) as process:
        assert "The move limit may end this game" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "Unknown: the first player's lead is from" in process.stdout.read()
    assert process.returncode == 130


def test_a_batch_never_changes_an_array_that_its_caller_has():
    batch = virus.Batch(8, rows=3, cols=4, seed=1)
    twin = virus.Batch(8, rows=3, cols=4, seed=1)
    kept = []
    for step in range(40):
        actions = np.full(8, step % 5)
        planes, *_, info = batch.step(actions)
        if step % 3:
            kept += [
                (view, view.copy())
                for view in (planes[2:4], np.asarray(memoryview(info["final_obs"])))
            ]
        planes, _, ended, cut, info = twin.step(actions)
        assert not info["final_obs"][~(ended | cut)].any()
        assert planes.max() == 1
        planes[:] = info["final_obs"][:] = 9
    assert all((view == copy).all() for view, copy in kept)
