"""Suggesting conclusions for a bare passage."""

import asyncio
import random

from pcqpr.errors import InputError
from pcqpr.events import ignore
from pcqpr.goals import MAX_PASSAGE_CHARS, Conclusion, Pair, checked
from pcqpr.planners.base import Turn
from pcqpr.planners.conclusions.passage import passage_of
from pcqpr.planners.conclusions.questions import Asker, pair_of, repeats
from pcqpr.settings import Settings
from pcqpr.toolkit import Toolkit

PROPOSALS = 4
SAMPLED_SENTENCES = 60
ASKED_SENTENCES = 6


async def propose(passage: str, tools: Toolkit, seed: int = 1) -> list[Pair]:
    """A few pairs, best first, from sentences that are central and come late enough to lead to."""
    checked(passage, "passage", MAX_PASSAGE_CHARS)
    text = await asyncio.to_thread(passage_of, passage)
    open_goal = Conclusion(passage, Pair("?", "?"))
    turn = Turn(open_goal, [], 0, Settings(), tools, ignore, [], random.Random(seed))
    sentences = text.sentences[:: 1 + len(text.sentences) // SAMPLED_SENTENCES]
    vectors = await turn.embed([sentence.text for sentence in sentences])
    centrality = (vectors @ vectors.mean(axis=0)).tolist()
    worth = {s: centrality[i] + 0.4 * i / len(sentences) for i, s in enumerate(sentences)}
    chosen = sorted(sentences, key=lambda sentence: -worth[sentence])[:ASKED_SENTENCES]
    moves = await Asker(turn, text).ask(chosen, [])

    def merit(move_number: int) -> float:
        move = moves[move_number]
        return (
            move.quality * worth.get(text.sentence_at(move.evidence[0]), 0) if move.evidence else 0
        )

    pairs: list[Pair] = []
    for number in sorted(range(len(moves)), key=merit, reverse=True):
        if not any(repeats(pair_of(moves[number]), other) for other in pairs):
            pairs.append(pair_of(moves[number]))
    if not pairs:
        raise InputError(
            "the model found nothing to ask about this passage; give a question and an answer"
        )
    return pairs[:PROPOSALS]
