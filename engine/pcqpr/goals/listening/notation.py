"""How a guide's message is written for the model:

    (refuses work) Of course, let's leave it. [new topic: travel] Where would you go for a week?

An optional reading of the person's message comes first, then the reply, a cue, and the question
written for that cue. The person sees only the reply and the question. A cue costs a few tokens
where an instruction would cost thirty, and all the cues of a turn share what comes before them.
"""

import re
from typing import NamedTuple

DANGER, SAD, REFUSES, QUIET = READINGS = "danger", "sad", "refuses", "quiet"
STAY, LINK, NEW_TOPIC, REMARK, DROP = "stay", "link", "new topic", "remark", "drop"
DECLINED = " -"
"""Follows a cue that no natural question could obey."""

_READING = re.compile(r"\s*\(([^()]{0,40})(?:\)|$)\s*")
STRAY_READING = re.compile(rf"(?i)\((?:{'|'.join(READINGS)})\b[^()]*\)?")
_CUE = re.compile(r"\[([^][]*)\]?")


class Parts(NamedTuple):
    reading: str = ""
    reply: str = ""
    cue: str = ""
    question: str = ""

    @property
    def written(self) -> str:
        """As the model has it."""
        reading, cue = self.reading and f"({self.reading})", self.cue and f"[{self.cue}]"
        return " ".join(filter(None, (reading, self.reply, cue, self.question)))

    @property
    def spoken(self) -> str:
        """As the person has it."""
        return f"{self.reply} {self.question}".strip()


def cue_for(kind: str, topic: str = "") -> str:
    words = re.sub(r"[][]", " ", topic).split()
    return " ".join([f"{kind}:", *words]) if words else kind


def parsed(text: str) -> Parts:
    """What a model wrote, or has written so far."""
    reading = ""
    if found := _READING.match(text):
        words = found[1].lower().replace(":", " ").split()
        reading = " ".join(words) if words and words[0] in READINGS else ""
        text = text[found.end() :]
    if found := _CUE.match(text.lstrip()):  # a small model may put the cue before its reply
        text = text.lstrip()[found.end() :]
    reply, cue, question = [*_CUE.split(STRAY_READING.sub("", text)), "", ""][:3]
    return Parts(reading, *(" ".join(part.split()) for part in (reply, cue, question)))
