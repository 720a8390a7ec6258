import asyncio
import re
import threading
from dataclasses import replace

import pytest
from textual.events import Key

from pcqpr.conversation import Conversation
from pcqpr.core.errors import InputError, ModelError
from pcqpr.core.events import CandidateChosen, CandidateProposed, Drafting, Said
from pcqpr.files.locations import sessions_folder
from pcqpr.goals.word.goal import WordGoal
from pcqpr.sessions.reader import read_session
from pcqpr_tui import driver, resources
from pcqpr_tui.app import PcqprApp
from pcqpr_tui.launch import Chat, Replay, Resume
from pcqpr_tui.screens import chat
from pcqpr_tui.screens.chat import ChatScreen
from pcqpr_tui.screens.help import HelpScreen
from pcqpr_tui.screens.recap import RecapScreen
from pcqpr_tui.screens.replay import ReplayScreen
from pcqpr_tui.widgets.composer import Composer
from pcqpr_tui.widgets.plan_panel import PlanPanel
from tests.fakes import scripted_toolkit
from tests.tui.app.driving import NARROW, app_for, using
from tests.tui.app.samples import PERSON, TO_PIZZERIA, session

# The guide may not say an elicited word, so this talk ends only when a test says so.
OPEN_ENDED = Chat(WordGoal("guitar", elicit=True), PERSON, "I had a long day.", show_answers=True)


def draft(user):
    return user.screen.query_one(Composer).text


async def test_a_chat_arrives_is_saved_and_goes_on_to_a_new_target():
    async with using(app_for(OPEN_ENDED)) as user:
        assert user.screen.scene.search.planner.planner in user.sees
        await user.enter("I play two guitars")
        assert isinstance(user.screen, RecapScreen) and "Arrived" in user.sees
        await user.press("right", "enter")
        await user.press("enter")
        assert "the target is empty" in user.sees
        await user.enter("ocean")
        assert user.talk.goal == WordGoal("ocean", elicit=True)
        await user.enter("Tell me more")
        assert user.talk.lines[-1].speaker == "guide"
        lines = user.talk.lines
    (path,) = sessions_folder().iterdir()
    assert read_session(path).transcript().lines == lines


async def test_the_recap_leaves_someone_with_a_draft_alone():
    tools = scripted_toolkit()
    async with using(app_for(OPEN_ENDED, tools)) as user:
        tools.model.gate.clear()
        await user.paste("I play two guitars")
        await user.tap("enter", "a")
        tools.model.gate.set()
        await user.settle()
        assert user.talk.finished and draft(user) == "a" and "f5 shows the recap" in user.sees
        await user.press("f5")
        assert isinstance(user.screen, RecapScreen)


async def test_the_last_line_shows_before_the_recap(monkeypatch):
    monkeypatch.setattr(chat, "READING_SECONDS", 3_600)
    async with using(app_for(OPEN_ENDED)) as user:
        await user.paste("I play two guitars")
        await user.tap("enter")
        if work := user.screen.driver._work:
            await work
        await user.drain()
        assert isinstance(user.screen, ChatScreen) and "Arrived" in user.sees


async def test_typing_closes_the_recap_and_loses_no_letter():
    async with using(app_for(OPEN_ENDED)) as user:
        await user.enter("I play two guitars")
        assert isinstance(user.screen, RecapScreen)
        for letter in "fine":  # faster than the screen can change
            user.app.post_message(Key(letter, letter))
        await user.press("enter")
        assert user.talk.lines[-2].text == "fine"


async def test_thinking_longer_does_not_drop_a_message_that_failed(monkeypatch):
    async def fail(self, text):
        raise ModelError("the server is down")

    async with using(app_for(OPEN_ENDED)) as user:
        with monkeypatch.context() as patch:
            patch.setattr(Conversation, "say", fail)
            await user.enter("Any news?")
        await user.press("ctrl+l")
        await user.press("ctrl+r")
        assert user.talk.lines[2].text == "Any news?"


