"""Load, play and solve games written in the Game Description Language. Terms are strings in prefix form."""

from ferry import _native
from ferry.batch import Batch, Numbering, Trajectories
from ferry.errors import Diagnostic, Error, InvalidError, LimitError, StoppedError
from ferry.game import Game, State, games, load, loads
from ferry.results import CheckReport, Explanation, Finding, Hint, Reason, Solution

__version__: str = _native.version

__all__ = [
    "Batch", "CheckReport", "Diagnostic", "Error", "Explanation", "Finding", "Game", "Hint", "InvalidError",
    "LimitError", "Numbering", "Reason", "Solution", "State", "StoppedError", "Trajectories",
    "games", "load", "loads",
]
