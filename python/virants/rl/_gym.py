"""One learner against bots, as a Gymnasium environment."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from virants import _core, virus
from virants.errors import ArgumentError, MoveError
from virants.rl._policy import Mask, Planes, check_rotation, color_of, mask_of, planes_of
from virants.virus._entrants import Bot, Scripted, entrant

ID = "virants/VirusAttack-v0"
METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
# A seed of 53 bits, as the referee gives its bots.
_SEEDS = 1 << 53
# On a tiny board the opponent's first move can be the last.
_OPENING_TRIES = 1000

Opponents = Bot | Sequence[Bot]


def listed(opponent: Opponents) -> list[Bot]:
    bots = list(opponent) if isinstance(opponent, list | tuple) else [opponent]
    if not bots:
        raise ArgumentError("the list of opponents is empty")
    return bots  # type: ignore[return-value]


def refuse_options(options: dict[str, Any] | None) -> None:
    if options:
        raise ArgumentError(f"reset has no options, and so none called {next(iter(options))!r}")


def draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(_SEEDS))


def render(game: virus.Game, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "rgb_array":
        # With no caption, every frame has the same size.
        return _core.Scene.of_game(game, None, None, []).pixels()
    return str(game) if mode == "ansi" else None


class VirusAttackEnv(gymnasium.Env[Planes, Any]):
    """See `gym_env`."""

    metadata = METADATA

    def __init__(
        self,
        opponent: Opponents = "random",
        seat: int | None = 0,
        rotate: bool = False,
        *,
        rules: virus.Rules | None = None,
        rows: int = 16,
        cols: int = 20,
        render_mode: str | None = None,
    ) -> None:
        self._game = virus.Game(virus.Board.random(0, rows, cols), rules)
        if isinstance(seat, bool) or seat not in (0, 1, None):
            raise ArgumentError(f"seat is 0, 1 or None, not {seat!r}")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ArgumentError(f'render_mode is "ansi", "rgb_array" or None, not {render_mode!r}')
        if rotate and seat != 0:
            check_rotation(self._game.board.rows)
        self._opponents = [entrant(bot) for bot in listed(opponent)]
        self._seats = (0, 1) if seat is None else (int(seat),)
        self._rotate = rotate
        self._referee: _core.Referee | None = None
        self._opponent = self._opponents[0]
        self._seat = self._seats[0]
        self._game_seed = 0
        self.metadata = dict(METADATA)
        self.render_mode = render_mode
        self.observation_space = spaces.Box(0, 1, self._game.observation().shape, np.uint8)
        self.action_space = spaces.Discrete(5)

    @property
    def game(self) -> virus.Game:
        """A copy of the game as it stands, never rotated."""
        return self._game.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """The capturing colors, under the name that sb3-contrib asks for."""
        return mask_of(self._game).astype(bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        refuse_options(options)
        super().reset(seed=None if seed is None else _core.natural(seed))
        for _ in range(_OPENING_TRIES):
            self._begin()
            if not self._game.is_over:
                return self._planes(), self._info()
        raise ArgumentError("on so small a board, the opponent's first move ends every game")

    def _begin(self) -> None:
        self.close()
        draw = self.np_random
        board = virus.Board.random(draw_seed(draw), *self._game.board.shape)
        self._opponent = self._opponents[draw.integers(len(self._opponents))]
        self._seat = self._seats[draw.integers(len(self._seats))]
        self._game_seed = draw_seed(draw)
        self._take_seats(virus.Game(board, self._game.rules))
        self._await_opponent()

    def _take_seats(self, game: virus.Game) -> _core.Referee:
        self._game = game
        self._referee = _core.Referee(self._opponent, game, self._seat, self._game_seed)
        return self._referee

    def _await_opponent(self) -> None:
        assert self._referee is not None
        if not self._game.is_over and self._game.to_move != self._seat:
            try:
                self._game.play(self._referee.step())
            except BaseException:
                self.close()
                raise

    def step(self, action: Any) -> tuple[Planes, float, bool, bool, dict[str, Any]]:
        color = color_of(action)
        if self._referee is None or self._game.is_over:
            raise MoveError("no game is going on: call reset")
        self._referee.play(color)
        self._game.play(color)
        self._await_opponent()
        if (ending := _core.ending_for(self._game, self._seat)) is None:
            return self._planes(), 0.0, False, False, self._info()
        info = self._info() | {"final_lead": ending["lead"]}
        return self._planes(), ending["reward"], True, False, info

    def _planes(self) -> Planes:
        return planes_of(self._game, self._seat, self._rotate)

    def _info(self) -> dict[str, Mask | int]:
        return {"action_mask": mask_of(self._game), "seat": self._seat}

    def render(self) -> Any:
        return render(self._game, self.render_mode)

    def close(self) -> None:
        if self._referee is not None:
            self._referee.close()
        self._referee = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_referee": self._referee is not None and not self._game.is_over}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _referee=None)
        if state["_referee"]:
            self._rejoin(self._game)

    def _rejoin(self, game: virus.Game) -> None:
        """A program or a native bot has a state that only playing the game again gives back."""
        if not isinstance(self._opponent.bot, virus.NativeBot | virus.Program):
            if isinstance(self._opponent.bot, Scripted):
                self._opponent.bot.has_been_told = True
            self._take_seats(game)
            return
        referee = self._take_seats(game.at(0))
        for ply, color in enumerate(game.moves):
            if ply % 2 == self._seat:
                referee.play(color)
            elif referee.step() != color:
                raise MoveError("the opponent does not repeat its game, so that cannot be copied")
        self._game = game

    def __repr__(self) -> str:
        names = ", ".join(_core.printable(opponent.name) for opponent in self._opponents)
        return f"<VirusAttackEnv against {names}>"


def gym_env(
    opponent: Opponents = "random",
    seat: int | None = 0,
    rotate: bool = False,
    *,
    rules: virus.Rules | None = None,
    rows: int = 16,
    cols: int = 20,
    render_mode: str | None = None,
) -> VirusAttackEnv:
    """A `gymnasium.Env` on random boards, in which a step is your move and the opponent's reply.

    `opponent` is any bot, or a list from which one is drawn for each game. `seat=None` draws the
    seat too. With `rotate` the second player sees the board turned half round, so that you always
    start at the bottom left.

    Actions are 0-4, and an observation is the planes of `Game.observation`. The reward is 1, 0 or
    -1 when the game ends, which is always termination. `info` has "action_mask" (int8) and "seat",
    and at the end "final_lead", from your side.
    """
    arguments: dict[str, Any] = {"opponent": opponent, "seat": seat, "rotate": rotate}
    arguments |= {"rules": rules, "rows": rows, "cols": cols, "render_mode": render_mode}
    env = VirusAttackEnv(**arguments)
    env.spec = dataclasses.replace(gymnasium.spec(ID), kwargs=arguments)
    return env
