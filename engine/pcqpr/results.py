"""The result row that `plan`, `replay` and `selfplay` share."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

from pcqpr.events import Said
from pcqpr.goals import Pair, WordGoal
from pcqpr.settings import Settings
from pcqpr.transcript import Transcript
from pcqpr.version import __version__

Row = dict[str, Any]
SEPARATOR = "[SEP]"


def public_address(url: str) -> str:
    """An address without its user, password or query, any of which may be a secret."""
    # A query may hold an @. A password that holds a ? leaves no valid port, and is cut below.
    with suppress(ValueError):
        if (parts := urlsplit(url)).hostname and parts.port != 0:
            url = url.partition("?")[0]
    return re.sub(r"^(\w+://)?.*@", r"\1", url).partition("?")[0].partition("#")[0]


def shareable(settings: Settings) -> Settings:
    """The settings as they may be written to a file."""
    return replace(settings, api_base=settings.api_base and public_address(settings.api_base))


def pairs_of(lines: Sequence[Said]) -> list[Pair]:
    return [
        Pair(asked.question or asked.text, answered.text)
        for asked, answered in pairwise(lines)
        if asked.speaker == "guide" and answered.speaker == "partner"
    ]


def result_row(transcript: Transcript, settings: Settings, version: str = __version__) -> Row:
    goal, usage = transcript.goal, transcript.usage
    utterances = [line.text for line in transcript.lines]
    if isinstance(goal, WordGoal):
        row: Row = {
            "target_word": goal.target,
            "conversation_plan": SEPARATOR.join(u.replace(SEPARATOR, "[sep]") for u in utterances),
            "utterances": utterances,
            "speakers": [line.speaker for line in transcript.lines],
            "subgoals": [line.subgoal for line in transcript.lines if line.subgoal],
            "elicit": goal.elicit,
        }
    else:
        row = {
            "id": None,
            "passage": goal.passage,
            "history": [asdict(pair) for pair in goal.history],
            "reference": [],
            "conclusion": asdict(goal.final),
            "pairs": [asdict(pair) for pair in pairs_of(transcript.lines[transcript.start :])],
        }
    return row | {
        "achieved": transcript.achieved,
        "planner": settings.planner,
        "model": settings.model,
        "seed": settings.seed,
        "seconds": round(transcript.seconds, 3),
        "calls": usage.calls,
        "prompt_tokens": usage.prompt_tokens,
        "completion_tokens": usage.completion_tokens,
        "cost": usage.cost,
        "settings": asdict(shareable(settings)),
        "version": version,
    }
