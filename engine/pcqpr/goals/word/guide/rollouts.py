"""Imagining the rest of a chat, with no model: a guess at how a partner takes each lead.

A rollout's value is the chance that every later line is sound, less a little for each turn.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Guesses:
    """What is expected of a partner and of the guide's later lines. All but `grace` are shares that
    benchmarks/listening/fitting.py counts in chats with another model."""

    takes_up: float = 0.27
    """The chance that the partner goes along with a lead."""
    patience: float = 0.8
    """What is left of a path's value after each further turn, whose reply may go wrong too."""
    open_change: float = 0.57
    """The chance that an open change of subject is sound, once a topic has had its turn."""
    grace: float = 0.65
    """The worth of such a change beside a bridge from what the person said."""


GUESSES = Guesses()


def imagined(links: Sequence[float], turns: int, rng: random.Random) -> float:
    """The value of what follows a line, with these links still to go to the target and these turns
    left. With no links, it has arrived."""
    if not links:
        return 1.0
    if turns < len(links) or rng.random() >= GUESSES.takes_up:
        return by_a_change(turns)
    onward = GUESSES.patience * links[0] * imagined(links[1:], turns - 1, rng)
    return max(onward, by_a_change(turns))


def by_a_change(turns: int) -> float:
    """The value of arriving in the next line by openly changing the subject."""
    return GUESSES.patience * GUESSES.grace * GUESSES.open_change if turns else 0.0
