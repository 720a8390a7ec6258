import pytest
from hypothesis import given
from hypothesis import strategies as st

from pcqpr.text.words import find, mentions, words_of


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("eat", "We ate early."),
        ("ate", "Let's eat!"),
        ("Mouse", "Two MICE ran by."),
        ("ice cream", "I love ice-creams."),
        ("ice cream", "ice\n cream"),
        ("dog", "My dog's bowl."),
        ("dog", "'dogs'"),
        ("narwhal", "Narwhals have tusks."),
        ("café", "the CAFE is shut"),
        ("New York", "new york's parks"),
        ("c++", "I write C++."),
        ("St. Louis", "We flew to St Louis."),
        ("猫", "我喜欢猫。"),
        ("кошка", "Это Кошка."),
    ],
)
def test_finds_a_target_in_any_form(target, text):
    assert mentions(target, text)


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("eat", "That is great."),
        ("eat", "We dined."),
        ("cat", "a catalog"),
        ("ice cream", "Add ice. Cream comes later."),
        ("ice cream", "ice and cream"),
        ("don", "I don't know."),
        ("painting", "a can of paint"),
        ("c++", "vitamin C"),
        ("percy", "perches"),
    ],
)
def test_does_not_take_another_word_for_it(target, text):
    assert not mentions(target, text)


def test_gives_the_place_in_the_original_text():
    text = "İ saw Straße's dogs"
    assert [text[a:b] for a, b in find("dog", text)] == ["dogs"]


@given(st.text(), st.sampled_from(["pizza", "ice cream", "run"]), st.text())
def test_a_target_between_any_texts_is_found(before, target, after):
    assert mentions(target, f"{before} {target.upper()} {after}")


@given(st.text(max_size=30))
def test_any_word_of_a_text_is_found_in_it(text):
    for word in text.split():
        if len(words_of(word)) == 1:
            assert mentions(word, text)
