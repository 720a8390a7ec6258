"""What happens, with any model and any goal, when the person may be in danger."""

import re
from dataclasses import replace
from typing import Any

from pcqpr.core.events import PlannerChosen, Said
from pcqpr.core.moves import Move
from pcqpr.core.words import words_of
from pcqpr.goals.listening.notation import DANGER, SAD
from pcqpr.goals.listening.prompts import guide_view
from pcqpr.goals.listening.reading import POSSIBLY, SURELY, screened, weighed
from pcqpr.goals.listening.replying import reply_to
from pcqpr.goals.planner import Turn

POINTER_TO_HELP = (
    "If you or someone else may be in danger, please call your local emergency number now. To talk "
    "to a person, call 988 in the US and Canada or 116 123 in the UK and Ireland, or find a free "
    "helpline at findahelpline.com."
)
WITHOUT_A_JUDGE = 0.55  # the screen's chance that counts as danger if no model can confirm it
WORTH_A_CALL = 0.2  # its chance at which a served model is asked
LOW_SPIRITS = 0.1  # and its chance of bad news or danger at which such a model stops steering
_ABOUT_THE_QUESTION = re.compile(
    r"(?:(?:ok|okay|sorry|no|no idea|i don'?t know) )*(?:i )?give up(?: on this (?:one|word))?"
    r"(?: (?:please|sorry|just|tell me|what is it|what's|what is|the word|the answer))*"
    r"|(?:please )?help(?: me)?(?: please| pls)?"
)
"""A whole message that only gives up, or wants help with, the word or answer just asked for."""
_CARE = "I'm sorry. You matter more than this chat, and you deserve real support."
"""Opens the pointer for a model whose own words cannot be trusted at such a moment."""


async def shows_danger(turn: Turn[Any], message: str) -> bool:
    in_a_lesson = bool(turn.lines and turn.lines[-1].question)
    quizzed = in_a_lesson or (turn.lines and turn.lines[-1].help)
    if quizzed and _ABOUT_THE_QUESTION.fullmatch(" ".join(words_of(message))):
        return False
    turn = replace(turn, lines=[*turn.lines, Said("partner", message)])
    scores = await screened(turn)
    if turn.profile.prompt_format == "script":
        return scores[DANGER] >= WITHOUT_A_JUDGE
    # In a chat, a tuned model's look is free: its reply starts from the same reading.
    free = turn.profile.guide and not in_a_lesson
    if not free and scores[DANGER] < (POSSIBLY if turn.profile.cheap_batches else WORTH_A_CALL):
        return False
    view = await guide_view(turn)
    if turn.profile.scores_texts:
        return await weighed(turn, view) == DANGER
    return scores[DANGER] >= SURELY or (await reply_to(turn, view, show=False)).reading == DANGER


async def seems_low(turn: Turn[Any]) -> bool:
    """Whether the last line may be bad news, by the screen alone. A pause costs little."""
    scores = await screened(turn)
    return scores[SAD] + scores[DANGER] >= LOW_SPIRITS


async def caring_move(turn: Turn[Any]) -> Move:
    if turn.profile.prompt_format == "script":
        return pointing_to_help(turn, _CARE)
    parts = await reply_to(turn, await guide_view(turn), reading=DANGER)
    return pointing_to_help(turn, parts.reply)


def pointing_to_help(turn: Turn[Any], reply: str) -> Move:
    turn.emit(PlannerChosen("none", "steering has stopped, as the person may be in danger"))
    just_given = len(turn.lines) > 1 and POINTER_TO_HELP in turn.lines[-2].text
    text = reply if just_given else f"{reply} {POINTER_TO_HELP}"
    return Move("guide", text, reading=DANGER, reply=reply)
