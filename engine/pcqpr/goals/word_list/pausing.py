"""When the exercise gives way to the person."""

import re
from typing import Any

from pcqpr.core.events import PlannerChosen
from pcqpr.core.moves import Move
from pcqpr.core.words import words_of
from pcqpr.goals.listening.following import unsteered
from pcqpr.goals.listening.notation import DANGER, QUIET, REFUSES, SAD
from pcqpr.goals.listening.prompts import guide_view
from pcqpr.goals.listening.reading import screened, weighed
from pcqpr.goals.planner import Turn
from pcqpr.goals.word.rules import plain_line
from pcqpr.goals.word_list.wishes import wish_in

BARE_REQUEST = 7
"""In words. A request for help this short, such as "I give up", is about the exercise."""
_OF_ONESELF = re.compile(r"(?i)\b(?:i(?! (?:think|guess))|im|my|me|we|our)\b")
LIKELY = 0.5
"""The screen's chance from which a line is taken for bad news or a refusal."""


async def _reads_as(turn: Turn[Any], *readings: str) -> bool:
    if not turn.lines or turn.settings.partner != "person":
        return False
    text = turn.lines[-1].text
    if wish_in(text) and len(words_of(text)) <= BARE_REQUEST:
        return False
    chances = await screened(turn)
    if sum(chances[reading] for reading in readings) < LIKELY:
        return False
    # A tuned model sees the question too, so it can tell an imagined mishap from a real one.
    return not turn.profile.guide or await weighed(turn, await guide_view(turn)) in readings


async def refuses(turn: Turn[Any]) -> bool:
    """Whether the learner would rather not be asked about this."""
    return await _reads_as(turn, REFUSES, QUIET)


def follows_a_hint(turn: Turn[Any]) -> bool:
    """Whether the learner's line answers a hint, and not a question about their own life."""
    return len(turn.lines) > 1 and turn.lines[-2].help not in (None, "question")


def _is_a_guess(turn: Turn[Any]) -> bool:
    """Such as "is it sadness?" after a clue. A person who speaks of themselves is not guessing."""
    return follows_a_hint(turn) and not _OF_ONESELF.search(turn.lines[-1].text)


async def pause(turn: Turn[Any]) -> Move | None:
    """A line that asks for no word, after bad news or any sign of danger."""
    if any(line.reading == DANGER for line in turn.lines[turn.start :]):
        reason = "steering has stopped, as the person may be in danger; a new target restarts it"
    elif not _is_a_guess(turn) and await _reads_as(turn, SAD, DANGER):
        reason = "steering is paused, after bad news"
    else:
        return None
    turn.emit(PlannerChosen("none", reason))
    if turn.profile.prompt_format == "script":
        return await plain_line(turn, "guide")
    return await unsteered(turn)
