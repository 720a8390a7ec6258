"""What a conversation is steered to."""

from dataclasses import dataclass

from pcqpr.errors import InputError
from pcqpr.text.words import one_line, words_of

MAX_TARGET_CHARS = 100
MAX_NOTE_CHARS = 500
MAX_UTTERANCE_CHARS = 20_000
MAX_PASSAGE_CHARS = 2_000_000


def checked(text: str, what: str, limit: int = MAX_UTTERANCE_CHARS) -> str:
    """A user's text, trimmed, or an error that says what is wrong with it."""
    if len(text) > limit:
        raise InputError(f"the {what} has {len(text):,} characters; the limit is {limit:,}")
    if not text.strip():
        raise InputError(f"the {what} is empty")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"the {what} is not valid Unicode text") from None
    return text.strip()


@dataclass(frozen=True)
class WordGoal:
    """A word or phrase to reach. With `elicit` the partner must say it, and the guide may not."""

    target: str
    elicit: bool = False

    def __post_init__(self) -> None:
        target = one_line(checked(self.target, "target", MAX_TARGET_CHARS))
        if not words_of(target):
            raise InputError(f"the target {target!r} has no letters or digits")
        object.__setattr__(self, "target", target)


@dataclass(frozen=True)
class Pair:
    question: str
    answer: str


@dataclass(frozen=True)
class Conclusion:
    """A question and answer about a passage, to be led up to."""

    passage: str
    final: Pair
    history: tuple[Pair, ...] = ()
    """Pairs from before this conversation."""

    def __post_init__(self) -> None:
        checked(self.passage, "passage", MAX_PASSAGE_CHARS)
        checked(self.final.question, "concluding question")
        checked(self.final.answer, "concluding answer")


Goal = WordGoal | Conclusion
