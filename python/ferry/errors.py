"""What goes wrong, and where in the rules."""

from __future__ import annotations

import os
from dataclasses import dataclass

Detail = tuple[str, str, int, int]  # Message, help, line and column. Line 0 is nowhere.

SEVERITIES = ("error", "warning", "note")


def placed(file: str | None, line: int | None, column: int | None, message: str, help: str | None) -> str:
    return (f"{file}:{line}:{column}: " if line else "") + message + (f"\nhelp: {help}" if help else "")


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a note about the rules. Lines and columns count from 1."""

    severity: str
    code: str
    message: str
    help: str | None
    file: str
    line: int | None
    column: int | None

    def __str__(self) -> str:
        return placed(self.file, self.line, self.column, f"{self.severity}: {self.message}", self.help)


def split_file(message: str, first: str) -> tuple[str, str]:
    """The library names any file but the first at the start of the message."""
    name, _, rest = message.removeprefix("in ").partition(": ")
    named = message.startswith("in ") and (name.startswith("<") or os.path.isfile(name))
    return (rest, name) if named else (message, first)


def diagnostic_for(severity: int, code: str, detail: Detail, file: str) -> Diagnostic:
    message, help, line, column = detail
    message, file = split_file(message, file)
    return Diagnostic(SEVERITIES[severity], code, message, help or None, file, line or None, column or None)


class Error(Exception):
    """`file`, `line` and `column` are a place in the rules, and `help` is the fix. Each is None if there is none."""

    help: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    game: int | None = None
    """The game of a batch that could not be stepped."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """All that was said of rules that did not load."""
    _report: str | None = None

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self._report or placed(self.file, self.line, self.column, self.message, self.help)


class InvalidError(Error, ValueError):
    """The rules, a move or another argument are wrong."""


class LimitError(Error):
    """A stated limit was passed."""


class StoppedError(Error):
    """The budget ran out before there was any answer."""


def exception_for(status: int, detail: Detail, file: str, game: int = -1) -> Error | MemoryError:
    """From a ferry_status and its ferry_error."""
    message, help, line, column = detail
    message, file = split_file(message, file)
    kind = {1: InvalidError, 2: LimitError, 4: StoppedError}.get(status)
    if kind is None:
        return MemoryError(message)
    error = kind(message)
    error.help = help or None
    error.game = game if game >= 0 else None
    if line:
        error.file, error.line, error.column = file, line, column
    return error


def load_failure(status: int, entries: list[tuple[int, str, Detail]], report: str, file: str) -> Error | MemoryError:
    error = exception_for(status, next(detail for severity, _, detail in entries if severity == 0), file)
    if isinstance(error, Error):
        error.diagnostics = tuple(diagnostic_for(*entry, file) for entry in entries)
        error._report = report.rstrip()
    return error
