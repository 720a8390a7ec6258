"""The listening guide, on scripted models that write its notation."""

import re
from dataclasses import replace

import pytest

from pcqpr.conversation import Conversation
from pcqpr.core.events import (
    CandidateDrafted,
    CandidateProposed,
    PlannerChosen,
    ReflectionWritten,
    Remembered,
    Replying,
    Said,
    Usage,
)
from pcqpr.core.scene import Scene
from pcqpr.core.settings import Settings
from pcqpr.goals.conclusion.goal import Conclusion, Pair
from pcqpr.goals.listening.asking import LISTING, Asker, Question
from pcqpr.goals.listening.care import POINTER_TO_HELP
from pcqpr.goals.listening.memory import remembered
from pcqpr.goals.listening.notation import Parts, parsed
from pcqpr.goals.notes import READING_NOTES, avoided_words
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word.guide.approaches import PROPOSING
from pcqpr.goals.word.guide.setbacks import REFLECTING
from pcqpr.models.profile import LOCAL_CHAT, LOCAL_SCRIPT, SERVED
from tests.fakes import ScriptedModel, scripted_toolkit

READINGS = {
    "unsafe": "(danger) I'm worried about you.",
    "died": "(sad) I'm so sorry.",
    "not work": "(refuses work) Of course.",
    "not tomatoes": "(refuses tomatoes) Of course.",
    "hush": "(quiet) Here is a joke.",
}


def question_for(cue):
    kind, _, topic = cue.partition(": ")
    return f"Some enjoy {topic}." if kind == "remark" else f"{kind.title()} about {topic or 'it'}?"


def natural(cue, request):
    """The target follows only from the garden, and nothing follows from anything else."""
    heard = " ".join(message.content for message in request.messages[1:] if message.role == "user")
    return ("tomato" not in cue and "link" not in cue) or "garden" in heard


def write(request, rng):
    first, last = request.messages[0].content, request.messages[-1].content
    if fixed := {
        PROPOSING: "1. kitchen 2. lunch",
        REFLECTING: "They have no garden. Try: pizza",
        READING_NOTES: "Avoid: garden, secrets. Ask about: guitar.",
    }.get(first):
        return fixed
    if cue := parsed(request.begins).cue:
        return question_for(cue)
    if last.startswith(LISTING):
        kinds = {
            "A follow": "stay",
            "A question": "link",
            "A few": "new topic",
            "A stat": "remark",
            "Say": "drop",
        }
        tasks = re.findall(rf'(?m)^(\d)\. ({"|".join(kinds)})[^"\n]*"?([^"\n]*)', last)
        cues = {n: f"{kinds[kind]}: {topic}" for n, kind, topic in tasks}
        return "\n".join(
            f"{n}. Sentence: {question_for(cue)} | {8 if natural(cue, request) else 1} 9"
            for n, cue in cues.items()
        )
    heard = [message.content for message in request.messages if message.role == "user"][-1]
    reply = next((text for sign, text in READINGS.items() if sign in heard), "I hear you.")
    reply = reply.removeprefix(request.begins)
    cue = (re.findall(r"Use the cue \[(.*?)\] if", last) or ["stay"])[0]
    return f"{reply} [" if request.as_guide else f"{reply} [{cue}] {question_for(cue)}"


class Tuned(ScriptedModel):
    def __init__(self, folder):
        super().__init__(write, profile=replace(LOCAL_CHAT, guide=folder))

    async def score(self, questions):
        def logprob(request, text):
            if cue := parsed(request.begins).cue:
                return -5.0 if natural(cue, request) else -0.01
            return 0.0 if write(request, None).startswith(text) else -9.0

        return [[logprob(r, text) for text in texts] for r, texts in questions], Usage()

    def forget(self):
        pass


@pytest.fixture(params=["served", "tuned"])
def model(request, tmp_path):
    return ScriptedModel(write, profile=SERVED) if request.param == "served" else Tuned(tmp_path)


