from itertools import accumulate

from tokenizers import Tokenizer, models, pre_tokenizers

from pcqpr.models.base import Message, Request
from pcqpr.models.local.codec import FOR_A_VERDICT, IN_NOTATION, IN_PLAIN_TALK, Codec
from pcqpr.models.local.facts import Facts
from pcqpr.models.local.token_tree import MARK
from pcqpr.models.profile import LOCAL_CHAT

WORDS = ["END", "\n", "hi", "fine", "[", "stay", "you", "("]
TALK = (Message("user", "hi"), Message("assistant", "fine [ stay you"), Message("user", "hi"))


def strengths(request, **options):
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "removed")
    template = "{% for m in messages %}{{ m.content }} END {% endfor %}"
    facts = Facts(1, len(WORDS), [0], template, {"eos_token": "END"})
    tokens = Codec(tokenizer, facts, LOCAL_CHAT, False).prompt(request, **options).tokens
    levels = accumulate((token // MARK / 100 for token in tokens), lambda old, new: new or old)
    return [(WORDS[token % MARK], level) for token, level in zip(tokens, levels, strict=True)]


def test_the_guides_adapter_is_strong_only_from_a_bracket_to_the_end_of_its_message():
    found = strengths(Request(TALK, as_guide=True, begins="( fine"))
    strong = [word for word, level in found if level == IN_NOTATION]
    assert strong == ["[", "stay", "you", "(", "fine"]
    assert {level for _, level in found} == {IN_PLAIN_TALK, IN_NOTATION}


def test_a_verdict_differs_from_a_reply_only_in_its_last_token():
    *shared, last = strengths(Request(TALK, as_guide=True), scored=True)
    assert shared == strengths(Request(TALK, as_guide=True))[:-1]
    assert last == ("END", FOR_A_VERDICT)


def test_any_other_request_runs_without_the_adapter():
    assert {level for _, level in strengths(Request(TALK), scored=True)} == {0}
