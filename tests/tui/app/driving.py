"""Using the app from a test as a person would."""

from contextlib import asynccontextmanager

from textual.events import Paste

from pcqpr.sessions.recorder import Recorder
from pcqpr_tui.app import PcqprApp
from pcqpr_tui.screens.chat import ChatScreen
from pcqpr_tui.screens.talk import TalkScreen
from tests.fakes import scripted_toolkit
from tests.tui.app.samples import PERSON, PIZZERIA, TO_PIZZERIA

WIDE, NARROW = (140, 40), (80, 24)


def app_for(launch, tools=None):
    return PcqprApp(launch, lambda settings, report: tools or scripted_toolkit())


def saved(goal=PIZZERIA, events=TO_PIZZERIA):
    with Recorder(goal, PERSON, past=events) as recorder:
        return recorder.path


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return self.app.screen

    @property
    def talk(self):
        """The transcript of the uppermost conversation."""
        talks = [screen for screen in self.app.screen_stack if isinstance(screen, TalkScreen)]
        return talks[-1].scene.transcript

    @property
    def sees(self):
        if isinstance(self.screen, TalkScreen):
            self.screen.redraw()
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    @property
    def notices(self):
        return " ".join(notice.message for notice in self.app._notifications)

    async def settle(self):
        """Wait for the engine and the workers, and for the screen to show what they did."""
        await self.pilot.pause()
        for screen in self.app.screen_stack:
            if isinstance(screen, ChatScreen):
                await screen.driver.settled()
        for worker in list(self.app.workers):
            if not worker.is_finished:
                await worker._task
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def paste(self, text):
        self.app.post_message(Paste(text))
        await self.pilot.pause()

    async def enter(self, text):
        await self.paste(text)
        await self.press("enter")


@asynccontextmanager
async def using(app, size=WIDE, settle=True):
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await (user.settle() if settle else pilot.pause())
        yield user
