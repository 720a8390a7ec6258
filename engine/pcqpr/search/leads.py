"""A search for when writing a line is dear, and imagining where it leads is cheap.

Each candidate starts as a lead: a direction with no words yet. Many rollouts estimate how well the
talk would go on from each. UCB spreads those rollouts, and then picks the few leads for which the
model drafts a line. A lead's reward is its line's quality times the mean of its rollouts; until it
has a line, a guess stands in for the quality.
"""

import asyncio
import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Protocol, TypeVar

from pcqpr.core.errors import ModelError
from pcqpr.core.events import (
    CandidateChosen,
    CandidateDrafted,
    CandidateProposed,
    Score,
    ScoresChanged,
    Speaker,
)
from pcqpr.core.moves import Move
from pcqpr.core.settings import Settings
from pcqpr.search.problem import EFFORT, Occasion
from pcqpr.search.tree import exploration

EXPLORATION_WEIGHT = 0.15  # rewards differ by tenths, which a weight of 1 would drown
WIDENING = 1.2  # leads in play, for each square root of the rollouts so far
ROLLOUTS_SHOWN_TOGETHER = 12
RETRY_FIT = 0.6  # a lead whose line was poor is that much less likely to give a good one next
MOST_ROUNDS_ON_THE_CLOCK = 50


class NothingToSay(ModelError):
    """No lead got a line."""


@dataclass(frozen=True)
class Lead:
    aim: str
    """For people to read, such as "toward garden"."""
    subgoal: str = ""
    fit: float = 1.0
    """A guess at the quality of a line for it, from 0 to 1."""
    route: tuple[str, ...] = ()
    """The steps that are foreseen, this one first."""
    ready: bool = field(default=False, kw_only=True)
    """Whether its line is written already, so that to draft it costs nothing."""


L = TypeVar("L", bound=Lead, contravariant=True)
Own = TypeVar("Own", bound=Lead)


class Leading(Protocol[L]):
    def rollout(self, lead: L, rng: random.Random) -> float:
        """One imagined future after a sound line for this lead, from 0 to 1. It calls no model."""

    async def draft(self, leads: Sequence[L]) -> list[list[Move]]:
        """For each lead, judged lines, in one batch. A lead may get none."""


@dataclass(frozen=True)
class Allowance:
    rollouts: int = 96
    """For each round."""
    drafts: int = 3
    """Leads that get a line in each round."""
    rounds: int = 2
    """At most. Another begins only if it may beat the best line so far."""
    least_hope: float = 0.0
    """A lead gets no line if it promises less than this share of what the best does."""
    insists: bool = False
    """Spend every round, even if none looks worth it."""
    exploration_weight: float = EXPLORATION_WEIGHT

    @classmethod
    def best_of(cls, count: int) -> "Allowance":
        """No search: the first leads each get a line and one rollout, and the best is taken."""
        return cls(rollouts=count, drafts=count, rounds=1)

    def scaled(self, settings: Settings) -> "Allowance":
        """At the user's effort, or with their number of simulations."""
        factor = EFFORT[settings.effort]
        rounds = max(1, round(self.rounds * factor))
        return replace(
            self,
            rollouts=settings.simulations or max(1, round(self.rollouts * factor)),
            rounds=MOST_ROUNDS_ON_THE_CLOCK if settings.think else rounds,
            insists=bool(settings.think) or settings.effort == "high",
        )


@dataclass(eq=False)
class _Arm(Generic[Own]):
    id: int
    lead: Own
    visits: int = 0
    total: float = 0.0
    attempts: int = 0
    move: Move | None = None
    """The best line so far."""

    @property
    def outlook(self) -> float:
        return self.total / self.visits if self.visits else 0.0

    @property
    def hope(self) -> float:
        """The reward that one more draft is expected to bring."""
        return self.lead.fit * RETRY_FIT**self.attempts * self.outlook

    @property
    def reward(self) -> float:
        return self.move.quality * self.outlook if self.move else self.hope


async def choose_lead(
    turn: Occasion,
    problem: Leading[Own],
    leads: Sequence[Own],
    allowance: Allowance,
    rng: random.Random,
    speaker: Speaker = "guide",
) -> Move:
    """The best line. `leads` come into play in their order, so the likeliest go first."""
    return await _LeadSearch(turn, problem, leads, allowance, rng, speaker).choose()


