"""The next question toward a conclusion, as the search sees it."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pcqpr.core.events import ReflectionWritten
from pcqpr.core.moves import Move
from pcqpr.goals.conclusion.checking import answerable, checked
from pcqpr.goals.conclusion.facts import FactLead, Facts, Standing, follows
from pcqpr.goals.conclusion.goal import Conclusion
from pcqpr.goals.conclusion.outcomes import askings, closed
from pcqpr.goals.conclusion.passage import Passage, Sentence
from pcqpr.goals.conclusion.questions import Asker, fits, pair_of
from pcqpr.goals.conclusion.rules import as_text, asked_pairs, questions_left
from pcqpr.goals.conclusion.writing import Writer
from pcqpr.goals.planner import Turn
from pcqpr.goals.reflection import Reflections
from pcqpr.search.leads import RETRY_FIT

CALLS = {"low": 1, "normal": 3, "high": 8}
"""From a learner's answer to the next question, where each request is a call of its own."""
UNCHECKED = 0.6  # the chance that a question is sound, where no call is left to check it
POOR_STEP = 0.35
SAME_MEANING = 0.88
LAST_RESORT = 0.01  # the quality of asking the conclusion early, for want of any other question
SPARE_FACTS = 3  # tried at a time, while no sentence has given a question


@dataclass
class Stock:
    """What one turn leaves to the next. A question that was not chosen may suit later."""

    moves: dict[Sentence, list[Move]] = field(default_factory=dict)
    tried: list[Sentence] = field(default_factory=list)
    """Each sentence, as often as a question was written from it."""
    lessons: dict[tuple[str, str], str] = field(default_factory=dict)
    """What reflection made of each question and its wrong answer."""
    reflections: Reflections = field(default_factory=Reflections)


