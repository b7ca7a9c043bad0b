"""Virus Attack for learning agents: Gymnasium and PettingZoo environments, and policies as bots."""

from virants._extras import needs_extra as _needs_extra

with _needs_extra("rl"):
    import gymnasium as _gymnasium

from virants.rl._gym import ID as _ID
from virants.rl._gym import gym_env
from virants.rl._pettingzoo import _VirusAttack as _VirusAttack  # pickles of release 0.1 name it
from virants.rl._pettingzoo import env
from virants.rl._policy import bot
from virants.rl._vector import vector_env

__all__ = ["bot", "env", "gym_env", "vector_env"]

_gymnasium.register(
    _ID, "virants.rl._gym:VirusAttackEnv", vector_entry_point="virants.rl:vector_env"
)
