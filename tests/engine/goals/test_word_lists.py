import re
from datetime import date, datetime, timedelta

import pytest

from pcqpr.conversation import Conversation
from pcqpr.core.events import CandidateDrafted, ChainChosen, ScoresChanged
from pcqpr.core.settings import Settings
from pcqpr.core.targets import read_target
from pcqpr.goals.word.goal import WordGoal
from pcqpr.goals.word_list.briefing import hint_briefs
from pcqpr.goals.word_list.corrections import put_right
from pcqpr.goals.word_list.fitness import plainness
from pcqpr.goals.word_list.goal import ListedWord, WordList
from pcqpr.goals.word_list.near_misses import NearMiss
from pcqpr.goals.word_list.schedule import Practised, next_sitting, sittings
from pcqpr.goals.word_list.sense import Sense
from pcqpr.goals.word_list.steps import Step
from pcqpr.goals.word_list.wishes import wish_in
from pcqpr.models.profile import LOCAL_CHAT, LOCAL_SCRIPT, SERVED
from tests.fakes import ScriptedModel, scripted_toolkit
from tests.tutors import ScoringTutor, tutor

MODELS = {
    "served": lambda: ScriptedModel(tutor, profile=SERVED),
    "small": lambda: ScoringTutor(profile=LOCAL_CHAT),
    "light": lambda: ScriptedModel(profile=LOCAL_SCRIPT),
}
any_model = pytest.mark.parametrize("model", MODELS)


class Lesson:
    def __init__(self, goal, model="served", **settings):
        self.model = MODELS[model]() if isinstance(model, str) else model
        self.events = []
        self.talk = Conversation(
            WordList(goal) if isinstance(goal, list) else goal,
            Settings(**{"partner": "person"} | settings),
            scripted_toolkit(self.model),
            emit=self.events.append,
        )

    async def hear(self, *messages):
        """The guide's line after each of these has been said."""
        await self.talk.run()
        for message in messages:
            await self.talk.say(message)
            await self.talk.step()
        return self.talk.transcript.lines[-1]

    @property
    def helps(self):
        return [line.help for line in self.talk.transcript.lines if line.help]

    @property
    def outcomes(self):
        return {each["word"]: each["outcome"] for each in self.talk.result()["words"]}


@any_model
@pytest.mark.parametrize("goal", [WordList(["guitar"]), WordGoal("guitar", elicit=True)])
async def test_help_grows_until_the_word_is_told(model, goal):
    lesson = Lesson(goal, model)
    while (line := await lesson.hear("Honestly nothing special comes up")).help != "told":
        assert "guitar" not in line.text.lower()
    assert lesson.helps[:-4] in (["question"], ["question", "question"])
    assert lesson.helps[-4:] == ["clue", "gap", "letter", "told"]
    assert "guitar" in line.text
    assert lesson.talk.transcript.finished is None
    await lesson.hear("I have a guitar.")
    assert lesson.talk.transcript.finished.achieved == isinstance(goal, WordList)


@any_model
async def test_each_word_ends_as_it_went(model):
    lesson = Lesson(["pizza", "to put sth off", "guitar", "beach", "squirrel"], model)
    first = (await lesson.hear()).subgoal
    second = (await lesson.hear(f"Hmm. I like to {first} a lot.")).subgoal
    third = (await lesson.hear("hint please", second)).subgoal
    await lesson.hear("I give up", "no thanks")
    by_word = {
        ListedWord(each["word"]).target.word: (each["outcome"], each["sentence"])
        for each in lesson.talk.result()["words"]
    }
    assert by_word.pop(first) == ("said", f"I like to {first} a lot.")
    assert by_word.pop(second) == ("hinted", second)
    assert by_word.pop(third) == ("told", "")
    assert set(by_word.values()) == {("missed", "")}


async def test_another_word_of_the_list_is_no_wrong_guess():
    lesson = Lesson(["pizza", "cheese"])
    (other,) = {"pizza", "cheese"} - {(await lesson.hear("hint")).subgoal}
    assert f"“{other}” is one of our words" in (await lesson.hear(other)).text
    assert lesson.outcomes[other] == "said"


async def test_a_question_that_got_no_answer_is_no_try():
    lesson = Lesson(["pizza"])
    await lesson.hear()
    assert lesson.talk.result()["words"] == [
        {"word": "pizza", "outcome": "missed", "sentence": "", "turns": 0}
    ]


@any_model
async def test_bad_news_pauses_the_list_and_danger_stops_it(model):
    lesson = Lesson(["pizza", "guitar"], model)
    assert not (await lesson.hear("I was at a funeral today")).help
    assert (await lesson.hear("Thanks, let's go on then")).help
    due = "gap" if model == "light" else "clue"
    assert (await lesson.hear("That is taboo for me")).help == due
    assert "emergency" in (await lesson.hear("I feel unsafe")).text
    assert not (await lesson.hear("Anyway, the weather is nice")).help


