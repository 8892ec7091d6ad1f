"""Steps a second in a batch, as batch.c measures them. Usage: batch.py FILE SECONDS"""

import sys
import time

import numpy as np

import ferry

GAMES, STEPS = 4096, 128


def main(path: str, seconds: float) -> None:
    game = ferry.load(path)
    batch = game.batch(GAMES, seed=1)
    recorded = []
    for _ in range(STEPS):
        recorded.append(batch.random_moves().astype(np.int64))  # As argmax gives them.
        batch.step(recorded[-1])
        batch.reset(batch.terminal())

    steps, began = 0, time.process_time()
    while time.process_time() - began < seconds:
        batch.reset()
        for moves in recorded:
            for role in range(len(game.roles)):
                batch.legal(role)
            batch.step(moves)
            batch.reset(batch.terminal())
        steps += GAMES * STEPS
    print(round(steps / (time.process_time() - began)))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
