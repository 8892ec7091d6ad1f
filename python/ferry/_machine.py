"""Machines with their options, and searches that Ctrl-C can end."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Literal, TypeVar

from ferry import _native
from ferry.errors import InvalidError

Engine = Literal["auto", "rules", "circuit"]
ENGINES: tuple[Engine, ...] = ("auto", "rules", "circuit")

Result = TypeVar("Result")


def index_of(name: str, value: object, choices: Sequence[object]) -> int:
    if value not in choices:
        raise InvalidError(f"there is no {name} {value!r}: choose from {', '.join(map(repr, choices))}")
    return choices.index(value)


def within(name: str, value: int, least: int, most: int) -> int:
    if not least <= operator.index(value) <= most:
        raise InvalidError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def checked_seed(seed: int) -> int:
    return within("seed", seed, 0, 2**64 - 1)


def new_machine(game: _native.Game, *, engine: Engine = "auto", threads: int = 1, seed: int = 1,
                depth: int | None = None, seconds: float | None = None, memory: int | None = None) -> _native.Machine:
    if seconds is not None and not seconds > 0:
        raise InvalidError(f"seconds must be above 0, not {seconds}")
    return _native.new_machine(
        game, index_of("engine", engine, ENGINES), within("threads", threads, 0, 1024), checked_seed(seed),
        0 if depth is None else within("depth", depth, 1, 2**31 - 1), seconds or 0,
        0 if memory is None else within("memory", memory, 1, 2**63 - 1))


def search(call: Callable[[_native.Machine, _native.State], Result], machine: _native.Machine,
           state: _native.State) -> Result:
    """Only the main thread hears signals, and within a search it might be waiting for the others. So it waits here."""
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(call, machine, state)
            while wait([future], timeout=0.05).not_done:  # A signal that comes just before a wait does not end it.
                pass
            return future.result()
        finally:
            _native.cancel(machine)