class Steps:
    def __init__(self, turn: Turn[Conclusion], passage: Passage, stock: Stock) -> None:
        self._turn, self._passage, self._stock = turn, passage, stock
        final = turn.goal.final
        self._anchor, evidence = passage.support(final.question, final.answer)
        self.concluding = Move("guide", final.question, answer=final.answer, evidence=evidence)
        self._before = [*turn.goal.history, *asked_pairs(turn)]
        self._writer = Writer(turn, passage, final)
        self._calls = CALLS[turn.settings.effort] - sum(
            line.usage.calls for line in turn.lines[-1:] if line.speaker == "partner"
        )
        self._calls -= turn.meter.spent.calls
        if turn.settings.partner == "person" and len(turn.lines) == turn.start:
            self._calls -= 1  # for the check of the conclusion that comes with the first question
        self._offered: set[Move] = set()
        self._lesson = ""
        self.reflects_on_drafts = False

    def _may_call(self, keeping: int = 0) -> bool:
        """Whether a call is left, beside those to keep. Asking spends it."""
        if self._turn.profile.cheap_batches:
            return True
        left = self._calls > keeping
        self._calls -= left
        return left

    async def reflect(self) -> None:
        """Learn from the last question, if the learner got it wrong."""
        last = askings(self._turn.lines[self._turn.start :])[-1:]
        # While the learner types, the search may run on a draft of their answer.
        if not last or last[0].result == "knew" or not closed(last[0]):
            return
        missed, lessons = last[0], self._stock.lessons
        wrong = next((t.text for t in missed.tries if t.verdict in ("wrong", "partly")), "")
        mistake = missed.question, wrong
        if wrong and mistake not in lessons and self._may_call(keeping=1):
            lessons[mistake] = await self._writer.misunderstanding(missed.pair, wrong)
        if lesson := lessons.get(mistake):
            self._lesson = lesson
            self._turn.emit(ReflectionWritten(lesson, mistake))

    async def leads(self) -> list[FactLead]:
        turn, passage = self._turn, self._passage
        results = [asking.result for asking in askings(turn.lines[turn.start :])]
        standing = Standing(
            talk=as_text(self._before[-1]) if self._before else "",
            steps=questions_left(turn) - 1,
            uses=Counter(passage.support(p.question, p.answer)[0] for p in self._before[-20:]),
            success=(results.count("knew") + 2) / (len(results) + 3),
            lesson=self._lesson,
        )
        self._facts = Facts(passage, self._anchor, standing)
        await self._facts.weigh(turn, turn.goal.final)
        leads = [self._as_tried(lead) for lead in self._facts.leads()]
        if not turn.profile.cheap_batches and self._calls <= 0:
            return [lead for lead in leads if self._stocked(lead.fact)] or leads
        return leads

    def _as_tried(self, lead: FactLead) -> FactLead:
        """What came of a sentence in earlier turns says more than a guess does."""
        if stocked := self._stocked(lead.fact):
            return replace(lead, fit=max(move.quality for move in stocked))
        return replace(lead, fit=lead.fit * RETRY_FIT ** self._stock.tried.count(lead.fact))

    def rollout(self, lead: FactLead, rng: random.Random) -> float:
        return self._facts.rollout(lead, rng)

    async def draft(self, leads: Sequence[FactLead]) -> list[list[Move]]:
        if self.reflects_on_drafts and self._offered:
            await self._reflect_on_drafts()
        facts = [lead.fact for lead in leads]
        wanting = [fact for fact in facts if self._lesson or not self._stocked(fact)]
        # With nothing at all to ask, a call has to be made whatever the budget.
        if wanting and (self._may_call() or not (self._offered or any(map(self._stocked, facts)))):
            await self._restock(wanting)
        drafted = [self._stocked(fact) for fact in facts]
        if not (self._offered or any(drafted)):
            drafted[0] = await self._from_other_facts(facts)
        self._offered.update(move for moves in drafted for move in moves)
        if not self._offered:
            self._offered.add(self.concluding)
            return [[replace(self.concluding, quality=LAST_RESORT)], *drafted[1:]]
        return [await self._in_context(moves) for moves in drafted]

    async def _from_other_facts(self, tried: Sequence[Sentence]) -> list[Move]:
        others = [lead.fact for lead in self._facts.leads() if lead.fact not in tried]
        for first in range(0, len(others), SPARE_FACTS):
            if any(map(self._stocked, others)) or not self._may_call():
                break
            await self._restock(others[first : first + SPARE_FACTS])
        return [move for fact in (*tried, *others) for move in self._stocked(fact)]

    async def _restock(self, facts: Sequence[Sentence]) -> None:
        for move in await self._write(facts):
            assert move.evidence
            fact = self._passage.sentence_at(move.evidence[0])
            self._stock.moves.setdefault(fact, []).append(move)

    def _stocked(self, fact: Sentence) -> list[Move]:
        turn = self._turn
        return [
            move
            for move in self._stock.moves.get(fact, ())
            if move not in self._offered
            and fits(pair_of(move), self._before, turn.goal.final, turn.notes)
        ]

    async def _write(self, facts: Sequence[Sentence]) -> list[Move]:
        turn = self._turn
        advice = [*self._stock.reflections.advice(turn), *filter(None, [self._lesson])]
        if not turn.profile.can_judge:
            asker = Asker(turn, self._passage, turn.goal.final, advice)
            moves = await asker.ask(facts, self._before, show=True)
            return [replace(move, reasons=(("sound", move.quality),)) for move in moves]
        moves = await self._writer.ask(facts, self._before, advice, self._stock.tried)
        self._stock.tried += facts
        if moves and self._may_call():
            moves = await checked(turn, self._passage, moves, turn.goal.final)
            cheap = turn.profile.cheap_batches
            return await answerable(turn, self._passage, moves) if cheap else moves
        return [replace(move, quality=move.quality * UNCHECKED) for move in moves]

    async def _in_context(self, moves: Sequence[Move]) -> list[Move]:
        """The moves, each marked down unless it follows on from the talk and adds to it."""
        turn, before = self._turn, [as_text(pair) for pair in self._before[-8:]]
        lately = [before[-1], " ".join(before[-3:])] if before else [self._anchor.text]
        talk, said = await turn.embed(lately), await turn.embed([*before, as_text(turn.goal.final)])
        placed = []
        for move, vector in zip(
            moves, await turn.embed([as_text(pair_of(m)) for m in moves]), strict=True
        ):
            # The first question follows nothing, but it should have to do with the conclusion.
            linked = follows(float((talk @ vector).max())) ** (1 if before else 0.25)
            new = 0.2 if float((said @ vector).max()) > SAME_MEANING else 1.0
            reasons = (*move.reasons, ("follows", linked), ("new", new))
            placed.append(replace(move, quality=move.quality * linked * new, reasons=reasons))
        return placed

    async def _reflect_on_drafts(self) -> None:
        """Before another round, set the worst draft beside the best."""
        worst, *rest = sorted(self._offered, key=lambda move: (move.quality, move.text))
        if self._may_call(keeping=1):
            aim = f"to ask questions that lead to: {as_text(self._turn.goal.final)}"
            good = [as_text(pair_of(move)) for move in rest[-1:] if move.quality > POOR_STEP]
            await self._stock.reflections.write(self._turn, aim, [as_text(pair_of(worst))], good)
        self.reflects_on_drafts = False
