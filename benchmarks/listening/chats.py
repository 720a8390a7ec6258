"""Whole chats whose partner is outside this process, and never sees the target.

python -m benchmarks.listening.chats CASES.tsv FOLDER [--planner NAME]

Each run plays every chat up to the guide's next line, and writes those lines to FOLDER/waiting.txt.
The partner answers in FOLDER/answers.json, by case number, and the command is run again.
"""

import argparse
import asyncio
import json
from pathlib import Path

from pcqpr import Settings
from pcqpr.conversation import Conversation
from pcqpr.experiments.cases import read_cases
from pcqpr.sessions.reader import read_session
from pcqpr.sessions.recorder import Recorder
from pcqpr.toolkit import load_toolkit


async def advance(case, path, answer, settings, tools):
    """The transcript, after one more exchange if there is an answer to go on from."""
    session = read_session(path) if path.exists() else None
    if session and (answer is None or session.transcript().finished):
        return session.transcript()
    with Recorder.resume(session) if session else Recorder(case.goal, settings, path) as record:
        talk = Conversation(
            case.goal, settings, tools, emit=record, past=session.events if session else ()
        )
        await talk.say(answer if session else case.opener)
        await talk.run()
    return talk.transcript


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--planner", default="auto")
    options = parser.parse_args()
    settings = Settings(options.planner, partner="person")
    tools, folder = load_toolkit(settings), options.folder
    (folder / "sessions").mkdir(parents=True, exist_ok=True)
    file = folder / "answers.json"
    answers = json.loads(file.read_text("utf-8")) if file.exists() else {}
    waiting, rows = [], []
    for number, case in enumerate(read_cases(options.cases)[0]):
        path = folder / "sessions" / f"{number}.toml"
        talk = await advance(case, path, answers.get(str(number)), settings, tools)
        texts = [line.text for line in talk.lines]
        rows.append({"target": case.goal.target, "talk": texts, "achieved": talk.achieved})
        if not talk.finished:
            said = (f"  {'Them' if i % 2 else 'You'}: {text}" for i, text in enumerate(texts))
            waiting.append("\n".join([f"#{number}", *said]))
    file.unlink(missing_ok=True)
    (folder / "waiting.txt").write_text("\n\n".join(waiting), "utf-8")
    (folder / "chats.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    print(f"{len(waiting)} chats wait for an answer")


if __name__ == "__main__":
    asyncio.run(main())
