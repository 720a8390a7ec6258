"""The moves that the guide could make now, each still without words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TYPE_CHECKING

from pcqpr.core.events import Said
from pcqpr.core.words import mentions, same_root
from pcqpr.goals.listening.memory import last_asked_nothing
from pcqpr.goals.listening.notation import LINK, NEW_TOPIC, REMARK, STAY, Parts, cue_for
from pcqpr.goals.word.guide.approaches import Approach, is_talked_about
from pcqpr.goals.word.guide.rollouts import GUESSES
from pcqpr.graph.chains import Chain, Routes, chance_of_coming_up
from pcqpr.search.leads import Lead

if TYPE_CHECKING:
    from pcqpr.models.base import Vectors

BRIDGES = 3  # to situations and to the words before them, besides those to the target
CHANGES = 2
SAME_TOPIC = 0.6  # the cosine from which a word falls under a topic that is ruled out
STAYING_FIT = 0.9
STEPPING_LINK = 0.75  # the chance of a link to a situation, before the link's own strength
FAR_BRIDGE = 0.05  # without a model's word on it, the fit of a link to an unrelated topic
IN_ITS_SITUATION = 0.25  # the least fit of the target then; a model is too wary of a rare word
LINGERING = 0.6  # the preference for staying on topic, for each line of it after the first
BEST_FIT = 0.55  # of a cue that the model is sure to take up
CHANGE_ANYWAY = 0.3  # the model is shyer of an open change than people are, once a topic has run
NO_QUESTION = 0.27  # the quality of ending with the reply, once; a poorer question is left out
OUT_OF_ITS_SITUATION = 0.7  # the preference for the target when nothing has led up to it


@dataclass(frozen=True)
class ChatLead(Lead):
    cue: str = ""
    """Empty to end the message with the reply."""
    chain: Chain | None = None
    links: tuple[float, ...] = ()
    """The chance of each link after this line."""
    preference: float = 1.0
    """For a sound line of this kind, beside a bridge from what the person said."""
    least_fit: float = 0.0
    """Its fit even if the model would decline it."""

    def weighed(self, readiness: float) -> "ChatLead":
        """With the model's own readiness to take its cue, which has to be high to mean much."""
        return replace(self, fit=self.least_fit + (BEST_FIT - self.least_fit) * readiness**3)


STAYING = ChatLead("stay on topic", fit=STAYING_FIT, cue=STAY)
SAYING_NO_MORE = ChatLead("ask nothing", fit=STAYING_FIT, ready=True)


@dataclass(frozen=True)
class Ground:
    """Where the talk stands."""

    routes: Routes
    talk: Sequence[str]
    present: Sequence[str]
    """The lines that hold the present topic."""
    topic: "Vectors"
    ruled_out: Sequence[str]
    spent: Sequence[str]
    """Subgoals that have been tried."""
    may_change: bool
    """Whether the topic has run its course, so that the subject may be changed."""
    no_questions: bool

    @property
    def target(self) -> str:
        return self.routes.direct.words[0]

    def allows(self, word: str) -> bool:
        vector = self.routes.vector
        return not any(
            same_root(word, topic) or float(vector(word) @ vector(topic)) >= SAME_TOPIC
            for topic in self.ruled_out
        )

    def is_at(self, word: str) -> bool:
        return any(mentions(word, text) for text in self.present)

    def nearness(self, word: str) -> float:
        return (
            1.0
            if self.is_at(word)
            else chance_of_coming_up(float(self.routes.vector(word) @ self.topic))
        )

    def is_open(self, word: str) -> bool:
        return word not in self.spent and not self.is_at(word) and self.allows(word)


def staying_leads(
    lines: Sequence[Said], said: Parts, *, quiet: bool, tuned: bool
) -> list[ChatLead]:
    """A follow-up question, no question, or both."""
    stayed = takewhile(lambda line: line.reply and not line.subgoal, lines[-2::-2])
    preference = LINGERING ** len(list(stayed)[1:])
    silent = replace(SAYING_NO_MORE, preference=preference)
    asking = replace(STAYING, preference=preference, ready=said.cue == STAY and bool(said.question))
    if quiet or not said.cue:
        return [silent.weighed(1) if tuned else silent]
    if not tuned:
        return [asking]
    again = last_asked_nothing(lines)
    return [asking.weighed(1), replace(silent, fit=NO_QUESTION ** (1 + again))]


