"""Games and their states."""

from __future__ import annotations

import difflib
import errno
import json
import os
import threading
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from ferry import _native, _notebook
from ferry._machine import Engine, index_of, new_machine, search, within
from ferry.batch import Batch, Numbering
from ferry.errors import Diagnostic, InvalidError, diagnostic_for, load_failure
from ferry.results import CheckReport, Explanation, Finding, Hint, Solution, in_rows, reasons_for

Role: TypeAlias = "int | str"
File: TypeAlias = "str | os.PathLike[str]"
Syntax = Literal["prolog", "kif", "infix"]

SYNTAXES = (None, "prolog", "kif", "infix")
BUNDLED = Path(__file__).parent / "games"


def games() -> list[str]:
    """The names of the bundled games."""
    return sorted(path.stem for path in BUNDLED.glob("*.gdl"))


def path_bytes(path: File) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("a path cannot hold a null byte")
    return b"./-" if name == b"-" else name  # To C, "-" is standard input.


def load(path: File, *, with_files: Iterable[File] = (), define: str = "", start: File | None = None,
         syntax: Syntax | None = None) -> Game:
    """Loads a rule file or, if there is none of that name, a bundled game. The syntax is detected unless given.

    The other arguments are the program's --with, --define and --start.
    """
    if isinstance(with_files, (str, os.PathLike)):
        raise TypeError("with_files must be a list of paths, not one path")
    name = os.fsdecode(path)
    if name in games() and not os.path.isfile(name):
        name = str(BUNDLED / f"{name}.gdl")
    if not os.path.exists(name):
        near = difflib.get_close_matches(Path(name).stem, games(), 1)
        guess = f" (did you mean {near[0]!r}?)" if near else ""
        raise FileNotFoundError(errno.ENOENT, f"No such file or bundled game{guess}", name)
    inputs = [(path_bytes(file), True) for file in (name, *with_files)] + [(define.encode(), False)] * bool(define)
    return Game(name, tuple(inputs), path_bytes(start) if start else b"", syntax)


def loads(rules: str | bytes, *, syntax: Syntax | None = None) -> Game:
    """Loads rules from their text."""
    return Game("<rules>", ((rules.encode() if isinstance(rules, str) else rules, False),), b"", syntax)


class Game:
    """Loaded rules, from `load` or `loads`. Threads may share a game and its states."""

    def __init__(self, file: str, inputs: tuple[tuple[bytes, bool], ...], start: bytes, syntax: Syntax | None) -> None:
        self.file = file
        self._arguments = file, inputs, start, syntax
        self._handle, status, entries, report = _native.load(file, inputs, start, index_of("syntax", syntax, SYNTAXES))
        if status != 0:
            raise load_failure(status, entries, report, file)
        self.warnings: list[Diagnostic] = [diagnostic_for(*entry, file) for entry in entries]
        self._roles = tuple(_native.roles(self._handle))
        self._threads = threading.local()

    def __repr__(self) -> str:
        return f"<ferry.Game {self.file} for {', '.join(self._roles)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, self._arguments

    @property
    def roles(self) -> list[str]:
        """In file order. Wherever a role is wanted, its index here or its name will do."""
        return list(self._roles)

    @property
    def players(self) -> list[str]:
        """The roles but `random`."""
        return [role for role in self._roles if role != "random"]

    @property
    def start(self) -> State:
        return State(self, _native.initial_state(self._handle))

    def state(self, facts: Iterable[str]) -> State:
        """Any position, whether play can reach it or not."""
        if isinstance(facts, str):
            raise TypeError("facts must be a list of strings, not one string")
        return State(self, _native.state_from_facts(self._handle, list(facts)))

    @cached_property
    def numbering(self) -> Numbering:
        """That of play from the start. It builds a circuit when it is first needed."""
        return Numbering(self.start)

    @property
    def facts(self) -> list[str]:
        """Every fact that can occur. Its number is its index."""
        return self.numbering.facts

    @property
    def moves(self) -> list[list[str]]:
        """By role, every move that can occur. Its number is its index."""
        return self.numbering.moves

    def batch(self, games: int, *, seed: int = 1) -> Batch:
        return self.numbering.batch(games, seed=seed)

    def solve(self, *, seconds: float = 60, memory: int | None = None, depth: int | None = None, threads: int = 1,
              engine: Engine = "auto", seed: int = 1) -> Solution:
        """As State.solve, from the start."""
        return self.start.solve(seconds=seconds, memory=memory, depth=depth, threads=threads, engine=engine, seed=seed)

    def check(self, *, seconds: float = 10, memory: int | None = None, threads: int = 1, engine: Engine = "auto",
              seed: int = 1) -> CheckReport:
        """Looks for faults in the rules, by reading them and by playing."""
        machine = new_machine(self._handle, seconds=seconds, memory=memory, threads=threads, engine=engine, seed=seed)
        findings, exhaustive, states, figures = search(_native.check, machine, self.start._handle)
        return CheckReport(
            [Finding(**vars(diagnostic_for(*entry, self.file)),
                     notes=[diagnostic_for(*note, self.file) for note in notes],
                     moves=None if line is None else in_rows(line, len(self._roles)))
             for (entry, *notes), line in findings],
            exhaustive, states, json.loads(figures))

    def convert(self, syntax: Literal["prolog", "kif"]) -> str:
        """The rules in another syntax."""
        return _native.convert(self._machine, 1 + index_of("syntax", syntax, ("prolog", "kif")))

    @property
    def _machine(self) -> _native.Machine:
        if not hasattr(self._threads, "machine"):
            self._threads.machine = new_machine(self._handle)
        machine: _native.Machine = self._threads.machine
        return machine

    def _role(self, role: Role | None) -> int:
        if role is None:
            return self._roles.index(self.players[0]) if self.players else 0
        if isinstance(role, str):
            return index_of("role", role, self._roles)
        return within("role", role, 0, len(self._roles) - 1)

    def _state(self, handle: _native.State) -> State:
        return State(self, handle)


