"""The last step to the target: the situations from which it can be said.

They depend on the target alone, so they are worked out once. The phrasebook, the graph and the
model each propose some, and one formula scores them all.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pcqpr.core.words import mentions, one_line, same_root, words_of
from pcqpr.goals.planner import Turn
from pcqpr.graph.chains import PHRASEBOOK, SCENE, THE_MODEL, Chain, Routes, closeness
from pcqpr.graph.offensive import is_offensive
from pcqpr.graph.phrasebook import situation_counts
from pcqpr.models.base import Message, Request

GRAPH_NEIGHBOURS = 3
TALKED_ABOUT = 8
"""People talk about a topic if the phrasebook gives it as the situation of so many words."""
LEAST_CHANCE, FOR_CLOSENESS, FOR_A_PHRASE, FOR_A_COMMON_TOPIC = 0.45, 0.15, 0.2, 0.1
PROPOSING = """\
For a word, you name two everyday topics of small talk in which it often comes up. Each is one \
common word.

plumber: renovation, apartment
glacier: hiking, cruise
stubborn: toddler, dog
applaud: concert, theater
Vermont: skiing, travel"""


@dataclass(frozen=True)
class Approach:
    situation: str
    relation: str
    source: str
    phrase: str
    """How the target is used there. It may be the bare target."""
    chance: float
    """That the target can be brought up soundly, once the person is in that situation."""

    def chain(self, target: str) -> Chain:
        return Chain((self.situation, target), (self.relation,), self.chance, self.source)


def is_talked_about(topic: str) -> bool:
    return situation_counts()[topic] >= TALKED_ABOUT


def _scored(
    routes: Routes, situation: str, relation: str, source: str, phrase: str = ""
) -> Approach:
    """It is likelier the closer the two words are, if a phrase is known that joins them, and if the
    situation is a common topic."""
    near = closeness(float(routes.vector(situation) @ routes.target_vector))
    chance = LEAST_CHANCE + FOR_CLOSENESS * near + FOR_A_PHRASE * bool(phrase)
    chance += FOR_A_COMMON_TOPIC * is_talked_about(situation)
    return Approach(situation, relation, source, phrase or routes.direct.words[0], chance)


def known_approaches(routes: Routes) -> list[Approach]:
    phrases = routes.entry.phrases if routes.entry else {}
    near = [c for c in routes.chains.values() if len(c.words) == 2 and c.words[0] not in phrases]
    # A bare association, such as "jar" for "peanut", is no topic. A user's own pairs are trusted.
    topics = [c for c in near if routes.custom or is_talked_about(c.words[0])]
    topics.sort(key=lambda chain: -chain.strength)
    return [
        *(_scored(routes, situation, SCENE, PHRASEBOOK, use) for situation, use in phrases.items()),
        *(_scored(routes, c.words[0], c.relations[0], c.source) for c in topics[:GRAPH_NEIGHBOURS]),
    ]


async def proposed_approaches(
    turn: Turn[Any], routes: Routes, but: Sequence[str]
) -> list[Approach]:
    """From the model's own knowledge, leaving out some situations."""
    target = routes.direct.words[0]
    request = Request(
        (Message("system", PROPOSING), Message("user", f"{one_line(target)}:")),
        fixed=1,
        temperature=0.3,
        max_tokens=12,
        seed=turn.settings.seed,
    )
    ((reply, *_),) = await turn.generate([request])
    names = re.split(r",| and |\d[.)]", reply.text.rpartition(":")[2])  # it may number them
    return as_approaches(routes, [name for name in names if words_of(name)][:2], but)


def as_approaches(routes: Routes, names: Sequence[str], but: Sequence[str]) -> list[Approach]:
    """The situations that a model has named."""
    situations, target = dict.fromkeys(" ".join(words_of(n)) for n in names), routes.direct.words[0]
    return [
        _scored(routes, situation, SCENE, THE_MODEL)
        for situation in situations
        if 0 < len(situation.split()) <= 2 and not is_offensive(situation)
        if not (same_root(situation, target) or any(mentions(w, situation) for w in but))
    ]
