import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import SAMPLES, assert_stops_on_ctrl_c, game_of, run_json, vectors

from virants import virus
from virants.errors import FileError, VirantsError
from virants.virus import Board, Engine, Game

HARD = Game(Board.random(1, 16, 32))
# Nearly all passes, so that a review has many moves and each is quick.
STALLED = Game(HARD.board, virus.Rules(move_limit=2000), [1] * 3000)
BOARDS = [Board.random(seed, 6, 7) for seed in range(12)]


def test_a_solution_from_both_sides():
    row = vectors("solved")[2]
    solution = virus.solve(game_of(row), margin=True)
    assert (solution.result, solution.lead, solution.lead_for(1)) == ("second", -1, 1)
    assert pickle.loads(pickle.dumps(solution)) == solution
    answer = run_json("solve", "-", "--margin", "--threads", 2, input="\n".join(row["board"]))
    assert (answer["result"], answer["low"], answer["high"]) == ("second", -1, -1)


def test_the_command_takes_moves_and_a_limit_that_binds():
    answer = run_json("solve", "-", "--moves", 45333, "--move-limit", 3, input="543230\n023353")
    assert answer["result"] == "second"


def test_a_finished_game_is_solved():
    game = game_of(vectors("games")[0])
    solution = virus.solve(game)
    assert (solution.lead, solution.move) == (game.outcome.lead, None)


@pytest.mark.parametrize(("game", "reach"), [(Game(Board.random(208)), 250), (HARD, 400)])
def test_out_of_time_it_has_bounds(game, reach):
    solution = virus.solve(game, nodes=400_000)
    assert (solution.result, solution.lead) == ("unknown", None)
    assert -reach < solution.low < 0 < solution.high < reach
    assert solution.bounds_for(1) == (-solution.high, -solution.low)


def test_an_analysis_tells_proof_from_estimate():
    guess = Engine(nodes=3000).analyze(HARD)
    assert (guess.proved, guess.result, guess.line[0]) == (False, "unknown", guess.move)
    assert guess.values[guess.move] == guess.lead == max(guess.values.values())
    exact = Engine(nodes=10**6).analyze(game_of(vectors("solved")[1]))
    assert (exact.proved, exact.result, exact.lead, exact.lead_for(1)) == (True, "first", 4, -4)


def test_an_engine_on_nodes_has_no_memory_and_pickles():
    engine = Engine(nodes=5000, memory_mb=8)
    first = engine.analyze(HARD)
    assert engine.analyze(HARD) == first == pickle.loads(pickle.dumps(engine)).analyze(HARD)
    engine.seconds = 0.5
    assert repr(engine) == "Engine(seconds=0.5, memory_mb=8)"


def test_a_review_adds_up_to_the_result():
    game = virus.play("random", "greedy", BOARDS[0], seed=1).game
    table = virus.review(game, nodes=10**7)
    assert table["proved"].all()
    assert table["played"].tolist() == game.moves
    swing = sum(row.lost * (1 if row.player else -1) for row in table)
    assert table[0].lead + swing == game.outcome.lead
    assert table["lost"].any()
    assert not virus.review(HARD.after(1), nodes=1000)[0].proved


def test_solve_many_is_the_same_on_workers_an_executor_and_a_stored_journal(tmp_path):
    alone = [virus.solve(board, margin=True).lead for board in BOARDS]
    journal = shutil.copy(SAMPLES / "solve-1.jsonl", tmp_path)
    with ThreadPoolExecutor(3) as pool:
        for options in {"workers": 3}, {"executor": pool}, {"out": journal}:
            assert virus.solve_many(BOARDS, margin=True, **options)["low"].tolist() == alone
    with pytest.raises(FileError, match="other settings: boards"):
        virus.solve_many(BOARDS[::-1], margin=True, out=journal)
    assert len(virus.solve_many([]).to_pandas()) == 0


@pytest.mark.parametrize(
    "endless",
    [
        lambda: virus.solve(HARD, margin=True, threads=2),
        lambda: Engine(1000)(HARD),
        lambda: virus.review(HARD, 1000),
        lambda: virus.review(STALLED, seconds=0.005),
        lambda: virus.solve_many([HARD] * 3, margin=True),
        lambda: virus.match(Engine(1000), "greedy", rows=16, cols=32),
    ],
)
def test_ctrl_c_stops_a_search(endless):
    assert_stops_on_ctrl_c(endless)


def test_progress_is_shown_when_asked_for(capsys):
    virus.solve(HARD, seconds=0.2, progress=True)
    assert "node" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Engine(0), "above 0"),
        (lambda: Engine(float("nan")), "NaN"),
        (lambda: Engine(1, nodes=5), "no seconds"),
        (lambda: Engine(threads=0), "threads"),
        (lambda: Engine()(game_of(vectors("games")[0])), "game is over"),
        (lambda: virus.solve(HARD, memory_mb=0), "memory cap"),
        (lambda: virus.solve("1230"), "Game or a Board"),
        (lambda: virus.solve_many(BOARDS, workers=0), "at least 1"),
    ],
)
def test_bad_values_are_named(call, cause):
    with pytest.raises(VirantsError, match=cause):
        call()
