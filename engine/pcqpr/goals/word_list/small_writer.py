"""Writing with a small chat model: one narrow request for each part of a line."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pcqpr.core.words import sentences_of
from pcqpr.goals.planner import Turn
from pcqpr.goals.word_list.corrections import put_right
from pcqpr.goals.word_list.examples import CORRECTING, GUESSING, WRITING, Lesson, card, exchange
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.replying import respond
from pcqpr.goals.word_list.writing import Brief, Order, Written
from pcqpr.models.base import Message, Request

TEMPERATURE = 0.45
LINE_TOKENS = 36
SOFTENING = 0.2
"""The power to which a guess's probability is raised: a learner who has met the word finds it more
readily than a model that has every word to choose from."""
SURE_OF_THE_CORRECTION = -1.0
"""The least log-probability of a correction. Below it, the model had other ideas too."""
SURE_OF_A_MISTAKE = 1.5
"""In nats, how much likelier a correction must be than the sentence left as it is."""


def _taught(lesson: Lesson, given: str) -> Request:
    return Request((*lesson, Message("user", given)), fixed=len(lesson))


class SmallWriter:
    trust, trust_in_questions = 0.7, 0.55

    def __init__(self, turn: Turn[WordList]) -> None:
        self._turn = turn

    async def write(self, order: Order) -> Written:
        turn = self._turn
        reply = await respond(turn, order.secrets) if order.respond else ""
        order.on_reply(reply)
        rewritten = await corrected(turn, order.check) if order.check else ""
        requests = [self._request(brief, order.secrets) for brief in order.briefs]
        replies = await turn.generate(requests, show=True)
        return Written(reply, rewritten, [own[0].text for own in replies])

    def _request(self, brief: Brief, secrets: tuple[str, ...]) -> Request:
        sense, gap = brief.sense, brief.help == "gap"
        return replace(
            _taught(WRITING[brief.help], card(sense.described, brief.situation, brief.said)),
            temperature=TEMPERATURE,
            max_tokens=LINE_TOKENS,
            seed=self._turn.seed(),
            require=sense.word if gap else "",
            banned=tuple(s for s in secrets if not (gap and s in sense.target.spellings)),
            stop="?" if brief.help == "question" else ".",
        )

    async def pulls(self, lines: Sequence[tuple[Brief, str]]) -> list[float] | None:
        asked = [(_taught(GUESSING, text), brief.sense.target.spellings) for brief, text in lines]
        scores = await self._turn.score(asked)
        return [(1e-6 + sum(map(math.exp, own))) ** SOFTENING for own in scores] if scores else None


async def corrected(turn: Turn[WordList], message: str) -> str:
    """The message put right, or nothing if the model is not sure of a mistake."""
    asked = [sentence for line in turn.lines[-2:-1] for sentence in sentences_of(line.text)]
    request = _taught(CORRECTING, exchange("".join(asked[-1:]), message))
    room = len(message) // 2 + 12
    ((reply, *_),) = await turn.generate([replace(request, temperature=0, max_tokens=room)])
    if not put_right(message, reply.text):
        return ""
    # With the same first capital, so that only the mistake tells the two apart.
    unchanged = message[0].upper() + message[1:] if reply.text[0].isupper() else message
    ((changed, kept),) = await turn.score([(request, [reply.text, unchanged])]) or [[0.0, 0.0]]
    sure = changed >= SURE_OF_THE_CORRECTION and changed - kept >= SURE_OF_A_MISTAKE
    return reply.text if sure else ""
