import numpy as np
import pytest

from virants import rl, virus
from virants.virus import Board, Rules


# Its test advises on style by warnings, and exempts its own board games by name.
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
def test_pettingzoo_accepts_the_environment():
    from pettingzoo.test import api_test, seed_test

    api_test(rl.env())
    api_test(rl.env(Rules(move_limit=3)))
    seed_test(rl.env)


def test_the_environment_rewards_the_winner():
    env, rewards = rl.env(), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        _, rewards[agent], terminated, _, _ = env.last()
        env.step(None if terminated else virus.bots.greedy(env.unwrapped.game) - 1)
    outcome = virus.play("greedy", "greedy", Board.random(1)).outcome
    assert list(map(rewards.get, ["player_0", "player_1"])) == [
        np.sign(outcome.lead_for(p)) for p in (0, 1)
    ]
