"""What the environments for Gymnasium and PettingZoo share."""

from __future__ import annotations

import os

import numpy as np
from numpy.typing import NDArray

from ferry._machine import index_of, within
from ferry.batch import Batch, Numbering
from ferry.game import Game, load

NUMBERED_DEPTH = 1024


def numbering_for(game: Game | str | os.PathLike[str], max_steps: int, render_mode: str | None) -> Numbering:
    index_of("render_mode", render_mode, (None, "ansi"))
    loaded = game if isinstance(game, Game) else load(game)
    if within("max_steps", max_steps, 1, 2**31 - 1) <= NUMBERED_DEPTH:
        return loaded.numbering
    return Numbering(loaded.start, depth=max_steps)


def observation_width(numbering: Numbering, role: int) -> int:
    """A space cannot be empty, so a role that never sees anything observes a 0."""
    return len(numbering.observations[role]) or 1


def observations(batch: Batch, role: int) -> NDArray[np.int8]:
    seen = batch.observe(role)
    return seen.view(np.int8) if seen.size else np.zeros((len(batch), 1), np.int8)
