"""The interfaces between planners and models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol

from pcqpr.core.events import Usage

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One prompt. A local model enforces the constraints while it decodes. A remote one is asked
    in `messages`, and may miss them, so callers check too."""

    messages: tuple[Message, ...]
    script: str = ""
    """The same request as text to continue, which local models take instead (see `script`)."""
    primer: str = ""
    """Examples that go before the script, for a model that was not tuned on the format."""
    samples: int = 1
    temperature: float = 0.7
    max_tokens: int = 40
    seed: int = 0
    require: str = ""
    """A word or phrase that the reply must hold, in any inflection."""
    banned: tuple[str, ...] = ()
    """Words or phrases that it must not hold, in any inflection."""
    span_of: str = ""
    """If set, the reply must be a run of whole words from this text."""
    multiline: bool = False
    """Otherwise the reply is one utterance, with no speaker label or quotes around it."""
    fixed: int = 0
    """How many of the first messages are the same in every conversation. A local model keeps
    its reading of them on disk, so instructions and examples there cost nothing."""
    as_guide: bool = False
    """Switches on the adapter that the model's profile names as its `guide`."""
    stop: str = ""
    """Characters at which a `Scorer` ends the reply, which keeps the first of them."""
    stops_from: float = 1.0
    """After a whole sentence, it goes to the first of those if its chance of that is this high."""
    never_begins: str = ""
    """A `Scorer` does not open its reply with this text's first token."""
    begins: str = ""
    """Words put in a `Scorer`'s mouth: it goes on from them, and its replies leave them out."""
    thorough: bool = False
    """A served model answers a request in one call, if need be by writing all the samples in one
    reply. This makes it draw each sample by itself, and ask again when all miss a constraint."""


@dataclass(frozen=True)
class Reply:
    text: str
    logprob: float | None = None
    """The mean for each token, where the model gives it."""
    surprise: float = 0.0
    """How unlikely the required word was where it stands, in nats."""
    sense: float | None = None
    """For a line of chat, the chance that it makes sense, from a model that has a critic."""
    features: "Vectors | None" = field(default=None, compare=False, repr=False)
    """A local model's inner state as it wrote, for a critic to read."""


@dataclass(frozen=True)
class Response:
    replies: tuple[Reply, ...]
    """From one to `samples` of them, none empty."""
    usage: Usage = field(default_factory=Usage)


OnText = Callable[[int, str], None]
"""Gets, on the event loop, a sample's number within the whole batch and all its text so far."""


class Model(Protocol):
    async def generate(
        self, requests: Sequence[Request], on_text: OnText | None = None
    ) -> list[Response]:
        """One response for each request, or a `ModelError`. Cancelling stops the work."""


class Scorer(Protocol):
    """A model that can also say how likely given texts are. Its profile says whether it is one."""

    async def score(
        self, questions: Sequence[tuple[Request, Sequence[str]]]
    ) -> tuple[list[list[float]], Usage]:
        """The total log-probability of each text as the start of the reply to its request."""

    def forget(self) -> None:
        """Drop cached prefixes, so that what follows cannot depend on what came before."""


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """One unit vector for each text. It blocks, and is safe on any thread."""


@dataclass(frozen=True)
class Inference:
    """Two chances, which leave the rest to the premise not telling."""

    follows: float
    contradicts: float


class Entailer(Protocol):
    def infer(self, premise: str, claim: str) -> Inference:
        """How a claim stands to a premise. It blocks, and is safe on any thread."""
