"""Model-written exercises for common words, better than those that a small model writes."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from pcqpr.core.targets import Target
from pcqpr.core.words import american, words_of
from pcqpr.files.locations import ASSETS

STAND_INS = ("someone", "something")


class Exercise(NamedTuple):
    """For one sense of a word."""

    part_of_speech: str
    meaning: str
    example: str
    questions: tuple[str, ...]
    """To be asked in this order."""


def exercises_for(target: Target) -> list[Exercise]:
    """The commonest sense comes first."""
    return next(filter(None, (_rows().get(_key(word)) for word in target.spellings)), [])


def _key(word: str) -> str:
    return " ".join(american(part) for part in words_of(word) if part not in STAND_INS)


@cache
def _rows() -> dict[str, list[Exercise]]:
    rows = defaultdict(list)
    for line in (ASSETS / "workbook.tsv").read_text("utf-8").splitlines():
        word, part, meaning, example, *questions = line.split("\t")
        rows[_key(word)].append(Exercise(part, meaning, example, tuple(questions)))
    return rows
