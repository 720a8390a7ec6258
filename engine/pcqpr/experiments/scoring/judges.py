"""The models that judge plans. The search uses neither, so it cannot have learnt to please them."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from pcqpr.progress import Report, quiet

if TYPE_CHECKING:
    from pcqpr.experiments.scoring.reader import Reader
    from pcqpr.models.base import Embedder

SIMILARITY_MODEL = "sentence-transformers/all-mpnet-base-v2"
READER_MODEL = "deepset/roberta-base-squad2"


class Judges(Protocol):
    """Both methods block."""

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine between the text and each of the others."""

    def answers(self, question: str, passage: str) -> dict[str, float]:
        """Spans of the passage that may answer the question, with their probabilities."""


class ModelJudges:
    """Each model is loaded when it is first needed, and remembers what it has judged."""

    def __init__(self, report: Report = quiet) -> None:
        self.report = report

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = self._embedder.embed([text, *others])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]

    def answers(self, question: str, passage: str) -> dict[str, float]:
        return self._reader.answers(question, passage)

    @cached_property
    def _embedder(self) -> "Embedder":
        from pcqpr.models.embedding import load_embedder

        return load_embedder(SIMILARITY_MODEL, self.report)

    @cached_property
    def _reader(self) -> "Reader":
        from pcqpr.experiments.scoring.reader import Reader
        from pcqpr.models.local.download import fetch

        return Reader(fetch(READER_MODEL, self.report))
