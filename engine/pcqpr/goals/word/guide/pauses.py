"""What the guide says when its reading of the message rules steering out."""

from pcqpr.core.events import PlannerChosen, Said
from pcqpr.core.moves import Move
from pcqpr.core.words import same_root
from pcqpr.goals.listening.asking import Asker
from pcqpr.goals.listening.care import pointing_to_help
from pcqpr.goals.listening.following import as_move, staying
from pcqpr.goals.listening.memory import last_asked_nothing, remembered
from pcqpr.goals.listening.notation import DANGER, DROP, QUIET, REFUSES, SAD, Parts, cue_for
from pcqpr.goals.listening.prompts import GuideView
from pcqpr.goals.listening.requests import wants_a_piece, wants_knowledge
from pcqpr.goals.planner import Turn
from pcqpr.goals.word.goal import WordGoal

LAST_LINES = 3  # of the guide's, in which it no longer waits for a good moment
PAUSES = {SAD: "after bad news", QUIET: "as the person wants no questions"}
SAME_WORD = 0.7  # the cosine from which a refused topic is the target itself


def is_short_of_time(turn: Turn[WordGoal]) -> bool:
    return turn.remaining <= 2 * LAST_LINES


async def instead_of_steering(turn: Turn[WordGoal], view: GuideView, said: Parts) -> Move | None:
    kind, _, topic = said.reading.partition(" ")
    if kind == DANGER:
        return pointing_to_help(turn, said.reply)
    if kind == REFUSES and topic and await _is_target(turn, topic):
        turn.emit(PlannerChosen("none", "steering has stopped, as the person refused the target"))
        show_memory(turn, said)
        cue = cue_for(DROP, turn.goal.target)
        return as_move(said._replace(cue=cue, question=await Asker(turn, view, said).best(cue)))
    # Only a tuned model can tell when a question after an answer reads as not having listened.
    answers = _ends_there(turn, said) if view.tuned else wants_knowledge(turn.lines[-1].text)
    if kind in (SAD, QUIET) or (answers and not (kind or is_short_of_time(turn))):
        cause = PAUSES.get(kind, "to answer what was asked")
        turn.emit(PlannerChosen("none", f"steering is paused, {cause}"))
        show_memory(turn, said)
        return as_move(await staying(turn, view, said))
    return None


def _ends_there(turn: Turn[WordGoal], said: Parts) -> bool:
    """Whether the model meant to ask nothing. Twice running, that would let the talk die."""
    again = last_asked_nothing(turn.lines)
    must = said.reply.endswith("?") or wants_a_piece(turn.lines[-1].text)
    return not said.cue and (must or not again)


async def _is_target(turn: Turn[WordGoal], topic: str) -> bool:
    refused, target = await turn.embed([topic, turn.goal.target])
    return same_root(topic, turn.goal.target) or float(refused @ target) >= SAME_WORD


def show_memory(turn: Turn[WordGoal], said: Parts) -> None:
    """Only when it has changed, so that a long session does not save it on every line."""
    now = remembered([*turn.lines, Said("guide", said.reply, reading=said.reading)])
    if now != remembered(turn.lines[:-1]) or len(turn.lines) <= turn.start + 2:
        turn.emit(now)
