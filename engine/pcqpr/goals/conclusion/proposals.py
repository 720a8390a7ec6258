"""Finding conclusions for a passage, and checking those that a user gives."""

import random
import re
from collections.abc import Sequence
from typing import Any

from wordfreq import zipf_frequency

from pcqpr.core.errors import InputError
from pcqpr.core.events import Said, Span, ignore
from pcqpr.core.goal import Goal
from pcqpr.core.moves import Move
from pcqpr.core.settings import Settings
from pcqpr.core.words import content_words, words_of
from pcqpr.goals.conclusion import hints, prompts
from pcqpr.goals.conclusion.answers import NO_ANSWER, polarity, reveals
from pcqpr.goals.conclusion.checking import checked, soundness
from pcqpr.goals.conclusion.goal import Conclusion, Pair
from pcqpr.goals.conclusion.passage import Passage, Sentence, read
from pcqpr.goals.conclusion.questions import Asker, explains, misattached, pair_of, repeats
from pcqpr.goals.conclusion.writing import Writer
from pcqpr.goals.planner import Turn
from pcqpr.toolkit import Toolkit

PROPOSALS = 4
SAMPLED_SENTENCES = 60
SPARE_SENTENCES = 2
READ_CHARS_PER_TOKEN = 0.4  # of the model's context, to find one answer
LATENESS = 0.15  # a point that comes late has more before it to lead up with
EXPLAINING = 0.1
SOUND_FROM, SUPPORTED_FROM = 0.5, 0.15
BARE_PRONOUNS = frozenset(["it", "he", "she", "they", "them", "him", "this", "these"])
UNSUPPORTED = "the passage does not seem to support the answer given for the concluding question."


def outside_a_talk(tools: Toolkit, seed: int = 1) -> Turn[Any]:
    """A turn with no goal and no lines, for work that comes before a conversation."""
    return Turn(Goal(), [], 0, Settings(), tools, ignore, [], random.Random(seed))


async def propose(passage: str, tools: Toolkit, seed: int = 1) -> list[Pair]:
    """The passage's main points, best first."""
    turn, text = outside_a_talk(tools, seed), await read(passage)
    moves = await main_points(turn, text, PROPOSALS) or [await _gap_in_main_point(turn, text)]
    return list(map(pair_of, moves))


async def main_points(
    turn: Turn[Any], passage: Passage, count: int, check: bool = True
) -> list[Move]:
    """Up to `count` questions on the passage's weightiest sentences, best first."""
    weight = await _weights(turn, passage)
    chosen = sorted(weight, key=lambda sentence: -weight[sentence])[: count + SPARE_SENTENCES]
    asker = Writer(turn, passage) if turn.profile.can_judge else Asker(turn, passage)
    moves = await asker.ask(chosen, [])
    moves = await checked(turn, passage, moves) if check else moves

    def merit(move: Move) -> float:
        assert move.evidence
        unclear = BARE_PRONOUNS.intersection(words_of(move.text)[:4])
        reason = EXPLAINING if re.match(r"(?i)why|how (?!many|much|long|old)", move.text) else 0
        point = weight.get(passage.sentence_at(move.evidence[0]), 0) + reason
        return move.quality * point * (0.3 if unclear else 1)

    best: list[Move] = []
    for move in sorted(moves, key=merit, reverse=True):
        new = not any(repeats(pair_of(move), pair_of(other)) for other in best)
        if new and soundness(move) >= SOUND_FROM:
            best.append(move)
    return best[:count]


async def main_point(turn: Turn[Any], passage: Passage, earlier: Sequence[Pair]) -> Move:
    """The best that repeats none of the earlier pairs. If the model finds none, a gap to fill."""
    moves = await main_points(turn, passage, 1, check=turn.profile.cheap_batches)
    for move in moves:
        if not any(repeats(pair_of(move), pair) for pair in earlier):
            return move
    return await _gap_in_main_point(turn, passage)


async def _gap_in_main_point(turn: Turn[Any], passage: Passage) -> Move:
    weight = await _weights(turn, passage)
    sentence = max(weight, key=weight.__getitem__)
    words = re.findall(r"\w+", sentence.text) or [sentence.text]
    rarest = min(words, key=lambda word: zipf_frequency(word, "en"))
    return _gap_to_fill(passage, Pair("", rarest), passage.locate(rarest, sentence))


