"""Many games at once, as NumPy arrays."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ferry import _native
from ferry._machine import ENGINES, Engine, checked_seed, new_machine, within
from ferry.errors import InvalidError

if TYPE_CHECKING:
    from ferry.game import Role, State

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int32]

STEPS_AT_ONCE = 16  # Of a trajectory, whose length is not known beforehand.


class Numbering:
    """The facts and moves that can occur in play from `start`. A term's number is its index in its list.

    If new facts keep coming, as with a counter, they are numbered for `depth` moves, or for 1,024.
    """

    def __init__(self, start: State, *, depth: int | None = None, engine: Engine = "auto") -> None:
        self.start = start
        self._handle = _native.new_numbering(new_machine(start.game._handle, engine=engine, depth=depth), start._handle)
        kind, facts, moves, observations = _native.numbered(self._handle)
        self.engine: Engine = ENGINES[kind]
        self.facts: list[str] = facts
        self.moves: list[list[str]] = moves
        """By role."""
        self.observations: list[list[str]] = observations
        """By role: its percepts in a game with `sees`, and otherwise the facts."""
        # The lists are the user's to change, and these are what C writes.
        self._widths = len(facts), tuple(map(len, moves)), tuple(map(len, observations))

    def batch(self, games: int, *, seed: int = 1) -> Batch:
        return Batch(self, games, seed=seed)


@dataclass(frozen=True)
class Trajectories:
    """Random games, side by side."""

    moves: Numbers
    """(steps, games, roles), with -1 once a game is over."""
    facts: Flags | None
    """(steps, games, facts): the state before each step, if that was asked for."""
    lengths: Numbers
    """(games,)"""
    goals: Numbers
    """(games, roles), as in Batch.goals."""


class Batch:
    """Games that are stepped together. It belongs to one thread at a time, and every array that it gives is new."""

    def __init__(self, numbering: Numbering, games: int, *, seed: int = 1) -> None:
        self.numbering = numbering
        self.game = numbering.start.game
        self._games = within("games", games, 1, sys.maxsize)
        self._facts, self._moves, self._observations = numbering._widths
        self._shape = self._games, len(self._moves)
        self._handle = _native.new_batch(numbering._handle, self._games, checked_seed(seed))

    def __len__(self) -> int:
        return self._games

    def __repr__(self) -> str:
        return f"<ferry.Batch of {self._games} games of {self.game.file}>"

    def seed(self, seed: int) -> None:
        _native.batch_set_seed(self._handle, checked_seed(seed))

    def reset(self, which: ArrayLike | None = None) -> None:
        """Puts every game back at the start, or those that are true in `which`."""
        _native.batch_reset(self._handle, self._mask(which))

    def step(self, moves: ArrayLike, which: ArrayLike | None = None) -> None:
        """Plays `moves`, (games, roles), in every game that is not over, or in those that are true in `which`.

        The moves of `random` are rolled, whatever is given. An illegal move raises InvalidError, and changes no game.
        """
        _native.batch_step(self._handle, self._numbers(moves), self._mask(which))

    def legal(self, role: Role | None = None) -> Flags:
        """(games, moves of the role), which by default is the first player."""
        index = self.game._role(role)
        legal = np.empty((self._games, self._moves[index]), np.bool_)
        _native.batch_legal(self._handle, index, legal)
        return legal

    def observe(self, role: Role | None = None) -> Flags:
        """(games, observations of the role): the facts or, in a game with `sees`, the percepts of the latest step."""
        index = self.game._role(role)
        seen = np.empty((self._games, self._observations[index]), np.bool_)
        _native.batch_observe(self._handle, index, seen)
        return seen

    def terminal(self) -> Flags:
        """(games,): whether each is over, because it is terminal or stuck."""
        over = np.empty(self._games, np.bool_)
        _native.batch_terminal(self._handle, over)
        return over

    def stuck(self) -> Flags:
        """(games,): whether some role has no move, though the rules do not call the state terminal."""
        stuck = np.empty(self._games, np.bool_)
        _native.batch_stuck(self._handle, stuck)
        return stuck

    def goals(self) -> Numbers:
        """(games, roles): 0 until a game is over."""
        goals = np.empty(self._shape, np.int32)
        _native.batch_goals(self._handle, goals)
        return goals

    def random_moves(self) -> Numbers:
        """(games, roles): a legal move for each role, or -1 if the game is over."""
        moves = np.empty(self._shape, np.int32)
        _native.batch_random_moves(self._handle, moves)
        return moves

    def play_out(self, steps: int = 1000, *, facts: bool = False) -> Trajectories:
        """Plays at random until every game is over, or for so many steps."""
        all_moves, all_facts = [], []
        for begun in range(0, within("steps", steps, 1, sys.maxsize), STEPS_AT_ONCE):
            room = min(steps - begun, STEPS_AT_ONCE)
            moves = np.empty((room, *self._shape), np.int32)
            states = np.empty((room if facts else 0, self._games, self._facts), np.bool_)
            made = _native.batch_play_out(self._handle, room, states if facts else None, moves)
            all_moves.append(moves[:made])
            all_facts.append(states[:made])
            if made < room:
                break
        moves = np.concatenate(all_moves)
        lengths = (moves[:, :, 0] >= 0).sum(axis=0, dtype=np.int32)
        return Trajectories(moves, np.concatenate(all_facts) if facts else None, lengths, self.goals())

    def facts(self) -> Flags:
        """(games, facts). This is the referee's view, which shows what `sees` hides."""
        facts = np.empty((self._games, self._facts), np.bool_)
        _native.batch_facts(self._handle, facts)
        return facts

    def last_moves(self) -> Numbers:
        """(games, roles): the referee's view of the latest step, with -1 for a game that had no part in it."""
        moves = np.empty(self._shape, np.int32)
        _native.batch_last_moves(self._handle, moves)
        return moves

    def state(self, game: int) -> State:
        """The referee's view of one game."""
        return self.game._state(_native.batch_state(self._handle, within("game", game, 0, self._games - 1)))

    def _mask(self, which: ArrayLike | None) -> Flags | None:
        if which is None:
            return None
        mask = np.ascontiguousarray(which)
        if mask.dtype != np.bool_ or mask.shape != (self._games,):
            raise InvalidError(f"which must be bools of shape ({self._games},), not {mask.dtype} of shape {mask.shape}")
        return mask

    def _numbers(self, moves: ArrayLike) -> Numbers:
        given = np.asarray(moves)
        shape = (*given.shape, 1) if given.ndim == 1 else given.shape
        if given.dtype.kind not in "iu" or shape != self._shape:
            raise InvalidError(f"moves must be integers of shape {self._shape}, "
                               f"not {given.dtype} of shape {given.shape}")
        numbers = np.ascontiguousarray(given, np.int32)
        if given.itemsize > numbers.itemsize and (numbers != given).any():  # It may have wrapped round to a legal move.
            numbers = np.where(numbers == given, numbers, np.iinfo(np.int32).max).astype(np.int32)
        return numbers