async def test_a_resumed_files_settings_end_with_it():
    theirs = replace(PERSON, max_turns=2, simulations=9_000)
    async with using(app_for(Resume(session(), theirs, 4))) as user:
        await user.press("ctrl+n")
        settings = user.screen._settings
        assert (settings.max_turns, settings.simulations) == (PERSON.max_turns, None)


async def test_an_error_shows_in_the_chat_and_one_key_retries():
    tools = scripted_toolkit()
    async with using(app_for(OPEN_ENDED, tools)) as user:
        tools.model.error = ModelError("the server is down [/]")
        await user.enter("Any news?")
        assert "the server is down [/]" in user.sees and "Any news?" in user.sees
        tools.model.error = None
        await user.press("o", "k", "ctrl+r")
        assert len(user.talk.lines) == 4 and draft(user) == "ok"
        assert "server is down" not in user.sees


async def test_escape_cancels_and_undo_hands_the_message_back():
    tools = scripted_toolkit()
    async with using(app_for(OPEN_ENDED, tools)) as user:
        tools.model.gate.clear()
        await user.tap("h", "i", "enter")
        assert user.screen.driver.busy
        await user.press("escape")
        assert not user.screen.driver.busy
        tools.model.gate.set()
        if not draft(user):  # the engine had taken the message in
            await user.press("f3")
        assert draft(user) == "hi" and len(user.talk.lines) == 2
        await user.press("enter")
        await user.press("f3")
        assert draft(user) == "hi" and len(user.talk.lines) == 2


async def test_steering_by_candidate_note_and_longer_thought():
    searched = replace(OPEN_ENDED, settings=replace(PERSON, planner="predes"))
    async with using(app_for(searched)) as user:
        search, said = user.screen.scene.search, user.talk.lines[-1].text
        await user.press("tab", "down", "enter")
        assert search.chosen.by_user and len(user.talk.lines) == 2
        assert user.talk.lines[-1].text == search.nodes[search.chosen.id].move.text != said
        await user.press("ctrl+f")
        await user.enter("avoid dates")
        assert user.talk.notes == ["avoid dates"]
        await user.press("ctrl+l")
        assert user.screen.scene.search is not search and len(user.talk.lines) == 2
        await user.press("f4")
        assert user.app.clipboard == user.talk.lines[-1].text


async def test_a_draft_is_drawn_unasked(monkeypatch):
    async with using(app_for(Resume(session(), PERSON, 4))) as user:
        drawn = asyncio.Event()
        monkeypatch.setattr(PlanPanel, "draw", lambda *_: drawn.set())
        user.screen.call_later(user.screen._emit, Drafting(0, "Half a thou"))
        await asyncio.wait_for(drawn.wait(), 60)
        assert user.screen.scene.drafts == {0: "Half a thou"}


async def test_take_best_ends_a_search_that_would_go_on():
    tools = scripted_toolkit()
    generate, searching = tools.model.generate, asyncio.Event()

    async def stall_once_there_are_candidates(requests, on_text=None):
        if app.screen.scene.undecided:
            searching.set()
            await asyncio.Event().wait()
        return await generate(requests, on_text)

    tools.model.generate = stall_once_there_are_candidates
    app = app_for(replace(OPEN_ENDED, settings=replace(PERSON, planner="pcqpr")), tools)
    async with using(app, settle=False) as user:
        await asyncio.wait_for(searching.wait(), 60)
        await user.press("ctrl+s")
        assert user.talk.lines[-1].speaker == "guide"


@pytest.mark.parametrize(("key", "outcome"), [("enter", "finished"), ("x", "cancelled")])
async def test_thinking_ahead_ends_only_if_the_draft_changes(monkeypatch, key, outcome):
    began, release, outcomes = asyncio.Event(), asyncio.Event(), {}

    async def think_ahead(self, text):
        began.set()
        outcomes[text] = "cancelled"
        await release.wait()
        outcomes[text] = "finished"

    monkeypatch.setattr(driver, "TYPING_PAUSE", 0)
    monkeypatch.setattr(Conversation, "think_ahead", think_ahead)
    async with using(app_for(OPEN_ENDED)) as user:
        await user.paste("hello")
        await asyncio.wait_for(began.wait(), 60)
        await user.tap(key)
        assert len(user.talk.lines) == 2
        release.set()
        await user.settle()
        assert outcomes["hello"] == outcome


