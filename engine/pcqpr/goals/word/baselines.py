"""Planners that do not search, to measure the others against."""

import re

from pcqpr.core.events import PlannerChosen
from pcqpr.core.moves import Move
from pcqpr.core.words import mentions, one_line
from pcqpr.goals.planner import Turn
from pcqpr.goals.word import prompts
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word.rules import partner_is_blind
from pcqpr.models.base import Request

NEARBY = 50
ROOM_FOR_TOPICS_AND_REPLY = 160  # tokens; a small model may take half of them over the topics
STEERING = (
    "You are good company in a casual text chat, and you steer it. Always respond to what the "
    "other person has just said, and never force a word in."
)


class Unsteered:
    async def plan(self, turn: Turn[WordGoal]) -> Move:
        turn.emit(PlannerChosen("none", "no steering"))
        request = prompts.plain(turn.utterances, turn.seed())
        ((reply, *_),) = await turn.generate([request], show=True)
        return Move(turn.speaker, reply.text)


class Greedy:
    """Of the words near the last line, takes the one nearest the target."""

    async def plan(self, turn: Turn[WordGoal]) -> Move:
        turn.emit(PlannerChosen("greedy", "the next keyword is chosen on the fly"))
        utterances, target = turn.utterances, turn.goal.target
        line, goal = await turn.embed([utterances[-1], target])
        (near,) = turn.tools.vocabulary.nearest(line[None], NEARBY)
        words = [word for word in near if not mentions(word, " ".join(utterances[-16:]))] or near
        vectors = await turn.embed(words)
        word = words[int((vectors @ goal).argmax())]
        if line @ goal >= (vectors @ line).min():  # the target is among the near words itself
            word = target
        steering = prompts.Steering(turn.goal, partner_is_blind(turn), turn.notes)
        request = steering.line(utterances, word, turn.seed(), samples=1, temperature=0.7)
        ((reply, *_),) = await turn.generate([request], show=True)
        return Move(turn.speaker, reply.text, word)


class Prompt:
    """One call a turn that names the next topics and then replies, as in ProCoT."""

    async def plan(self, turn: Turn[WordGoal]) -> Move:
        turn.emit(PlannerChosen("prompt", "one call that names the next topics, then replies"))
        target = turn.goal.target
        aim = (
            f'Lead the other person to say "{target}", and never say it yourself.'
            if turn.goal.elicit
            else f'Lead the chat smoothly to the word "{target}", and say it once it fits.'
        )
        task = (
            f"{aim} {' '.join(turn.notes)}\nFirst name the next topics on the way, then reply:\n"
            "Topics: <one to three words>\nReply: <one or two short sentences>"
        )
        request = Request(
            prompts.messages(turn.utterances, task, STEERING),
            fixed=1,
            max_tokens=ROOM_FOR_TOPICS_AND_REPLY,
            seed=turn.seed(),
            banned=(target,) if turn.goal.elicit else (),
            multiline=True,
        )
        ((reply, *_),) = await turn.generate([request], show=True)
        return Move(turn.speaker, _spoken_part(reply.text))


def _spoken_part(text: str) -> str:
    """What follows "Reply:", or else the first line that is not the list of topics."""
    text = re.sub(r"<[^<>\n]*(words|sentences)>", "", text).strip() or text  # the form, copied
    after = re.split(r"(?i)\breply\W*:\**", text)[-1]
    lines = [line for line in after.splitlines() if not re.match(r"(?i)\W*(topics?\b|$)", line)]
    spoken = re.sub(r"^\W*[AB]:", "", lines[0]).strip(' "') if lines else ""
    return one_line(spoken or text)
