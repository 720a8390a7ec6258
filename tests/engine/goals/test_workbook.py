import pytest

from pcqpr.core.targets import read_target
from pcqpr.files.locations import ASSETS
from pcqpr.goals.word_list.goal import ListedWord
from pcqpr.goals.word_list.sense import sense_of
from pcqpr.goals.word_list.workbook import exercises_for
from tests.engine.goals.test_word_lists import Lesson
from tests.fakes import TopicEmbedder


def test_no_exercise_gives_its_word_away_and_every_example_holds_it():
    for line in (ASSETS / "workbook.tsv").read_text("utf-8").splitlines():
        word, part, meaning, example, *questions = line.split("\t")
        target = read_target(word)
        assert part in ("noun", "verb", "adjective", "adverb"), line
        assert questions and all(question.endswith("?") for question in questions), line
        assert target.is_in(example), line
        assert not target.is_in(" . ".join([meaning, *questions])), line


@pytest.mark.parametrize(
    ("written", "plain"),
    [("to borrow", "borrow"), ("Colour", "color"), ("look after sb", "look after")],
)
def test_a_word_is_found_as_lists_write_it(written, plain):
    assert exercises_for(read_target(written)) == exercises_for(read_target(plain)) != []


def test_an_exercise_is_used_only_in_the_sense_that_the_list_means():
    (usual, *_), embedder = exercises_for(read_target("guitar")), TopicEmbedder()
    assert sense_of(ListedWord("guitar"), embedder).questions == usual.questions
    assert sense_of(ListedWord("guitar", usual.meaning), embedder).questions == usual.questions
    assert not sense_of(ListedWord("guitar", "a kind of shark"), embedder).questions
    assert not sense_of(ListedWord("guitar (v.)"), embedder).questions


@pytest.mark.parametrize("model", ["small", "light"])
async def test_a_small_model_asks_the_workbooks_questions_in_turn_and_its_own_for_a_rare_word(
    model,
):
    first, second = exercises_for(read_target("pizza"))[0].questions
    lesson = Lesson(["pizza"], model)
    assert (await lesson.hear()).text.endswith(first)
    assert (await lesson.hear("Honestly nothing special comes up")).text.endswith(second)
    assert (await lesson.hear("Nothing comes up now either")).help == "clue"
    rare = Lesson(["zither"], model)
    await rare.hear()
    assert rare.model.requests
