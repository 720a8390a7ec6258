"""A session as a reader wants it: what stands after the undos, each line with its search."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from pcqpr.events import (
    CandidateChosen,
    CandidateProposed,
    ChainChosen,
    Event,
    Finished,
    GoalChanged,
    NoteAdded,
    PlannerChosen,
    ReflectionWritten,
    Said,
    Score,
    ScoresChanged,
    Undone,
)
from pcqpr.goals import Goal, WordGoal
from pcqpr.text.words import one_line

Remark = Finished | GoalChanged | NoteAdded


@dataclass
class Search:
    planner: PlannerChosen | None = None
    chain: ChainChosen | None = None
    candidates: dict[int, CandidateProposed] = field(default_factory=dict)
    """Only those that competed to be the move."""
    scores: dict[int, Score] = field(default_factory=dict)
    reflections: list[str] = field(default_factory=list)
    chosen: CandidateChosen | None = None

    def ranked(self) -> list[tuple[CandidateProposed, Score | None]]:
        """The best reward first, and those never visited last."""
        visited = {node: score for node, score in self.scores.items() if score.visits}
        rows = [(candidate, visited.get(node)) for node, candidate in self.candidates.items()]
        return sorted(rows, key=lambda row: -row[1].reward if row[1] else math.inf)


@dataclass(frozen=True)
class Step:
    line: Said
    search: Search


def outline(events: Iterable[Event]) -> list[Step | Remark]:
    items: list[Step | Remark] = []
    search, last = Search(), Search()
    for event in events:
        match event:
            case PlannerChosen():
                search = Search(event)
            case ChainChosen():
                search.chain = event
            case CandidateProposed(parent=None):
                search.candidates[event.id] = event
            case ScoresChanged(scores):
                search.scores.update((score.id, score) for score in scores)
            case ReflectionWritten(text):
                search.reflections.append(text)
            case CandidateChosen():
                if not search.candidates:  # the user swapped in another from the last search
                    search = replace(last, chain=search.chain)
                search.chosen = event
            case Said():
                items.append(Step(event, search))
                search, last = Search(), search
            case Undone(keep):
                items, search = _undo(items, keep), Search()
            case Finished() | GoalChanged() | NoteAdded():
                items.append(event)
    return items


def _undo(items: list[Step | Remark], keep: int) -> list[Step | Remark]:
    steps = [index for index, item in enumerate(items) if isinstance(item, Step)]
    end = steps[keep] if keep < len(steps) else len(items)
    return items[:end] + [item for item in items[end:] if isinstance(item, NoteAdded)]


def title_of(goal: Goal) -> str:
    return goal.target if isinstance(goal, WordGoal) else one_line(goal.final.question)


def describe_goal(goal: Goal) -> str:
    """It leaves out a conclusion's answer, which a learner must not see."""
    if not isinstance(goal, WordGoal):
        return f"Concluding question: {title_of(goal)}"
    return f"Target: {goal.target}{' (for the partner to say)' if goal.elicit else ''}"


def describe(remark: Remark) -> str:
    if isinstance(remark, NoteAdded):
        return f"Note to the planner: {remark.text}"
    if isinstance(remark, GoalChanged):
        return f"The goal changes. {describe_goal(remark.goal)}"
    turns = f"{remark.turns} turn{'s' * (remark.turns != 1)}"
    return f"Reached in {turns}." if remark.achieved else f"Not reached in {turns}."
