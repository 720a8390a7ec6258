"""The talk as the guide's own chat, with real roles. What changes from one request to the next
comes last, so that all of a turn's requests, and the next turn's, share a cached prefix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pcqpr.core.events import Said
from pcqpr.core.words import one_line, sentences_of
from pcqpr.goals.listening.memory import remembered
from pcqpr.goals.listening.notation import STAY, Parts
from pcqpr.goals.planner import Turn
from pcqpr.models.base import Message, Request

INSTRUCTIONS = """\
You are good company in a casual text chat. You are a program with no body or past, and say so \
only when asked about yourself. Each message of yours is a brief, plain, specific response to \
what the person just said, then a cue in square brackets, then one short question. In the \
response, answer what they ask, do what they request, take corrections, and remember what they \
told you.

Begin with a tag only in these cases: (sad) for real bad news; (danger) if they may be in danger, \
and then answer with care; (refuses TOPIC) if they do not want a topic; (quiet) if they want no \
more questions. Grumbling and hyperbole get no tag.

Use the cue [stay], a follow-up on their own topic, unless you are given another. [link: X] grows \
from what they said and uses the word X. [new topic: X] changes the subject openly. [remark: X] \
links to X with a statement. [drop: X] says that X was the word you were heading for, and \
offers to change it.

Examples from other chats:

Person: just moved house, boxes everywhere
You: Moving is so much work. [link: garden] Does the new place have a garden?
Person: a tiny one. whats easy to grow
You: Herbs are hard to kill, especially mint. [stay] Does it get much sun?

Person: no i said i teach MATHS
You: Sorry, maths, my mistake. [stay] What age do you teach?
Person: id rather not talk about work
You: (refuses work) Of course. [new topic: travel] On another note, do you travel much?

Person: this heat is killing me. what did you have for dinner?
You: Nothing, as I'm a program. I hope it cools down soon. [stay] How are you keeping cool?

Person: we had to put our rabbit down today
You: (sad) I'm so sorry, losing a pet really hurts. [stay] Would you like to talk about it?

Person: enough questions, tell me a joke
You: (quiet) I tried to write a book about glue, but I got stuck."""

FOR_THE_ADAPTER = (
    "You are pcqpr, a warm, attentive friend in a casual text chat. You are a program, an AI bot, "
    "with no body, place or past. Reply directly to the last message in one or two short, natural "
    "sentences, and keep in mind what the person has told you."
)
"""A model that was tuned on the notation needs no word of it."""

SHORTEST_WINDOW, WINDOW_STEP = 12, 16  # lines; the window moves in steps, so that the cache holds
LONGEST_LINE = 600  # characters
FACTS_KEPT = 24
FACTS_RECALLED, RECALL_COSINE = 3, 0.3
GREETING = "Hi"
"""Stands before a talk that the guide began."""


def shortened(text: str) -> str:
    half = LONGEST_LINE // 2
    return text if len(text) <= LONGEST_LINE else f"{text[:half]} ... {text[-half:]}"


@dataclass(frozen=True)
class GuideView:
    messages: tuple[Message, ...]
    tuned: bool

    def request(self, instruction: str = "", **options: Any) -> Request:
        last = [Message("system", instruction)] if instruction else []
        return Request((*self.messages, *last), fixed=1, as_guide=self.tuned, **options)

    def after(self, said: Parts) -> "GuideView":
        return replace(self, messages=(*self.messages, Message("assistant", said.written)))


async def guide_view(turn: Turn[Any]) -> GuideView:
    lines, tuned = turn.lines, turn.profile.guide is not None
    first = max(0, len(lines) - SHORTEST_WINDOW) // WINDOW_STEP * WINDOW_STEP
    talk = [_message(line) for line in lines[first:]]
    if not talk or talk[0].role == "assistant":
        talk.insert(0, Message("user", GREETING))
    earlier = _earlier_facts(lines[:first])
    half = FACTS_KEPT // 2
    standing = [
        *(f"Note: {one_line(note)}" for note in turn.notes),
        *dict.fromkeys([*earlier[:half], *earlier[-half:]]),
    ]
    if recalled := await _recalled(turn, earlier[half:-half]):
        talk.insert(-1, Message("system", "\n".join(recalled)))
    if standing:
        talk.insert(0, Message("system", "\n".join(standing)))
    return GuideView((Message("system", FOR_THE_ADAPTER if tuned else INSTRUCTIONS), *talk), tuned)


def _message(line: Said) -> Message:
    if line.speaker == "partner":
        return Message("user", shortened(line.text))
    return Message("assistant", shortened(_parts(line).written))


def _parts(line: Said) -> Parts:
    if line.reply:
        question = line.text.removeprefix(line.reply).strip() if line.cue else ""
        return Parts(line.reading, line.reply, line.cue, question)
    *before, last = sentences_of(line.text) or [""]  # a line of another planner's
    if before and last.endswith("?"):
        return Parts(line.reading, " ".join(before), STAY, last)
    return Parts(line.reading, line.text)


def _earlier_facts(lines: Sequence[Said]) -> list[str]:
    memory = remembered(lines)
    return [
        *(f"Earlier the person said: {fact}" for fact in memory.person),
        *(f"Earlier you said: {fact}" for fact in memory.guide),
        *(f"The person does not want to talk about {topic}." for topic in memory.refused),
    ]


async def _recalled(turn: Turn[Any], facts: Sequence[str]) -> list[str]:
    """Of the facts for which there is no room, those that bear on the last message."""
    if not facts:
        return []
    message, *vectors = await turn.embed([turn.lines[-1].text, *facts])
    ranked = sorted(zip((float(v @ message) for v in vectors), facts, strict=True), reverse=True)
    return [fact for cosine, fact in ranked[:FACTS_RECALLED] if cosine >= RECALL_COSINE]