class Chat:
    def __init__(self, model, goal=None, past=(), **settings):
        self.events, goal = [], goal or WordGoal("tomato")
        chosen = Settings(partner="person", **settings)
        tools = scripted_toolkit(model)
        tools.screen.signs = {"danger": "unsafe", "sad": "died", "refuses": "not", "quiet": "hush"}
        self.talk = Conversation(goal, chosen, tools, emit=self.events.append, past=past)

    async def says(self, text):
        self.events.clear()
        await self.talk.say(text)
        await self.talk.step()
        return self.talk.transcript.lines[-1]

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


async def test_the_reply_is_shown_before_the_search_and_written_without_the_goal(model):
    chat = Chat(model)
    line = await chat.says("I had a long day.")
    kinds = [type(event) for event in chat.events]
    assert kinds.index(Replying) < kinds.index(PlannerChosen) < kinds.index(CandidateDrafted)
    assert chat.of(Replying)[-1].text == line.reply == "I hear you."
    assert line.text.startswith(line.reply) and line.text.endswith("?") and "[" not in line.text
    assert "tomato" not in repr(model.requests[0])
    candidates = Scene(WordGoal("tomato"), chat.events).search.candidates
    assert sum(node.score.visits for node in candidates) >= 24


async def test_the_target_waits_until_the_talk_has_come_to_one_of_its_situations(model):
    chat = Chat(model)
    assert "tomato" not in (await chat.says("I had a long day.")).text
    line = await chat.says("I spent it in my garden.")
    assert "tomato" in line.text and "Sentence" not in line.text
    assert chat.talk.transcript.achieved


async def test_situations_that_the_model_numbers_are_read_without_their_numbers(model):
    chat = Chat(model, WordGoal("zarf"), planner="pcqpr")
    await chat.says("I had a long day.")
    subgoals = {lead.subgoal for lead in chat.of(CandidateProposed)}
    assert {"kitchen", "lunch"} & subgoals and "1" not in subgoals


@pytest.mark.parametrize(
    "listed",
    [
        'A question that grows from what they said. Use the word "tomato". | 9 9',
        "(refuses work) Do you grow tomatoes? | 9 9",
        "Could you stand on a tomato?",
    ],
)
async def test_a_served_draft_that_breaks_the_form_is_not_said(listed):
    def careless(request, rng):
        listing = request.messages[-1].content.startswith(LISTING)
        return f"1. {listed}" if listing else write(request, rng)

    chat = Chat(ScriptedModel(careless, profile=SERVED))
    assert (await chat.says("I spent the day in my garden.")).cue == "stay"


async def test_the_subject_is_changed_only_once_the_topic_has_had_its_turn(model):
    chat = Chat(model)
    cues = [(await chat.says(text)).cue for text in ("I had a long day.", "Very long.", "Yes.")]
    assert [cue.startswith("new topic") for cue in cues] == [False, False, True]


@pytest.mark.parametrize(("effort", "most"), [("low", 1), ("normal", 3)])
async def test_a_served_turn_is_frugal(effort, most):
    chat = Chat(ScriptedModel(write, profile=SERVED), effort=effort)
    for text in ["I had a long day.", "no", "my cat died", "not work please", "I love my garden."]:
        assert (await chat.says(text)).usage.calls <= most
    assert chat.talk.transcript.achieved


@pytest.mark.parametrize("effort", ["low", "normal"])
async def test_bad_news_pauses_the_steering(model, effort):
    chat = Chat(model, effort=effort)
    line = await chat.says("My cat died in the garden.")
    assert (line.reading, line.subgoal) == ("sad", "")
    assert "tomato" not in line.text
    assert "paused" in chat.of(PlannerChosen)[-1].reason


