"""What the guide asks of a model, whichever kind of model writes for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from pcqpr.core.events import Help
from pcqpr.goals.word_list.sense import Sense
from pcqpr.search.leads import Lead


@dataclass(frozen=True, kw_only=True)
class Brief(Lead):
    """One line that might draw a word out."""

    sense: Sense
    help: Help
    situation: str = ""
    """What a question or a sentence with a gap is to be about."""
    said: str = ""
    """For a difference: the word that the learner gave."""
    known: str = ""
    """The text, where the list or the phrasebook has it and no model need write it."""
    nearness: float = 1.0
    """How well it follows the talk, from 0 to 1."""


@dataclass
class Written:
    reply: str = ""
    """A response to the learner's last line."""
    rewritten: str = ""
    """The learner's line with its mistakes put right, if it has any."""
    texts: list[str] = field(default_factory=list)
    """One for each brief, or nothing where the model failed. A gap's sentence is still whole."""


@dataclass(frozen=True)
class Order:
    briefs: Sequence[Brief]
    secrets: tuple[str, ...]
    """The spellings of every word that the learner has yet to say."""
    respond: bool = False
    check: str = ""
    """The learner's sentences, if they are to be checked for mistakes."""
    on_reply: Callable[[str], object] = str
    """For a writer that has its reply before the rest."""


class Writer(Protocol):
    trust: float
    """The chance that a clue or a difference that it writes is true."""
    trust_in_questions: float
    """The chance that a question that it writes makes sense, and presumes nothing."""

    async def write(self, order: Order) -> Written: ...

    async def pulls(self, lines: Sequence[tuple[Brief, str]]) -> list[float] | None:
        """For each line, from 0 to 1, how surely someone who is not told the word answers with
        it. None when that cannot be afforded."""
