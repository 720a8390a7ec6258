"""Whether the passage bears a pair out, and whether the conclusion needs it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pcqpr.core.moves import Move
from pcqpr.goals.conclusion.answers import coverage, key_words
from pcqpr.goals.conclusion.goal import Pair
from pcqpr.goals.conclusion.passage import Passage, Sentence
from pcqpr.goals.conclusion.questions import pair_of
from pcqpr.goals.conclusion.writing import Writer, context_of, written
from pcqpr.goals.planner import Turn
from pcqpr.models.base import Message, Request

ASIDE_WORTH = 0.3  # of a sound question that the conclusion does not need
OTHER_ANSWER = 0.15  # of a question that a reader answers quite differently
WORTH_ANSWERING = 0.2  # the soundness below which a question has lost anyway
TOKENS_FOR_EACH_RATING = 8
_RATING = """\
Rate each question about the text, with one word on a line of its own:
wrong, if the question is unclear or the text does not give that answer to it;
aside, if it is sound, but a reader does not need it to work out the goal;
needed, if it is sound, and the goal rests on it. Where there is no goal, a sound one is needed."""


async def checked(
    turn: Turn[Any], passage: Passage, moves: Sequence[Move], final: Pair | None = None
) -> list[Move]:
    """The moves, marked down unless they are sound. A served model takes one call for them all."""
    sources = [_source(passage, move) for move in moves]
    if turn.profile.cheap_batches:  # a model this small calls nearly every question sound
        ratings = [
            {"sound": await _entailed(turn, f"{context_of(passage, s)} {s.text}", pair_of(move))}
            for move, s in zip(moves, sources, strict=True)
        ]
    else:
        ratings = await _rated(turn, passage, moves, sources, final) if moves else []
    return [
        replace(move, quality=move.quality * _worth(rating), reasons=tuple(rating.items()))
        for move, rating in zip(moves, ratings, strict=True)
    ]


async def answerable(turn: Turn[Any], passage: Passage, moves: Sequence[Move]) -> list[Move]:
    """The moves, marked down if the model, reading afresh, would answer otherwise. So would a
    learner, and be marked wrong for it."""
    hopeful = [move for move in moves if soundness(move) >= WORTH_ANSWERING]
    sources = (_source(passage, move) for move in hopeful)
    texts = (f"{context_of(passage, source)} {source.text}".strip() for source in sources)
    asked = [(move.text, text) for move, text in zip(hopeful, texts, strict=True)]
    given = dict(zip(hopeful, await Writer(turn, passage).answers(asked), strict=True))
    judged = []
    for move in moves:
        agreed = coverage(key_words(move.answer), key_words(given.get(move, "")))
        worth = OTHER_ANSWER + (1 - OTHER_ANSWER) * agreed
        reasons = (*move.reasons, ("answerable", agreed))
        judged.append(replace(move, quality=move.quality * worth, reasons=reasons))
    return judged


def soundness(move: Move) -> float:
    return dict(move.reasons).get("sound", 1.0)


def _worth(rating: dict[str, float]) -> float:
    return rating.get("sound", 1.0) * (ASIDE_WORTH + (1 - ASIDE_WORTH) * rating.get("needed", 1.0))


def _source(passage: Passage, move: Move) -> Sentence:
    if move.evidence:
        return passage.sentence_at(move.evidence[0])
    return passage.support(move.text, move.answer)[0]


async def _entailed(turn: Turn[Any], text: str, pair: Pair) -> float:
    return (await turn.infer(text, f"{pair.question} {pair.answer}")).follows


async def _rated(
    turn: Turn[Any],
    passage: Passage,
    moves: Sequence[Move],
    sources: Sequence[Sentence],
    final: Pair | None,
) -> list[dict[str, float]]:
    goal = [passage.support(final.question, final.answer)[0]] if final else []
    read = {near for sentence in (*sources, *goal) for near in passage.around(sentence, 2, 1)}
    case = f"Text: {' '.join(s.text for s in sorted(read, key=lambda s: s.number))}\n\n"
    case += f"Goal: {written(final)}\n\n" if final else ""
    case += "\n".join(f"Rate: {written(pair_of(move))}" for move in moves)
    request = Request(
        (Message("system", _RATING), Message("user", case)),
        temperature=0,
        max_tokens=TOKENS_FOR_EACH_RATING * len(moves),
        multiline=True,
    )
    ((reply, *_),) = await turn.generate([request])
    words = re.findall(r"\b(needed|aside|wrong)\b", reply.text.lower())
    if len(words) != len(moves):
        return [{} for _ in moves]
    return [{"sound": float(word != "wrong"), "needed": float(word != "aside")} for word in words]
