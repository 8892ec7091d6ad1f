"""Games as PettingZoo environments.

The agents are the players. As in the rules, each moves at every step, if only to wait. An observation is a dictionary
of the player's "observation" (see Batch.observe) and its "action_mask". The reward is its goal over 100, at the end.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils import parallel_to_aec

from ferry._environment import numbering_for, observation_width, observations
from ferry.errors import InvalidError
from ferry.game import Game

Observation = dict[str, NDArray[np.int8]]
Infos = dict[str, dict[str, Any]]


class GameEnv(ParallelEnv[str, Observation, int]):
    """The parallel interface. An illegal action raises InvalidError, and changes nothing."""

    metadata = {"name": "ferry_v0", "render_modes": ["ansi"]}

    def __init__(self, game: Game | str | os.PathLike[str], *, max_steps: int = 1000,
                 render_mode: str | None = None) -> None:
        numbering = numbering_for(game, max_steps, render_mode)
        self._batch = numbering.batch(1, seed=int(np.random.default_rng().integers(2**63)))
        self._steps = 0
        self.game, self.max_steps, self.render_mode = self._batch.game, max_steps, render_mode
        self.possible_agents = self.game.players
        self.agents: list[str] = []
        self._roles = {agent: self.game.roles.index(agent) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(len(numbering.moves[role])) for agent, role in self._roles.items()}
        self.observation_spaces = {
            agent: spaces.Dict(observation=spaces.MultiBinary(observation_width(numbering, role)),
                               action_mask=spaces.MultiBinary(len(numbering.moves[role])))
            for agent, role in self._roles.items()}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._batch.seed(seed)
        self._batch.reset()
        self._steps = 0
        self.agents = list(self.possible_agents)
        return self._observe(), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, int]) -> tuple[
            dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents = self.agents
        if not agents:
            raise InvalidError("the game is over, or has not begun: call reset")
        if missing := [agent for agent in agents if agent not in actions]:
            raise InvalidError(f"there is no action for {', '.join(missing)}")
        self._batch.step([[actions[role] if role in self._roles else 0 for role in self.game.roles]])
        self._steps += 1
        terminated = bool(self._batch.terminal()[0])
        truncated = not terminated and self._steps >= self.max_steps
        if terminated or truncated:
            self.agents = []
        goals = self._batch.goals()[0]
        return (self._observe(), {agent: int(goals[role]) / 100 for agent, role in self._roles.items()},
                dict.fromkeys(agents, terminated), dict.fromkeys(agents, truncated), {agent: {} for agent in agents})

    def render(self) -> str | None:
        return str(self._batch.state(0)) if self.render_mode else None

    def _observe(self) -> dict[str, Observation]:
        return {agent: {"observation": observations(self._batch, role)[0],
                        "action_mask": self._batch.legal(role)[0].view(np.int8)}
                for agent, role in self._roles.items()}


parallel_env = GameEnv


def env(game: Game | str | os.PathLike[str], *, max_steps: int = 1000,
        render_mode: str | None = None) -> AECEnv[str, Observation, int]:
    """The interface in which agents act one after another. The game moves on when the last has."""
    return parallel_to_aec(GameEnv(game, max_steps=max_steps, render_mode=render_mode))
