import json
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import SAMPLES, VIRANTS, assert_refused, game_of, run, run_json, set_moves, vectors

from virants import virus, widgets
from virants.errors import ArgumentError, FileError, MoveError, ProofError
from virants.virus import Board, Game, Proof

SMALL = Board.random(2, 6, 7)


@pytest.fixture(scope="module")
def proof():
    return virus.solve(SMALL, margin=True, proof=True).proof


def reloaded(proof, folder):
    proof.save(folder / "saved.proof")
    return Proof.load(folder / "saved.proof")


def final_lead(start, first, second):
    game = start.copy()
    while not game.is_over:
        game.play((first, second)[game.to_move](game))
    return game.outcome.lead


def test_the_small_vectors_have_proofs(tmp_path):
    rows = [row for name in ("solved", "limited") for row in vectors(name)]
    small = [row for row in rows if (game_of(row).owners < 0).sum() <= 80]
    assert len(small) > 20
    for row in small:
        proof = reloaded(virus.solve(game_of(row), margin=True, proof=True).proof, tmp_path)
        assert (proof.game, proof.low, proof.high) == (game_of(row), row["lead"], row["lead"])


def test_a_contest_board_is_won_by_its_proof(tmp_path):
    row = vectors("openings")[0]
    proof = reloaded(virus.solve(game_of(row), proof=True).proof, tmp_path)
    assert proof.result == row["result"]
    winner = ("first", "second").index(proof.result)
    bot, engine = proof.bot(winner), virus.Engine(nodes=2000)
    for other in [engine, *[virus.bots.random] * 20]:
        lead = final_lead(proof.game, *([bot, other] if winner == 0 else [other, bot]))
        assert proof.low <= lead <= proof.high


def test_the_stored_sample():
    proof = Proof.load(SAMPLES / "proof-1.proof")
    assert (proof.game, proof.low, proof.high) == (Game(Board.random(1, 10, 12), None, "42"), 6, 6)


def test_at_least_asks_one_question(proof, tmp_path):
    lead = proof.low
    assert virus.solve(SMALL, at_least=np.int64(lead)).low == lead
    assert reloaded(virus.solve(SMALL, at_least=lead + 1, proof=True).proof, tmp_path).high == lead
    assert virus.solve(SMALL, at_least=1000).high < 1000
    for bad in (1.5, "8", True, 10**30):
        with pytest.raises(ArgumentError, match="whole number"):
            virus.solve(SMALL, at_least=bad)
    with pytest.raises(ArgumentError, match="not both"):
        virus.solve(SMALL, margin=True, at_least=0)


def test_a_search_that_gave_up_proves_its_bounds(tmp_path):
    solution = virus.solve(Board.random(1), nodes=30_000, proof=True)
    proof = reloaded(solution.proof, tmp_path)
    assert (proof.result, proof.low, proof.high) == ("unknown", solution.low, solution.high)
    assert -318 < proof.low < proof.high < 318


def test_a_proof_that_outgrows_the_memory_says_so():
    with pytest.raises(ArgumentError, match=r"outgrown.* 1 MiB"):
        virus.solve(Board.random(1), proof=True, memory_mb=1)


def test_a_proof_is_a_value(proof):
    assert virus.solve(SMALL).proof is None
    assert pickle.loads(pickle.dumps(proof)) == proof
    proof.game.play(1)
    assert proof.game == Game(SMALL)
    assert f"low={proof.low}" in repr(proof)
    text = "".join(ElementTree.fromstring(proof._repr_svg_()).itertext())
    assert f"{proof.result} player wins by {abs(proof.low)}" in text


def test_its_bots_meet_at_the_exact_lead(proof):
    first, second = proof.bot(0), pickle.loads(pickle.dumps(proof.bot(1)))
    record = virus.play(first, second, SMALL)
    assert (record.outcome.lead, record.fault, record.bots) == (proof.low, None, ("proof", "proof"))


