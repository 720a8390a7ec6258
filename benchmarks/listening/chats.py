"""Whole chats whose partner is outside this process, and never sees the target.

python -m benchmarks.listening.chats CASES.tsv FOLDER [--arms auto prompt ...] [--turns 8]

It plays every chat up to the guide's next line, writes those to FOLDER/waiting.txt, and waits for
the partner's FOLDER/answers.json, which has a line for each number. Arms that have said the same so
far get the same answer. Each arm's chats are in FOLDER/ARM.jsonl.
"""

import argparse
import asyncio
import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from pcqpr import Settings
from pcqpr.conversation import Conversation
from pcqpr.core.events import CandidateDrafted, ReflectionWritten
from pcqpr.experiments.cases import read_cases
from pcqpr.files.safe_writing import replacing
from pcqpr.toolkit import load_toolkit

MANNERS = ("curt", "messy", "joking", "contrary", "asks back", "learning English")
PLANNERS = {
    "best-of-n": "benchmarks.ablations:BestLine",
    "no-reflection": "benchmarks.ablations:Unreflecting",
    "no-graph": "auto",
}


@dataclass
class Chat:
    arm: str
    case: int
    turns: int
    talk: Conversation = None
    reflections: int = 0
    follows: dict = field(default_factory=dict)
    """The judge's mark for each draft."""

    def watch(self, event):
        self.reflections += isinstance(event, ReflectionWritten)
        if isinstance(event, CandidateDrafted):
            self.follows[event.text] = dict(event.reasons)["follows"]

    @property
    def texts(self):
        return tuple(line.text for line in self.talk.transcript.lines)

    @property
    def waits(self):
        return not self.talk.transcript.finished and len(self.texts) < 2 * self.turns

    async def hear(self, text):
        await self.talk.say(text)
        await self.talk.run()

    def row(self):
        talk = self.talk.transcript
        return {
            "case": self.case,
            "target": talk.goal.target,
            "talk": self.texts,
            "achieved": talk.achieved,
            "replies": [line.reply for line in talk.lines],
            "follows": [self.follows.get(line.text) for line in talk.lines],
            "cues": [line.cue for line in talk.lines],
            "subgoals": [line.subgoal for line in talk.lines],
            "readings": [line.reading for line in talk.lines],
            "written_tokens": talk.usage.completion_tokens,
            "reflections": self.reflections,
        }


async def partners_answers(folder, chats):
    """For each chat. The partner sees each different talk once."""
    alike = defaultdict(list)
    for chat in chats:
        alike[chat.case, chat.texts].append(chat)
    items = []
    for number, (case, texts) in enumerate(alike):
        said = (f"  {'Them' if i % 2 else 'You'}: {text}" for i, text in enumerate(texts))
        items.append("\n".join([f"#{number} ({MANNERS[case % len(MANNERS)]})", *said]))
    with replacing(folder / "waiting.txt") as draft:
        draft.write_text("\n\n".join(items), "utf-8")
    file = folder / "answers.json"
    while not file.exists():
        await asyncio.sleep(0.5)
    answers = json.loads(file.read_text("utf-8"))
    file.unlink()
    return [(chat, answers[str(n)]) for n, same in enumerate(alike.values()) for chat in same]


async def play(cases, folder, arms, turns):
    tools = load_toolkit(Settings())
    without_graph = replace(tools, graph=None)
    due = []
    for number, case in enumerate(cases):
        for arm in arms:
            chat = Chat(arm, number, turns)
            settings = Settings(PLANNERS.get(arm, arm), partner="person")
            own_tools = without_graph if arm == "no-graph" else tools
            chat.talk = Conversation(case.goal, settings, own_tools, emit=chat.watch)
            due.append((chat, case.opener))
    chats = [chat for chat, _ in due]
    while due:
        for chat, text in due:
            await chat.hear(text)
        for arm in arms:
            rows = (json.dumps(chat.row()) + "\n" for chat in chats if chat.arm == arm)
            (folder / f"{arm}.jsonl").write_text("".join(rows), "utf-8")
        waiting = [chat for chat in chats if chat.waits]
        due = await partners_answers(folder, waiting) if waiting else []
    (folder / "waiting.txt").write_text("", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--arms", nargs="+", default=["auto"], help=f"planners, or {[*PLANNERS]}")
    parser.add_argument("--turns", type=int, default=8, help="stop sooner; no planner is told")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cases, _ = read_cases(options.cases)
    asyncio.run(play(cases, options.folder, options.arms, options.turns))


if __name__ == "__main__":
    main()
