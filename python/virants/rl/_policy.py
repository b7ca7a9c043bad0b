"""What a learner sees and does, and a policy as a bot."""

import operator
from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from virants import virus
from virants.errors import ArgumentError, MoveError
from virants.virus._batch import refuse_color

Planes = NDArray[np.uint8]
Mask = NDArray[np.int8]
Policy = Callable[[Planes, Mask], SupportsIndex]


def check_rotation(rows: int) -> None:
    if rows % 2:
        # Turned half round, such a board has the other layout, and so other neighbors.
        raise ArgumentError(f"rotate needs an even number of rows, not {rows}")


def planes_of(game: virus.Game, seat: int, rotate: bool) -> Planes:
    planes = game.observation(seat)
    if rotate and seat == 1:
        check_rotation(planes.shape[1])
        planes = planes[:, ::-1, ::-1]
    return planes.copy()


def mask_of(game: virus.Game) -> Mask:
    """In a finished game no action matters, so all are allowed."""
    gains = game.gains()
    return np.array([color in gains or not gains for color in virus.Color], np.int8)


def color_of(action: Any) -> virus.Color:
    refuse_color(action)
    value = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
    try:
        number = (
            int(value) if isinstance(value, float) and value % 1 == 0 else operator.index(value)
        )
    except TypeError:
        number = -1
    if isinstance(value, bool) or not 0 <= number < 5:
        raise MoveError(f"an action is a whole number from 0 to 4, not {action!r}")
    return virus.Color(number + 1)


class PolicyBot:
    """A policy that plays as a bot."""

    def __init__(self, policy: Policy, rotate: bool) -> None:
        self.policy = policy
        self.rotate = rotate
        self.name = getattr(policy, "__name__", type(policy).__name__)

    def __call__(self, game: virus.Game) -> virus.Color:
        return color_of(self.policy(planes_of(game, game.to_move, self.rotate), mask_of(game)))

    def __repr__(self) -> str:
        return f"rl.bot({self.name}, rotate={self.rotate})"


def bot(policy: Policy, rotate: bool = False) -> PolicyBot:
    """A bot from a function of (planes, mask) that returns an action from 0 to 4.

    It sees what it saw in `gym_env` or `vector_env`, if `rotate` is as it was there.
    """
    if not callable(policy):
        raise ArgumentError(
            f"a policy is a function of (planes, mask), not {type(policy).__name__}"
        )
    return PolicyBot(policy, rotate)