class State:
    """A set of facts. It never changes, and can be a key of a dictionary."""

    def __init__(self, game: Game, handle: _native.State) -> None:
        self.game = game
        self._handle = handle

    @property
    def facts(self) -> list[str]:
        """Sorted."""
        return _native.state_facts(self._handle)

    @property
    def terminal(self) -> bool:
        return _native.is_terminal(self.game._machine, self._handle)

    @property
    def goals(self) -> list[int]:
        """By role: the highest goal that the rules give here, or 0 if there is none."""
        return [_native.goal(self.game._machine, self._handle, role) for role in range(len(self.game._roles))]

    def legal(self, role: Role | None = None) -> list[str]:
        """The moves of a role, by default the first player. There are none if the state is terminal."""
        return _native.legal_moves(self.game._machine, self._handle, self.game._role(role))

    def step(self, *moves: str) -> State:
        """The next state, given a move for each role. Roles that have only one move may be left out together."""
        joint_move = list(moves) if len(moves) == len(self.game._roles) else self._complete(moves)
        return State(self.game, _native.next_state(self.game._machine, self._handle, joint_move))

    def _complete(self, moves: tuple[str, ...]) -> list[str]:
        if self.terminal:
            raise InvalidError("the game is over")
        legal = {role: self.legal(role) for role in self.game._roles}
        choosers = [role for role, options in legal.items() if len(options) != 1]
        if not choosers and len(moves) == 1:  # It is forced, and is given to the role that has it.
            choosers = [max(legal, key=lambda role: moves[0] in legal[role])]
        if len(moves) != len(choosers):
            raise InvalidError(f"give a move for every role, or for each of {choosers}")
        chosen = dict(zip(choosers, moves))
        return [chosen[role] if role in chosen else options[0] for role, options in legal.items()]

    def query(self, goal: str) -> list[dict[str, str]]:
        """The values of the variables in each answer to a goal, which is written in the rules' own syntax."""
        count, names, values = _native.query(self.game._machine, self._handle, goal)
        return [dict(zip(names, values[i * len(names):(i + 1) * len(names)])) for i in range(count)]

    def explain(self, goal: str) -> Explanation:
        """Why a goal holds, or why it does not. It is written in the rules' own syntax."""
        holds, reasons, text = _native.explain(self.game._machine, self._handle, goal)
        return Explanation(holds, reasons_for(reasons), text)

    def solve(self, *, seconds: float = 60, memory: int | None = None, depth: int | None = None, threads: int = 1,
              engine: Engine = "auto", seed: int = 1) -> Solution:
        """The best line from here, or the best found within the budgets. With 0 threads, it uses every core."""
        machine = new_machine(self.game._handle, seconds=seconds, memory=memory, depth=depth, threads=threads,
                              engine=engine, seed=seed)
        goals, line, proven, shortest, states, values, error = search(_native.solve, machine, self._handle)
        return Solution(goals or None, in_rows(line, len(goals)) if goals else None, proven, shortest, states,
                        values or None, error if values and error >= 0 else None)

    def hint(self, role: Role | None = None, *, seconds: float = 3, threads: int = 1, seed: int = 1) -> list[Hint]:
        """What each move of a role is worth, the best first. By default, of the first player that has a choice."""
        if role is None:
            role = max(self.game.players, key=lambda player: len(self.legal(player)) > 1, default=None)
        index = self.game._role(role)
        machine = new_machine(self.game._handle, seconds=seconds, threads=threads, seed=seed)
        rows = search(lambda machine, state: _native.hints(machine, state, index), machine, self._handle)
        return [Hint(move, value, proven, distance or None) for move, value, proven, distance in rows]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and other.game is self.game and other.facts == self.facts

    def __hash__(self) -> int:
        return hash(tuple(self.facts))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.game.state, (self.facts,)

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __repr__(self) -> str:
        return f"<ferry.State {' '.join(self.facts)}>"

    def __str__(self) -> str:
        return _native.draw(self.game._machine, self._handle)[0].rstrip("\n")

    def _repr_html_(self) -> str:
        return _notebook.state_html(*_native.draw(self.game._machine, self._handle)[1:])
