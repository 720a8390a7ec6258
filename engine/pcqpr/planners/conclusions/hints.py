"""What the guide says after a learner's answer, before or in place of a new question."""

import re
from collections.abc import Sequence
from dataclasses import astuple

from pcqpr.events import Said
from pcqpr.goals import Conclusion
from pcqpr.planners.base import Move
from pcqpr.planners.conclusions.answers import key_words, polarity, reveals
from pcqpr.planners.conclusions.passage import passage_of
from pcqpr.text.words import BLANK, blanked

FEEDBACK = {"right": "Right.", "wrong": "Not quite.", "unknown": "That's all right."}


def hint(goal: Conclusion, asked: Said, misses: int) -> Move:
    """The same question made easier: first its sentence with a gap, then the answer's shape too."""
    passage = passage_of(goal.passage)
    if asked.evidence:
        sentence = passage.sentence_at(asked.evidence[0])
    else:
        sentence, _ = passage.support(asked.question, asked.answer)
    clue = f'The passage says: "{_gapped(sentence.text, asked, goal)}"'
    if misses > 1 and polarity(asked.answer) is None and len(asked.answer) > 2:
        words = asked.answer.split()
        clue += f" The answer has {len(words)} word{'s' * (len(words) > 1)}"
        clue += f' and starts with "{next((c for c in asked.answer if c.isalnum()), words[0][0])}".'
    return Move(
        "guide",
        f"{clue} {asked.question}",
        question=asked.question,
        answer=asked.answer,
        evidence=asked.evidence,
    )


def _gapped(sentence: str, asked: Said, goal: Conclusion) -> str:
    hidden: set[str] = set()
    for question, answer in ((asked.question, asked.answer), astuple(goal.final)):
        if polarity(answer) is None:
            sentence = blanked(answer.strip(" .,;:。"), sentence)
            if reveals(answer, question, sentence):
                hidden |= key_words(answer)
    sentence = re.sub(
        r"\w+(?:[,.]\d+|(?<=ty)-\w+)*",
        lambda w: BLANK if key_words(w[0]) & hidden else w[0],
        sentence,
    )
    return re.sub(rf"{BLANK}(\W+{BLANK})+", BLANK, sentence)


def feedback(goal: Conclusion, lines: Sequence[Said], next_question: str) -> str:
    """On the last answer. A missed one is told when the talk moves on, unless it is the goal."""
    if len(lines) < 2 or not lines[-1].verdict:
        return ""
    asked, verdict = lines[-2], lines[-1].verdict
    secret = asked.question == goal.final.question or reveals(
        goal.final.answer, goal.final.question, asked.answer
    )
    if verdict == "right" or next_question == asked.question:
        return FEEDBACK[verdict]
    if secret:
        return f"{FEEDBACK[verdict]} We will come back to that."
    return f"{FEEDBACK[verdict]} The answer is: {asked.answer.rstrip('.')}."