def steering_leads(ground: Ground, approaches: Sequence[Approach]) -> list[ChatLead]:
    """`approaches` come best first."""
    ahead = [approach for approach in approaches if ground.is_open(approach.situation)]
    ways = [(approach.chain(ground.target), (approach.chance,)) for approach in ahead]
    longer = _stepping_stones(ground, ahead)
    bridges = [_bridge(ground, chain, links) for chain, links in [*ways, *longer]]
    bridges.sort(key=lambda lead: -lead.fit * min(lead.links) * GUESSES.patience ** len(lead.links))
    leads = [*_arrivals(ground, approaches), *bridges[:BRIDGES]]
    if ground.may_change and not ground.no_questions:
        leads += [_change(chain, links) for chain, links in ways[:CHANGES]]
        phrases = [a.phrase for a in approaches if a.phrase != ground.target][:CHANGES]
        leads += [_change(ground.routes.direct, (), topic) for topic in (*phrases, ground.target)]
    return leads


def asked_for(ground: Ground, topics: Sequence[str]) -> list[ChatLead]:
    """Toward the topics that a note asks for, whether or not they lead anywhere."""
    chains = [Chain((topic,), (), 1.0, "") for topic in topics if ground.is_open(topic)]
    leads = [_bridge(ground, chain, ()) for chain in chains]
    leads += [_change(chain, ()) for chain in chains if ground.may_change]
    return [replace(lead, chain=None, links=(1.0,)) for lead in leads]


def _stepping_stones(
    ground: Ground, approaches: Sequence[Approach]
) -> list[tuple[Chain, tuple[float, ...]]]:
    """The graph's ways to a situation, from words that are near the talk."""
    routes = ground.routes
    found: list[tuple[Chain, tuple[float, ...]]] = []
    last = {approach.situation: approach for approach in approaches}
    for chain, _ in routes.ranked(ground.talk, ground.topic):
        if len(chain.words) == 3 and (approach := last.get(chain.words[1])):
            if is_talked_about(chain.words[0]) and ground.is_open(chain.words[0]):
                link = STEPPING_LINK * chain.strength / routes.chains[approach.situation].strength
                found.append((chain, (min(link, 1.0), approach.chance)))
            if len(found) == BRIDGES:
                break
    return found


def _arrivals(ground: Ground, approaches: Sequence[Approach]) -> list[ChatLead]:
    """To the target, bare and in the phrase of the situation that the talk is nearest."""
    target = ground.target
    nearest = max(approaches, key=lambda a: ground.nearness(a.situation) * a.chance, default=None)
    bare = _bridge(ground, ground.routes.direct, ())
    if nearest is None:
        return [bare]
    fit = max(bare.fit, ground.nearness(nearest.situation) * nearest.chance)
    there = ground.is_at(nearest.situation)
    chain = nearest.chain(target) if there else ground.routes.direct
    if there:
        bare = replace(bare, least_fit=IN_ITS_SITUATION)
    else:
        bare = replace(bare, preference=OUT_OF_ITS_SITUATION)
    cues = dict.fromkeys(cue_for(_linking(ground), topic) for topic in (nearest.phrase, target))
    return [
        replace(bare, aim=f"to “{cue.partition(': ')[2]}”", cue=cue, fit=fit, chain=chain)
        for cue in cues
    ]


def _linking(ground: Ground) -> str:
    return REMARK if ground.no_questions else LINK


def _bridge(ground: Ground, chain: Chain, links: tuple[float, ...]) -> ChatLead:
    word = chain.words[0]
    fit = FAR_BRIDGE + (STAYING_FIT - FAR_BRIDGE) * ground.nearness(word)
    cue = cue_for(_linking(ground), word)
    return ChatLead(f"toward {word}", word, fit, chain.words, cue, chain, links)


def _change(chain: Chain, links: tuple[float, ...], phrase: str = "") -> ChatLead:
    word = chain.words[0]
    cue, aim = cue_for(NEW_TOPIC, phrase or word), f"change the subject to “{phrase or word}”"
    fit, preference = GUESSES.open_change, GUESSES.grace
    return ChatLead(aim, word, fit, chain.words, cue, chain, links, preference, CHANGE_ANYWAY)
