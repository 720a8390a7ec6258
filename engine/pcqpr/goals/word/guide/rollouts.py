"""Imagining the rest of a chat, with no model: a guess at how a partner takes each lead.

A rollout's value is the chance that every later line is sound, less a little for each turn.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Guesses:
    """What is expected of a partner and of the guide's later lines."""

    takes_up: float = 0.7
    """The chance that the partner goes along with a lead."""
    after_a_miss: float = 0.5
    """What is left of the next link's chance when they do not."""
    open_change: float = 0.66
    """The chance that an open change of subject is sound, once a topic has had its turn."""
    grace: float = 0.85
    """The worth of such a change beside a bridge from what the person said."""
    patience: float = 0.9
    """What is left of a path's value after each further turn, whose reply may go wrong too."""
    blunt: float = 0.3
    """The chance that changing the subject straight to the target is sound."""


GUESSES = Guesses()


@dataclass(frozen=True)
class Prospect:
    turns_left: int
    """The guide's, after the line in hand."""
    fallbacks: Sequence[float]
    """The last link's chance from each situation that the guide could turn to, best first."""

    def after(self, links: Sequence[float], rng: random.Random) -> float:
        """After a line with these links still to go to the target. With none, it has arrived."""
        return self._follow(links, self.fallbacks, self.turns_left, rng)

    def after_staying(self, rng: random.Random) -> float:
        return self._start_again(self.fallbacks, self.turns_left, rng)

    def _follow(
        self, links: Sequence[float], others: Sequence[float], turns: int, rng: random.Random
    ) -> float:
        if not links:
            return 1.0
        if turns < len(links):
            return self._start_again(others, turns, rng)
        taken = rng.random() < GUESSES.takes_up
        chance = links[0] * (1 if taken else GUESSES.after_a_miss)
        going_on = GUESSES.patience * chance * self._follow(links[1:], others, turns - 1, rng)
        rest = [other for other in others if other != links[-1]]
        return max(going_on, self._start_again(rest, turns, rng))

    def _start_again(self, fallbacks: Sequence[float], turns: int, rng: random.Random) -> float:
        if turns < 1:
            return 0.0
        change = GUESSES.patience * GUESSES.grace
        if turns < 2 or not fallbacks:
            return change * GUESSES.blunt
        onward = self._follow(fallbacks[:1], fallbacks[1:], turns - 1, rng)
        return change * max(GUESSES.blunt, GUESSES.open_change * onward)
