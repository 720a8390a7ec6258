"""What is known of a listed word, in the sense that the list means."""

import re
from dataclasses import dataclass, field

from pcqpr.core.phrases import parts_of_speech
from pcqpr.core.targets import Target, part_of_speech_in
from pcqpr.goals.word_list.goal import ListedWord
from pcqpr.goals.word_list.workbook import Exercise, exercises_for
from pcqpr.graph.phrasebook import WordUsage, look_up
from pcqpr.models.base import Embedder

SAME_SENSE = 0.33
"""The cosine of two meanings from which they are taken for the same sense. It is low because a list
often gives one synonym, such as "delicate" for "easily broken"."""
MEANING_CHARS = 200
"""As much of a meaning as a prompt or a clue takes."""


@dataclass(frozen=True)
class Sense:
    target: Target
    meaning: str = ""
    part_of_speech: str = ""
    example: str = ""
    phrases: dict[str, str] = field(default_factory=dict, compare=False)
    """From the phrasebook: how people use the word, by everyday situation."""
    questions: tuple[str, ...] = ()
    """From the workbook."""

    @property
    def word(self) -> str:
        return self.target.word

    @property
    def described(self) -> str:
        """For a prompt, such as "book (verb: reserve a seat)"."""
        about = ": ".join(filter(None, [self.part_of_speech, self.meaning]))
        return f"{self.word} ({about})" if about else self.word

    @property
    def usage(self) -> WordUsage | None:
        return WordUsage(self.word, self.meaning, self.phrases) if self.meaning else None


def sense_of(listed: ListedWord, embedder: Embedder) -> Sense:
    """The phrasebook and the workbook know the commonest senses, so they are used only where the
    list agrees."""
    target, meaning = listed.target, listed.meaning
    part = target.part_of_speech
    if (label := re.match(r"\(([^()]*)\)\s*", meaning)) and part_of_speech_in(label[1]):
        part, meaning = part_of_speech_in(label[1]), meaning[label.end() :]
    if len(meaning) > MEANING_CHARS:
        meaning = meaning[:MEANING_CHARS].rpartition(" ")[0] + "…"
    meaning = meaning or target.note
    entry = look_up(target.word)
    if entry and meaning:
        listed_sense, usual = embedder.embed([meaning, entry.meaning])
        entry = entry if listed_sense @ usual >= SAME_SENSE else None
    elif entry and part and len(parts_of_speech(entry.word) & {"NOUN", "VERB", "ADJ"}) > 1:
        entry = None
    exercise = _exercise(target, part, meaning, embedder) or Exercise(part, "", "", ())
    meaning = meaning or exercise.meaning or (entry.meaning if entry else "")
    example, phrases = listed.example or exercise.example, entry.phrases if entry else {}
    return Sense(target, meaning, part, example, phrases, exercise.questions)


def _exercise(target: Target, part: str, meaning: str, embedder: Embedder) -> Exercise | None:
    found = [each for each in exercises_for(target) if part in ("", each.part_of_speech)]
    if not (found and meaning):
        return next(iter(found), None)
    listed, *own = embedder.embed([meaning, *(each.meaning for each in found)])
    cosine, nearest = max(zip((float(listed @ vector) for vector in own), found, strict=True))
    return nearest if cosine >= SAME_SENSE else None