async def test_a_self_conversation_is_paused_stepped_and_taken_over():
    tools = scripted_toolkit()
    tools.model.gate.clear()
    launch = Chat(WordGoal("guitar"), replace(PERSON, partner="self", planner="none"))
    async with using(app_for(launch, tools), settle=False) as user:
        await user.tap("space")
        tools.model.gate.set()
        await user.settle()
        paused_at = len(user.talk.lines)
        await user.press("right")
        assert len(user.talk.lines) == paused_at + 1 <= 2
        await user.press("t")
        await user.enter("It is me now")
        assert user.talk.lines[-2].text == "It is me now"


async def test_a_line_with_no_subgoal_leaves_the_whole_chain_ahead():
    line = "That sounds tiring. What else is new?"
    events = [
        *TO_PIZZERIA[:3],
        CandidateProposed(1, None, "guide", line),
        CandidateChosen(1),
        Said("guide", line),
        *TO_PIZZERIA[-2:],
    ]
    async with using(app_for(Replay(session(events=events)))) as user:
        await user.press("home", "right")
        assert "0 of 3 passed" in user.sees and "● dinner" in user.sees
        assert re.search(rf"✓ {re.escape(line)} *│", user.sees)
        await user.press("end", "f5")
        assert re.search("Path +pizzeria", user.sees)


async def test_the_panel_folds_and_help_and_the_palette_open():
    async with using(app_for(Resume(session(), PERSON, 4)), NARROW) as user:
        panel = user.screen.query_one(PlanPanel)
        assert not panel.display
        await user.press("ctrl+o", "f2", "f2")
        assert "Baking leads away" in user.sees
        await user.press("ctrl+o")
        await user.pilot.resize_terminal(140, 40)
        await user.press("f2", "f2", "tab", "end")
        assert panel.display and "looked no further" in user.sees
        await user.press("f1")
        assert isinstance(user.screen, HelpScreen) and "Take back the last turn" in user.sees
        await user.press("escape", "ctrl+p")
        await user.paste("Replay")
        await user.settle()
        await user.press("enter")
        assert isinstance(user.screen, ReplayScreen)
        await user.press("escape")
        assert isinstance(user.screen, ChatScreen)


async def test_one_key_installs_the_graph_for_the_running_chat(monkeypatch):
    tools, graph = scripted_toolkit(), object()
    monkeypatch.setattr(resources, "_install_graph", lambda report: graph)
    async with using(app_for(Resume(session(), PERSON, 4), tools)) as user:
        assert "installs ConceptNet" in user.sees and tools.graph is None
        await user.press("ctrl+g")
        assert tools.graph is graph and "CC BY-SA" in user.notices
        assert "installs ConceptNet" not in user.sees


async def test_loading_shows_progress_and_is_abandoned_on_quitting():
    reported, quit = threading.Event(), threading.Event()

    def load(settings, report):
        report("Downloading", 1, 4)
        reported.set()
        quit.wait()
        report("Downloading", 2, 4)
        raise AssertionError("the load went on")

    app = PcqprApp(OPEN_ENDED, load)
    async with using(app, settle=False) as user:
        await asyncio.to_thread(reported.wait)
        await user.drain()
        assert "25%  Downloading" in user.sees
    assert not app.resources.wind_down(0)
    quit.set()
    assert app.resources.wind_down(60)


async def test_a_failed_load_keeps_the_opener_for_the_retry():
    failures = [ModelError("no network")]

    def load(settings, report):
        if failures:
            raise failures.pop()
        return scripted_toolkit()

    async with using(PcqprApp(OPEN_ENDED, load)) as user:
        assert "no network" in user.sees
        await user.press("ctrl+r")
        assert user.talk.lines[0].text == OPEN_ENDED.opener


async def test_bad_input_from_the_command_line_goes_back_there():
    app = app_for(replace(OPEN_ENDED, settings=replace(PERSON, planner="predez")))
    await app.run_async(headless=True)
    assert isinstance(app.failure, InputError) and "predes" in str(app.failure)
