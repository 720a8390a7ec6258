"""Exactly which weights, graph and corpus a run uses. Names alone may come to mean others."""

import hashlib
from typing import TYPE_CHECKING

from pcqpr.core.goal import Goal
from pcqpr.core.settings import Settings
from pcqpr.goals.registry import kind_of
from pcqpr.goals.word.retrieval import corpus_of
from pcqpr.models.local.cache import revision_of
from pcqpr.models.local.sources import Source, embedder_source, locate
from pcqpr.models.profile import is_local
from pcqpr.toolkit import Toolkit

if TYPE_CHECKING:
    from pcqpr.graph.index import Graph

Revisions = dict[str, str]
NO_GRAPH = "none"


def revisions_of(settings: Settings, goal: Goal, tools: Toolkit | None) -> Revisions:
    """With no tools, what they would be on this machine. What cannot be known is left out, as is
    a served model's revision."""
    embedder = tools.embedder.name if tools else settings.embedding_model
    found = {"embedding_model": _of_model(embedder_source(embedder))}
    for role, name in (("model", settings.model), ("partner_model", settings.partner_model)):
        if name and is_local(name):
            found[role] = _of_model(locate(name))
    if kind_of(goal).chats:
        from pcqpr.graph.index import Graph

        found["graph"] = _of_graph(tools.graph if tools else Graph.open())
    if corpus := corpus_of(settings):
        found["corpus"] = corpus.fingerprint
    return {name: revision for name, revision in found.items() if revision}


def _of_model(source: Source) -> str | None:
    revision, adapter = revision_of(source), source.adapter or source.guide
    if not (revision and adapter):
        return revision
    weights = b"".join(file.read_bytes() for file in sorted(adapter.glob("*.safetensors")))
    return f"{revision} with adapter {hashlib.sha256(weights).hexdigest()[:12]}"


def _of_graph(graph: "Graph | None") -> str:
    if graph is None:
        return NO_GRAPH
    name = "own pairs" if graph.custom else graph.name  # those are named after their file
    return f"{name}, {graph.edge_count:,} edges, {graph.fingerprint}"
