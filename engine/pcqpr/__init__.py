"""Steer a conversation to a word or a conclusion."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# These libraries read their switches when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")

if TYPE_CHECKING:
    from pcqpr.api import (
        mark,
        mark_async,
        plan,
        plan_async,
        score,
        score_async,
        selfplay,
        selfplay_async,
    )
    from pcqpr.core.errors import InputError, ModelError, PcqprError, QuotaError
    from pcqpr.core.events import Usage
    from pcqpr.core.moves import Move
    from pcqpr.core.settings import Settings
    from pcqpr.core.version import __version__
    from pcqpr.experiments.cases import Case
    from pcqpr.goals.conclusion.goal import Conclusion, Pair
    from pcqpr.goals.planner import Turn
    from pcqpr.goals.word.goal import WordGoal
    from pcqpr.goals.word_list.goal import ListedWord, WordList
    from pcqpr.models.base import Message, Reply, Request, Response

__all__ = [
    "Case",
    "Conclusion",
    "InputError",
    "ListedWord",
    "Message",
    "ModelError",
    "Move",
    "Pair",
    "PcqprError",
    "QuotaError",
    "Reply",
    "Request",
    "Response",
    "Settings",
    "Turn",
    "Usage",
    "WordGoal",
    "WordList",
    "__version__",
    "mark",
    "mark_async",
    "plan",
    "plan_async",
    "score",
    "score_async",
    "selfplay",
    "selfplay_async",
]
_HOMES = """
    core.version core.errors core.events core.moves core.settings goals.word.goal
    goals.conclusion.goal goals.word_list.goal models.base goals.planner experiments.cases api
"""


def __getattr__(name: str) -> object:
    """Import on first use, since every command imports this package."""
    if name in __all__:
        for home in _HOMES.split():
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
