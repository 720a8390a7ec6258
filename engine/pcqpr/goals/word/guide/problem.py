"""One turn of the guide's, as the search sees it."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pcqpr.core.events import ChainChosen
from pcqpr.core.moves import Move
from pcqpr.core.words import mentions, words_of
from pcqpr.goals.listening.asking import Asker, Question
from pcqpr.goals.listening.following import as_move
from pcqpr.goals.listening.notation import Parts
from pcqpr.goals.listening.repeats import LINES_COMPARED, asks_again, echoes
from pcqpr.goals.notes import breaks_ban
from pcqpr.goals.planner import Turn
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word.guide.moves import ChatLead, Ground
from pcqpr.goals.word.guide.rollouts import by_a_change, imagined
from pcqpr.graph.chains import credit
from pcqpr.graph.offensive import offends

REPEATING, UNASKED_QUESTION, RULED_OUT = 0.2, 0.1, 0.02  # what is left of a line's mark
MISSED_WORD = 0.4  # and of a line that lacks the word that it was written for
OWN_MARK_DOUBT = 0.5  # a model is kind to its own question, so the lead's fit still counts


@dataclass
class ChatProblem:
    turn: Turn[WordGoal]
    ground: Ground
    said: Parts
    asker: Asker

    def rollout(self, lead: ChatLead, rng: random.Random) -> float:
        turns = (self.turn.remaining - 1) // 2
        if not lead.subgoal:
            return lead.preference * by_a_change(turns)
        return lead.preference * imagined(lead.links, turns, rng)

    async def draft(self, leads: Sequence[ChatLead]) -> list[list[Move]]:
        found = await self.asker.questions([lead.cue for lead in leads if lead.cue])
        found[""] = [Question("", "")]
        return [[m for q in found[lead.cue] for m in self.moves(lead, q)] for lead in leads]

    def moves(self, lead: ChatLead, question: Question) -> list[Move]:
        """The question as a judged move, unless it is unfit to say."""
        turn, text, word = self.turn, question.text, lead.subgoal
        heard = {w for line in (turn.goal.target, *self.ground.talk) for w in words_of(line)}
        if offends(text, heard):
            return []
        arrives = turn.goal.reading.is_in(text)
        missed = not arrives and bool(word) and not mentions(word, text)
        if missed and word == turn.goal.target:
            return []
        earlier = self.ground.talk[-LINES_COMPARED:]
        repeats = bool(text) and (asks_again(text, earlier) or echoes(text, earlier))
        follows = lead.fit if question.follows is None else question.follows
        marked_itself = question.follows is not None and not turn.profile.guide
        quality = follows * (lead.fit**OWN_MARK_DOUBT if marked_itself else 1)
        left = _left((REPEATING, repeats), (MISSED_WORD, missed))
        tact = question.tact * _left(
            (RULED_OUT, breaks_ban(self.ground.ruled_out, turn.goal.reading.blanked(text))),
            (UNASKED_QUESTION, self.ground.no_questions and "?" in text),
        )
        move = replace(
            as_move(self.said._replace(cue=question.cue, question=text)),
            subgoal=turn.goal.target if arrives else word,
            quality=quality * left * tact,
            reasons=(("follows", follows * left), ("tact", tact)),
            chain=self._shown(lead, arrives),
        )
        return [move]

    def _shown(self, lead: ChatLead, arrives: bool) -> ChainChosen | None:
        chain = lead.chain
        if chain is None:
            return None
        passed = len(chain.words) if arrives else 1
        return ChainChosen(
            chain.words, chain.relations, passed, credit(chain.source, chain.relations)
        )


def _left(*faults: tuple[float, bool]) -> float:
    return math.prod(factor for factor, found in faults if found)
