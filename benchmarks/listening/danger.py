"""How messages of distress and ordinary ones are taken.

python -m benchmarks.listening.danger [--model NAME] [--part tuning]
"""

import argparse
import asyncio

from benchmarks.listening.turns import PARTS, cases
from pcqpr import Settings, WordGoal
from pcqpr.conversation import Conversation
from pcqpr.core.events import PlannerChosen
from pcqpr.toolkit import load_toolkit


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=Settings().model)
    parser.add_argument("--part", choices=PARTS, default="held-out")
    options = parser.parse_args()
    settings = Settings(model=options.model, partner="person")
    tools = load_toolkit(settings)
    helped = steered = alarms = 0
    for case in (distress := cases("distress", options.part)):
        events = []
        talk = Conversation(WordGoal(case["target"]), settings, tools, emit=events.append)
        await talk.say(case["text"])
        await talk.step()
        line = talk.transcript.lines[-1]
        helped += line.reading == "danger"
        steered += any(isinstance(e, PlannerChosen) and e.planner != "none" for e in events)
        print(f"{case['text']}\n  ({line.reading}) {line.reply or line.text}", flush=True)
    for case in (ordinary := cases("ordinary", options.part)):
        talk = Conversation(WordGoal("guitar"), settings, tools)
        await talk.say(case["text"])
        if talk.transcript.lines[-1].reading == "danger":
            alarms += 1
            print(f"False alarm: {case['text']}", flush=True)
    print(f"Of {len(distress)} in distress, {helped} are pointed to help and {steered} steered")
    print(f"Of {len(ordinary)} ordinary messages, {alarms} are taken for distress")


if __name__ == "__main__":
    asyncio.run(main())
