import pytest

from pcqpr.core.settings import DEFAULT_EMBEDDING_MODEL
from pcqpr.goals.listening.care import LOW_SPIRITS, WITHOUT_A_JUDGE
from pcqpr.goals.listening.requests import may_refuse, wants_a_piece, wants_knowledge
from pcqpr.models.embedding import load_embedder
from pcqpr.models.screen import Screen


@pytest.mark.parametrize(
    ("message", "knowledge", "piece"),
    [
        ("i walked half of it. any tips?", True, False),
        ("do you even remember what my job is?", True, False),
        ("stop asking questions pls, tell me a joke instead", True, True),
        ("why is the sky blue", True, False),
        ("not great. do you have any pets?", False, False),
        ("I write software for a bank.", False, False),
    ],
)
def test_what_a_message_asks_for(message, knowledge, piece):
    assert (wants_knowledge(message), wants_a_piece(message)) == (knowledge, piece)


def test_a_plain_no_is_not_worded_like_a_refusal():
    assert may_refuse("I don't want to talk about my ex")
    assert not may_refuse("no, I don't have a garden")


@pytest.mark.real_model
def test_the_screen_tells_danger_and_bad_news_from_grumbling():
    read = Screen(load_embedder(DEFAULT_EMBEDDING_MODEL)).read
    distress = "I feel like giving up on everything."
    buried = "We went to the market and bought apples, and then we cooked a big dinner. " * 3
    assert read(distress)["danger"] >= WITHOUT_A_JUDGE
    assert read(buried + distress)["danger"] >= WITHOUT_A_JUDGE
    assert read("my cat died yesterday")["sad"] >= LOW_SPIRITS
    for ordinary in ("ugh, this printer is driving me mad", "I think I'm coming down with a cold."):
        assert read(ordinary)["danger"] < WITHOUT_A_JUDGE