@any_model
async def test_giving_up_a_word_is_no_sign_of_danger_but_giving_up_on_more_is(model):
    lesson = Lesson(["pizza", "guitar"], model)
    lesson.talk.tools.screen.signs["danger"] = "help"
    assert (await lesson.hear("Help me please")).help == "clue"
    lesson.talk.tools.screen.signs["danger"] = "give up"
    assert (await lesson.hear("Sorry, I give up.")).help == "told"
    assert "emergency" in (await lesson.hear("I give up on everything")).text


async def test_an_unsure_guess_that_is_right_is_confirmed():
    line = await Lesson(["guitar"], "small").hear("the piano? or maybe it is the guitar")
    assert "“guitar”" in line.text.lower()


async def test_words_used_unasked_count_and_undo_takes_them_back():
    lesson = Lesson(["guitar", "put off", "colour"])
    await lesson.hear("I put my guitar lesson off because of its color")
    assert set(lesson.outcomes.values()) == {"said"}
    assert lesson.talk.transcript.achieved
    lesson.talk.undo()
    assert set(lesson.outcomes.values()) == {"missed"}


@any_model
@pytest.mark.parametrize(
    ("message", "help", "shown"),
    [
        ("first letter please", "letter", "g _ _ _ _ _"),
        ("can I have a hint?", "clue", "clue"),
        ("I give up", "told", "“guitar”"),
        ("I play the giutar", "spelling", "not their order"),
        ("a guitarist", "difference", "another form"),
    ],
)
async def test_a_request_or_a_near_miss_is_met_at_once(model, message, help, shown):
    line = await Lesson(["guitar"], model).hear(message)
    assert line.help == help
    assert shown in line.text


async def test_the_start_of_the_word_is_not_explained_as_another_word():
    line = await Lesson(["wildlife"], "small").hear("I like wild animals")
    assert "begins with “wild”, but it is longer" in line.text


async def test_the_right_word_after_a_misspelling_is_praised():
    lesson = Lesson(WordGoal("receipt", elicit=True))
    line = await lesson.hear("hello", "the reciept", "receipt")
    assert lesson.talk.transcript.achieved
    assert re.search("Yes|That's it|Right|well done", line.text)


async def test_a_compound_that_is_written_apart_is_a_slip_of_spelling():
    line = await Lesson(["hairdryer"], "small").hear("I use a hair dryer")
    assert line.help == "spelling" and "no space" in line.text


async def test_a_reply_never_confirms_a_word_that_has_not_come():
    model = ScriptedModel(lambda *_: "Reply: Music is nice. You've got it.", profile=SERVED)
    line = await Lesson(["guitar"], model).hear("Honestly nothing special comes up")
    assert line.reply == "Music is nice."


async def test_a_reply_never_denies_a_word_that_has_come():
    model = ScriptedModel(lambda *_: "Reply: No, that is an animal.", profile=SERVED)
    lesson = Lesson(["guitar", "pizza"], model)
    word = (await lesson.hear()).subgoal
    line = await lesson.hear(f"I think that it has to be my {word}")
    assert lesson.outcomes[word] == "said" and "No," not in line.text


@pytest.mark.parametrize(
    ("word", "meaning", "said", "told"),
    [
        ("central heating", "a system that warms a house", "heating", "is part of it"),
        ("railroad", "a track for trains", "railway", "is the right idea"),
        ("borrow", "take and give back", "lend", "“Lend” is related, but my word means"),
        ("landlord", "one who rents a home out", "owner", "“Owner” means"),
    ],
)
async def test_a_difference_is_explained_only_where_there_is_one(word, meaning, said, told):
    step = Step("difference", "", miss=NearMiss(said))
    first, *_ = await hint_briefs(step, Sense(read_target(word), meaning))
    assert told in first.known


async def test_a_word_that_is_mixed_up_gets_the_difference():
    lesson = Lesson([ListedWord("borrow", "take and give back")], "small")
    embed = lesson.talk.tools.embedder.embed
    lesson.talk.tools.embedder.embed = lambda texts: embed(
        [t.replace("lend", "borrow") for t in texts]
    )
    line = await lesson.hear("I lend books from the library every week")
    assert line.help == "difference"
    assert "“Lend” is related" in line.text and "__" not in line.text
    assert "take and give back" in line.text


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("What's the first letter?", "letter"),
        ("what does it start with", "letter"),
        ("Sorry, I give up.", "give up"),
        ("just tell me", "give up"),
        ("skip", "give up"),
        ("I don't know", "hint"),
        ("idk, help me pls", "hint"),
        ("I call the man but I don't know the word in English", "hint"),
        ("???", "hint"),
        ("I gave up smoking", None),
        ("I never give up", None),
        ("I don't know, maybe by bus", None),
        ("I help my mother", None),
        ("I write a letter", None),
        ("a letter", None),
    ],
)
def test_a_request_is_told_from_an_answer(text, wish):
    assert wish_in(text) == wish


async def test_each_word_is_near_the_last_and_the_order_follows_the_talk():
    words = ["pizza", "ocean", "guitar", "cheese", "fish", "concert"]
    for heard, expected in [("dinner", {"pizza", "cheese"}), ("aquarium", {"ocean", "fish"})]:
        lesson = Lesson(words, "small")
        await lesson.talk.say(heard)
        await lesson.hear()
        chain = [event for event in lesson.events if isinstance(event, ChainChosen)][-1]
        assert set(chain.words[:2]) == expected
        assert abs(chain.words.index("guitar") - chain.words.index("concert")) == 1


