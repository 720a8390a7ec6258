import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcqpr.errors import InputError
from pcqpr.goals import MAX_PASSAGE_CHARS, Conclusion, Pair
from pcqpr.lessons import read_history, read_lesson, read_passage, write_lesson
from tests.engine.sessions.samples import LESSON

PAIRS = (Pair("Who kept bees?", "Mira"), Pair("Where?", "on the roof"))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def test_a_passage_from_windows_is_the_same_passage(saved):
    assert read_passage(saved("\ufeffA\xa0bee.\r\n\r\nTwo.\r\n")) == "A bee.\n\nTwo."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "the passage is empty"),
        (b"caf\xe9", "not UTF-8"),
        ("bees".encode("utf-16-le"), "not plain text"),
        ("{\\rtf1 bees}", "not plain text"),
        pytest.param("x" * (MAX_PASSAGE_CHARS + 1), "the limit is", id="long"),
    ],
)
def test_a_bad_passage_names_the_file_and_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=f"file.txt.*{cause}"):
        read_passage(saved(content))


@pytest.mark.parametrize(
    "text",
    [
        "Q: Who kept bees?\nA: Mira\nQ: Where?\nA: on the roof",
        "Bees, week 1\r\n\r\nq:Who kept bees?\r\na:Mira\r\n\r\n  Q : Where?\r\nA: on the roof\r\n",
        "Question 1: Who kept\n  bees?\nAnswer 1: Mira\n# easy\nQ2: Where?\nA2:\non the roof",
        "1. **Q:** Who kept bees?\n- **A**: Mira\nQ\tWhere?\nA\ton the roof",
    ],
)
def test_a_history_as_people_type_it(saved, text):
    assert read_history(saved(text)) == PAIRS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Who?\nMira", "no line starts with Q:"),
        ("A: Mira", "line 1: expected Q:"),
        ("Q: Who?\nQ: Where?", "line 2: expected A:"),
        ("Q: Who?\nA: Mira\nQ: Where?", "line 3: the last question has no A:"),
        ("Q: Who?\nA: Mira\n\nPage 1 of 1", "line 4: expected a line that starts with Q:"),
        ("Q: Who?\nA:", "line 2 is empty"),
    ],
)
def test_a_bad_history_names_the_line(saved, text, cause):
    with pytest.raises(InputError, match=f"file.txt: .*{cause}"):
        read_history(saved(text))


@given(st.text(), st.text(alphabet='\r\n"\\ x'))
def test_any_lesson_survives(text, awkward):
    lesson = Conclusion(f"{awkward}.{text}", Pair(f"{text}?", "x"), (Pair(awkward, text),))
    with tempfile.TemporaryDirectory() as folder:
        write_lesson(Path(folder, "lesson.toml"), lesson)
        assert read_lesson(Path(folder, "lesson.toml")) == lesson


def test_a_lesson_written_by_hand(saved):
    path = saved('question = "When?"\nanswer = 1903\npassage = """\nThey flew in 1903."""')
    assert read_lesson(path) == Conclusion("They flew in 1903.", Pair("When?", "1903"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('qestion = "x"', "did you mean 'question'"),
        ('question = "x"\nanswer = "y"', "passage is missing"),
        ("format = 2", "newer version"),
        ("[[turn]]", "a session, not a lesson"),
    ],
)
def test_a_bad_lesson_names_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=f"file.txt: .*{cause}"):
        read_lesson(saved(text))


def test_a_lesson_replaces_no_file(saved):
    path = saved("my passage")
    with pytest.raises(InputError, match="already exists"):
        write_lesson(path, LESSON)
    assert path.read_text() == "my passage"
