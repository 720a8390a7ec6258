"""How likely a drafted line is to make sense where it stands."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pcqpr.core.logistic import logistic
from pcqpr.core.words import blanked, content_words, mentions, words_of
from pcqpr.goals.listening.repeats import asks_again, echoes
from pcqpr.goals.notes import breaks_note
from pcqpr.goals.planner import Turn
from pcqpr.goals.word.clues import answer_chances, gives_away, misleads
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word.scripted import weights
from pcqpr.goals.word.scripted.subgoals import Subgoal
from pcqpr.graph.chains import chance_of_coming_up
from pcqpr.graph.offensive import offends
from pcqpr.models.base import Reply
from pcqpr.models.script import HANDOVER

if TYPE_CHECKING:
    from pcqpr.models.base import Vectors

RECENT_WORDS = 12


@dataclass(frozen=True)
class Draft:
    utterances: tuple[str, ...]
    subgoal: Subgoal
    reply: Reply


async def judge(turn: Turn[WordGoal], drafts: Sequence[Draft], *, asks: bool) -> list[float]:
    texts = [_to_embed(draft) for draft in drafts]
    distinct = list(dict.fromkeys(text for own in texts for text in own))
    vectors = dict(zip(distinct, await turn.embed(distinct), strict=True))
    qualities = [
        _sense(draft, *(vectors[text] for text in own)) * _manners(turn, draft, asks)
        for draft, own in zip(drafts, texts, strict=True)
    ]
    clues = [i for i, draft in enumerate(drafts) if qualities[i] and _is_clue(turn.goal, draft)]
    if clues:
        talks = [(*drafts[i].utterances, drafts[i].reply.text) for i in clues]
        pulls = await answer_chances(turn, talks)
        for i, pull in zip(clues, pulls, strict=True):
            qualities[i] *= pull / max(pulls)
    return qualities


def _to_embed(draft: Draft) -> tuple[str, ...]:
    """The texts whose vectors `_sense` takes. Only a critic's verdict needs single words."""
    line, before = draft.reply.text, draft.utterances[-1]
    if draft.reply.sense is None:
        return line, before
    return line, before, draft.subgoal.to_say or line, *content_words(before)[-RECENT_WORDS:]


def _is_clue(goal: WordGoal, draft: Draft) -> bool:
    return goal.elicit and draft.subgoal.word == goal.target


def _sense(draft: Draft, line: "Vectors", before: "Vectors", *words: "Vectors") -> float:
    """Embeddings see only whether a line stays on topic, which is enough for a large model."""
    reply = draft.reply
    subgoal = draft.subgoal
    follows = subgoal.follows if subgoal.to_say else chance_of_coming_up(float(line @ before))
    if reply.sense is not None:
        word, *heard = words
        alike = [line @ before, *(word @ other for other in heard)]
        restating = weights.RESTATING if max(alike) > weights.SAME_THING else 1.0
        return reply.sense * (1 - weights.LEAP_DISCOUNT * (1 - follows)) * restating
    on_topic = logistic(weights.TOPIC_STEEPNESS * float(line @ before))
    on_topic *= weights.OFF_TOPIC_FLOOR + (1 - weights.OFF_TOPIC_FLOOR) * follows
    if reply.logprob is None:
        return on_topic
    fluency = weights.FLUENCY_WEIGHT * reply.logprob - weights.SURPRISE_WEIGHT * reply.surprise
    return on_topic * logistic(fluency + weights.FLUENCY_BIAS)


def _manners(turn: Turn[WordGoal], draft: Draft, asks: bool) -> float:
    """A factor for faults that need no model to spot."""
    goal, text, word = turn.goal, draft.reply.text, draft.subgoal.to_say
    clue = _is_clue(goal, draft)
    heard = {word for line in (goal.target, *draft.utterances) for word in words_of(line)}
    faults = (
        (0.0, goal.elicit and gives_away(goal.target, text)),
        (0.0, offends(text, heard)),
        (weights.BREAKS_A_NOTE, breaks_note(turn.notes, blanked(goal.target, text))),
        (weights.MISLEADS, clue and misleads(goal.target, text)),
        (weights.ECHOES, echoes(text, draft.utterances[-weights.LINES_REMEMBERED :])),
        (weights.HAS_A_LABEL, bool(re.search(r"\w: ", text))),  # as a forced word may become
        (weights.LACKS_ITS_WORD, bool(word) and not clue and not mentions(word, text)),
        (weights.ASKS_AGAIN, not clue and asks_again(text, draft.utterances[-2:-13:-2])),
        (weights.UNFINISHED, not re.search(r"[.!?…]\W*$", text)),
        (weights.ASKS_NOTHING, (asks or draft.subgoal.word == HANDOVER) and "?" not in text),
    )
    return math.prod(factor for factor, found in faults if found)
