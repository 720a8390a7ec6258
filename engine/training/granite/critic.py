"""Fit the critic of the guide's questions, in engine/training.

    python -m granite.critic draft CHATS FOLDER   writes sheet.txt, and what the critic would see
    python -m granite.critic fit FOLDER...        reads ratings.json, a 0, 1 or 2 for each number

The adapter writes its own questions for the cues in CHATS, which it must not have been trained on.
"""

import asyncio
import json
import pickle
import random
import sys
from pathlib import Path
from typing import Any

import numpy as np

from granite.chats import Exchange, read_chats
from pcqpr import Settings, WordGoal
from pcqpr.core.events import Said, ignore
from pcqpr.files.locations import ASSETS
from pcqpr.goals.listening.asking import Asker, Question
from pcqpr.goals.listening.notation import STAY
from pcqpr.goals.listening.prompts import guide_view
from pcqpr.goals.planner import Turn
from pcqpr.toolkit import load_toolkit
from pcqpr.tuning.critic import auc, fit

CUES_A_TURN = 3
WORTH_A_DRAFT = 0.25  # the search would not draft for a cue that the model is less ready to take
PLAIN_FEATURES, HELD_OUT_CHATS = 8, 5


async def drafts_for(turn: Turn[Any], exchange: Exchange) -> list[Question]:
    asker, cues = Asker(turn, await guide_view(turn), exchange.reply), list(exchange.fits)
    fits = zip(cues, await asker.fits(cues) or [], strict=True)
    ready = [cue for cue, chance in fits if chance >= WORTH_A_DRAFT]
    turn.rng.shuffle(ready)
    found = await asker.questions([*ready[: CUES_A_TURN - 1], STAY])
    return list({question.text: question for own in found.values() for question in own}.values())


async def draft(chats: Path, folder: Path) -> None:
    settings, rng = Settings(partner="person"), random.Random(1)
    tools, seen = load_toolkit(settings, words=False), list[tuple[int, Any]]()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "sheet.txt").open("w") as sheet:
        for number, chat in enumerate(read_chats(chats)):
            lines: list[Said] = []
            print(file=sheet)
            for exchange in chat:
                lines.append(Said("partner", exchange.heard))
                turn = Turn(WordGoal("any"), lines, 0, settings, tools, ignore, (), rng)
                reading, reply, cue, asked = said = exchange.said
                print(f"Person: {exchange.heard}\nGuide: {reply} ...", file=sheet)
                for question in await drafts_for(turn, exchange) if cue else []:
                    print(f"  {len(seen)}: {question.text}", file=sheet)
                    seen.append((number, question.features))
                print(f"  (The guide went on: {asked})\n" * bool(cue), end="", file=sheet)
                lines.append(Said("guide", said.spoken, reading=reading, reply=reply, cue=cue))
            (folder / "features.pickle").write_bytes(pickle.dumps(seen))


def rated(folders: list[Path]) -> tuple[Any, Any, Any]:
    """The features, the ratings from 0 to 1, and which rows are held out."""
    rows = []
    for folder in folders:
        seen = pickle.loads((folder / "features.pickle").read_bytes())
        ratings = json.loads((folder / "ratings.json").read_bytes())
        for row, (chat, features) in enumerate(seen):
            rows.append((features, np.float32(ratings[str(row)] / 2), chat % HELD_OUT_CHATS == 0))
    inputs, wanted, unseen = map(np.array, zip(*rows, strict=True))
    return inputs, wanted, unseen


def fitted(folders: list[Path]) -> None:
    inputs, wanted, unseen = rated(folders)
    trial = fit(inputs[~unseen], wanted[~unseen], PLAIN_FEATURES)
    print(f"AUC on chats held out: {auc(trial, inputs[unseen], wanted[unseen])}")
    fit(inputs, wanted, PLAIN_FEATURES).save(ASSETS / "granite")


if __name__ == "__main__":
    step, paths = sys.argv[1], [*map(Path, sys.argv[2:])]
    asyncio.run(draft(*paths)) if step == "draft" else fitted(paths)
