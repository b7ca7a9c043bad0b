import pickle
import threading

import numpy as np
import pytest
from helpers import assert_stops_on_ctrl_c

from virants import virus
from virants.errors import VirantsError
from virants.virus import Batch, Board, Game, Rules


def test_the_planes():
    game = Game(Board.random(1), moves="123")
    planes = game.observation()
    assert (planes.sum(axis=0) == 1).all()
    assert (planes[2] == ((game.colors == 3) & (game.owners < 0))).all()
    assert (planes[5] == (game.owners == 1)).all()
    assert (game.observation(0)[6] == planes[5]).all()


@pytest.mark.parametrize("capture", ["adjacent", "connected"])
@pytest.mark.parametrize("layout", ["odd-r", "even-r"])
@pytest.mark.parametrize(("rows", "cols", "limit"), [(2, 2, 1), (5, 7, 12), (16, 32, 100)])
@pytest.mark.parametrize("opponent", [None, virus.bots.territory])
def test_a_batch_equals_games_move_by_move(capture, layout, rows, cols, limit, opponent):
    batch = Batch(5, 1, Rules(capture, layout, limit), opponent, rows=rows, cols=cols, seat=1)
    batch.reset()
    endings = 0
    for actions in np.random.default_rng(0).integers(0, 5, (210, 5)):
        games = list(batch)
        planes, rewards, terminated, truncated, info = batch.step(actions)
        for at, game in enumerate(games):
            actor = game.to_move
            game.play(actions[at] + 1)
            if opponent and not game.is_over:
                game.play(opponent(game))
            if outcome := game.outcome:
                endings += 1
                assert rewards[at] == np.sign(outcome.lead_for(actor))
                assert truncated[at] == (outcome.reason == "move-limit") != terminated[at]
                assert (info["final_obs"][at] == game.observation(actor)).all()
                assert batch[at].ply == (1 if opponent else 0)
            else:
                assert (batch[at], rewards[at], terminated[at] | truncated[at]) == (game, 0, False)
            assert (planes[at] == batch[at].observation()).all()
            assert (np.flatnonzero(info["action_mask"][at]) + 1).tolist() == list(batch[at].gains())
    assert endings >= 5


def test_seeds_pickles_and_given_games():
    start = Game(Board.random(1, 4, 5), moves="12")
    for batch in Batch(2, rows=4, opponent="random"), Batch.from_games([start, start.after(3)]):
        first = list(batch)
        batch.step([0, 1])
        clone = pickle.loads(pickle.dumps(batch))
        for step in range(150):
            for one in batch, clone:
                one.step([step % 5, step % 3])
            assert list(batch) == list(clone)
        batch.reset(batch.seed)
        assert list(batch) == first


@pytest.mark.parametrize("actions", [[0], [0, 5], [-1, 0], [0.5, 0], [[0, 0]], ["a", "b"], None])
def test_bad_actions_change_nothing(actions):
    batch = Batch(2, seed=1, observations=False)
    with pytest.raises(VirantsError, match="actions"):
        batch.step(actions)
    assert list(batch) == list(Batch(2, seed=1))


def test_a_game_can_be_read_while_another_thread_steps():
    batch = Batch(5000, seed=1, opponent="territory", observations=False)
    stepper = threading.Thread(target=lambda: [batch.step([at % 5] * 5000) for at in range(10)])
    stepper.start()
    plies = []
    while stepper.is_alive():
        plies.append(batch[4999].ply)
    assert plies == sorted(plies)
    assert batch[4999].ply == 20


def test_ctrl_c_takes_a_step_back():
    count = 25_000
    batch = Batch(count, 1, Rules("connected", move_limit=2), "counter", observations=False)
    batch.step(actions := np.arange(count) % 5)
    watched = range(0, count, 997)
    before = [batch[at] for at in watched]
    assert_stops_on_ctrl_c(lambda: batch.step(actions), after=0)
    assert [batch[at] for at in watched] == before

    # The boards that replace the ended games are those that would have come.
    twin = Batch(count, 1, Rules("connected", move_limit=2), "greedy", observations=False)
    for one in twin, twin, batch:
        one.step(actions)
    assert all(
        batch[at].board == twin[at].board != was.board
        for at, was in zip(watched, before, strict=True)
    )


def test_planes_are_right_on_every_size():
    for rows in range(2, 17):
        for cols in range(2, 33):
            game = Game(Board.random(rows * cols, rows, cols))
            for _ in range(min(rows, cols)):
                game = game if game.is_over else game.after(min(game.gains()))
            healthy = [(game.colors == color) & (game.owners < 0) for color in range(1, 6)]
            expected = np.array([*healthy, game.owners == 1, game.owners == 0])
            assert (game.observation(1) == expected).all(), (rows, cols)
