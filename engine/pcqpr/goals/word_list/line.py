"""The start of the guide's line, which responds to the learner, and the model that writes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, takewhile

from pcqpr.core.events import Help, Replying
from pcqpr.core.moves import Move
from pcqpr.core.words import sentences_of, words_of
from pcqpr.goals.listening.notation import STAY
from pcqpr.goals.planner import Turn
from pcqpr.goals.word.clues import gives_away
from pcqpr.goals.word_list import wording
from pcqpr.goals.word_list.corrections import checked_part, put_right
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.large_writer import LargeWriter
from pcqpr.goals.word_list.light_writer import LightWriter
from pcqpr.goals.word_list.progress import Progress
from pcqpr.goals.word_list.sense import Sense
from pcqpr.goals.word_list.small_writer import SmallWriter
from pcqpr.goals.word_list.steps import Step
from pcqpr.goals.word_list.wishes import asks_something
from pcqpr.goals.word_list.writing import Brief, Order, Writer
from pcqpr.graph.offensive import offends

MOST_WORDS_BANNED = 24
"""Those beyond it in a very long sitting are still checked for afterwards."""
_CONFIRMING = re.compile(
    r"(?i)^(?:yes|exactly|perfect|correct|well done)\b|that's (?:it|right|correct)\b"
    r"|\b(?:the|a) word\b|you(?:'ve)? got it|you're right"
)
_DENYING = re.compile(r"(?i)^(?:no[,.!]|not (?:quite|exactly)\b|(?:close|almost|nearly)[,!])")


def writer_for(turn: Turn[WordList]) -> Writer:
    if turn.profile.prompt_format == "script":
        return LightWriter(turn)
    return SmallWriter(turn) if turn.profile.scores_texts else LargeWriter(turn)


class Line:
    """One line of the guide's in the making. Its start is written once, for every candidate."""

    def __init__(self, turn: Turn[WordList], progress: Progress, step: Step) -> None:
        self.turn, self.step, self.writer = turn, step, writer_for(turn)
        self.secrets = [word.listed.target for word in progress.words if word.secret]
        learner = (line.text for line in turn.lines if line.speaker == "partner")
        self.known = {word for text in learner for word in words_of(text)}
        self._start: Move | None = None

    def leaks(self, text: str) -> bool:
        return any(target.is_in(text) for target in self.secrets)

    async def write(self, briefs: Sequence[Brief]) -> list[str]:
        turn, step, first = self.turn, self.step, self._start is None
        check = checked_part(turn.lines[-1].text) if first and step.checks else ""
        banned = tuple(s for target in self.secrets[:MOST_WORDS_BANNED] for s in target.spellings)
        order = Order(briefs, banned, first and step.responds, check)
        written = await self.writer.write(replace(order, on_reply=self._show) if first else order)
        if first:
            reply = self._show(written.reply)
            fix = put_right(check, written.rewritten) if written.rewritten else None
            mistake, correction = fix if fix and not self.leaks(fix[1]) else ("", "")
            self._start = Move(
                "guide", "", reply=reply, cue=STAY, mistake=mistake, correction=correction
            )
        return written.texts

    def _show(self, written: str) -> str:
        """Returns as much of the reply as may be said."""
        sayable = takewhile(self._may_say, sentences_of(written))
        opening = filterfalse(self.leaks, sentences_of(self.step.opening))
        reply = " ".join([*opening, *sayable])
        self.turn.emit(Replying(reply))
        return reply

    def _may_say(self, sentence: str) -> bool:
        sense = self.step.word
        revealing = self.leaks(sentence) or (sense and gives_away(sense.word, sentence))
        asked = asks_something(self.turn.lines[-1].text)
        # The model does not know the word, and so cannot tell whether it has come.
        if not asked and (_CONFIRMING if sense else _DENYING).search(sentence):
            return False
        return not (
            revealing or not re.search(r"[.!…]\W*$", sentence) or offends(sentence, self.known)
        )

    def move(self, text: str, sense: Sense | None = None, help: Help | None = None) -> Move:
        assert self._start
        whole = f"{self._start.reply} {text}".strip()
        return replace(self._start, text=whole, subgoal=sense.word if sense else "", help=help)

    async def fixed(self, text: str, sense: Sense | None = None) -> Move:
        await self.write([])
        move = self.move(text, sense, self.step.help if sense else None)
        return move if move.text else self.move(wording.GOODBYE)
