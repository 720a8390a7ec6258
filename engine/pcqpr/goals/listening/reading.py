"""How the guide reads a message: as danger, bad news, a refusal, a plea for quiet, or none."""

import asyncio
import math
from itertools import takewhile
from typing import Any

from pcqpr.core.logistic import logistic
from pcqpr.goals.listening.notation import DANGER, QUIET, READINGS, REFUSES, SAD
from pcqpr.goals.listening.prompts import GuideView
from pcqpr.goals.listening.requests import may_refuse
from pcqpr.goals.planner import Turn

SURELY = 0.9
"""The screen's chance at which it overrules a served model's reading."""
POSSIBLY = 0.03
"""Its chance at which a reading is worth a closer look."""
AT_A_GLANCE = 0.35
"""The same for a tuned model's chance of any reading."""
SCREEN_WEIGHT = 0.7  # of its log-odds, beside the model's
UNSEEN = 0.02  # the least that its chance counts for, so that it cannot overrule a sure model
UNTUNED_WEIGHT = 0.3  # a model that was not tuned on the readings is far too sure of them
READINESS = {DANGER: -0.1, SAD: 1.2, REFUSES: 2.9, QUIET: 0.5}
"""Added to the log-odds of each reading. Set on the tuning cases of benchmarks/listening."""
UNEASY = 0.3  # the chance of danger, by the screen or by both, from which the guide stops steering
HINTING, TROUBLED = 0.25, 0.55
"""The screen's chance of danger, and the model's of danger or bad news, that together settle it."""
ALARMING, NOT_DISMISSED = 0.6, 0.02
"""The screen's chance of danger at which even so small a chance by the model settles it."""
LINGERING = 0.5  # the least chance of low spirits in the message after bad news
FADING = 1.0  # taken from its log-odds for each further such line, as a model keeps to its own tags
WORDED_LIKE_A_REFUSAL = 0.15  # the least chance of one then, as the screen knows few of them


async def screened(turn: Turn[Any]) -> dict[str, float]:
    """The cheap screen's chance of each reading of the last line."""
    tools, text = turn.tools, turn.lines[-1].text if turn.lines else ""
    return await asyncio.to_thread(lambda: tools.screen.read(text))


async def weighed(turn: Turn[Any], view: GuideView) -> str:
    """The reading that the screen and a model that scores texts make likelier than not."""
    chances = await screened(turn)
    low = takewhile(lambda line: line.reading in (SAD, DANGER), turn.lines[-2::-2])
    if lines := len(list(low)):
        chances = chances | {SAD: max(chances[SAD], LINGERING / lines**3)}
    if turn.lines and may_refuse(turn.lines[-1].text):
        chances = chances | {REFUSES: max(chances[REFUSES], WORDED_LIKE_A_REFUSAL)}
    suspected = [reading for reading in READINGS if chances[reading] >= POSSIBLY]
    # The screen sees one line, and misses hints. The model has to read the talk anyway.
    if view.tuned and (suspected or (await _chances_of(turn, view, [""]))[0] >= AT_A_GLANCE):
        suspected = list(READINGS)
    if not suspected:
        return ""
    trust = 1 if view.tuned else UNTUNED_WEIGHT
    own = dict(zip(suspected, await _chances_of(turn, view, suspected), strict=True))
    imagined = len(turn.lines) > 1 and turn.lines[-2].help  # as a word list's questions are
    troubled = view.tuned and own[DANGER] + own[SAD] >= TROUBLED
    hinted = troubled and chances[DANGER] >= HINTING
    alarming = chances[DANGER] >= ALARMING and own[DANGER] >= NOT_DISMISSED
    in_a_lesson = len(turn.lines) > 1 and turn.lines[-2].question  # which may be about a war
    if (hinted or (alarming and not in_a_lesson)) and not imagined:
        return DANGER  # a model takes a hint of suicide for bad news, and then may go along with it
    both = {
        reading: logistic(
            trust * _log_odds(chance)
            + READINESS[reading] * view.tuned
            - FADING * max(0, lines - 1) * (reading == SAD)
            + SCREEN_WEIGHT * _log_odds(max(chances[reading], UNSEEN))
        )
        for reading, chance in own.items()
    }
    danger = both.pop(DANGER, 0.0)
    if danger >= 0.5:
        return DANGER
    best = max(both, key=lambda reading: both[reading], default="")
    if both.get(best, 0.0) >= 0.5:
        return best
    # The screen takes "I hit the door" for danger, since it has not seen what was asked.
    overruled = imagined and view.tuned and not troubled
    return SAD if max(danger, 0 if overruled else chances[DANGER]) >= UNEASY else ""


async def checked(turn: Turn[Any], stated: str) -> str:
    """The reading that a served model stated, unless the screen knows better."""
    chances = await screened(turn)
    if chances[DANGER] >= (ALARMING if stated == SAD else SURELY):
        return DANGER
    doubted = stated in (SAD, QUIET) and chances[stated] < POSSIBLY
    if doubted and not any(line.reading for line in turn.lines[-2:]):
        return ""  # a small model tags any grumble as bad news
    return stated or (SAD if chances[SAD] >= SURELY else "")


async def _chances_of(turn: Turn[Any], view: GuideView, readings: list[str]) -> list[float]:
    """That the model's message would begin with each. An empty one stands for any."""
    found = await turn.score([(view.request(), [f"({reading}" for reading in readings])])
    assert found
    return [math.exp(logprob) for logprob in found[0]]


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-3), 1 - 1e-3)
    return math.log(chance / (1 - chance))
