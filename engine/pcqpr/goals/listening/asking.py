"""The second half of the guide's message: questions for each cue, and how good they are."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pcqpr.core.words import mentions, one_line
from pcqpr.goals.listening.notation import (
    DECLINED,
    DROP,
    LINK,
    NEW_TOPIC,
    REMARK,
    STAY,
    STRAY_READING,
    Parts,
)
from pcqpr.goals.listening.prompts import GuideView
from pcqpr.goals.listening.repeats import LINES_COMPARED, asks_again
from pcqpr.goals.planner import Turn
from pcqpr.models.base import Reply, Request

if TYPE_CHECKING:
    from pcqpr.models.local.critic import Critic

TEMPERATURE = 0.55
LONGEST_QUESTION = 26  # tokens
DRAFTS_TOGETHER = 6  # a tuned model writes these in little more than twice the time of one
MOST_FOR_A_CUE = 4
STRICTNESS = {STAY: 1.5, LINK: 3.4, NEW_TOPIC: 1.1}
"""The power that turns a rating into the chance that a reader finds the question sound.
benchmarks/listening/fitting.py fits it to the critic, and it serves for a model's own marks too."""
TOP_MARK = 9
UNMARKED = ("6", "9")  # a model that leaves its marks out is seldom one that writes well
LISTING = (
    "Your last message still needs its ending. For each task, write one short, natural sentence "
    f"to the person, with no cue. After it, mark from 0 to {TOP_MARK} how well it follows what "
    "they said (under 3 if a word is wedged in), and its tact. The form is:\n"
    "1. Do you go there often? | 7 9\nTasks:"
)
_TASKS = {
    STAY: "A follow-up question on their own topic.",
    LINK: "A question that grows from what they said. {using}",
    NEW_TOPIC: "A few words that openly change the subject, and a question. {using}",
    REMARK: "A statement that grows from what they said. {using}",
    DROP: 'Say that "{topic}" was the word you were heading for, and offer to change it.',
}
_ABOUT_THE_TASK = re.compile(
    rf"{STRAY_READING.pattern}|\b(?:use the (?:word|idea)|grows from|this (?:response|question))\b"
)
_LISTED = re.compile(
    r"(?m)^[ *]*(?:(\d+)[.):])? *(?:\[.*?\])?(?:[^|\n:]*(?i:sentence|follow-up[ a-z]*):)?"
    r"([^|\n]*?\?|[^|\n]+)(?:[^\d\n]*(\d)[^\d\n]+(\d))?"
)


@dataclass(frozen=True)
class Question:
    cue: str
    text: str
    follows: float | None = None
    """None if nothing has judged it."""
    tact: float = 1.0
    features: Any = field(default=None, compare=False)
    """What the critic read, from which a new one can be fitted."""


