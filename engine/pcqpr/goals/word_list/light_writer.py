"""Writing with a model that continues scripts. It can ask and hint, but not correct or explain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pcqpr.core.words import sentences_of
from pcqpr.goals.planner import Turn
from pcqpr.goals.word import prompts
from pcqpr.goals.word.clues import answer_chances
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.writing import Brief, Order, Written
from pcqpr.models.base import Request

TEMPERATURE = 0.55


class LightWriter:
    trust = trust_in_questions = 0.5

    def __init__(self, turn: Turn[WordList]) -> None:
        self._turn = turn

    async def write(self, order: Order) -> Written:
        turn = self._turn
        able = [brief for brief in order.briefs if brief.help in ("question", "clue")]
        requests = [self._request(brief, order.secrets) for brief in able]
        if order.respond:
            requests.append(
                replace(prompts.plain(turn.utterances, turn.seed()), banned=order.secrets)
            )
        texts = [own[0].text for own in await turn.generate(requests, show=True)]
        reply = "".join(sentences_of(texts.pop())[:1]) if order.respond else ""
        drafted = dict(zip(able, map(_without_reaction, texts), strict=True))
        return Written(reply, "", [drafted.get(brief, "") for brief in order.briefs])

    def _request(self, brief: Brief, secrets: tuple[str, ...]) -> Request:
        """A question names one of the word's situations, where the phrasebook has any."""
        sense, turn = brief.sense, self._turn
        goal = WordGoal(sense.word, elicit=True)
        steering = prompts.Steering(goal, True, turn.notes, secrets, sense.usage)
        aim = brief.situation if brief.situation in sense.phrases else goal.target
        return steering.line(turn.utterances, aim, turn.seed(), 1, TEMPERATURE)

    async def pulls(self, lines: Sequence[tuple[Brief, str]]) -> list[float] | None:
        turn: Turn[Any] = self._turn
        pulls = []
        for brief, text in lines:
            about = replace(turn, goal=WordGoal(brief.sense.word))
            pulls += await answer_chances(about, [(*turn.utterances[-1:], text)])
        return pulls


def _without_reaction(text: str) -> str:
    """The model opens each line with a response of its own, which has been given already."""
    first, *rest = sentences_of(text) or [""]
    return " ".join(rest) if rest and (len(first.split()) < 6 or len(rest) > 1) else text
