"""What common words mean and where they come up, which a small model often does not know."""

from dataclasses import dataclass
from functools import cache

from pcqpr.locations import EMBEDDED
from pcqpr.text.words import inflections, lemma, one_line


@dataclass(frozen=True)
class Entry:
    word: str
    meaning: str
    phrases: dict[str, str]
    """How people use the word, by the topic of an everyday scene."""


def look_up(word: str) -> Entry | None:
    """The entry of a word, or else of another of its forms."""
    rows, word = _rows(), one_line(word).lower()
    for form in (word, lemma(word), *sorted(inflections(word))):
        if form in rows:
            meaning, *uses = rows[form].split("\t")
            return Entry(form, meaning, dict(zip(uses[::2], uses[1::2], strict=True)))
    return None


@cache
def _rows() -> dict[str, str]:
    lines = (EMBEDDED / "phrasebook.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t", 1) for line in lines)
