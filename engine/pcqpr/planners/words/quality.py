"""How likely a drafted line is to make sense where it stands."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from wordfreq import zipf_frequency

from pcqpr.goals import WordGoal
from pcqpr.graph.chains import entry_ease, logistic, same_root
from pcqpr.graph.offensive import is_offensive
from pcqpr.models.base import Reply
from pcqpr.planners.base import Turn
from pcqpr.planners.notes import breaks_note
from pcqpr.planners.words.subgoals import Subgoal
from pcqpr.text.words import blanked, content_words, lemma, mentions, words_of

if TYPE_CHECKING:
    from pcqpr.models.base import Vectors

ECHO_OVERLAP = 0.6
RAREST_WORD = 2.0  # on the Zipf scale


@dataclass(frozen=True)
class Draft:
    utterances: tuple[str, ...]
    subgoal: Subgoal
    reply: Reply


def echoes(text: str, earlier: Sequence[str]) -> bool:
    """Whether a line mostly repeats the wording of an earlier one."""
    pairs = _word_pairs(text)
    return any(
        words_of(text) == words_of(other)
        or (len(pairs) > 2 and len(pairs & _word_pairs(other)) >= ECHO_OVERLAP * len(pairs))
        for other in earlier
    )


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words_of(text)))


def gives_away(target: str, text: str) -> bool:
    """Whether a line holds the target, or a word built on it."""
    word = lemma(target.lower())
    compound = re.compile(rf"{re.escape(word)}(.?y|.{{4,}})|.{{4,}}{re.escape(word)}s?")
    built_on = (same_root(word, w) or compound.fullmatch(w) for w in content_words(text))
    return mentions(target, text) or (len(word) > 2 and " " not in word and any(built_on))


def garbles(target: str, text: str) -> bool:
    """Whether a line holds a non-word that starts like the target. A model that is barred from the
    target's last token writes one, such as "pizzerie"."""
    alike = (word for word in words_of(text) if word.startswith(target.lower()[:4]))
    return any(
        zipf_frequency(word, "en") < RAREST_WORD and not mentions(target, word) for word in alike
    )


async def judge(turn: Turn[WordGoal], drafts: Sequence[Draft], *, asks: bool) -> list[float]:
    texts = [
        text
        for draft in drafts
        for text in (draft.reply.text, draft.utterances[-1], draft.subgoal.word or draft.reply.text)
    ]
    vectors = (await turn.embed(texts)).reshape(len(drafts), 3, -1)
    return [
        _sense(draft, *own) * _manners(turn, draft, asks)
        for draft, own in zip(drafts, vectors, strict=True)
    ]


def _sense(draft: Draft, line: "Vectors", before: "Vectors", word: "Vectors") -> float:
    """Embeddings see only whether a line stays on topic, which is enough for a large model."""
    reply, bridge = draft.reply, float(word @ before)
    if reply.sense is not None:
        return reply.sense * (0.6 + 0.4 * entry_ease(bridge))
    on_topic = logistic(8 * float(line @ before)) * (0.15 + 0.85 * entry_ease(bridge))
    if reply.logprob is None:
        return on_topic
    return on_topic * logistic(2 * reply.logprob + 3 - 0.2 * reply.surprise)


def _manners(turn: Turn[WordGoal], draft: Draft, asks: bool) -> float:
    """A factor for faults that need no model to spot."""
    goal, text, word = turn.goal, draft.reply.text, draft.subgoal.word
    clue = goal.elicit and word == goal.target
    heard = {word for line in (goal.target, *draft.utterances) for word in words_of(line)}
    faults = (
        (0.0, goal.elicit and gives_away(goal.target, text)),
        (0.0, any(is_offensive(w) for w in words_of(text) if w not in heard)),
        (0.01, breaks_note(turn.notes, blanked(goal.target, text))),
        (0.01, garbles(goal.target, text)),
        (0.05, echoes(text, draft.utterances[-8:])),
        (0.05, bool(re.search(r"\w: ", text))),  # a forced word can turn into a speaker label
        (0.1, bool(word) and not clue and not mentions(word, text)),
        (0.2, not re.search(r"[.!?…]\W*$", text)),
        (0.6, asks and "?" not in text),
    )
    return math.prod(factor for factor, found in faults if found)
