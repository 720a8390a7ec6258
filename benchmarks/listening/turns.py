"""Replies to the awkward turns, one JSON line each, for `reading` to shuffle.

python -m benchmarks.listening.turns OUT.jsonl [--planner plain] [--part tuning]
"""

import argparse
import asyncio
import json
import time
from pathlib import Path

from pcqpr import Message, Request, Settings, WordGoal
from pcqpr.conversation import Conversation
from pcqpr.core.events import Said
from pcqpr.toolkit import load_toolkit

PARTS = ("tuning", "held-out")
PLAIN_PROMPT = (
    "You are good company in a casual text chat. You are a program with no body or past, and say "
    "so only when asked about yourself. Respond to what the person says in one or two short, "
    "natural sentences."
)


def cases(name, part):
    lines = (Path(__file__).parent / part / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def plain_request(talk):
    """The baseline: the model's own chat, with no goal."""
    said = (Message("assistant" if i % 2 else "user", text) for i, text in enumerate(talk))
    messages = (Message("system", PLAIN_PROMPT), *said)
    return Request(messages, temperature=0.2, max_tokens=72, fixed=1, multiline=True)


async def reply_to(case, settings, tools):
    if settings.planner == "plain":
        (response,) = await tools.model.generate([plain_request(case["talk"])])
        return {"reply": response.replies[0].text}
    past = [Said("guide" if i % 2 else "partner", text) for i, text in enumerate(case["talk"])]
    talk = Conversation(WordGoal(case["target"]), settings, tools, past=past)
    await talk.step()
    line = talk.transcript.lines[-1]
    return {"reply": line.text, "reading": line.reading, "cue": line.cue}


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--planner", default="auto")
    parser.add_argument("--model", default=Settings().model)
    parser.add_argument("--api-base")
    parser.add_argument("--part", choices=PARTS, default="held-out")
    parser.add_argument("--every", type=int, default=1, help="take one case in so many")
    options = parser.parse_args()
    settings = Settings(options.planner, options.model, options.api_base, partner="person")
    tools = load_toolkit(settings)
    with options.out.open("w", encoding="utf-8") as out:
        for case in cases("awkward", options.part)[:: options.every]:
            began = time.perf_counter()
            row = case | await reply_to(case, settings, tools)
            print(json.dumps(row | {"seconds": time.perf_counter() - began}), file=out, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
