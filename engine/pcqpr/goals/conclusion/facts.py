"""The sentences that could lead to a conclusion, and imagined lessons that run over them."""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pcqpr.core.logistic import logistic
from pcqpr.goals.conclusion.goal import Pair
from pcqpr.goals.conclusion.passage import Passage, Sentence
from pcqpr.goals.conclusion.sections import part_at
from pcqpr.goals.planner import Turn
from pcqpr.search.leads import Lead

if TYPE_CHECKING:
    from pcqpr.models.base import Vectors

BEFORE_ANCHOR, AFTER_ANCHOR = 7, 3
ELSEWHERE = 4  # sentences from anywhere in the passage that share the conclusion's words

# How much the conclusion needs a fact: its cosine with the conclusion, changed by these.
UNRELATED = 0.1  # the cosine of any two sentences on one subject
LEAD_UP, LEAD_UP_FADES = 0.3, 0.7  # for standing just before the conclusion's sentence, and earlier
OTHER_SECTION = 0.5
LESSON_WEIGHT = 0.4  # for nearness to what reflection says that the learner lacks
# What makes a lesson good.
TOLD_WORTH = 0.5  # of a fact that the learner missed and was told
BACKWARD = 0.85  # for each step against the order of the text
USUAL_QUALITY = 0.6  # of a drafted question
FULL_SENTENCE_CHARS = 80  # a shorter one has less to ask about
ASKED_AGAIN = 0.5  # for each time that a sentence has been asked about


def follows(cosine: float) -> float:
    """From the cosine of two texts to how surely one follows on from the other."""
    return logistic((cosine - 0.33) * 20)


@dataclass(frozen=True)
class FactLead(Lead):
    fact: Sentence = field(kw_only=True)


@dataclass(frozen=True)
class Standing:
    """Where the lesson is."""

    talk: str
    """The last pair, if there is one."""
    steps: int
    """Questions still to ask before the concluding one."""
    uses: Mapping[Sentence, int]
    success: float
    """The chance that the learner answers a question rightly."""
    lesson: str = ""
    """What reflection says that they lack."""


class Facts:
    def __init__(self, passage: Passage, anchor: Sentence, standing: Standing) -> None:
        """`anchor` is the sentence that holds the conclusion."""
        self._passage, self._anchor, self._standing = passage, anchor, standing
        self.need: dict[Sentence, float] = {}
        self._links: dict[tuple[Sentence | None, Sentence], float] = {}

    async def weigh(self, turn: Turn[Any], final: Pair) -> None:
        passage, anchor, standing = self._passage, self._anchor, self._standing
        conclusion = f"{final.question} {final.answer}"
        found = [
            *passage.around(anchor, BEFORE_ANCHOR, AFTER_ANCHOR),
            *passage.search(f"{conclusion} {anchor.text}", ELSEWHERE),
            *(passage.search(standing.lesson, 2) if standing.lesson else ()),
        ]
        facts = [s for s in dict.fromkeys(found) if not s.heading or s == anchor]
        goal, source, talk, lesson = await turn.embed(
            [conclusion, anchor.text, standing.talk, standing.lesson]
        )
        vectors: Vectors = await turn.embed([fact.text for fact in facts])
        for fact, vector in zip(facts, vectors, strict=True):
            # A conclusion such as "Why?" says little, so its sentence counts too.
            nearness = float(vector @ (goal if fact == anchor else (goal + source) / 2))
            need = self._need(fact, nearness) + LESSON_WEIGHT * float(vector @ lesson) * bool(
                standing.lesson
            )
            self.need[fact] = max(need, 0.02) * ASKED_AGAIN ** standing.uses.get(fact, 0)
            self._links[None, fact] = follows(float(vector @ talk)) if standing.talk else 1.0
            for other, cosine in zip(facts, (vectors @ vector).tolist(), strict=True):
                backward = BACKWARD if other.number < fact.number else 1
                self._links[fact, other] = follows(cosine) * backward

    def _need(self, fact: Sentence, nearness: float) -> float:
        text, before = self._passage.text, self._anchor.number - fact.number
        need = nearness - UNRELATED + (LEAD_UP * LEAD_UP_FADES ** (before - 1) if before > 0 else 0)
        return (
            need
            if part_at(text, fact.start) == part_at(text, self._anchor.start)
            else need * OTHER_SECTION
        )

    def leads(self) -> list[FactLead]:
        """The likeliest first."""
        ranked = sorted(self.need, key=lambda fact: -self._appeal(None, fact))
        return [
            FactLead(
                f"ask about {_name(fact)}", fit=self._fit(fact), route=self._route(fact), fact=fact
            )
            for fact in ranked
        ]

    def _appeal(self, last: Sentence | None, fact: Sentence) -> float:
        return self.need[fact] * (0.25 + self._links[last, fact])

    def _fit(self, fact: Sentence) -> float:
        substance = min(1.0, 0.5 + 0.5 * len(fact.text) / FULL_SENTENCE_CHARS)
        # Most questions on the conclusion's own sentence would give it away.
        return float(
            USUAL_QUALITY
            * substance
            * (0.6 if fact == self._anchor else 1)
            * self._links[None, fact] ** 0.5
        )

    def _route(self, first: Sentence) -> tuple[str, ...]:
        path = [first]
        while len(path) < min(self._standing.steps, len(self.need)):
            rest = (fact for fact in self.need if fact not in path)
            path.append(max(rest, key=lambda fact: self._appeal(path[-1], fact)))
        return (*map(_name, path), "the conclusion")

    def rollout(self, lead: FactLead, rng: random.Random) -> float:
        """One lesson that starts with this fact. It is worth the share of what the conclusion
        needs that the learner comes to know, less for each step that does not follow on."""
        standing, path = self._standing, [lead.fact]
        while len(path) < min(standing.steps, len(self.need)):
            rest = [fact for fact in self.need if fact not in path]
            path += rng.choices(rest, [self._appeal(path[-1], fact) ** 2 for fact in rest])
        known = sum(
            self.need[fact] * (1 if rng.random() < standing.success else TOLD_WORTH)
            for fact in path
        )
        most = sum(sorted(self.need.values())[-len(path) :])
        links = [self._links[step] for step in zip(path, [*path[1:], self._anchor], strict=True)]
        return float(
            known / most * math.prod(0.5 + 0.5 * link for link in links) ** (1 / len(links))
        )


def _name(fact: Sentence) -> str:
    return f"sentence {fact.number + 1}"