class Asker:
    """For one turn, once its reply is written."""

    def __init__(self, turn: Turn[Any], view: GuideView, said: Parts) -> None:
        self._turn, self._view, self._said = turn, view, said
        self._written = {said.cue: said.question} if said.question else {}
        self._fits: dict[str, float] = {}

    async def fits(self, cues: Sequence[str]) -> list[float] | None:
        """The chance that a natural question can obey each cue, from a model that was taught to
        decline the others. It costs a few tokens a cue, and nothing is written."""
        if not self._view.tuned:
            return None
        found = await self._turn.score([(self._request(cue), [DECLINED]) for cue in cues])
        assert found
        fits = [1 - math.exp(declined) for (declined,) in found]
        self._fits.update(zip(cues, fits, strict=True))
        return fits

    async def questions(self, cues: Sequence[str]) -> dict[str, list[Question]]:
        """There are none for a cue that the model declined."""
        wanted = [cue for cue in cues if cue not in self._written]
        write = self._sampled if self._view.tuned else self._listed
        found = await write(wanted) if wanted else []
        found += [Question(cue, self._written.pop(cue)) for cue in cues if cue not in wanted]
        return {cue: [q for q in found if q.cue == cue and _is_whole(q.text)] for cue in cues}

    async def best(self, cue: str) -> str:
        """Empty if the model declined, or would only ask again what has been asked."""
        earlier = self._turn.utterances[-LINES_COMPARED:]
        own = [q for q in (await self.questions([cue]))[cue] if not asks_again(q.text, earlier)]
        return max(own, key=lambda question: question.follows or 0.0).text if own else ""

    async def _sampled(self, cues: Sequence[str]) -> list[Question]:
        """The likeliest question for each cue, and some others."""
        others = min(MOST_FOR_A_CUE, math.ceil(DRAFTS_TOGETHER / len(cues))) - 1
        ways = [(0.0, 1), (TEMPERATURE, others)][: 1 + bool(others)]
        requests = [
            (cue, replace(self._request(cue), temperature=temperature, samples=samples))
            for temperature, samples in ways
            for cue in cues
        ]
        responses = await self._turn.generate([request for _, request in requests], show=True)
        written = zip(requests, responses, strict=True)
        return [self._rated(cue, reply) for (cue, _), own in written for reply in own]

    def _request(self, cue: str) -> Request:
        owns_up = cue.startswith(DROP)
        return self._view.request(
            begins=self._said._replace(cue=cue, question=_opening(cue)).written,
            never_begins=DECLINED,
            max_tokens=LONGEST_QUESTION * (2 if owns_up else 1),
            seed=self._turn.seed(),
            stop="?",
        )

    def _rated(self, cue: str, reply: Reply) -> Question:
        guide, text = (
            self._turn.profile.guide,
            one_line(f"{_opening(cue)} {reply.text}").lstrip("–— "),
        )
        if guide is None or reply.features is None:
            return Question(cue, text)
        critic, seen = _critic(guide), critic_features(reply, cue, self._fits.get(cue, 1.0))
        follows = _chance_of_being_sound(cue, critic.rate(seen)) if critic else None
        return Question(cue, text, follows, features=seen)

    async def _listed(self, cues: Sequence[str]) -> list[Question]:
        """One call writes them all, and marks them."""
        tasks = "\n".join(f"{n}. {_in_words(cue)}" for n, cue in enumerate(cues, 1))
        request = self._view.after(self._said._replace(cue="", question="")).request(
            f"{LISTING}\n{tasks}",
            temperature=TEMPERATURE,
            max_tokens=(LONGEST_QUESTION + 8) * len(cues),
            seed=self._turn.seed(),
            multiline=True,
        )
        ((reply, *_),) = await self._turn.generate([request], show=True)
        lines, found = _LISTED.findall(reply.text), []
        for number, cue in enumerate(cues, 1):
            topic = cue.partition(": ")[2]
            for n, text, *marks in lines:
                # A model that does not number its lines is known by the words that they use.
                if n == str(number) or (not n and (not topic or mentions(topic, text))):
                    follows, tact = (int(m) / TOP_MARK for m in (marks if all(marks) else UNMARKED))
                    follows = _chance_of_being_sound(cue, follows)
                    found.append(Question(cue, text.strip(' "*'), follows, tact))
                    break
        return [question for question in found if not _ABOUT_THE_TASK.search(question.text)]


def _chance_of_being_sound(cue: str, rating: float) -> float:
    return float(rating ** STRICTNESS.get(cue.partition(":")[0], STRICTNESS[LINK]))


def _opening(cue: str) -> str:
    """Left to itself, a small model hides that the refused topic was its target."""
    kind, _, topic = cue.partition(": ")
    return f'I was actually heading for the word "{topic}". Shall we' if kind == DROP else ""


def _in_words(cue: str) -> str:
    kind, _, topic = cue.partition(": ")
    using = (
        f'Use the word "{topic}".'
        if " " not in topic
        else f'Use the idea "{topic}", with its nouns.'
    )
    return _TASKS[kind].format(using=using, topic=topic)


def critic_features(reply: Reply, cue: str, fit: float) -> Any:
    """The model's inner state as it wrote a question, the kind of cue, and how ready it was."""
    assert reply.features is not None
    kinds = [cue.startswith(kind) for kind in (STAY, NEW_TOPIC)]
    return np.append(reply.features, np.array([*kinds, fit, math.log(max(fit, 0.01))], np.float32))


@cache
def _critic(folder: Path) -> "Critic | None":
    from pcqpr.models.local.critic import Critic  # it brings the whole local runtime

    return Critic.load(folder)


def _is_whole(text: str) -> bool:
    return bool(re.fullmatch(r"[^][]*\w[^][]*[.!?…][\"”')]*", text.strip())) and text[0] != "-"


async def follow_up(turn: Turn[Any], view: GuideView, said: Parts) -> Parts:
    """The reply with a question on the person's own topic, if the model meant to ask one."""
    if said.cue == STAY and not said.question:
        said = said._replace(question=await Asker(turn, view, said).best(STAY))
    return said if said.cue == STAY and said.question else said._replace(cue="", question="")
