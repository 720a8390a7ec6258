"""Whether a line says again what has been said."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pcqpr.core.words import words_of

LINES_COMPARED = 12
ECHO_OVERLAP = 0.6  # the share of a line's pairs of words that an echo has from one earlier line


def echoes(text: str, earlier: Sequence[str]) -> bool:
    """Whether a line mostly repeats the wording of an earlier one."""
    pairs = _word_pairs(text)
    return any(
        words_of(text) == words_of(other)
        or (len(pairs) > 2 and len(pairs & _word_pairs(other)) >= ECHO_OVERLAP * len(pairs))
        for other in earlier
    )


def asks_again(text: str, earlier: Sequence[str]) -> bool:
    """Whether a line puts a question that has been put before."""
    return not _questions(text).isdisjoint(q for line in earlier for q in _questions(line))


def _questions(text: str) -> set[tuple[str, ...]]:
    return {tuple(words_of(question)) for question in re.findall(r"[^.!?]+\?", text)}


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words_of(text)))
