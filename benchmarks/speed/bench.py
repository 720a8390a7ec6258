"""What the rows share."""

import time
from dataclasses import dataclass

from pcqpr.conversation import Conversation
from pcqpr.core.settings import Settings


@dataclass
class Bench:
    tools: object
    words: list
    conclusions: list
    few: int
    llama: str | None = None

    async def opened(self, case, tools=None, emit=lambda event: None, **settings):
        talk = Conversation(case.goal, Settings(**settings), tools or self.tools, emit=emit)
        if case.opener:
            await talk.say(case.opener)
        return talk

    async def play(self, case, tools=None, **settings):
        talk = await self.opened(case, tools, **settings)
        await talk.run()
        return talk.result()


async def seconds(awaitable):
    began = time.perf_counter()
    await awaitable
    return time.perf_counter() - began


def ratio(first, second, unit="s"):
    return f"{first / second:.1f}x ({first:.3g} {unit} / {second:.3g} {unit})"
