"""Learns tic-tac-toe by self-play, with Q-learning in a table, and then plays against random moves."""

import numpy as np
from numpy.typing import NDArray

import ferry

game = ferry.load("tic_tac_toe")
batch = game.batch(4096, seed=1)
each = np.arange(len(batch))
wait = game.moves[0].index("noop")  # Both roles have the same list of moves.
random = np.random.default_rng(1)

# By state and move: the goal that whoever is to move expects.
values = np.full((2 ** len(game.facts), len(game.moves[0])), 50, np.int8)


def look() -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int8]]:
    """For each game: its state as a number, who is to move, and the values of the moves, or -1 if not legal."""
    state = batch.observe() @ (1 << np.arange(len(game.facts)))
    mover = batch.legal("x")[:, wait].astype(np.int64)
    legal = np.where(mover[:, np.newaxis], batch.legal("o"), batch.legal("x"))
    return state, mover, np.where(legal, values[state], -1)


for _ in range(150):
    state, mover, options = look()
    moves = batch.random_moves()
    greedy = random.random(len(batch)) < 0.3
    moves[greedy, mover[greedy]] = options[greedy].argmax(axis=1)
    batch.step(moves)
    over = batch.terminal()
    values[state, moves[each, mover]] = np.where(over, batch.goals()[each, mover], 100 - look()[2].max(axis=1))
    batch.reset(over)

for role, name in enumerate(game.roles):
    batch.reset()
    while not batch.terminal().all():
        state, mover, options = look()
        moves = batch.random_moves()
        moves[mover == role, role] = options[mover == role].argmax(axis=1)
        batch.step(moves)
    goals = batch.goals()[:, role]
    print(f"As {name}: won {np.sum(goals == 100)}, drew {np.sum(goals == 50)}, lost {np.sum(goals == 0)}")
