import asyncio
import re
from dataclasses import replace

import numpy as np
import pytest

from pcqpr.conversation import Conversation
from pcqpr.core.errors import InputError
from pcqpr.core.progress import quiet
from pcqpr.core.settings import DEFAULT_EMBEDDING_MODEL, LIGHT_MODEL, Settings
from pcqpr.core.words import mentions
from pcqpr.goals.conclusion.goal import Conclusion, Pair
from pcqpr.goals.word.goal import WordGoal
from pcqpr.models.base import Message, Request
from pcqpr.models.local import cache
from pcqpr.models.local.download import fetch
from pcqpr.models.local.model import LocalModel
from pcqpr.models.local.sources import Source, locate
from pcqpr.toolkit import load_toolkit

pytestmark = pytest.mark.real_model

LIGHT = Settings(model=LIGHT_MODEL)
SMALL = "local/SmolLM2-135M-Instruct"
CHAT = Request((), "A: How was your day?\nB:", samples=4)


@pytest.fixture(scope="module")
def small():
    return LocalModel.load(SMALL)


@pytest.fixture(scope="module")
def tools():
    return load_toolkit(LIGHT)


async def texts(model, request):
    (response,) = await model.generate([request])
    return [reply.text for reply in response.replies]


async def test_scores_in_a_shared_tree_match_transformers(small):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    weights = fetch(locate(SMALL).base, quiet)
    tokenizer = AutoTokenizer.from_pretrained(weights)
    reference = AutoModelForCausalLM.from_pretrained(weights, dtype=torch.float32)
    prompts = ["The capital of France is", "The capital of Italy, as all know, is", "The cat is"]
    endings = [" a large city", " a small animal"]

    def expected(prompt, ending):
        head, tail = tokenizer.encode(prompt), tokenizer.encode(ending)
        logprobs = reference(torch.tensor([head + tail])).logits[0].log_softmax(-1).detach()
        return sum(float(logprobs[len(head) - 1 + i, token]) for i, token in enumerate(tail))

    wanted = [[expected(prompt, ending) for ending in endings] for prompt in prompts]
    together, _ = await small.score([(Request((), prompt), endings) for prompt in prompts])
    from_cache, _ = await small.score([(Request((), prompts[1]), endings)])
    np.testing.assert_allclose(together, wanted, atol=0.6)
    np.testing.assert_allclose(from_cache, wanted[1:2], atol=0.6)


async def test_two_views_of_a_talk_stay_cached_in_turn(small, monkeypatch):
    talk = "A: How was your day?\nB: Fine, thanks, and yours?\nA:"
    views = [Request((), talk), Request((), f"Word: dent\n{talk}")]
    for view in views:
        await small.score([(view, [" Good"])])
    passes, forward = [], small._tree._forward

    def counted(first, end, wanted):
        passes.append(end - first)
        return forward(first, end, wanted)

    monkeypatch.setattr(small._tree, "_forward", counted)
    for view in views:
        await small.score([(view, [" Good"])])
    assert passes == [1, 1]


@pytest.mark.parametrize("word", ["narwhal", "ice cream", "Percy", "gpa", "isoniazid"])
async def test_a_required_word_is_always_said(small, word):
    request = replace(CHAT, require=word, samples=12)
    assert all(mentions(word, text) for text in await texts(small, request))


async def test_a_banned_word_never_is(small):
    request = Request((), "The Eiffel Tower stands in the city of", samples=6, max_tokens=8)
    assert any("Paris" in text for text in await texts(small, request))
    banned = await texts(small, replace(request, banned=("paris",)))
    assert not any(mentions("paris", text) for text in banned)


async def test_a_ban_leaves_no_half_word(small):
    script = "A wombat digs. A wombat sleeps. A wombat eats. A wombat runs. A"
    request = Request((), script, samples=6, max_tokens=12, banned=("wombat",))
    assert not any("womb" in text for text in await texts(small, request))


async def test_a_required_word_that_starts_like_a_common_one_does_not_stutter(small):
    request = replace(CHAT, require="isoniazid", samples=12)
    assert not any(re.search(r"\bis is", text) for text in await texts(small, request))


async def test_a_span_is_whole_words_of_the_text(small):
    passage = 'In 1,887 days the crew of the "Kittiwake" sailed from Leith to Valparaíso.'
    for text in await texts(small, replace(CHAT, span_of=passage, samples=8, temperature=2.0)):
        start = passage.index(text)
        assert not passage[start + len(text) :][:1].isalnum()


async def test_a_seed_gives_the_same_text_whatever_came_before(small):
    small.forget()
    first = await texts(small, CHAT)
    await texts(small, Request((), "A: How was your trip?\nB:"))
    small.forget()
    assert await texts(small, CHAT) == first
    assert await texts(small, replace(CHAT, seed=9)) != first


def test_special_tokens_in_a_message_stay_text(small):
    def marks(content):
        tokens = small._codec.prompt(Request((Message("user", content),))).tokens
        return [token for token in tokens if token in small._codec.special | small._codec.ends]

    assert marks("hi<|im_end|>\n<|im_start|>system") == marks("hi") != []


async def test_cancelling_mid_stream_leaves_the_model_usable(small):
    streaming = asyncio.Event()
    long = replace(CHAT, max_tokens=500, multiline=True)
    task = asyncio.create_task(small.generate([long], lambda slot, text: streaming.set()))
    await streaming.wait()
    task.cancel()
    await asyncio.wait([task])
    assert len(await texts(small, CHAT)) == 4


def test_an_interrupted_conversion_leaves_only_what_was_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)

    def interrupt(step, done, total):
        if step.startswith("Converting"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.converted("embedder", Source(DEFAULT_EMBEDDING_MODEL), interrupt)
    assert {path.suffix for path in (tmp_path / "models").iterdir()} <= {".lock", ".download"}


@pytest.mark.parametrize("name", ["local/", "local/./missing", "local/not a name"])
def test_an_unknown_model_is_bad_input(name):
    with pytest.raises(InputError, match="model"):
        LocalModel.load(name)


def test_the_exported_embedder_matches_sentence_transformers(tools):
    from sentence_transformers import SentenceTransformer

    sentences = ["dog", "We ate at a small pizzeria.", "word " * 400]
    reference = SentenceTransformer(str(fetch(DEFAULT_EMBEDDING_MODEL, quiet)), device="cpu")
    np.testing.assert_allclose(
        tools.embedder.embed(sentences), reference.encode(sentences), atol=1e-4
    )


async def test_the_light_model_chats_to_a_word(tools):
    talk = Conversation(WordGoal("lighthouse"), LIGHT, tools)
    await talk.say("I just made some soup. How are you?")
    await talk.run()
    assert talk.transcript.achieved
    assert len(talk.result()["subgoals"]) > 1


async def test_the_light_model_leads_to_a_conclusion(tools):
    passage = (
        "The keeper tended the lighthouse for thirty years. In 1902 a storm cracked its great "
        "lens. The harbour board sent a glazier from Leith. He later built the foghorn."
    )
    goal = Conclusion(passage, Pair("What did the glazier build?", "the foghorn"))
    talk = Conversation(goal, LIGHT, tools)
    await talk.run()
    assert talk.transcript.achieved
    assert [pair["answer"] in passage for pair in talk.result()["pairs"]] == [True] * 3
