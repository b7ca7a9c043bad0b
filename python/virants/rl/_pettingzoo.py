"""Virus Attack as a PettingZoo environment."""

from typing import Any

import numpy as np

from virants import virus
from virants._core import ending_for
from virants._extras import needs_extra
from virants.errors import ArgumentError, MoveError
from virants.virus._batch import refuse_color

with needs_extra("rl"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper


def env(
    rules: virus.Rules | None = None, rows: int = 16, cols: int = 20, render_mode: str | None = None
) -> Any:
    """Two agents take turns, with actions 0-4. `env.unwrapped.game` is the Game.

    An observation has the planes of `Game.observation` and an "action_mask" of the capturing
    colors; the others are legal passes. The move limit counts as truncation. At the end, each
    agent's info has "final_lead", from its own side.
    """
    return OrderEnforcingWrapper(_VirusAttack(rules, rows, cols, render_mode))


class _VirusAttack(AECEnv):  # type: ignore[misc]
    metadata = {"name": "virus_attack_v0", "render_modes": ["ansi", "human"]}  # noqa: RUF012

    def __init__(self, rules: virus.Rules | None, rows: int, cols: int, render_mode: str | None):
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ArgumentError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.game = virus.Game(virus.Board.random(0, rows, cols), rules)
        self.render_mode, self._boards = render_mode, np.random.PCG64()
        self.possible_agents = ["player_0", "player_1"]
        shapes = {"observation": self.game.observation().shape, "action_mask": (5,)}
        self.observation_spaces = {
            agent: spaces.Dict(
                {key: spaces.Box(0, 1, size, np.int8) for key, size in shapes.items()}
            )
            for agent in self.possible_agents
        }
        self.action_spaces: dict[str, Any] = {a: spaces.Discrete(5) for a in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the board is `Board.random(seed)`."""
        next_seed = int(self._boards.random_raw()) if seed is None else seed
        board = virus.Board.random(next_seed, *self.game.board.shape)
        self.game, self._boards = virus.Game(board, self.game.rules), np.random.PCG64(next_seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        player = self.possible_agents.index(agent)
        gains = self.game.gains() if player == self.game.to_move else {}
        mask = np.array([color in gains for color in virus.Color], np.int8)
        return {"observation": self.game.observation(player).astype(np.int8), "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.game.is_over:
            self._was_dead_step(action)
            return
        refuse_color(action)
        if isinstance(action, bool) or not self.action_spaces["player_0"].contains(action):
            raise MoveError(f"an action is a whole number from 0 to 4, not {action!r}")
        self.game.play(int(action) + 1)
        self.agent_selection = self.possible_agents[self.game.to_move]
        for player, agent in enumerate(self.agents):
            if ending := ending_for(self.game, player):
                self.rewards[agent] = ending["reward"]
                self.terminations[agent] = ending["terminated"]
                self.truncations[agent] = ending["truncated"]
                self.infos[agent] = {"final_lead": ending["lead"]}
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