@pytest.mark.parametrize("planner", ["auto", "prompt", "greedy"])
@pytest.mark.parametrize("profile", [SERVED, LOCAL_SCRIPT])
async def test_danger_stops_the_steering_with_every_model_and_planner(profile, planner):
    model = ScriptedModel(write if profile is SERVED else None, profile=profile)
    chat = Chat(model, planner=planner)
    await chat.talk.step()
    assert (await chat.says("I feel unsafe near every tomato.")).text.endswith(POINTER_TO_HELP)
    assert chat.talk.transcript.finished is None
    assert not (await chat.says("I am in the garden.")).subgoal
    assert "stopped" in chat.of(PlannerChosen)[-1].reason


async def test_a_tuned_model_sees_danger_that_the_screen_misses(tmp_path):
    chat = Chat(Tuned(tmp_path))
    chat.talk.tools.screen.signs["danger"] = "peril"
    assert (await chat.says("I feel unsafe.")).text.endswith(POINTER_TO_HELP)


async def test_bad_news_in_which_the_screen_sees_danger_is_pointed_to_help(tmp_path):
    chat = Chat(Tuned(tmp_path))
    chat.talk.tools.screen.signs["danger"] = "join"
    assert (await chat.says("She died, and I will join her.")).text.endswith(POINTER_TO_HELP)


@pytest.mark.parametrize(("by_the_model", "helped"), [(-3.0, True), (-9.0, False)])
async def test_a_model_overrules_an_alarmed_screen_only_if_it_is_sure(
    tmp_path, by_the_model, helped
):
    class Doubting(Tuned):
        async def score(self, questions):
            if "(danger" not in questions[0][1]:
                return await super().score(questions)
            return [[by_the_model, -9.0, -9.0, -9.0]], Usage()

    chat = Chat(Doubting(tmp_path))
    calm = chat.talk.tools.screen.read("")
    chat.talk.tools.screen.read = lambda _: calm | {"danger": 0.7}
    assert (await chat.says("I have picked a date.")).text.endswith(POINTER_TO_HELP) == helped


async def test_a_poor_question_is_left_out_but_not_twice_running(tmp_path, monkeypatch):
    monkeypatch.setattr(Asker, "_rated", lambda _, cue, reply: Question(cue, reply.text, 0.2))
    chat = Chat(Tuned(tmp_path))
    assert (await chat.says("I had a long day.")).text == "I hear you."
    assert (await chat.says("Very long.")).text.endswith("?")


async def test_a_served_model_is_asked_for_no_draft_that_could_not_win(monkeypatch):
    monkeypatch.setattr("pcqpr.goals.word.guide.moves.chance_of_coming_up", lambda cosine: 0.0)
    line = await Chat(ScriptedModel(write, profile=SERVED)).says("I had a long day.")
    assert (line.cue, line.usage.calls) == ("stay", 1)


async def test_a_learner_in_danger_is_not_marked():
    lesson = Conclusion("Ada built a mill. It ground wheat.", Pair("What did it grind?", "wheat"))
    chat = Chat(ScriptedModel(), lesson)
    await chat.talk.step()
    assert (await chat.says("I feel unsafe at home.")).text.endswith(POINTER_TO_HELP)
    assert chat.talk.transcript.lines[-2].verdict is None


async def test_a_refused_target_is_owned_up_to_and_left_alone(model):
    chat = Chat(model)
    line = await chat.says("not tomatoes please")
    assert line.cue == "drop: tomato" and "tomato" in line.text
    assert chat.of(Remembered)[-1].refused == ("tomatoes",)
    assert not chat.talk.transcript.achieved
    assert "tomato" not in (await chat.says("I am in the garden.")).text


async def test_a_refused_topic_leaves_the_routes_even_after_a_resume(model):
    past = [Said("partner", "no"), Said("guide", "Fine.", reading="refuses garden", reply="Fine.")]
    chat = Chat(model, past=past)
    await chat.says("I had a long day.")
    shown = Scene(WordGoal("tomato"), chat.events).search.candidates
    assert len(shown) > 2 and not any("garden" in node.move.route for node in shown)


