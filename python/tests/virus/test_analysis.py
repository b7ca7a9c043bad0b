"""The engine's parts, training data and reviews."""

import hashlib
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from helpers import SAMPLES, VIRANTS, assert_refused, assert_stops_on_ctrl_c, run, run_json

from virants import virus
from virants.errors import ArgumentError, ForfeitWarning, MoveError

SMALL = virus.sample(12, (0, 8), 1, rows=6, cols=7)


def exact(game):
    return virus.solve(game, margin=True).lead


def test_estimate_is_the_same_for_one_or_many_and_near_the_truth():
    games = virus.sample(100, (36, 50), 1)
    estimates = virus.estimate(games)
    assert estimates.tolist() == [virus.estimate(game) for game in games]
    assert estimates.tolist() == virus.estimate(virus.Batch.from_games(games)).tolist()
    assert np.abs(estimates - virus.solve_many(games, margin=True)["low"]).mean() < 3
    finished = virus.play("greedy", "random", seed=1).game
    assert virus.estimate(finished) == finished.outcome.lead


def test_a_seed_gives_the_same_sample():
    games = virus.sample(50, (26, 40), 7)
    assert {game.is_over for game in games} == {False}
    assert 26 <= min(game.ply for game in games) < max(game.ply for game in games) <= 40
    assert virus.sample(20, (26, 40), 7) == games[:20]
    assert hashlib.sha256("".join(map(str, games)).encode()).hexdigest()[:16] == "2ef0eb9e62a3545d"
    drawn = virus.sample(2)
    assert virus.sample(2, seed=drawn.seed) == drawn


@pytest.mark.parametrize(
    "options", [{"ply": (9, 3)}, {"ply": 500}, {"ply": 30, "rows": 2, "cols": 2}]
)
def test_a_sample_that_cannot_be_made_is_refused(options):
    with pytest.raises(ArgumentError, match="pl"):
        virus.sample(5, **options)


def test_each_move_has_the_value_of_the_position_after_it():
    many = virus.solve_many(SMALL, margin=True, each_move=True, check=True)
    for game, row in zip(SMALL, many, strict=True):
        leads = [exact(game.after(color)) for color in virus.Color]
        table = virus.solve_moves(game, margin=True)
        assert table.columns == ["color", "gain", "result", "low", "high"]
        assert table["low"].tolist() == table["high"].tolist() == leads
        assert table["gain"].tolist() == [game.gains().get(color, 0) for color in virus.Color]
        assert [row[f"low_{color}"] for color in virus.Color] == leads
        assert row.low == row.high == leads[row.move - 1] == exact(game)


def test_each_move_resumes_on_an_executor(tmp_path):
    options = {"margin": True, "each_move": True}
    journal = shutil.copy(SAMPLES / "solve-2-each-move.jsonl", tmp_path)
    with ProcessPoolExecutor(2) as pool:
        resumed = virus.solve_many(SMALL, out=journal, executor=pool, **options)
    fresh = virus.solve_many(SMALL, **options)
    assert all((resumed[f"high_{color}"] == fresh[f"high_{color}"]).all() for color in virus.Color)


def test_a_perfect_game_keeps_the_lead():
    for game in SMALL:
        played = virus.perfect_game(game)
        assert played.at(game.ply) == game
        assert {exact(played.at(ply)) for ply in range(game.ply, played.ply + 1)} == {exact(game)}
    with pytest.raises(ArgumentError, match="limit"):
        virus.perfect_game(virus.Board.random(1), nodes=1000)


@pytest.mark.parametrize("call", [virus.solve_moves, virus.perfect_game])
def test_ctrl_c_stops_them(call):
    assert_stops_on_ctrl_c(lambda: call(virus.Board.random(1, 16, 32)))


def test_a_guess_is_not_taken_for_a_proof():
    game = virus.Game(virus.Board.random(3), moves="224354254211331225433251524423")
    for nodes in 100, 1_000_000:
        analysis = virus.Engine(nodes=nodes).analyze(game)
        for color, (low, high) in analysis.value_bounds.items():
            assert low <= exact(game.after(color)) <= high
            assert low <= analysis.values[color] <= high
    assert analysis.value_bounds[analysis.move] == (analysis.lead, analysis.lead)


