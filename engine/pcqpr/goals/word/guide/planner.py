"""The guide's turn: reply to the person, and then search for a question."""

import asyncio
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pcqpr.core.events import PlannerChosen, Said
from pcqpr.core.moves import Move
from pcqpr.goals.listening.asking import Asker, Question, follow_up
from pcqpr.goals.listening.following import as_move
from pcqpr.goals.listening.memory import refused_topics, wants_no_questions
from pcqpr.goals.listening.notation import (
    NEW_TOPIC,
    REFUSES,
    STAY,
    Parts,
)
from pcqpr.goals.listening.prompts import GuideView, guide_view
from pcqpr.goals.listening.replying import reply_to
from pcqpr.goals.listening.requests import asks_something, wants_knowledge
from pcqpr.goals.notes import Advice, understood
from pcqpr.goals.planner import Turn
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word.guide.approaches import (
    Approach,
    known_approaches,
    proposed_approaches,
)
from pcqpr.goals.word.guide.moves import (
    ChatLead,
    Ground,
    asked_for,
    staying_leads,
    steering_leads,
)
from pcqpr.goals.word.guide.pauses import instead_of_steering, is_short_of_time, show_memory
from pcqpr.goals.word.guide.problem import ChatProblem
from pcqpr.goals.word.guide.setbacks import reflect, turned_down
from pcqpr.graph.chains import Routes
from pcqpr.search.leads import Allowance, NothingToSay, choose_lead

GOOD_APPROACH = 0.65  # `auto` asks the model for situations unless it knows two this good
IN_BATCHES = Allowance(drafts=3, rounds=2, least_hope=0.5)
IN_CALLS = Allowance(drafts=3, rounds=1, least_hope=0.85)
CALLS_A_TURN = 3  # where each request is a call of its own
LINES_OF_TALK = 16
LINES_FOR_A_TOPIC = 2  # of the guide's, before it may change the subject; one more if it is asked


@dataclass(frozen=True)
class Method:
    name: str
    proposes: bool | None
    """Whether the model proposes situations of its own; None for only when the rest are weak."""
    reflects: bool
    allowance: Allowance | None = None
    """In place of the search's usual one."""