class _LeadSearch(Generic[Own]):
    def __init__(
        self,
        turn: Occasion,
        problem: Leading[Own],
        leads: Sequence[Own],
        allowance: Allowance,
        rng: random.Random,
        speaker: Speaker,
    ) -> None:
        self._turn, self._problem, self._leads = turn, problem, leads
        self._allowance, self._rng, self._speaker = allowance, rng, speaker
        self._arms: list[_Arm[Own]] = []
        self._visits = 0
        self._shown: dict[int, Score] = {}

    async def choose(self) -> Move:
        began, think = time.monotonic(), self._turn.settings.think
        await self._round()  # whatever the hurry, there has to be a line to say
        rounds = 1
        while rounds < self._allowance.rounds * self._repeats and self._worth_another_round():
            if self._best() is None:
                await self._round()
            else:
                left = think and think * self._repeats - (time.monotonic() - began)
                if not await self._round_unless_stopped(left):
                    break
            rounds += 1
        return self._decide()

    @property
    def _repeats(self) -> int:
        return 1 + self._turn.controls.extra_rounds

    def _best(self) -> _Arm[Own] | None:
        return max((arm for arm in self._arms if arm.move), key=lambda a: a.reward, default=None)

    def _worth_another_round(self) -> bool:
        best = self._best()
        if best is None or self._allowance.insists or self._repeats > 1:
            return True
        return any(arm.hope > best.reward for arm in self._arms)

    async def _round_unless_stopped(self, seconds: float | None) -> bool:
        stop = self._turn.controls.stop
        if stop.is_set() or (seconds is not None and seconds <= 0):
            return False
        working, stopping = asyncio.create_task(self._round()), asyncio.create_task(stop.wait())
        try:
            done, _ = await asyncio.wait(
                [working, stopping], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            working.cancel()
            stopping.cancel()
        if working in done:
            working.result()
        return working in done

    async def _round(self) -> None:
        for count in range(1, self._allowance.rollouts + 1):
            self._roll_out()
            if count % ROLLOUTS_SHOWN_TOGETHER == 0:
                self._show_scores()
                await asyncio.sleep(0)
        self._show_scores()
        tried = [arm for arm in self._arms if arm.hope] or self._arms
        free = [arm for arm in tried if arm.lead.ready and not arm.attempts]
        dear = sorted(set(tried) - set(free), key=lambda a: (-a.hope - self._bonus(a), a.id))
        if not (self._allowance.insists or self._repeats > 1):
            least = self._allowance.least_hope * max(arm.hope for arm in tried)
            dear = [arm for arm in dear if arm.hope >= least]
        chosen = [*free, *dear[: self._allowance.drafts]]
        drafted = await self._problem.draft([arm.lead for arm in chosen])
        for arm, moves in zip(chosen, drafted, strict=True):
            arm.attempts += 1
            self._take(arm, max(moves, key=lambda move: move.quality, default=None))
        self._show_scores()

    def _roll_out(self) -> None:
        wanted = max(self._allowance.drafts, WIDENING * math.sqrt(self._visits))
        while len(self._arms) < min(len(self._leads), wanted):
            self._open(self._leads[len(self._arms)])
        arm = max(self._arms, key=lambda arm: arm.reward + self._bonus(arm))
        arm.total += self._problem.rollout(arm.lead, self._rng)
        arm.visits += 1
        self._visits += 1

    def _bonus(self, arm: _Arm[Own]) -> float:
        return exploration(self._visits, arm.visits, self._allowance.exploration_weight)

    def _open(self, lead: Own) -> None:
        arm = _Arm(len(self._arms) + 1, lead)
        self._arms.append(arm)
        self._turn.emit(
            CandidateProposed(
                arm.id, None, self._speaker, "", lead.subgoal, aim=lead.aim, route=lead.route
            )
        )

    def _take(self, arm: _Arm[Own], move: Move | None) -> None:
        if move is None or (arm.move and arm.move.quality >= move.quality):
            return
        arm.move = self._turn.controls.candidates[arm.id] = move
        reasons = (*move.reasons, ("progress", arm.outlook))
        rounded = tuple((name, round(value, 3)) for name, value in reasons)
        self._turn.emit(CandidateDrafted(arm.id, move.text, rounded, move.answer))

    def _show_scores(self) -> None:
        scores = (
            Score(arm.id, arm.visits, round(arm.reward, 4), round(self._bonus(arm), 4))
            for arm in self._arms
        )
        if changed := tuple(score for score in scores if self._shown.get(score.id) != score):
            self._shown.update((score.id, score) for score in changed)
            self._turn.emit(ScoresChanged(changed))

    def _decide(self) -> Move:
        wanted = self._turn.controls.chosen
        picked = next((arm for arm in self._arms if arm.id == wanted and arm.move), None)
        best = picked or self._best()
        if best is None or best.move is None:
            raise NothingToSay("every line that the model wrote was unfit to say")
        if best.move.chain:
            self._turn.emit(best.move.chain)
        self._turn.emit(CandidateChosen(best.id, by_user=picked is not None))
        return best.move