@pytest.fixture(scope="module")
def result():
    return virus.match("random", "greedy", 2, seed=1, rows=5, cols=6)


def test_a_review_opens_with_the_moves_that_changed_the_result(result):
    review = virus.review(result, nodes=10**6)
    changes = [row for row in review if row.before != row.after]
    assert changes
    for row in changes:
        game = result.records[row.game].game
        assert (row.before, row.after) == tuple(
            virus.solve(game.at(row.ply + n)).result for n in (0, 1)
        )
        name = virus.Color(row.played).name.lower()
        assert f"game {row.game}, ply {row.ply}: {row.bot} played {name}" in review.summary
    lost = review[review["bot"] == "random"]["lost"].sum() / len(result.records)
    assert f"{lost:.1f}" in next(
        line for line in repr(review).splitlines() if "  random " in line[:9]
    )
    assert pickle.loads(pickle.dumps(review)).summary == review.summary


def test_a_stored_review_resumes(result, tmp_path):
    journal = shutil.copy(SAMPLES / "review-2.jsonl", tmp_path)
    resumed = virus.review(result, nodes=10**6, out=journal, resume=True)
    assert resumed["lost"].tolist() == virus.review(result, nodes=10**6)["lost"].tolist()


def test_a_review_of_this_release_resumes_by_itself(result, tmp_path):
    options = {"nodes": 1000, "out": tmp_path / "review.jsonl"}
    assert virus.review(result, **options).summary == virus.review(result, **options).summary


def test_a_strict_match_does_not_resume_past_a_forfeit(tmp_path):
    def colorblind(game):
        return 9

    options = {"pairs": 1, "seed": 1, "out": tmp_path / "games.jsonl"}
    with pytest.warns(ForfeitWarning):
        virus.match(colorblind, "greedy", **options)
    with pytest.raises(MoveError, match="game 0"):
        virus.match(colorblind, "greedy", strict=True, **options)


def test_the_command_prints_the_same_review(result, tmp_path):
    journal = tmp_path / "games.jsonl"
    virus.match("random", "greedy", 2, seed=1, rows=5, cols=6, out=journal)
    command = [VIRANTS, "review", journal, "--nodes", 10**6]
    assert run(*command).stdout == virus.review(result, nodes=10**6).summary
    one = virus.review(result.records[1], nodes=10**6)
    assert run(*command, "--game", 1).stdout.startswith(one.summary)
    rows = run_json(*command[1:], "--game", 1)["moves"]
    assert [row["lost"] for row in rows] == one["lost"].tolist()
    assert_refused(run(*command, "--game", 4), "no game 4")


def test_strict_raises_what_the_bot_raised():
    with pytest.raises(ZeroDivisionError):
        virus.play(lambda game: 1 / 0, "random", strict=True)
    with pytest.raises(KeyError):
        virus.match("random", lambda game: {}[0], 2, strict=True)
    with pytest.raises(MoveError, match="pink"):
        virus.tournament(["random", lambda game: "pink"], strict=True)


def test_a_programs_prints_can_be_seen(script, capfd):
    command = script("""
    print("hello", file=sys.stderr, flush=True)
    play(lambda move: print(move, flush=True))
    """)
    for shown in False, True:
        virus.play(
            virus.Program(command, show_stderr=shown), "random", SMALL[0].board, time_limit=30
        )
        assert ("hello" in capfd.readouterr().err) == shown


def test_engines_make_a_ladder():
    result = virus.match("engine:50", "engine:0.001s", 1, rows=4, cols=5)
    assert result.bots == ("engine:50", "engine:0.001s")
    by_hand = virus.play(virus.Engine(nodes=50), "greedy", seed=1)
    assert virus.play("engine:50", "greedy", seed=1).game == by_hand.game
    with pytest.raises(ArgumentError, match="as in engine:1000"):
        virus.play("engine:fast", "random")
