"""Writing with a model behind a server: one call for the whole turn, and one to try its lines."""

import re
from collections.abc import Sequence

from pcqpr.core.events import Help
from pcqpr.core.words import one_line, sentences_of
from pcqpr.goals.planner import Turn
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.replying import talk_as_chat
from pcqpr.goals.word_list.writing import Brief, Order, Written
from pcqpr.models.base import Message, Request

CALLS_A_TURN = {"low": 1, "normal": 3, "high": 6}
LINES_SEEN = 12
TOKENS_A_LINE = 50
MISSED_IN_A_TRIAL = 0.35
"""The pull of a line to which the one trial answer did not hold the word."""

_TASKS: dict[Help, str] = {
    "question": "a new question about the learner's own life, whose most natural answer uses "
    "{word}. Follow on from the chat if you can. It must not be a definition, a quiz, or a "
    "yes-or-no question",
    "clue": "one sentence that explains {word}",
    "gap": "an example sentence that does use {word}, and makes it easy to guess",
    "difference": 'one sentence on how the learner\'s "{said}" differs from {word}, which you '
    'call "my word"',
}
_LABELLED = re.compile(
    r"(?im)^[\s*#>-]*(correction|reply|(?:line |answer )?\d+)[\s*]*[:.)][ \t*]*(.*)"
)
_NOTHING = re.compile(
    r"(?i)\W*(?:none|n/?a|ok|correct|no (?:mistake|correction|error|change).*)?\W*"
)


class LargeWriter:
    trust = trust_in_questions = 0.95

    def __init__(self, turn: Turn[WordList]) -> None:
        self._turn = turn
        self._calls = 0

    async def write(self, order: Order) -> Written:
        rows = {}
        if order.check:
            rows["Correction"] = (
                f'the learner\'s "{order.check}" with only its mistakes of grammar or spelling put '
                'right, or "none". Informal English, short answers, capitals and punctuation are '
                "not mistakes"
            )
        if order.respond:
            rows["Reply"] = (
                "one short sentence that responds to what the learner last said, or two if they "
                "asked you something. No question, and no correction"
            )
        for number, brief in enumerate(order.briefs, 1):
            task = _TASKS[brief.help].format(word=f"«{brief.sense.described}»", said=brief.said)
            rows[f"Line {number}"] = task + (
                brief.situation and f". A possible topic: {brief.situation}"
            )
        text = await self._call(self._messages(rows, order.secrets), len(rows)) if rows else ""
        found = _labelled(text)
        if not found:  # the form was ignored, but the line may still serve
            parts = sentences_of(text)
            found = {"reply": " ".join(parts[:-1]), "1": "".join(parts[-1:])}
            found = found if order.briefs else {"reply": text}
        rewritten = found.get("correction", "")
        return Written(
            found.get("reply", "") if order.respond else "",
            "" if _NOTHING.fullmatch(rewritten) else rewritten,
            [found.get(str(number), "") for number, _ in enumerate(order.briefs, 1)],
        )

    def _messages(self, rows: dict[str, str], secrets: Sequence[str]) -> tuple[Message, ...]:
        turn = self._turn
        goal = turn.goal
        about = [
            f"You are a friendly tutor in a chat with a learner of English at level {goal.level}. "
            "Keep your own words and sentences to that level. You lead the learner to say certain "
            "words by themselves. If they tell you of bad news, be kind and tactful. You are a "
            "program, and say so if you are asked.",
            goal.topic and f"The topic is: {goal.topic}",
            *(f"The teacher's note: {note}" for note in turn.notes),
        ]
        form = "".join(f"\n{label}: <{task}>" for label, task in rows.items())
        ban = f"Unless a line asks for it, never use any form of: {'; '.join(secrets)}.\n"
        cue = f"{ban if secrets else ''}Write exactly these labelled lines, and nothing else:{form}"
        talk = talk_as_chat(turn, LINES_SEEN)
        last = Message("system" if talk else "user", cue)
        return Message("system", "\n".join(filter(None, about))), *talk, last

    async def pulls(self, lines: Sequence[tuple[Brief, str]]) -> list[float] | None:
        if len(lines) < 2:
            return None
        task = (
            f"You are a learner of English at level {self._turn.goal.level}. Answer each numbered "
            "question, clue or gap in one short sentence, on a line that starts with its number."
        )
        asked = "\n".join(f"{number}. {text}" for number, (_, text) in enumerate(lines, 1))
        answers = _labelled(
            await self._call((Message("system", task), Message("user", asked)), len(lines))
        )
        if not answers:
            return None
        return [
            1.0 if brief.sense.target.is_in(answers.get(str(number), "")) else MISSED_IN_A_TRIAL
            for number, (brief, _) in enumerate(lines, 1)
        ]

    async def _call(self, messages: tuple[Message, ...], lines: int) -> str:
        """Nothing, once the turn's calls are spent. It sets no ban, which could double them."""
        turn = self._turn
        if self._calls >= CALLS_A_TURN[turn.settings.effort] * (1 + turn.controls.extra_rounds):
            return ""
        self._calls += 1
        request = Request(
            messages, max_tokens=TOKENS_A_LINE * (lines + 1), seed=turn.seed(), multiline=True
        )
        ((reply, *_),) = await turn.generate([request])
        return reply.text


def _labelled(text: str) -> dict[str, str]:
    """Each labelled line, by "correction", "reply" or its number."""
    return {
        label.lower().split()[-1]: re.sub(
            r'^["“<](.*)["”>]$', r"\1", one_line(line.replace("**", ""))
        )
        for label, line in _LABELLED.findall(text)
    }