def test_its_bot_refuses_a_game_that_did_not_follow_it(proof):
    bot = proof.bot(0)
    move = bot(proof.game)
    for game, cause in [
        (Game(Board.random(3, 6, 7)), "does not go on from the proof"),
        (Game(SMALL, virus.Rules("connected")), "does not go on from the proof"),
        (Game(SMALL, None, [move % 5 + 1, 1]), "left the proof at ply 0"),
        (Game(SMALL, None, [move]), "the other is to move"),
    ]:
        with pytest.raises(MoveError, match=cause):
            bot(game)
    with pytest.raises(ArgumentError):
        proof.bot(2)


def test_a_doubter_can_play_against_it(proof):
    panel = widgets.Play(proof.bot(0), proof.game, seat=1)
    panel.wait()
    set_moves(panel, [*panel.game.moves, 1])
    panel.wait()
    set_moves(panel, panel.game.moves[:-2])
    panel.wait()
    while not panel.game.is_over:
        ply = panel.game.ply
        set_moves(panel, [*panel.game.moves, virus.bots.greedy(panel.game)])
        panel.wait()
        assert panel.game.ply > ply
    assert panel.game.outcome.lead >= proof.low


def test_every_cut_and_flipped_bit_is_refused(tmp_path):
    whole, path = bytes(virus.solve(Board.random(1, 4, 4), proof=True).proof), tmp_path / "bad"
    number = int.from_bytes(whole)
    flips = [(number ^ 1 << bit).to_bytes(len(whole)) for bit in range(8 * len(whole))]
    for content in [*flips, *(whole[:length] for length in range(len(whole)))]:
        path.write_bytes(content)
        with pytest.raises(ProofError, match=r"bad: at byte \d+: "):
            Proof.load(path)


def test_an_endless_or_missing_file(tmp_path):
    with pytest.raises(ProofError, match="not a virants proof"):
        Proof.load("/dev/zero")
    with pytest.raises(FileNotFoundError):
        Proof.load(tmp_path / "none")


def test_many_are_checked_and_a_journal_knows_it(tmp_path):
    boards = [Board.random(seed, 6, 7) for seed in range(12)]
    plain = virus.solve_many(boards, margin=True, out=tmp_path / "plain.jsonl")
    with ProcessPoolExecutor(1) as pool:
        checked = virus.solve_many(boards, margin=True, check=True, executor=pool)
    assert list(checked["low"]) == list(plain["low"])
    with pytest.raises(FileError, match="check"):
        virus.solve_many(boards, margin=True, check=True, out=tmp_path / "plain.jsonl")
    with pytest.raises(ArgumentError, match="outgrown"):
        virus.solve_many([Board.random(1)], check=True, memory_mb=1)


def test_the_commands(tmp_path):
    path = tmp_path / "board.proof"
    solved = run_json("solve", "-", "--margin", "--moves", 42, "--proof", path, input=str(SMALL))
    claim = run_json("verify", path)
    assert (claim["low"], claim["high"], claim["moves"]) == (solved["low"], solved["high"], "42")
    shown = run(VIRANTS, "verify", path).stdout
    assert f"wins by {abs(solved['low'])}" in shown
    assert "adjacent capture, odd-r layout, 100 moves each" in shown
    path.write_bytes(path.read_bytes()[:-1])
    assert_refused(run(VIRANTS, "verify", path), "cut or damaged")


def test_a_proof_that_cannot_be_written_does_not_cost_the_result(tmp_path):
    path = tmp_path / "no" / "folder"
    done = run(VIRANTS, "solve", "-", "--json", "--proof", path, input=str(SMALL))
    assert (done.returncode, json.loads(done.stdout)["result"]) == (1, virus.solve(SMALL).result)
    assert os.fspath(path) in done.stderr


def test_a_proof_never_replaces_its_board(tmp_path):
    path = tmp_path / "board.txt"
    SMALL.save(path)
    assert_refused(run(VIRANTS, "solve", path, "--proof", path), "is an input of this command")
    assert Board.load(path) == SMALL
