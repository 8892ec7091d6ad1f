"""Puzzles as Gymnasium environments. Importing this registers "ferry/Puzzle-v0".

An observation is the player's (see Batch.observe), and the reward is its goal over 100, at the end. The info has the
"action_mask". Gymnasium takes every action of the space for valid, so one that the mask rules out leaves the puzzle as
it is, and counts towards `max_steps`.
"""

from __future__ import annotations

import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, MultiBinary
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ferry._environment import numbering_for, observation_width, observations
from ferry.errors import InvalidError
from ferry.game import Game

Bits = NDArray[np.int8]
Info = dict[str, Any]


class PuzzleVectorEnv(VectorEnv[Bits, ArrayLike, NDArray[Any]]):
    """One batch. A puzzle that has ended is reset by the next step, which ignores its action."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, game: Game | str | os.PathLike[str], num_envs: int = 1, *, max_steps: int = 1000,
                 render_mode: str | None = None) -> None:
        numbering = numbering_for(game, max_steps, render_mode)
        self.batch = numbering.batch(num_envs)
        self.game = self.batch.game
        if len(self.game.players) != 1:
            raise InvalidError(f"a puzzle has one player, not {len(self.game.players)}: use ferry.zoo for a game")
        self._role = self.game.roles.index(self.game.players[0])
        self.num_envs, self.max_steps, self.render_mode = num_envs, max_steps, render_mode
        self.single_observation_space = MultiBinary(observation_width(numbering, self._role))
        self.single_action_space = Discrete(len(numbering.moves[self._role]))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)
        self._legal = self.batch.legal()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Bits, Info]:
        super().reset(seed=seed)
        self.batch.seed(int(self.np_random.integers(2**63)))
        self._restart((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Bits, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        chosen = np.asarray(actions)
        count = self._legal.shape[1]
        fits = chosen.dtype.kind in "iu" and chosen.shape == (self.num_envs,)
        if not fits or chosen.min() < 0 or chosen.max() >= count:
            raise InvalidError(f"actions must be {self.num_envs} integers from 0 to {count - 1}")
        going = ~self._ended
        moves = np.repeat(chosen[:, np.newaxis], len(self.game.roles), axis=1)
        self.batch.step(moves, going & self._legal[np.arange(self.num_envs), chosen])
        self._steps += 1
        self._restart(~going)
        terminated = going & self.batch.terminal()
        truncated = ~terminated & (self._steps >= self.max_steps)
        self._ended = terminated | truncated
        seen, info = self._observe()
        return seen, terminated * self.batch.goals()[:, self._role] / 100, terminated, truncated, info

    def render(self) -> Any:
        return tuple(str(self.batch.state(game)) for game in range(self.num_envs)) if self.render_mode else None

    def _restart(self, which: NDArray[np.bool_]) -> None:
        self.batch.reset(which)
        self._steps[which] = 0
        self._ended[which] = False

    def _observe(self) -> tuple[Bits, Info]:
        self._legal = self.batch.legal()
        info = {"action_mask": self._legal.astype(np.int8), "_action_mask": np.ones(self.num_envs, np.bool_)}
        return observations(self.batch, self._role), info


class PuzzleEnv(gymnasium.Env[Bits, np.int64]):
    """One puzzle."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, game: Game | str | os.PathLike[str], *, max_steps: int = 1000,
                 render_mode: str | None = None) -> None:
        self._vector = PuzzleVectorEnv(game, 1, max_steps=max_steps, render_mode=render_mode)
        self.game, self.render_mode = self._vector.game, render_mode
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Bits, Info]:
        super().reset(seed=seed)
        self._vector.np_random = self.np_random
        seen, info = self._vector.reset()
        return seen[0], {"action_mask": info["action_mask"][0]}

    def step(self, action: np.int64 | int) -> tuple[Bits, float, bool, bool, Info]:
        seen, rewards, terminated, truncated, info = self._vector.step([int(action)])
        info = {"action_mask": info["action_mask"][0]}
        return seen[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        return self._vector.render()[0] if self.render_mode else None


gymnasium.register("ferry/Puzzle-v0", "ferry.gym:PuzzleEnv", vector_entry_point="ferry.gym:PuzzleVectorEnv")
