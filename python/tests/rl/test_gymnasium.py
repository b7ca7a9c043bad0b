import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector as wrappers

from virants import rl, virus
from virants.errors import ArgumentError, MoveError

SIZE = {"rows": 6, "cols": 7}


def lowest(game):
    return min(game.gains())


@pytest.mark.parametrize("opponent", ["random", ["greedy", lowest, "engine:20"]])
@pytest.mark.parametrize("seat", [0, 1, None])
def test_the_checker_passes(opponent, seat):
    check_env(rl.gym_env(opponent, seat, rotate=True, **SIZE))


def test_it_is_registered_and_renders():
    env = gymnasium.make("virants.rl:virants/VirusAttack-v0", render_mode="rgb_array")
    _, info = env.reset(seed=1)
    before = env.render()
    env.step(env.action_space.sample(info["action_mask"]))
    assert before.shape == env.render().shape
    assert (before != env.render()).any()
    assert gymnasium.make_vec("virants/VirusAttack-v0", 3).reset()[0].shape == (3, 7, 16, 20)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_policy_sees_as_a_bot_what_it_saw_in_training(seat):
    env = rl.gym_env(lowest, seat, rotate=True, **SIZE)
    planes, info = env.reset(seed=1)
    assert planes[5, -1, 0] == planes[6, 0, -1] == 1
    seen, over = [], False
    while not over:
        seen.append(planes)
        planes, reward, over, truncated, info = env.step(info["action_mask"].argmax())
        assert not truncated
    lead = env.game.outcome.lead_for(seat)
    assert (reward, info["final_lead"]) == (np.sign(lead), lead)

    def policy(planes, mask):
        assert np.array_equal(planes, seen.pop(0))
        return mask.argmax()

    bots = [rl.bot(policy, rotate=True), lowest][:: -1 if seat else 1]
    assert virus.play(*bots, env.game.board, strict=True).game == env.game


def test_the_move_limit_terminates():
    env = rl.gym_env(rules=virus.Rules(move_limit=1))
    env.reset()
    assert env.step(0)[2:4] == (True, False)


@pytest.mark.parametrize("opponent", [["random", "greedy"], lowest], ids=["native", "python"])
def test_a_vector_environment_under_the_wrappers(opponent):
    env = rl.vector_env(8, opponent, None, True, **SIZE)
    env = wrappers.RecordEpisodeStatistics(wrappers.ClipReward(env, -1, 1))
    env = wrappers.NormalizeReward(wrappers.FlattenObservation(env))
    _, info = env.reset(seed=1)
    ended, games, seats = np.zeros(8, bool), 0, set()
    for _ in range(60):
        was_over = ended
        flat, _, ended, truncated, info = env.step(
            env.action_space.sample(tuple(info["action_mask"]))
        )
        planes = flat.reshape(8, 7, 6, 7)
        assert env.observation_space.contains(flat)
        assert not truncated.any()
        assert planes[:, 5, -1, 0].all()
        assert (planes[was_over, 5].sum(axis=(1, 2)) == 1).all()
        if ended.any():
            assert (info["episode"]["r"][ended] == np.sign(info["final_lead"][ended])).all()
            assert (planes[ended, 5:].sum(axis=(1, 2, 3)) > 8).all()
        games += ended.sum()
        seats |= set(info["seat"])
    assert games > 16
    assert seats == {0, 1}
    wrappers.NormalizeObservation(wrappers.DictInfoToList(rl.vector_env(2, opponent))).reset()


@pytest.mark.parametrize(
    "make", [lambda: rl.gym_env(seat=None, **SIZE), lambda: rl.vector_env(3, seat=None, **SIZE)]
)
def test_a_copy_goes_on_the_same(make):
    def go_on(env):
        action = np.full(getattr(env, "num_envs", ()), 2)
        return [env.step(action + turn)[0].tolist() for turn in range(3)]

    env = make()
    env.reset(seed=1)
    go_on(env)
    copies = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env)]
    assert [go_on(one) for one in copies] == [go_on(env)] * 2


def test_a_color_is_not_an_action():
    env, many = rl.gym_env(), rl.vector_env(1)
    env.reset()
    many.reset()
    for step in lambda: env.step(virus.Color.RED), lambda: many.step([virus.Color.RED]):
        with pytest.raises(MoveError, match="use 0"):
            step()
    for actions in [virus.Color.RED], np.array([virus.Color.RED], object):
        with pytest.raises(MoveError, match="use 0"):
            virus.Batch(1).step(actions)
    (turns := rl.env()).reset()
    with pytest.raises(MoveError, match="use 0"):
        turns.step(virus.Color.RED)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seat": 2}, "seat"),
        ({"opponent": []}, "empty"),
        ({"seat": 1, "rotate": True, "rows": 5}, "even number of rows"),
        ({"render_mode": "human"}, "render_mode"),
    ],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(ArgumentError, match=cause):
        rl.vector_env(2, **options)


class Counting:
    def new_game(self, seat, seed, time_limit):
        self.moves = 0

    def __call__(self, game):
        self.moves += 1
        return self.moves % 5 + 1


def test_a_copy_in_mid_game_keeps_its_opponents_memory():
    env = rl.gym_env(Counting())
    env.reset(seed=1)
    env.step(0)
    for twin in copy.deepcopy(env), pickle.loads(pickle.dumps(env)):
        twin.step(1)
        assert twin.game.moves == [1, 2, 2, 3]
        twin.reset(seed=1)
        twin.step(0)
        assert twin.game.moves == [1, 2]


@pytest.mark.parametrize("make", [rl.gym_env, lambda: rl.vector_env(2)])
def test_an_option_of_reset_is_refused(make):
    with pytest.raises(ArgumentError, match="none called 'board'"):
        make().reset(options={"board": 1})


def test_each_native_game_may_have_a_seed_of_its_own():
    env = rl.vector_env(3, "random", None, rows=4, cols=5)
    planes, _ = env.reset(seed=[5, 5, 6])
    assert not np.array_equal(planes[0], planes[2])
    for step in range(40):
        assert np.array_equal(planes[0], planes[1])
        env = copy.deepcopy(env)
        planes, *_ = env.step([step % 5] * 3)
    assert np.array_equal(env.reset(seed=[None, 6, 6])[0][1], env.reset(seed=[6, 1, None])[0][0])
    with pytest.raises(ArgumentError, match="3 games, but 2 seeds"):
        env.reset(seed=[1, 2])


def test_make_vec_takes_a_limit_on_steps():
    env = gymnasium.make_vec("virants/VirusAttack-v0", 2, max_episode_steps=2)
    env.reset(seed=1)
    assert [env.step([0, 1])[3].tolist() for _ in range(2)] == [[False, False], [True, True]]
