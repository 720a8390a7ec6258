"""Marking by meaning.

A model on this machine is too easily pleased to mark alone, so its opinion is weighed with an
entailment model's, which sees a reversed role or a negation. A model that cannot judge leaves it to
the entailment model. A served model marks alone, in one call.
"""

import math
from dataclasses import dataclass
from typing import Any

from pcqpr.core.words import same_root
from pcqpr.goals.conclusion.answers import coverage, key_words, negated, polarity
from pcqpr.goals.conclusion.goal import Pair
from pcqpr.goals.conclusion.marking import by_model, wishes
from pcqpr.goals.conclusion.marking.mark import RIGHT, UNKNOWN, WRONG, Mark
from pcqpr.goals.planner import Turn


@dataclass(frozen=True)
class Weights:
    """On log-odds, but for `shared_words`. An answer is right if their sum is above zero."""

    gives_the_key: float
    within_the_key: float
    model: float
    shared_words: float
    bias: float
    partly_from: float


# Logistic fits on the tuning half of benchmarks/tutoring/marking.py. Each bias is then the
# strictest that passes 85% of the right answers there, or else one wrong answer in twenty.
WITH_A_MODEL = Weights(0.66, 0.12, model=0.33, shared_words=0.0, bias=1.1, partly_from=-2.2)
ALONE = Weights(0.76, 0.24, model=0.0, shared_words=2.45, bias=1.3, partly_from=-1.2)
LIKELY = 0.5
SURE = 1e-3  # no chance is taken to be nearer to 0 or 1 than this
SAME_WISH = 0.55  # a cosine
AGAINST = Mark("wrong", "That goes against the text.")


async def mark(turn: Turn[Any], asked: Pair, typed: str, evidence: str) -> Mark:
    profile = turn.profile
    if not turn.tools.marks_by_entailment:
        return await by_model.stated_mark(turn, asked, typed, evidence)
    if (yes := polarity(asked.answer)) is not None:
        return await _yes_or_no(turn, asked, typed, yes)
    key, given = f"{asked.question} {asked.answer}", f"{asked.question} {typed}"
    gives, within = await turn.infer(given, key), await turn.infer(key, given)
    weights = WITH_A_MODEL if profile.can_judge else ALONE
    total = (
        weights.bias
        + weights.gives_the_key * _log_odds(gives.follows)
        + weights.within_the_key * _log_odds(within.follows)
        + weights.shared_words * _shared_words(asked, typed)
    )
    if total + weights.model * _log_odds(0) > 0:  # whatever the model would say
        return RIGHT
    plausible = True
    if profile.can_judge:
        chances = await by_model.chances(turn, asked, typed)
        if wish := _no_answer(chances):
            return wish
        total += weights.model * _log_odds(chances["correct"])
        plausible = chances["correct"] + chances["partial"] >= LIKELY
    if total > 0:
        return RIGHT
    contradicts = (gives.contradicts + within.contradicts) / 2 >= LIKELY
    near = within.follows >= LIKELY or total >= weights.partly_from
    if plausible and near and not contradicts:
        remark = await by_model.what_is_missing(turn, asked, typed) if profile.can_judge else ""
        return Mark("partly", remark)
    wish = None if profile.can_judge else await _nearest_wish(turn, typed)
    return wish or (AGAINST if contradicts and _shared_words(asked, typed) else WRONG)


def _log_odds(chance: float) -> float:
    return math.log((chance + SURE) / (1 - chance + SURE))


def _shared_words(asked: Pair, typed: str) -> float:
    whole, said = key_words(asked.answer), key_words(typed)
    wanted = whole - key_words(asked.question) or whole
    return coverage(wanted, {w for w in wanted if any(same_root(w, other) for other in said)})


def _no_answer(chances: dict[str, float]) -> Mark | None:
    others = {name: p for name, p in chances.items() if name not in ("correct", "partial", "wrong")}
    return (
        by_model.MARKS[max(others, key=others.__getitem__)]
        if sum(others.values()) >= LIKELY
        else None
    )


async def _nearest_wish(turn: Turn[Any], typed: str) -> Mark | None:
    examples = [(wish, text) for wish, texts in wishes.EXAMPLES.items() for text in texts]
    vectors = await turn.embed([typed, *(text for _, text in examples)])
    nearness = vectors[1:] @ vectors[0]
    if nearness.max() < SAME_WISH:
        return None
    wish, _ = examples[int(nearness.argmax())]
    return Mark(None, wish=wish) if wish else UNKNOWN


async def _yes_or_no(turn: Turn[Any], asked: Pair, typed: str, yes: bool) -> Mark:
    """For a reply that says neither word, such as "she won easily"."""
    if turn.profile.can_judge:
        chances = await by_model.chances(turn, asked, typed)
        return _no_answer(chances) or (RIGHT if chances["correct"] >= LIKELY else WRONG)
    found = await turn.infer(typed, asked.question.rstrip("?"))
    denies = found.contradicts >= LIKELY or negated(typed)
    if (found.follows >= LIKELY and yes) or (denies and not yes):
        return RIGHT
    return await _nearest_wish(turn, typed) or WRONG
