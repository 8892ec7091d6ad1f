"""What searches and the checker give back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeVar

from ferry.errors import Diagnostic

Item = TypeVar("Item")


def in_rows(items: list[Item], width: int) -> list[list[Item]]:
    return [items[start:start + width] for start in range(0, len(items), width)]


@dataclass(frozen=True)
class Solution:
    goals: list[int] | None
    """By role. None if no line to a terminal state was found."""
    line: list[list[str]] | None
    """By step, then role."""
    proven: bool
    """No better goal exists or, when roles take turns, this is best play."""
    shortest: bool
    """No shorter line reaches these goals."""
    states: int
    """How many were visited."""
    values: list[float] | None
    """With chance, percepts or simultaneous moves: the expected goal of each player, under the strategy found."""
    value_error: float | None
    """A proven bound on how far any of those is from the game's value."""


@dataclass(frozen=True)
class Hint:
    move: str
    value: float
    """The role's goal after best play or, where the search left off, an estimate."""
    proven: bool
    """No deeper search could change the value."""
    distance: int | None
    """The moves that best play takes to end, this one included, if that is proven."""


@dataclass(frozen=True)
class Finding(Diagnostic):
    notes: list[Diagnostic]
    moves: list[list[str]] | None
    """The line of play that shows it, by step and then role, if it was met in play."""


@dataclass(frozen=True)
class CheckReport:
    findings: list[Finding]
    exhaustive: bool
    """Every state that play can reach was seen."""
    states: int
    json: dict[str, Any] = field(repr=False)
    """All that `ferry check --json` prints."""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


@dataclass(frozen=True)
class Reason:
    text: str
    holds: bool | None
    """None for a heading or a note."""
    remark: str | None
    line: int | None
    """Of the rule that it names."""
    unfinished: bool
    """There is more to say about it: explain its text to go on."""
    reasons: list[Reason]


def reasons_for(rows: list[tuple[Any, ...]]) -> list[Reason]:
    return [Reason(text, holds, remark or None, line or None, unfinished, reasons_for(reasons))
            for text, holds, remark, line, unfinished, reasons in rows]


@dataclass(frozen=True)
class Explanation:
    holds: bool
    reasons: list[Reason]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text.rstrip("\n")
