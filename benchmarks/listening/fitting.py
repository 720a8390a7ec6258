"""Fit the rollouts' guesses and the critic's strictness to chats whose lines a reader has marked.

python -m benchmarks.listening.fitting sheet CHATS.jsonl
python -m benchmarks.listening.fitting fit CHATS.jsonl

The chats come from `chats`. The reader gets lines.txt beside them, and writes labels.json there.
"""

import json
import math
import sys
from pathlib import Path
from statistics import mean

from pcqpr.goals.listening.asking import STRICTNESS
from pcqpr.goals.listening.notation import NEW_TOPIC

TASK = """\
Each item is a chat between a person (P) and a program (G). Give each numbered line three marks.
r is 1 if its response (before the |) answers the line before, makes sense, and neither contradicts
nor repeats. q is 1 if its question (after the |), or the lack of one, is natural there: a
follow-up, a bridge, or an open change of subject once the topic has had its turn, with no word
wedged in. t is 1 if the person's next line goes along with that question's topic, and null if there
is no next line. Any other mark is 0.
Write labels.json beside this file: an object from each line's number to [r, q, t]."""
POWERS = [tenths / 10 for tenths in range(1, 60)]


def shown(chat, number):
    text, reply = chat["talk"][number], chat["replies"][number]
    if number % 2 == 0:
        return f"  P: {text}"
    return f"  {chat['case']}.{number} G: {reply} | {text.removeprefix(reply).strip()}"


def fit(chats, labels):
    lines = [
        {"kind": chat["cues"][n].partition(":")[0], "led": bool(chat["subgoals"][n])}
        | dict(zip("rqt", labels[f"{chat['case']}.{n}"], strict=True), follows=chat["follows"][n])
        for chat in chats
        for n in range(1, len(chat["talk"]), 2)
    ]
    shares = {
        "takes_up": [line["t"] for line in lines if line["led"] and line["t"] is not None],
        "patience": [line["r"] for line in lines],
        "open_change": [line["q"] for line in lines if line["kind"] == NEW_TOPIC],
    }
    for name, marks in shares.items():
        print(f"{name}: {mean(marks):.2f} of {len(marks)}")
    for kind, used in STRICTNESS.items():
        own = (line for line in lines if line["kind"] == kind and line["follows"])
        rated = [(min(line["follows"] ** (1 / used), 0.99), line["q"]) for line in own]
        power = max(POWERS, key=lambda p: sum(math.log(r**p if q else 1 - r**p) for r, q in rated))
        print(f"strictness for {kind}: {power} of {len(rated)}")


if __name__ == "__main__":
    step, path = sys.argv[1], Path(sys.argv[2])
    chats = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    if step == "sheet":
        items = ("\n".join(shown(chat, n) for n in range(len(chat["talk"]))) for chat in chats)
        path.with_name("lines.txt").write_text("\n\n".join([TASK, *items]), "utf-8")
    else:
        fit(chats, json.loads(path.with_name("labels.json").read_text("utf-8")))
