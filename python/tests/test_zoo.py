import importlib
import importlib.util
import sys
from unittest import mock

import pytest

import ferry

pytest.importorskip("gymnasium")


@pytest.fixture(scope="module")
def zoo():
    """The parallel environment takes only its base class from PettingZoo, so it is tested without that too."""
    if importlib.util.find_spec("pettingzoo"):
        return importlib.import_module("ferry.zoo")
    base = type("ParallelEnv", (), {"__class_getitem__": lambda cls, _: cls})
    with mock.patch.dict(sys.modules, {"pettingzoo": mock.Mock(ParallelEnv=base), "pettingzoo.utils": mock.Mock()}):
        return importlib.import_module("ferry.zoo")


@pytest.mark.parametrize("name", ["connect_four", "rock_paper_scissors"])
def test_passes_pettingzoos_checkers(zoo, name):
    checks = pytest.importorskip("pettingzoo.test")
    game = ferry.load(name)
    checks.parallel_api_test(zoo.parallel_env(game))
    checks.api_test(zoo.env(game, render_mode="ansi"))
    checks.seed_test(lambda: zoo.env(game))


def test_a_game_ends_with_its_goals(zoo):
    env = zoo.parallel_env("connect_four", render_mode="ansi")
    observations, _ = env.reset()
    with pytest.raises(ferry.InvalidError, match="not legal for red"):
        env.step({"red": 0, "yellow": 0})
    while env.agents:
        actions = {agent: observations[agent]["action_mask"].argmax() for agent in env.agents}
        observations, rewards, terminations, truncations, _ = env.step(actions)
    assert (rewards, terminations) == ({"red": 1, "yellow": 0}, {"red": True, "yellow": True})
    assert "r r r r" in env.render()


def test_a_game_can_be_cut_short(zoo):
    env = zoo.parallel_env("connect_four", max_steps=1)
    env.reset()
    assert env.step({"red": 1, "yellow": 0})[3] == {"red": True, "yellow": True}
    assert env.agents == []
