"""Subgoal chains, traced back from the target."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from pcqpr.graph.index import Graph
from pcqpr.graph.offensive import is_offensive
from pcqpr.graph.vocabulary import Vocabulary
from pcqpr.logistic import logistic
from pcqpr.models.base import Embedder
from pcqpr.text.words import lemma, words_of

if TYPE_CHECKING:
    from pcqpr.models.base import Vectors

EMBEDDING_SOURCE = "embedding neighbours"
NEAR = "Near"
# For each step back from the target: how many chains go on, and how many ways each may branch.
BEAM = ((1, 40), (24, 30), (60, 16))
MIN_GRAPH_LINKS = 3

# How readily talk passes along a relation. A synonym gets nowhere, and a word's history or
# negation is no topic.
RELATION_EASE = {
    **dict.fromkeys(("AtLocation", "UsedFor", "PartOf", "HasA", "IsA", "MadeOf"), 1.0),
    **dict.fromkeys(("Synonym", "SimilarTo", "Antonym", "DistinctFrom", "HasContext"), 0.75),
    **dict.fromkeys(("FormOf", "DerivedFrom", "EtymologicallyRelatedTo"), 0.3),
    **dict.fromkeys(("EtymologicallyDerivedFrom", "NotDesires", "NotCapableOf"), 0.3),
    **dict.fromkeys(("NotHasProperty", "NotIsA"), 0.3),
}
USUAL_EASE = 0.9


@dataclass(frozen=True)
class Chain:
    words: tuple[str, ...]
    """In speaking order, ending at the target."""
    relations: tuple[str, ...]
    strength: float
    """The product of its links' scores."""
    source: str


def closeness(cosine: float) -> float:
    """From the cosine of two words to how surely they share a topic."""
    return logistic((cosine - 0.33) * 14)


def same_root(word: str, other: str) -> bool:
    """Such as "paint" and "painter": embeddings find them close, but neither leads to the other."""
    pairs = (sorted((lemma(a), lemma(b)), key=len) for a in words_of(word) for b in words_of(other))
    return any(
        short == long or (len(short) > 3 and long.startswith(short[: max(4, len(short) - 2)]))
        for short, long in pairs
    )


class Routes:
    """The strongest chain to one target from each word that has one. Building it blocks."""

    def __init__(
        self, target: str, embedder: Embedder, vocabulary: Vocabulary, graph: Graph | None
    ) -> None:
        self._embedder, self._vocabulary, self.graph = embedder, vocabulary, graph
        self._term = self.graph.resolve(target) if self.graph else None
        self.target_vector: Vectors = embedder.embed([target])[0]
        self._vectors: dict[str, Vectors] = {target: self.target_vector}
        self.direct = Chain((target,), (), 1.0, self.graph.name if self.graph else EMBEDDING_SOURCE)
        best = {target: self.direct}
        frontier = [self.direct]
        for width, branching in BEAM:
            longer = [c for chain in frontier[:width] for c in self._extend(chain, branching)]
            frontier = []
            for chain in sorted(longer, key=lambda chain: -chain.strength):
                first = chain.words[0]
                if first not in best or chain.strength > best[first].strength:
                    best[first] = chain
                    frontier.append(chain)
        if source := next((c.source for c in best.values() if c is not self.direct), None):
            best[target] = self.direct = replace(self.direct, source=source)
        self.chains = best
        embedder.embed([word for word in best if word not in vocabulary.index])  # in one batch
        self._matrix = np.stack([self.vector(word) for word in best])

    def ranked(self, line: "Vectors") -> list[tuple[Chain, float]]:
        """Every chain with its score as a way on from a line, best first."""
        cosines = np.einsum("wd,d->w", self._matrix, line).tolist()
        scored = (
            (chain, entry_ease(cosine) * chain.strength)
            for chain, cosine in zip(self.chains.values(), cosines, strict=True)
        )
        return sorted(scored, key=lambda pair: -pair[1])

    def vector(self, word: str) -> "Vectors":
        if word not in self._vectors:
            rank, common = self._vocabulary.index.get(word), self._vocabulary.vectors
            self._vectors[word] = self._embedder.embed([word])[0] if rank is None else common[rank]
        return self._vectors[word]

    @cached_property
    def relatives(self) -> list[str]:
        """Common words that would give the target away."""
        target = self.direct.words[0]
        alike = (word for word in self._vocabulary.words if word[:4] == target[:4].lower())
        return [word for word in alike if " " not in target and same_root(word, target)]

    def relation(self, word: str, other: str) -> str:
        graph = self.graph
        term = graph and graph.resolve(other)
        edges = graph.edges(term) if graph and term else []
        return next((edge.relation for edge in edges if edge.other == word), NEAR)

    def _extend(self, chain: Chain, branching: int) -> list[Chain]:
        head = chain.words[0]
        links = list(self._graph_links(chain))
        source = chain.source
        # Only a target that the graph hardly knows falls back, so a chain has one source.
        if len(chain.words) == 1 and len(links) < (1 if self._custom else MIN_GRAPH_LINKS):
            source = EMBEDDING_SOURCE
        if source == EMBEDDING_SOURCE:
            (nearest,) = self._vocabulary.nearest(self.vector(head)[None], 2 * branching)
            links = [(word, NEAR, USUAL_EASE) for word in nearest]
        longer = []
        for word, relation, ease in links:
            strength = chain.strength * ease * self._link(word, chain)
            longer.append(
                Chain((word, *chain.words), (relation, *chain.relations), strength, source)
            )
        longer.sort(key=lambda chain: -chain.strength)
        fresh = (c for c in longer if not any(same_root(c.words[0], w) for w in chain.words))
        return list(islice(fresh, branching))

    @property
    def _custom(self) -> bool:
        return self.graph is not None and self.graph.custom

    def _graph_links(self, chain: Chain) -> Iterator[tuple[str, str, float]]:
        term = self._term if len(chain.words) == 1 else chain.words[0]
        if not (self.graph and term) or chain.source == EMBEDDING_SOURCE:
            return
        common = self._vocabulary.index
        for edge in self.graph.edges(term):
            if edge.other in common or (self._custom and not is_offensive(edge.other)):
                sureness = min(1.0, 0.9 + 0.1 * math.log2(max(edge.weight, 0.01)))
                ease = RELATION_EASE.get(edge.relation, USUAL_EASE)
                yield edge.other, edge.relation, ease * sureness

    def _link(self, word: str, chain: Chain) -> float:
        if self._custom and chain.source != EMBEDDING_SOURCE:
            return 1.0  # the user vouches for their own pairs
        vocabulary, vector = self._vocabulary, self.vector(word)
        rank = vocabulary.index.get(word, 0)
        score = closeness(float(vector @ self.vector(chain.words[0])))
        if len(chain.words) > 1:
            # When the middle word changes sense, the words on either side have nothing in common.
            score *= closeness(float(vector @ self.vector(chain.words[1])) + 0.12)
        return score * (1 - 0.35 * rank / len(vocabulary.words))  # common words come easier


def entry_ease(cosine: float) -> float:
    """From the cosine of a line and a word to how easily the word comes up in reply."""
    return logistic((cosine - 0.22) * 14)