class Guide:
    """Lasts for a goal. It keeps only what does not depend on the talk, which may be undone."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._routes: Routes | None = None
        self._approaches: list[Approach] = []
        self._advice: dict[tuple[str, ...], Advice] = {}
        self._lessons: dict[tuple[str, ...], list[Approach]] = {}
        """What reflection proposed, by the exchange that failed."""

    async def plan(self, turn: Turn[WordGoal], routes: Routes) -> Move:
        view = await guide_view(turn)
        if turn.settings.effort == "low" and not turn.profile.cheap_batches:
            return await self._in_one_call(turn, routes, view)
        said = await reply_to(turn, view)
        if move := await instead_of_steering(turn, view, said):
            return move
        problem, leads = await self._prepared(turn, routes, view, said)
        usual = IN_BATCHES if turn.profile.cheap_batches else IN_CALLS
        allowance = self._method.allowance or usual.scaled(turn.settings)
        try:
            return await choose_lead(turn, problem, leads, allowance, turn.rng)
        except NothingToSay:
            return as_move(Parts(said.reading, said.reply))

    async def _in_one_call(self, turn: Turn[WordGoal], routes: Routes, view: GuideView) -> Move:
        """The rollouts choose one lead, and the reply and its question are written together."""
        problem, leads = await self._prepared(turn, routes, view, Parts(cue=STAY))
        writer = _WholeMessage(problem, view)
        allowance = replace(IN_CALLS.scaled(turn.settings), drafts=1)
        try:
            return await choose_lead(turn, writer, leads, allowance, turn.rng)
        except NothingToSay:
            said = problem.said
            move = await instead_of_steering(turn, view, said)
            return move or as_move(await follow_up(turn, view, said))

    async def _prepared(
        self, turn: Turn[WordGoal], routes: Routes, view: GuideView, said: Parts
    ) -> tuple[ChatProblem, list[ChatLead]]:
        notes = tuple(turn.notes)
        if notes not in self._advice:
            self._advice[notes] = await understood(turn)
        advice = self._advice[notes]
        ground = await _ground(turn, routes, said, advice)
        turn.emit(PlannerChosen(self._method.name, _origin(routes)))
        show_memory(turn, said)
        known = await self._known(turn, routes)
        approaches = [*await self._learnt(turn, ground, said), *known]
        approaches = [approach for approach in approaches if ground.allows(approach.situation)]
        leads = [*asked_for(ground, advice.wanted), *steering_leads(ground, approaches)]
        asker = Asker(turn, view, said)
        if fits := await asker.fits([lead.cue for lead in leads]):
            leads = [lead.weighed(fit) for lead, fit in zip(leads, fits, strict=True)]
        staying = staying_leads(turn.lines, said, quiet=ground.no_questions, tuned=view.tuned)
        leads = [*staying, *sorted(leads, key=lambda lead: -lead.fit * lead.preference)]
        return ChatProblem(turn, ground, said, asker), leads

    async def _known(self, turn: Turn[WordGoal], routes: Routes) -> list[Approach]:
        if self._routes is not routes:
            known = known_approaches(routes)
            good = sum(approach.chance >= GOOD_APPROACH for approach in known)
            weak = good < 2 if turn.profile.cheap_batches else not known
            proposes = weak if self._method.proposes is None else self._method.proposes
            if proposes and _may_spend(turn):
                tried = [approach.situation for approach in known]
                known += await proposed_approaches(turn, routes, tried)
            self._routes, self._approaches = routes, sorted(known, key=lambda a: -a.chance)
        return self._approaches

    async def _learnt(self, turn: Turn[WordGoal], ground: Ground, said: Parts) -> list[Approach]:
        talk = turn.utterances
        failed = self._method.reflects and turned_down(turn, said.reading)
        if failed and _may_spend(turn) and turn.settings.effort != "low":
            tried = [*(approach.situation for approach in self._approaches), *ground.spent]
            self._lessons[tuple(talk[-2:])] = await reflect(turn, ground.routes, tried)
        return [a for (_, answer), own in self._lessons.items() if answer in talk for a in own]


@dataclass
class _WholeMessage:
    problem: ChatProblem
    view: GuideView

    def rollout(self, lead: ChatLead, rng: random.Random) -> float:
        return self.problem.rollout(lead, rng)

    async def draft(self, leads: Sequence[ChatLead]) -> list[list[Move]]:
        problem, (lead,) = self.problem, leads
        said = problem.said = await reply_to(problem.turn, self.view, cue=lead.cue)
        obeyed = not said.reading and said.cue.lower() == lead.cue.lower() and said.question
        return [problem.moves(lead, Question(lead.cue, said.question)) if obeyed else []]


async def _ground(turn: Turn[WordGoal], routes: Routes, said: Parts, advice: Advice) -> Ground:
    lines = [*turn.lines, Said("guide", said.reply, reading=said.reading)]
    talk = [line.text for line in turn.lines[-LINES_OF_TALK:]]
    ruled_out = [*refused_topics(lines), *advice.avoided]
    # A short answer such as "yes, often" takes its topic from the question, but "no" does not.
    present = talk[-1:] if turned_down(turn, said.reading) else talk[-2:]
    (topic,) = await turn.embed([" ".join(present)])
    await asyncio.to_thread(lambda: [routes.vector(word) for word in (*ruled_out, *advice.wanted)])
    spent = [line.subgoal for line in turn.lines[turn.start :] if line.subgoal]
    quiet = wants_no_questions(turn.lines)
    may_change = _has_run_its_course(turn, said)
    return Ground(routes, talk, present, topic, ruled_out, spent, may_change, quiet)


def _has_run_its_course(turn: Turn[WordGoal], said: Parts) -> bool:
    """Whether the person's topic has had its turn, or there is no time left to wait for that."""
    if said.reading.startswith(REFUSES) or is_short_of_time(turn):
        return True
    own = [line for line in turn.lines[:0:-1] if line.speaker == "guide"]
    given = next((n for n, line in enumerate(own, 1) if line.cue.startswith(NEW_TOPIC)), len(own))
    heard = turn.lines[-1].text
    return given >= LINES_FOR_A_TOPIC + asks_something(heard) and not wants_knowledge(heard)


def _may_spend(turn: Turn[WordGoal]) -> bool:
    """Whether there is a call to spare, with the drafts still to come."""
    if turn.profile.cheap_batches:
        return True
    spent = turn.meter.spent.calls + turn.lines[-1].usage.calls
    return turn.settings.effort != "low" and spent + 1 < CALLS_A_TURN


def _origin(routes: Routes) -> str:
    return f"it replies first, and then searches for a question; {routes.origin}"