async def in_other_words(turn: Turn[Any], passage: Passage, asked: Said) -> Move:
    """A question that was asked before, reworded, or else as a gap to fill."""
    pair = Pair(asked.question, asked.answer)
    if turn.profile.can_judge and asked.evidence:
        question = await Writer(turn, passage).reworded(pair)
        new = question.endswith("?") and words_of(question) != words_of(pair.question)
        if new and not reveals(pair.answer, pair.question, question):
            return Move("guide", question, answer=pair.answer, evidence=asked.evidence)
    return _gap_to_fill(passage, pair, asked.evidence, "What is missing here?")


def _gap_to_fill(
    passage: Passage, pair: Pair, evidence: Span | None, question: str = "What fills the gap?"
) -> Move:
    text = f"{hints.quoted(passage, pair, evidence, ())} {question}"
    return Move("guide", text, answer=pair.answer, evidence=evidence)


async def another_question(turn: Turn[Any], passage: Passage, earlier: Sequence[Pair]) -> Move:
    """A question on any part of the passage that has not been asked yet."""
    if turn.profile.can_judge:
        chosen = turn.rng.sample(passage.statements, min(2, len(passage.statements)))
        if moves := await Writer(turn, passage).ask(chosen, earlier):
            return moves[0]
    return await Asker(turn, passage).any_question(earlier)


async def _weights(turn: Turn[Any], passage: Passage) -> dict[Sentence, float]:
    """A main point is central in meaning, gives a reason or a result, and tends to come late."""
    sentences = passage.statements[:: 1 + len(passage.statements) // SAMPLED_SENTENCES]
    vectors = await turn.embed([sentence.text for sentence in sentences])
    nearness: list[float] = (vectors @ vectors.mean(axis=0)).tolist()
    return {
        sentence: nearness[i] + LATENESS * i / len(sentences) + EXPLAINING * explains(sentence.text)
        for i, sentence in enumerate(sentences)
    }


async def answered(passage: str, question: str, tools: Toolkit) -> Pair:
    """A user's question, with the answer that the passage gives."""
    turn, text = outside_a_talk(tools), await read(passage)
    answer = await _answer(turn, text, question)
    if not answer or not (polarity(answer) is not None or text.support(question, answer)[1]):
        raise InputError(
            "the passage does not seem to answer that question; reword it, or give its answer too"
        )
    return Pair(question, answer)


async def _answer(turn: Turn[Any], passage: Passage, question: str) -> str:
    if not passage.mentions_any(question):
        return ""
    if turn.profile.can_judge:
        text = passage.excerpt(question, round(READ_CHARS_PER_TOKEN * turn.profile.context_tokens))
        return (await Writer(turn, passage).answers([(question, text)]))[0]
    text = " ".join(s.text for s in sorted(passage.search(question, 2), key=lambda s: s.number))
    ((reply, *_),) = await turn.generate([prompts.answer(text, question)])
    return reply.text.strip(" .,;")


async def supported(goal: Conclusion, turn: Turn[Any] | None = None) -> bool:
    """Whether the passage bears a conclusion out. With no turn, only its words are sought."""
    passage, final = await read(goal.passage), goal.final
    if polarity(final.answer) is not None or " ".join(words_of(final.answer)) in NO_ANSWER:
        return not content_words(final.question) or passage.mentions_any(final.question)
    sentence, span = passage.support(final.question, final.answer)
    if span and misattached(final, sentence.text):
        return False
    if turn is None or not content_words(final.question):
        return bool(span) or passage.mentions_any(final.answer)
    if not turn.profile.cheap_batches:
        (move,) = await checked(turn, passage, [Move("guide", final.question, answer=final.answer)])
        return soundness(move) >= SOUND_FROM
    # A user's conclusion may draw on several sentences, and a false alarm would confuse.
    claim = f"{final.question} {final.answer}"
    texts = (" ".join(s.text for s in passage.around(sentence, 2, 1)), passage.excerpt(claim, 900))
    return max([(await turn.infer(text, claim)).follows for text in texts]) >= SUPPORTED_FROM
