"""Many games against bots, as a Gymnasium vector environment."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from virants import _core, virus
from virants.errors import ArgumentError, MoveError
from virants.rl._gym import (
    METADATA,
    Opponents,
    VirusAttackEnv,
    draw_seed,
    listed,
    refuse_options,
    render,
)
from virants.rl._policy import Planes
from virants.virus._batch import actions_of
from virants.virus._entrants import Bot, Scripted

_Flags = NDArray[np.bool_]


def _planes(observations: Planes | None) -> Planes:
    """This core always has them."""
    assert observations is not None
    return observations


class NativeVectorEnv(VectorEnv[Planes, Any, NDArray[Any]]):
    """Against native bots, on the core of `Batch`.

    That core starts a game over in the step that ends it. Gymnasium's wrappers want the new game a
    step later, so such a game rests for one step.
    """

    def __init__(self, n: int, model: VirusAttackEnv) -> None:
        self.num_envs = n
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = model.render_mode
        self.single_observation_space = model.observation_space
        self.single_action_space = model.action_space
        self._model = model
        self._core = self._new_core(0)  # refuses too many games, before the spaces are made
        self.observation_space = batch_space(model.observation_space, n)
        self.action_space = batch_space(model.action_space, n)
        self._own_randoms: list[np.random.Generator] = []
        self._resting: _Flags | None = None
        self._seats = np.zeros(n, np.int64)

    def _new_core(self, seed: int, own_seeds: Sequence[int] = ()) -> _core.GameBatch:
        model, game = self._model, self._model.game
        seat = model._seats[0] if len(model._seats) == 1 else None
        bots: list[Any] = [opponent.bot for opponent in model._opponents]
        rows, cols = game.board.shape
        return _core.GameBatch(
            self.num_envs,
            rows,
            cols,
            game.rules,
            seat,
            None,
            bots,
            True,
            seed,
            model._rotate,
            own_seeds,
        )

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Planes, dict[str, Any]]:
        if "reset_mask" in (options or {}):
            raise ArgumentError("games against native bots are reset only all together")
        refuse_options(options)
        if isinstance(seed, Sequence):
            self._seed_each(list(seed))
        elif seed is not None:
            self._np_random, self._np_random_seed = np_random(_core.natural(seed))
            self._own_randoms = []
        own_seeds = list(map(draw_seed, self._own_randoms))
        self._core = self._new_core(draw_seed(self.np_random), own_seeds)
        self._resting = np.zeros(self.num_envs, bool)
        view = self._core.look()
        return _planes(view["observations"]), self._info(view, self._resting)

    def _seed_each(self, seeds: list[int | None]) -> None:
        """A game with no seed goes on with its generator, if it has one."""
        if len(seeds) != self.num_envs:
            raise ArgumentError(f"there are {self.num_envs} games, but {len(seeds)} seeds")
        earlier = self._own_randoms or self.np_random.spawn(self.num_envs)
        self._own_randoms = [
            generator if seed is None else np.random.default_rng(_core.natural(seed))
            for seed, generator in zip(seeds, earlier, strict=True)
        ]

    def step(self, actions: Any) -> tuple[Planes, NDArray[Any], _Flags, _Flags, dict[str, Any]]:
        if self._resting is None:
            raise MoveError("no game is going on: call reset")
        view = self._core.step(actions_of(actions), self._resting)
        ended = view["terminated"] | view["truncated"]
        self._resting = ended.copy()
        planes = _planes(view["observations"])
        info = self._info(view, ended)
        if ended.any():
            planes[ended] = _planes(view["final_obs"])[ended]
            info |= {"final_lead": view["final_lead"].astype(np.int64), "_final_lead": ended.copy()}
        return planes, view["rewards"].astype(float), ended, np.zeros_like(ended), info

    def _info(self, view: "_core._BatchView", ended: _Flags) -> dict[str, Any]:
        self._seats = np.where(ended, self._seats, view["to_move"])
        masks = view["action_mask"].view(np.int8)
        masks[ended] = 1
        everywhere = np.ones_like(ended)
        info = {"action_mask": masks, "seat": self._seats.copy()}
        return info | {f"_{key}": everywhere.copy() for key in info}

    def render(self) -> Any:
        """A game that has just ended is shown as the one that will follow it."""
        return tuple(render(self._core.game(at), self.render_mode) for at in range(self.num_envs))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_core": self._core.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_own_randoms": []} | state)
        self._core = self._new_core(0)
        self._core.restore(**state["_core"])

    def __repr__(self) -> str:
        return f"<{self.num_envs} of {self._model!r}>"


def _own_copy(bot: Bot) -> Bot:
    """A bot that is told of each game plays one at a time."""
    has_state = callable(bot) and Scripted(bot).has_memory
    return copy.deepcopy(bot) if has_state else bot


def _limited(make: Callable[[], VirusAttackEnv], steps: int | None) -> Env[Planes, Any]:
    return make() if steps is None else TimeLimit(make(), int(steps))


def vector_env(
    num_envs: int,
    opponent: Opponents = "random",
    seat: int | None = 0,
    rotate: bool = False,
    *,
    rules: virus.Rules | None = None,
    rows: int = 16,
    cols: int = 20,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
) -> VectorEnv[Planes, Any, NDArray[Any]]:
    """A `gymnasium.vector.VectorEnv` of `num_envs` games, each as in `gym_env`.

    A game that ends starts over in the next step, which ignores its action. If every opponent is
    one of `virus.bots`, the games run in native code, as fast as a `Batch`. That is not so with
    `max_episode_steps`, after which a game is truncated.
    """
    if (count := _core.natural(num_envs)) == 0:
        raise ArgumentError("num_envs must be at least 1")
    bots = listed(opponent)
    make = partial(
        VirusAttackEnv,
        seat=seat,
        rotate=rotate,
        rules=rules,
        rows=rows,
        cols=cols,
        render_mode=render_mode,
    )
    model = make(bots)
    are_native = all(isinstance(entrant.bot, virus.NativeBot) for entrant in model._opponents)
    if are_native and max_episode_steps is None:
        return NativeVectorEnv(count, model)
    if max_episode_steps is not None and _core.natural(max_episode_steps) == 0:
        raise ArgumentError("max_episode_steps must be at least 1")
    # A source is built once, for all the games.
    for at, entrant in enumerate(model._opponents):
        bots[at] = entrant.bot if isinstance(entrant.bot, virus.Program) else bots[at]
    makers = [partial(make, list(map(_own_copy, bots))) for _ in range(count)]
    return SyncVectorEnv([partial(_limited, one, max_episode_steps) for one in makers])
