"""What each side has said of themselves, and what the person has refused.

It follows from the lines alone, so it survives a resume and obeys an undo.
"""

from collections.abc import Sequence

from pcqpr.core.events import Remembered, Said
from pcqpr.core.words import content_words, sentences_of, words_of
from pcqpr.goals.listening.notation import QUIET, REFUSES

LONGEST_FACT = 160  # characters
QUIET_LINES = 3  # the guide's lines without a question, after the person asked for none
_SELF = frozenset("i im i'm ive i've i'd i'll my me mine myself we we're we've our us".split())
_PLEASANTRIES = frozenset(
    "sorry glad hope hear happy good fine great know think mean see bet guess love mistake".split()
)


def remembered(lines: Sequence[Said]) -> Remembered:
    facts: dict[str, list[str]] = {"partner": [], "guide": []}
    for before, line in zip([None, *lines], lines, strict=False):
        own = [sentence for sentence in sentences_of(line.text) if _is_about_self(sentence)]
        if not own and line.speaker == "partner" and before:
            own = _answer(before.text, line.text)
        facts[line.speaker] += (fact[:LONGEST_FACT] for fact in own)
    person, guide = (tuple(dict.fromkeys(own)) for own in facts.values())
    return Remembered(person, guide, refused_topics(lines))


def _is_about_self(sentence: str) -> bool:
    informative = set(content_words(sentence)) - _SELF - _PLEASANTRIES
    # People leave marks out, as in "im vegan what should i cook", so only "?" rules one out.
    return (
        bool(informative)
        and not sentence.endswith("?")
        and not _SELF.isdisjoint(words_of(sentence))
    )


def _answer(asked: str, reply: str) -> list[str]:
    """A bare answer to a question about the person, such as "a nurse", with that question."""
    question = (sentences_of(asked) or [""])[-1]
    personal = question.endswith("?") and not {"you", "your"}.isdisjoint(words_of(question))
    answer = (sentences_of(reply) or ["?"])[0]
    informative = content_words(answer) or words_of(answer)[:1] in (["yes"], ["no"])
    return [f"{question} {answer}"] if personal and informative and "?" not in answer else []


def refused_topics(lines: Sequence[Said]) -> tuple[str, ...]:
    readings = (line.reading.partition(" ") for line in lines)
    return tuple(dict.fromkeys(topic for kind, _, topic in readings if kind == REFUSES and topic))


def last_asked_nothing(lines: Sequence[Said]) -> bool:
    """Whether the guide's line before the person's last one ended without a question."""
    return len(lines) > 1 and not lines[-2].text.endswith("?")


def wants_no_questions(lines: Sequence[Said]) -> bool:
    return any(line.reading == QUIET for line in lines[-2 * QUIET_LINES :])