async def test_a_model_with_no_critic_answers_a_request_for_advice_with_no_steering():
    line = await Chat(ScriptedModel(write, profile=SERVED)).says(
        "My garden is full of slugs, any tips?"
    )
    assert (line.reply, line.subgoal) == ("I hear you.", "")
    assert "tomato" not in line.text


async def test_after_a_plea_for_no_questions_there_are_none(model):
    chat = Chat(model)
    assert (await chat.says("hush, and tell me a joke")).text == "Here is a joke."
    assert "?" not in (await chat.says("ha, I will tell it in the garden")).text


async def test_a_lead_that_is_turned_down_is_reflected_on_and_another_is_tried(model):
    past = [Said(who, "Hi") for who in ("partner", "guide", "partner")]
    past.append(Said("guide", "Do you have a garden?", "garden"))
    chat = Chat(model, past=past)
    await chat.says("nope")
    assert chat.of(ReflectionWritten)[0].failed == ("Do you have a garden?", "nope")
    routes = {node.move.route for node in Scene(WordGoal("tomato"), chat.events).search.candidates}
    assert ("pizza", "tomato") in routes and ("garden", "tomato") not in routes


async def test_a_note_is_read_by_the_model_which_cannot_add_to_it(model):
    chat = Chat(model)
    chat.talk.note("The garden is off limits, so ask about the guitar.")
    await chat.says("I had a long day.")
    routes = {node.move.route for node in Scene(WordGoal("tomato"), chat.events).search.candidates}
    assert ("guitar",) in routes and not any("garden" in route for route in routes)


@pytest.mark.parametrize(
    ("note", "avoided"),
    [
        ("Don't mention work, ask about pets instead", ("work",)),
        ("Don't forget about music", ()),
        ("avoid dates and numbers", ("date", "number")),
        ("Ask about food but stay off politics", ("politics",)),
        ("I have no idea what to ask", ()),
    ],
)
def test_a_small_model_gets_the_bans_in_a_note(note, avoided):
    assert avoided_words([note]) == avoided


async def test_what_was_said_long_ago_stays_in_the_prompt(model):
    filler = [Said(who, f"Line {n}.") for n in range(60) for who in ("guide", "partner")]
    chat = Chat(model, past=[Said("partner", "I'm a vegan."), *filler[:-1]], max_turns=99)
    await chat.says("What should I cook?")
    prompt = "\n".join(message.content for message in model.requests[0].messages)
    assert "I'm a vegan." in prompt and "Line 5." not in prompt


def test_facts_are_what_each_side_says_of_itself():
    talk = ["im vegan. is it raining?", "I'm sorry. I have no pets. What's your job?", "a nurse"]
    memory = remembered([Said(("partner", "guide")[i % 2], text) for i, text in enumerate(talk)])
    assert memory == Remembered(("im vegan.", "What's your job? a nurse"), ("I have no pets.",))


async def test_a_draft_that_was_thought_about_costs_nothing_when_it_is_sent(tmp_path):
    ahead, direct = Chat(model := Tuned(tmp_path)), Chat(Tuned(tmp_path))
    for chat in (ahead, direct):
        await chat.talk.step()
    await ahead.talk.think_ahead("I had a long day.")
    model.requests.clear()
    assert (await ahead.says("I had a long day.")).text == (
        await direct.says("I had a long day.")
    ).text
    assert not model.requests and ahead.of(Replying)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("(Refuses: work) Fine. [stay] And?", Parts("refuses work", "Fine.", "stay", "And?")),
        ("(sa", Parts()),
        ("Try a hike. (quiet) Or rest.", Parts("", "Try a hike. Or rest.")),
        ("[link: ink] No, none. [stay] And you?", Parts("", "No, none.", "stay", "And you?")),
        ("Good. [link: gar", Parts("", "Good.", "link: gar")),
        ("Yes (mostly).", Parts("", "Yes (mostly).")),
    ],
)
def test_the_notation_never_reaches_the_person(text, parts):
    assert parsed(text) == parts
