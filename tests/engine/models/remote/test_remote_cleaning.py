import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcqpr.models.remote.cleaning import clean, defuse, finished_part
from pcqpr.models.remote.constraints import span_in

SAID = "I love pizza. Don't you?"
PIECES = [*"<>|[]\"'“”*:. \nAa", "<think>", "</think>", "<|im_end|>", "[INST]", "B: ", "Note"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)


@pytest.mark.parametrize(
    "form",
    [
        "<think>\nSay pizza.\n</think>\n\n{}",
        "The template opened this thought.</think>{}",
        "<|channel|>analysis<|message|>Hm.<|end|><|channel|>final<|message|>{}",
        "{}<|im_end|>\n<|im_start|>user",
        "A: {}",
        "assistant: {}",
        "Speaker 2:\n{}",
        "**Guide:** {}",
        "**Alice**: {}",
        "Alice: {}",
        "B (smiling): {}",
        '"{}"',
        "'{}'",
        "Partner: “{}”",
        '"B: {}"',
        "Sure! Here's a reply:\n\n{}",
        "A: {}\nB: I do.",
        "{} B: I do.",
        "1. {}\n2. Another idea.",
        '"{}"\n\nThis leads on to food.',
        "{}\n\n(Note: I used the word.)",
    ],
)
def test_only_what_is_said_is_kept(form):
    assert clean(form.format(SAID)) == SAID


@pytest.mark.parametrize(
    "text",
    [
        '"Jaws" scared me more than "Alien"',
        "My plan B: stay home.",
        "Honestly: who knows?",
        "We left at 10:30.",
        "A dog bit me.",
        "'Tis the season.",
        "I think 2 < 3 and [bold] is text.",
        "1984",
        "寿司が好きです。",
    ],
)
def test_plain_speech_is_untouched(text):
    assert clean(text) == text


def test_lines_of_one_utterance_are_joined():
    assert clean("I love pizza.\n\nDon't you?") == SAID


def test_quotes_within_quotes_stay():
    assert clean('"She said "hi" to me."') == 'She said "hi" to me.'


@pytest.mark.parametrize(
    ("text", "kept"), [("Yes. It costs 2.5", "Yes."), ("Q: Who?\nA: Ann\nQ: Wh", "Q: Who?\nA: Ann")]
)
def test_an_unfinished_end_is_dropped(text, kept):
    assert finished_part(text) == kept


@pytest.mark.parametrize("text", ["old bar", "barn old", "", "..."])
def test_a_span_is_whole_words_in_order(text):
    assert span_in("The old barn", text) == ""


@given(texts, st.booleans())
def test_an_utterance_is_one_trimmed_line(text, unfinished):
    said = clean(text, unfinished=unfinished)
    assert said == " ".join(said.split())


@given(texts)
def test_defusing_hides_every_token_and_loses_nothing(text):
    safe = defuse(text)
    assert not any(token in safe for token in ("<think>", "<|im_end|>", "[INST]"))
    assert safe.replace("\u200b", "") == text.replace("\u200b", "")
