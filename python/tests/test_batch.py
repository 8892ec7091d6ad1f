import numpy as np
import pytest

import ferry

COUNTER = """role(p). init(n(0)). legal(p, up). next(n(N)) :- true(n(M)), N is M + 1.
terminal :- true(n(-1)). goal(p, 0)."""


def named(terms, flags):
    return [term for term, flag in zip(terms, flags, strict=True) if flag]


@pytest.mark.parametrize("name", ["connect_four", "rock_paper_scissors", "water_jugs"])
def test_agrees_with_single_states(name):
    game = ferry.load(name)
    batch = game.batch(70, seed=3)
    states = {index: game.start for index in (0, 63, 64, 69)}
    for _ in range(45):
        moves = batch.random_moves()
        for index, state in states.items():
            assert named(game.facts, batch.observe()[index]) == named(game.facts, batch.facts()[index]) == state.facts
            assert batch.state(index) == state
            assert batch.terminal()[index] == state.terminal
            for role, numbered in enumerate(game.moves):
                assert named(numbered, batch.legal(role)[index]) == state.legal(role)
            if state.terminal:
                assert batch.goals()[index].tolist() == state.goals
            else:
                states[index] = state.step(*(game.moves[role][move] for role, move in enumerate(moves[index])))
        batch.step(moves)
        assert (batch.last_moves() == moves).all()


@pytest.mark.parametrize("convert", [
    lambda moves: moves.astype(np.int64), lambda moves: moves.astype(np.uint8), lambda moves: moves.astype(">i4"),
    np.asfortranarray, lambda moves: np.repeat(moves, 2, axis=1)[:, ::2], lambda moves: moves.tolist(),
])
def test_takes_any_array_of_integers(convert):
    batch = ferry.load("tic_tac_toe").batch(5)
    moves = batch.random_moves()
    batch.step(convert(moves))
    assert (batch.last_moves() == moves).all()


@pytest.mark.parametrize("move", [0, -1, 10, 2**32 + 1, -2**32 + 1])
def test_an_illegal_move_names_its_game_and_changes_nothing(move):
    batch = ferry.load("tic_tac_toe").batch(100)
    before, moves = batch.observe(), batch.random_moves().astype(np.int64)
    moves[77, 0] = move
    with pytest.raises(ferry.InvalidError, match="^game 77: ") as caught:
        batch.step(moves)
    assert caught.value.game == 77
    assert (batch.observe() == before).all()


@pytest.mark.parametrize("call", [
    lambda batch: batch.step(np.ones((4, 3), int)),
    lambda batch: batch.step(np.ones(8, int)),
    lambda batch: batch.step(np.ones((4, 2))),
    lambda batch: batch.step(None),
    lambda batch: batch.reset([0, 1, 2, 3]),
    lambda batch: batch.reset([True]),
    lambda batch: batch.legal(2),
    lambda batch: batch.state(4),
    lambda batch: batch.game.batch(0),
    lambda batch: batch.game.batch(1, seed=-1),
])
def test_wrong_arguments_are_refused(call):
    with pytest.raises(ferry.InvalidError):
        call(ferry.load("tic_tac_toe").batch(4))


def test_arrays_keep_their_size_whatever_is_done_to_the_lists():
    game = ferry.load("tic_tac_toe")
    game.facts.clear()
    game.moves[0].clear()
    assert (game.batch(2).observe().shape, game.batch(2).legal().shape) == ((2, 20), (2, 10))


def test_some_games_can_be_stepped_or_reset():
    batch = ferry.loads(COUNTER).batch(3)
    batch.step([0, 0, 0])
    batch.step([0, 99, 0], which=[True, False, True])
    batch.reset([True, False, False])
    assert [batch.state(index).facts for index in range(3)] == [["(n 0)"], ["(n 1)"], ["(n 2)"]]


def test_trajectories_replay():
    game = ferry.load("connect_four")
    played = game.batch(100, seed=5).play_out(facts=True)
    batch = game.batch(100)
    for step, moves in enumerate(played.moves):
        assert (batch.facts() == played.facts[step]).all()
        assert (batch.terminal() == (played.lengths <= step)).all()
        batch.step(moves)
    assert batch.terminal().all() and not batch.stuck().any()
    assert (batch.goals() == played.goals).all()
    assert np.array_equal(game.batch(100, seed=5).play_out().moves, played.moves)
    assert not np.array_equal(game.batch(100, seed=6).play_out().moves, played.moves)
    assert game.batch(2).play_out(3).lengths.tolist() == [3, 3]


def test_a_numbering_has_a_start_and_a_depth():
    batch = ferry.Numbering(ferry.loads(COUNTER).state(["(n 500)"]), depth=40).batch(1)
    assert batch.play_out(40).lengths.tolist() == [40]
    assert batch.state(0).facts == ["(n 540)"]
    with pytest.raises(ferry.LimitError, match="game 0: .* has no number"):
        batch.play_out()


HIDDEN_DIE = """
role(random). role(p). role(q). init(fresh).
legal(random, roll(N)) :- true(fresh), between(1, 4, N).
legal(random, noop) :- true(die(_)).
legal(p, M) :- member(M, [peek, wait]). legal(q, noop).
next(die(N)) :- does(random, roll(N)).
next(over) :- true(die(_)).
sees(p, face(N)) :- does(p, peek), does(random, roll(N)).
terminal :- true(over). goal(p, 50). goal(q, 50).
"""


def test_chance_is_rolled_and_roles_see_only_their_percepts():
    game = ferry.loads(HIDDEN_DIE)
    batch = game.batch(4000, seed=3)
    moves = np.zeros((4000, 3), dtype=np.int32)
    moves[:, 1] = [game.moves[1].index("wait"), game.moves[1].index("peek")] * 2000
    assert not batch.observe("p").any()
    batch.step(moves)
    seen = batch.observe("p")
    assert seen.shape == (4000, 4) and not seen[::2].any() and batch.observe("q").size == 0
    faces = seen[1::2].argmax(axis=1) + 1
    assert [f"(die {face})" for face in faces[:200]] == [batch.state(i).facts[0] for i in range(1, 400, 2)]
    assert all(420 < count < 580 for count in np.bincount(faces)[1:])


def test_without_a_circuit():
    game = ferry.load("breakthrough")
    slow = ferry.Numbering(game.start, engine="rules")
    assert (slow.engine, game.numbering.engine) == ("rules", "circuit")
    assert np.array_equal(slow.batch(3).play_out().moves, game.batch(3).play_out().moves)
    with pytest.raises(ferry.LimitError, match="base/1"):
        ferry.Numbering(ferry.load("nim").start, engine="rules")
