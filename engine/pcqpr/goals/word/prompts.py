"""Requests for the next line of a chat, each as messages and as a script."""

from collections.abc import Sequence
from dataclasses import dataclass

from pcqpr.goals.listening.prompts import shortened
from pcqpr.goals.word.goal import WordGoal
from pcqpr.graph.phrasebook import WordUsage, heading
from pcqpr.models import primers, script
from pcqpr.models.base import Message, Request

RECENT_LINES = 12
STYLE = (
    "You are an ordinary person with a life of your own, in a casual text chat with someone you "
    "have just met. Respond to their last message, and answer any question in it, in at most 15 "
    "plain words, as people text. Make up everyday details of your life, and keep to them. You "
    "live far apart, and have time to go on chatting."
)


def recent(utterances: Sequence[str]) -> list[str]:
    """The end of the talk, cut in large even steps so that speakers and cached prefixes hold."""
    half = RECENT_LINES // 2
    first = max(0, (len(utterances) - half - 1) // half * half)
    return [shortened(text) for text in utterances[first:]]


def messages(utterances: Sequence[str], task: str, style: str = STYLE) -> tuple[Message, ...]:
    """The talk with real roles, for whoever speaks next."""
    lines = recent(utterances)
    talk = [
        Message("user" if (len(lines) - i) % 2 else "assistant", text)
        for i, text in enumerate(lines)
    ]
    cue = [Message("system" if talk else "user", task.strip())] if task.strip() else []
    return Message("system", style), *talk, *cue


def plain(utterances: Sequence[str], seed: int, samples: int = 1) -> Request:
    """A line from someone who knows of no goal."""
    task, cue = ("", script.PLAIN) if utterances else ("Open with a greeting.", script.GREETING)
    text = script.dialogue(recent(utterances), cue)
    return Request(messages(utterances, task), text, primers.CHAT, samples, seed=seed, fixed=1)


@dataclass(frozen=True)
class Steering:
    """Writes the requests of a speaker who knows the goal."""

    goal: WordGoal
    asks: bool
    """Whether a line should end in a question, as it should with a real partner."""
    advice: Sequence[str] = ()
    avoided: tuple[str, ...] = ()
    entry: WordUsage | None = None

    def next_word(self, utterances: Sequence[str]) -> Request:
        """A script that stops just where the subgoal would be named."""
        cue = script.toward(self.goal.target, asks=self.asks)
        return Request((), self._script(utterances, cue), primers.CHAT)

    def line(
        self, utterances: Sequence[str], subgoal: str, seed: int, samples: int, temperature: float
    ) -> Request:
        """With no subgoal, the model takes a step of its own."""
        target = self.goal.target
        clue = self.goal.elicit and subgoal == target
        if clue:
            cue = script.clue(target)
            task = f'Ask something that the other person would naturally answer with "{target}".'
        elif subgoal:
            cue = script.steer(target, subgoal, asks=self.asks)
            task = f'Use the word "{subgoal}", in its usual sense.'
            if subgoal != target:
                task += f' Later lines will move on to "{target}", so do not mention that yet.'
        else:
            cue = script.toward(target, asks=self.asks)
            task = f'Take one small, natural step toward the topic "{target}".'
        if self.goal.elicit:
            task += f' Never say "{target}" or any form of it.'
        if self.asks:
            task += " End with a question."
        task += "\n" + script.notes(self.advice)
        # Left free, a small model blurts the target out as soon as it has seen it in the cue.
        early = self.goal.elicit or subgoal not in (target, "")
        return Request(
            messages(utterances, task),
            self._script(utterances, cue),
            primers.CHAT,
            samples,
            temperature,
            max_tokens=44 if clue else 38 + len(subgoal) // 3,
            seed=seed,
            require="" if clue or subgoal == script.HANDOVER else subgoal,
            banned=((target,) if early else ()) + self.avoided,
        )

    def _script(self, utterances: Sequence[str], cue: str) -> str:
        above = heading(self.entry) + script.notes(self.advice)
        return above + script.dialogue(recent(utterances), cue)
