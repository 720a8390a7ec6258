"""Reading training files, and laying their rows out in the script format."""

import json
import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pcqpr.errors import InputError
from pcqpr.models import script
from pcqpr.text.files import read_text
from pcqpr.text.words import content_words, lemma, mentions

MAX_FILE_BYTES = 200_000_000
WINDOW = 5  # utterances; a plan is rarely longer

T = TypeVar("T")
Piece = tuple[str, bool]
"""A stretch of script, and whether the model should learn to write it."""


@dataclass(frozen=True)
class Dialogue:
    utterances: list[str]
    subgoals: list[str]
    """One for each utterance, or "". A line that lacks its subgoal is a clue for it."""

    def pieces(self, rng: random.Random) -> list[Piece]:
        """Cues come and go at random, since the past has none when the model is used."""
        target = next((word for word in reversed(self.subgoals) if word), "")
        pieces: list[Piece] = []
        for i, (text, subgoal) in enumerate(zip(self.utterances, self.subgoals, strict=True)):
            pieces.append((script.speaker(i), False))
            if subgoal and not mentions(subgoal, text):
                pieces.append((script.clue(subgoal), False))
            elif subgoal and (subgoal == target or rng.random() < 0.8):
                asks = text.endswith("?") and rng.random() < 0.7
                pieces += [(script.toward(target, asks=asks), False), (f" {subgoal}:", True)]
            elif i == 0 and re.match(r"(?i)(hi|hey|hello)\b\W+how.*\?$", text):
                pieces += [(script.GREETING, False), (script.spoken(text), True)]
                continue
            else:
                pieces.append((script.PLAIN, False))
            if i == 0 and rng.random() < 0.5:
                text = text.lower()
            pieces.append((script.spoken(text), i > 0))
        return pieces


@dataclass(frozen=True)
class Reading:
    text: str
    pairs: list[tuple[str, str]]

    def pieces(self, rng: random.Random) -> list[Piece]:
        """Teaches both ways round: to ask for an answer, and to answer a question."""
        pieces: list[Piece] = [(script.field("Text", self.text), False)]
        for question, answer in rng.sample(self.pairs, len(self.pairs)):
            fields = [("Answer", answer), ("Question", question)]
            for name, text in fields if rng.random() < 0.65 else reversed(fields):
                pieces += [(script.field(name), False), (script.spoken(text), True)]
        return pieces


Example = Dialogue | Reading


def read_examples(path: Path) -> list[list[Example]]:
    """The examples of each row, kept together so that held-out rows share nothing with the rest."""
    return read_rows(path, _examples)


def read_rows(path: Path, parse: Callable[[Any], T]) -> list[T]:
    rows = []
    for number, line in enumerate(read_text(path, max_bytes=MAX_FILE_BYTES).split("\n"), 1):
        if line.strip():
            try:
                rows.append(parse(json.loads(line)))
            except (ValueError, TypeError) as error:
                raise InputError(f"{path}, line {number}: {error}") from None
    return rows


def _examples(row: Any) -> list[Example]:
    match row:
        case {"text": str(text), "pairs": [_, *_] as pairs}:
            if any(len(texts(pair)) != 2 for pair in pairs):
                raise ValueError('each of "pairs" must be [question, answer]')
            return [Reading(text, [(question, answer) for question, answer in pairs])]
        case {"utterances": [_, _, *_] as utterances, "subgoals": subgoals}:
            if len(texts(subgoals)) != len(texts(utterances)):
                raise ValueError('"subgoals" must have one entry for each utterance')
            return [Dialogue(utterances, subgoals)]
        case {"utterances": [_, _, *_] as utterances}:
            starts = range(0, len(texts(utterances)) - 1, WINDOW - 1)
            return [_with_keywords(utterances[start : start + WINDOW]) for start in starts]
    raise ValueError('expected {"utterances": [...]} with at least two utterances')


def texts(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError("expected a list of strings")
    return values


def _with_keywords(utterances: list[str]) -> Dialogue:
    """Takes the rarest new word of each line as its subgoal, typos aside."""
    from wordfreq import zipf_frequency

    seen: set[str] = set()
    subgoals = []
    for text in utterances:
        new = {lemma(word) for word in content_words(text)} - seen
        rated = sorted((zipf_frequency(word, "en"), word) for word in new if mentions(word, text))
        subgoals.append(next((word for zipf, word in rated if 2.3 < zipf < 5.3), ""))
        seen |= new
    return Dialogue(utterances, ["", *subgoals[1:]])
