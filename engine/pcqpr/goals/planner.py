"""What a planner is given, and what it gives back."""

import asyncio
import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, cast

from pcqpr.core.events import Drafting, Emit, Said, Speaker
from pcqpr.core.goal import Goal
from pcqpr.core.moves import Controls, Move
from pcqpr.core.settings import Settings
from pcqpr.models.base import Inference, Model, OnText, Reply, Request, Scorer
from pcqpr.models.meter import Meter
from pcqpr.models.profile import Profile

if TYPE_CHECKING:
    from pcqpr.models.base import Vectors
    from pcqpr.toolkit import Toolkit

G = TypeVar("G", bound=Goal)


def as_closeness(cosine: float) -> float:
    """A line's cosine with the goal, as `Said` holds it."""
    return round(min(1.0, max(0.0, cosine)), 3)


@dataclass
class Turn(Generic[G]):
    """The talk so far, the goal, and the means to think about the next move."""

    goal: G
    lines: Sequence[Said]
    start: int
    """How many of the lines came before this goal."""
    settings: Settings
    tools: "Toolkit"
    emit: Emit
    notes: Sequence[str]
    rng: random.Random
    meter: Meter = field(default_factory=Meter)
    controls: Controls = field(default_factory=Controls)
    watched: bool = True
    """Whether anyone sees text as it is written. From a server, a stream costs more CPU."""
    speculative: bool = False
    """Whether the last line is a draft that the person may never send."""
    foreseen: dict[Hashable, list[Any]] = field(default_factory=dict)
    """The model's scores since the guide last spoke, and what it wrote in speculative turns.
    None is asked for again."""

    @property
    def speaker(self) -> Speaker:
        return "partner" if self.lines and self.lines[-1].speaker == "guide" else "guide"

    @property
    def profile(self) -> Profile:
        return self.tools.profile

    @property
    def utterances(self) -> list[str]:
        return [line.text for line in self.lines]

    @property
    def remaining(self) -> int:
        """Utterances left, the next one included."""
        return 2 * self.settings.max_turns - (len(self.lines) - self.start)

    def seed(self) -> int:
        return self.rng.getrandbits(31)

    async def generate(
        self,
        requests: Sequence[Request],
        *,
        show: bool = False,
        model: Model | None = None,
        on_text: OnText | None = None,
    ) -> list[tuple[Reply, ...]]:
        """Run a batch and count its cost. `show` streams the drafts to the screen."""
        if not requests:
            return []
        key = (id(model), *requests)
        if key in self.foreseen:
            return list(self.foreseen[key])
        if show:
            on_text = lambda slot, text: self.emit(Drafting(slot, text))  # noqa: E731
        with self.meter.running():
            model = model or self.tools.model
            responses = await model.generate(requests, on_text if self.watched else None)
        self.meter.spent = sum((response.usage for response in responses), self.meter.spent)
        replies = [response.replies for response in responses]
        if self.speculative:
            self.foreseen[key] = list(replies)
        return replies

    async def score(
        self, questions: Sequence[tuple[Request, Sequence[str]]]
    ) -> list[list[float]] | None:
        """See `Scorer.score`; None when the model cannot."""
        if not self.profile.scores_texts:
            return None
        key = tuple((request, *texts) for request, texts in questions)
        if key in self.foreseen:
            return list(self.foreseen[key])
        scores, usage = await cast(Scorer, self.tools.model).score(questions)
        self.meter.spent += usage
        self.foreseen[key] = list(scores)
        return scores

    async def embed(self, texts: Sequence[str]) -> "Vectors":
        return await asyncio.to_thread(self.tools.embedder.embed, texts)

    async def infer(self, premise: str, claim: str) -> Inference:
        return await asyncio.to_thread(lambda: self.tools.entailer.infer(premise, claim))


class Planner(Protocol[G]):
    """Made anew for each conversation and goal, so it may remember things between turns.

    It must expect to be cancelled, and to see lines taken back or changed since its last turn.
    """

    async def plan(self, turn: Turn[G]) -> Move: ...


class Rules(Protocol[G]):
    """All that `Conversation` needs to know about one kind of goal."""

    async def unplanned(self, turn: Turn[G], *, finished: bool) -> Move | None:
        """The next move where no planner is needed: a greeting, a blind partner's reply, the
        answer that belongs to a question, or talk after the end."""

    async def hear(self, turn: Turn[G], move: Move) -> Said:
        """Judge the next utterance, a person's or the engine's."""

    def reached(self, goal: G, lines: Sequence[Said], start: int) -> bool:
        """Whether the last line reaches the goal."""

    def exhausted(self, turn: Turn[G]) -> bool:
        """Whether the talk has used all the room it was given."""
