import asyncio
import random
from dataclasses import dataclass, field

import pytest

from pcqpr.core.errors import ModelError
from pcqpr.core.events import CandidateChosen, CandidateDrafted
from pcqpr.core.moves import Controls, Move
from pcqpr.core.scene import Deliberation
from pcqpr.core.settings import Settings
from pcqpr.search.leads import Allowance, Lead, choose_lead


@dataclass
class Occasion:
    settings: Settings = field(default_factory=Settings)
    notes: tuple = ()
    controls: Controls = field(default_factory=Controls)
    events: list = field(default_factory=list)

    def emit(self, event):
        self.events.append(event)


class Coins:
    """Each lead's future is a toss of its own coin, and its line has a set quality."""

    def __init__(self, chances, qualities=None):
        self.chances, self.qualities = chances, qualities or {}
        self.leads = [Lead(name, fit=0.8) for name in chances]
        self.batches = []

    def rollout(self, lead, rng):
        return float(rng.random() < self.chances[lead.aim])

    async def draft(self, leads):
        self.batches.append([lead.aim for lead in leads])
        qualities = ((lead.aim, self.qualities.get(lead.aim, 0.9)) for lead in leads)
        return [[Move("guide", aim, quality=q)] if q else [] for aim, q in qualities]


async def chosen(problem, seed=1, turn=None, **allowance):
    turn, rng = turn or Occasion(), random.Random(seed)
    return (await choose_lead(turn, problem, problem.leads, Allowance(**allowance), rng)).text


async def test_rollouts_find_a_good_lead_that_the_first_guess_put_last():
    problem, turn = Coins(dict.fromkeys("abcdef", 0.1) | {"g": 1.0}), Occasion()
    assert await chosen(problem, turn=turn, drafts=2) == "g"
    shown = Deliberation()
    for event in turn.events:
        shown.apply(event)
    assert sum(node.score.visits for node in shown.candidates) == Allowance().rollouts
    assert shown.leader is max(shown.candidates, key=lambda node: node.score.visits)
    assert dict(shown.leader.move.reasons)["progress"] == 1
    assert sum(bool(node.move.text) for node in shown.candidates) == 2


async def test_exploring_finds_the_best_lead_more_often_than_greed_does():
    async def wins(weight):
        chances = {"a": 0.3, "b": 0.3, "best": 0.7, "c": 0.3}
        runs = (chosen(Coins(chances), s, drafts=1, exploration_weight=weight) for s in range(60))
        return (await asyncio.gather(*runs)).count("best")

    assert await wins(0.3) > await wins(0) + 8


async def test_a_poor_line_brings_another_round_and_a_good_one_does_not():
    chances = {"a": 1.0, "b": 0.8}
    poor, good = Coins(chances, {"a": 0.1}), Coins(chances)
    assert await chosen(poor, drafts=1) == "b"
    assert await chosen(good, drafts=1) == "a"
    assert (poor.batches, good.batches) == ([["a"], ["b"]], [["a"]])


async def test_the_user_may_take_any_drafted_line_at_once():
    turn, problem = Occasion(), Coins({"a": 1.0, "b": 1.0}, {"b": 0.1})
    turn.controls.chosen = 2
    turn.controls.stop.set()
    assert await chosen(problem, turn=turn) == "b"
    assert len(problem.batches) == 1
    assert turn.events[-1] == CandidateChosen(2, by_user=True)


async def test_a_lead_without_a_line_is_never_said():
    turn = Occasion()
    with pytest.raises(ModelError, match="unfit"):
        await chosen(Coins({"a": 1.0}, {"a": 0}), turn=turn)
    assert not any(isinstance(event, CandidateDrafted) for event in turn.events)


async def test_a_lead_that_has_lost_gets_no_line():
    problem = Coins({"a": 1.0, "b": 1.0, "c": 0.0})
    await chosen(problem, drafts=3, least_hope=0.5)
    assert [set(batch) for batch in problem.batches] == [{"a", "b"}]
