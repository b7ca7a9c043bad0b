"""Thousands of games stepped by one call."""

from collections.abc import Collection, Iterable
from typing import Any, Final, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from virants._core import (
    Game,
    GameBatch,
    NativeBot,
    Rules,
    natural,
    seed_for_journal,
    whole_numbers,
)
from virants._values import Color
from virants.errors import ArgumentError, MoveError
from virants.virus._entrants import entrant

_Planes = NDArray[np.uint8] | None
_Flags = NDArray[np.bool_]
_STEP_INFO: Final = ("action_mask", "to_move", "final_lead", "final_obs")


def refuse_color(action: object) -> None:
    if isinstance(action, Color):
        raise MoveError(f"an action is a color less one: for {action!r}, use {action - 1}")


def actions_of(actions: ArrayLike) -> NDArray[np.int64]:
    """In an array of numbers, a Color can no longer be told from an action."""
    is_numeric = getattr(getattr(actions, "dtype", None), "kind", "O") != "O"
    if not is_numeric and isinstance(actions, Collection) and Color in map(type, actions):
        refuse_color(next(action for action in actions if isinstance(action, Color)))
    return whole_numbers(actions, "actions", 1, MoveError)


class Batch:
    """`n` games on random boards, stepped together. `rl.vector_env` is the one for Gymnasium.

    Actions are 0-4, each a color less one. Without an `opponent` each action is for whoever is to
    move; with one of `virus.bots`, the agent has `seat` and a step includes the reply. A game that
    ends starts over in the same step. `observations=False` skips the planes, which is far faster.
    """

    def __init__(
        self,
        n: int,
        seed: int | None = None,
        rules: Rules | None = None,
        opponent: NativeBot | str | None = None,
        *,
        rows: int = 16,
        cols: int = 20,
        seat: int = 0,
        observations: bool = True,
    ) -> None:
        self._begin((n, rows, cols, rules or Rules(), seat), None, opponent, observations, seed)

    @classmethod
    def from_games(
        cls,
        games: Iterable[Game],
        seed: int | None = None,
        opponent: NativeBot | str | None = None,
        *,
        observations: bool = True,
    ) -> Self:
        """A batch in which each game begins, and begins again, at a copy of one of these."""
        if not (starts := [game.copy() for game in games]):
            raise ArgumentError("a batch needs at least one game")
        batch, shape = cls.__new__(cls), (len(starts), *starts[0].board.shape, starts[0].rules, 0)
        batch._begin(shape, starts, opponent, observations, seed)
        return batch

    def _begin(
        self,
        shape: tuple[Any, ...],
        games: list[Game] | None,
        opponent: object,
        observations: bool,
        seed: int | None,
    ) -> None:
        given = opponent
        opponent = entrant(given).bot if isinstance(given, str) else given
        if not isinstance(opponent, NativeBot | None):
            problem = f"a batch's opponent is one of virus.bots, not {given!r}"
            raise ArgumentError(f"{problem}: rl.vector_env takes any bot")
        seed = seed_for_journal(seed, None)
        n, rows, cols, rules, seat = shape
        rivals = [opponent] if opponent else []
        seat = natural(seat)  # None would draw one
        self._core = GameBatch(
            n,
            rows,
            cols,
            rules,
            seat,
            games,
            rivals,
            observations,
            seed,
            rotate=False,
            own_seeds=[],
        )
        self._recipe = (shape, games, opponent, observations)
        self.seed, self._stepped = seed, False

    def reset(self, seed: int | None = None) -> tuple[_Planes, dict[str, Any]]:
        """Starts every game over, and returns (observations, info).

        Without a seed, a batch that has been stepped goes on to new boards.
        """
        if seed is not None:
            self._begin(*self._recipe, seed)
        elif self._stepped:
            self._core.start_over()
        self._stepped = False
        view = self._core.look()
        return view["observations"], {
            "action_mask": view["action_mask"],
            "to_move": view["to_move"],
        }

    def step(
        self, actions: ArrayLike
    ) -> tuple[_Planes, NDArray[np.float32], _Flags, _Flags, dict[str, Any]]:
        """Returns (observations, rewards, terminated, truncated, info).

        A reward is 1, 0 or -1 for the player who acted, when the game ends; the move limit counts
        as truncated. `info` has "action_mask" (bool: the capturing colors) and "to_move" for the
        games as they now stand. For those that ended it has "final_lead" and "final_obs", both
        from the side of the player who acted.
        """
        view = self._core.step(actions_of(actions))
        self._stepped = True
        info = {key: view[key] for key in _STEP_INFO}
        return view["observations"], view["rewards"], view["terminated"], view["truncated"], info

    def __len__(self) -> int:
        return len(self._core)

    def __getitem__(self, index: int) -> Game:
        """A copy of one game as it stands."""
        return self._core.game(range(len(self))[index])

    def __getstate__(self) -> tuple[Any, ...]:
        state = self._core.state()
        return (*self._recipe, self.seed), self._stepped, state["games"], state["random"]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._begin(*state[0])
        self._stepped = state[1]
        self._core.restore(state[2], state[3], [0] * len(self))

    def __repr__(self) -> str:
        (_, rows, cols, *_), _, opponent, _ = self._recipe
        size = f"{len(self)} games, {int(rows)} x {int(cols)}"
        return f"<Batch of {size}, seed {self.seed}, opponent {opponent}>"
