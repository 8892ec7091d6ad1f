import numpy as np
import pytest

import ferry

gymnasium = pytest.importorskip("gymnasium")
env_checker = pytest.importorskip("gymnasium.utils.env_checker")
pytest.importorskip("ferry.gym")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", ["wolf_goat_cabbage", "hanoi"])
def test_passes_gymnasiums_checker(game):
    env_checker.check_env(gymnasium.make("ferry/Puzzle-v0", game=game, render_mode="ansi").unwrapped)


def test_a_batch_behaves_as_gymnasiums_own_vector_of_puzzles():
    game = ferry.load("wolf_goat_cabbage")
    ours, theirs = (gymnasium.make_vec("ferry/Puzzle-v0", 9, mode, game=game, max_steps=4)
                    for mode in ("vector_entry_point", "sync"))
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert env_checker.data_equivalence(ours.reset(seed=1), theirs.reset(seed=1))
    ours.action_space.seed(1)
    endings = np.zeros(2, int)
    for _ in range(60):
        actions = ours.action_space.sample()
        result = ours.step(actions)
        assert env_checker.data_equivalence(result, theirs.step(actions))
        endings += result[2].sum(), result[3].sum()
    assert endings.all()


def test_the_winning_line_is_rewarded_at_its_end():
    game = ferry.load("hanoi")
    env = gymnasium.make("ferry/Puzzle-v0", game=game)
    start, info = env.reset()
    seen, *_ = env.step(info["action_mask"].argmin())
    assert (seen == start).all()
    results = [env.step(game.moves[0].index(move))[1:3] for [move] in game.solve().line]
    assert results == [(0, False)] * (len(results) - 1) + [(1, True)]


def test_what_is_no_puzzle_or_no_action_is_refused():
    with pytest.raises(ferry.InvalidError, match="one player"):
        gymnasium.make_vec("ferry/Puzzle-v0", game="nim")
    with pytest.raises(ferry.InvalidError, match="actions must be"):
        gymnasium.make_vec("ferry/Puzzle-v0", 2, game="hanoi").step([0, -1])