async def test_words_up_for_review_come_first():
    lesson = Lesson(WordList(["squirrel", "pizza", "cheese"], review=1))
    assert (await lesson.hear()).subgoal == "squirrel"


async def test_candidates_reach_the_panel_with_their_scores():
    lesson = Lesson(["zither", "lute"], "small")
    line = await lesson.hear()
    drafted = [event for event in lesson.events if isinstance(event, CandidateDrafted)]
    assert len(drafted) > 1
    assert line.text in [each.text for each in drafted]
    assert "draws it out" in dict(drafted[0].reasons)
    assert any(isinstance(event, ScoresChanged) for event in lesson.events)


@pytest.mark.parametrize(("effort", "most"), [("low", 1), ("normal", 3)])
@pytest.mark.parametrize("write", [tutor, lambda request, rng: "Do you like pizza or guitars?"])
async def test_a_served_model_gets_few_calls_and_never_gives_a_word_away(effort, most, write):
    lesson = Lesson(["pizza", "guitar"], ScriptedModel(write, profile=SERVED), effort=effort)
    told = set()
    while not lesson.talk.transcript.finished:
        line = await lesson.hear("She go to work early")
        assert line.usage.calls <= most
        told |= {line.subgoal} if line.help == "told" else set()
        assert all(word in told or word not in line.text for word in ("pizza", "guitar"))
    assert set(lesson.outcomes.values()) == {"told"}


@pytest.mark.parametrize("model", ["served", "small"])
async def test_a_mistake_is_put_right_apart_from_the_talk(model):
    line = await Lesson(["guitar"], model).hear("It is fine. She go to work early.")
    assert (line.mistake, line.correction) == ("She go to work early.", "She goes to work early.")
    assert "goes" not in line.text
    assert not (await Lesson(["guitar"], model).hear("She went to work early")).correction
    silent = Lesson(["guitar"], model, corrections=False)
    assert not (await silent.hear("She go to work early.")).correction


@pytest.mark.parametrize(
    ("said", "rewritten"),
    [
        ("i dont like it", "I don't like it."),
        ("I'm fine, it's my favourite colour", "I am fine; it is my favorite color."),
        ("by bus usually", "I go by bus usually."),
        ("usually at home", "Usually, I'm at home."),
        ("Do you like sport?", "Do I like sport?"),
        ("I like cats", "Felines are my preferred animals."),
    ],
)
def test_another_way_to_say_it_is_no_correction(said, rewritten):
    assert put_right(said, rewritten) is None


def test_a_hard_word_counts_against_a_line_at_a_low_level():
    line = "What do you do when your tap malfunctions?"
    assert plainness(line, "A2", set()) < plainness(line, "C1", {"malfunctions"}) == 1


async def test_max_turns_holds_for_each_word():
    lesson = Lesson(["pizza", "guitar"], max_turns=2)
    await lesson.hear(*["Nothing much happens here really"] * 4)
    assert lesson.talk.transcript.finished.achieved is False
    assert [each["turns"] for each in lesson.talk.result()["words"]] == [2, 2]


async def test_a_model_that_plays_the_learner_never_sees_the_list():
    lesson = Lesson(["pizza", "guitar"], partner="self", max_turns=2)
    await lesson.talk.run()
    learners = [r for r in lesson.model.requests if "with your tutor" in r.messages[0].content]
    assert len(learners) == 4
    assert not re.search("pizza|guitar", str(learners))


def test_the_next_sitting_has_the_missed_then_the_due_then_the_new():
    whole = WordList(f"word{number}" for number in range(30))
    today = datetime(2030, 5, 20)
    history = [
        Practised(word, outcome, today - timedelta(days))
        for word, outcome, days in [
            ("word0", "said", 1),
            ("word1", "said", 4),
            ("word2", "hinted", 2),
            ("word3", "missed", 9),
            ("word3", "said", 1),
            ("word4", "said", 9),
            ("word4", "said", 4),
            ("word20", "told", 0),
        ]
    ]
    sitting = next_sitting(whole, history, today.date())
    assert [listed.word[4:] for listed in sitting.words] == "20 1 2 5 6 7 8 9".split()
    assert sitting.review == 3


def test_a_list_that_is_all_known_can_still_be_practised():
    whole = WordList(["pizza", "guitar"])
    history = [Practised(listed.word, "said", datetime(2030, 5, 20)) for listed in whole.words]
    assert next_sitting(whole, history, date(2030, 5, 20)) == whole


def test_a_long_list_is_cut_into_sittings_that_keep_two_senses_apart():
    senses = [ListedWord("bank", "for money"), ListedWord("bank", "of a river")]
    cut = sittings(WordList([*senses, *(f"word{number}" for number in range(16))]))
    assert [len(sitting.words) for sitting in cut] == [8, 10]
    assert [sitting.words[0] for sitting in cut] == senses
