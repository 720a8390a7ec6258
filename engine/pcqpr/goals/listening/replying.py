"""The guide's reply: what it says to the person's message, with no goal."""

import math
import re
from typing import Any

from pcqpr.core.errors import ModelError
from pcqpr.core.events import Replying
from pcqpr.core.words import sentences_of
from pcqpr.goals.listening.notation import REFUSES, STAY, Parts, parsed
from pcqpr.goals.listening.prompts import GuideView
from pcqpr.goals.listening.reading import checked, weighed
from pcqpr.goals.listening.requests import wants_a_piece, wants_knowledge
from pcqpr.goals.planner import Turn

TEMPERATURE = 0.1
LONGEST_REPLY = 72  # tokens; a server also writes a question within them
ENOUGH_SAID = 0.01  # its chance of a cue at which small talk ends; a further sentence is often odd
WORTH_ASKING = 0.3  # the tuned model's chance of going on to a cue; it is lower after a goodbye
_QUESTION_BEGUN = re.compile(
    r"(?<=[.!]) (?:Wh(?:at|y|ich|ere|o)|How|Do|Did|Are|Is|Any|Have|Would)\b[^.!]*$"
)
_QUOTED = r'"[^"]*"'
_LABEL = re.compile(r"^\W*(?:You|Guide|Assistant)\W*:\s*", re.IGNORECASE)


async def reply_to(
    turn: Turn[Any],
    view: GuideView,
    *,
    show: bool = True,
    cue: str = "",
    reading: str = "",
    banned: tuple[str, ...] = (),
) -> Parts:
    """A served model goes on to a question, for `cue` if it can. A local one stops before its
    cue, which is then `STAY` if it meant to ask one. `reading` is one that is settled already."""
    scorer = turn.profile.scores_texts
    if scorer:
        reading = reading or await weighed(turn, view)
    # A refusal's topic is for the model to name.
    begins = f"({reading}{')' * (reading != REFUSES)}" if scorer and reading else ""
    heard = turn.lines[-1].text if turn.lines else ""
    performs, small_talk = wants_a_piece(heard), not (reading or wants_knowledge(heard))

    def tidied(text: str) -> Parts:
        text = _LABEL.sub("", text)
        return parsed(f"{begins} {text[1:-1] if re.fullmatch(_QUOTED, text) else text}")

    def stream(slot: int, text: str) -> None:
        reply = tidied(text).reply
        if reply := reply if performs else _QUESTION_BEGUN.sub("", reply):
            turn.emit(Replying(reply))

    request = view.request(
        cue and f"Use the cue [{cue}] if a natural question can obey it now, and else [stay].",
        temperature=TEMPERATURE,
        max_tokens=LONGEST_REPLY,
        seed=turn.seed(),
        begins=begins,
        never_begins="(",
        banned=banned,
        stop="[",
        stops_from=ENOUGH_SAID if view.tuned and small_talk else 1.0,
        multiline=True,
    )
    ((written, *_),) = await turn.generate([request], on_text=stream if show else None)
    parts = tidied(written.text)
    if not (performs and parts.reply.endswith("?")):  # a riddle is the whole message
        parts = _finished(parts, asks_next=written.text.endswith("["))
    if not parts.reply:
        raise ModelError("the model wrote nothing")
    if show:
        turn.emit(Replying(parts.reply))
    if view.tuned:  # a question that came without a cue is written again, and judged
        may_ask = not (performs or parts.reply.endswith("?"))
        asks = may_ask and bool(parts.cue or await _would_ask(turn, view, parts))
        parts = parts._replace(cue=STAY if asks else "", question="")
    if scorer and reading == REFUSES:
        return parts
    if not (scorer or reading):
        reading = await checked(turn, parts.reading)
    return parts._replace(reading=reading)


async def _would_ask(turn: Turn[Any], view: GuideView, said: Parts) -> bool:
    found = await turn.score([(view.request(begins=said.written), [" ["])])
    assert found
    return math.exp(found[0][0]) >= WORTH_ASKING


def _finished(parts: Parts, *, asks_next: bool) -> Parts:
    """Whatever the model left out or ran past, the reply is whole sentences before a question."""
    if parts.cue:
        return parts
    *before, last = sentences_of(parts.reply) or [""]
    if before and last.endswith("?"):
        return Parts(parts.reading, " ".join(before), STAY, last)
    if before and not re.search(r"[.!?…]\W*$", last):
        parts = parts._replace(reply=" ".join(before))
    return parts._replace(cue=STAY) if asks_next and not last.endswith("?") else parts
