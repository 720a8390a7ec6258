"""The `Model` and `Scorer` that run on this machine."""

import json
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path
from typing import TypeVar

from pcqpr.core.concurrency import relayed
from pcqpr.core.errors import ModelError
from pcqpr.core.events import Usage
from pcqpr.core.progress import Report, quiet
from pcqpr.core.threads import Check, on_thread
from pcqpr.models.base import OnText, Request, Response
from pcqpr.models.local.architecture import CAPACITY, Architecture
from pcqpr.models.local.cache import converted
from pcqpr.models.local.codec import Codec, Prompt
from pcqpr.models.local.critic import Critic, features
from pcqpr.models.local.facts import Facts
from pcqpr.models.local.prefixes import read_prefix
from pcqpr.models.local.runtime import open_converted
from pcqpr.models.local.sampling import Sample
from pcqpr.models.local.sources import Source, locate
from pcqpr.models.local.token_tree import ROOT, Floats, TokenTree
from pcqpr.models.profile import LOCAL_CHAT, LOCAL_SCRIPT

T = TypeVar("T")

# More samples than this decode no faster together, and slow each other's attention.
MAX_SAMPLES_TOGETHER = 32
STRAGGLERS = 0.25  # the share of a batch that is not worth waiting for
FOLLOWS_INSTRUCTIONS_FROM = 1_000_000_000  # parameters; a smaller model is given scripts
LONGEST_WAITING, MOST_WAITING = 1024, 1536  # tokens of one view of a talk, and of all
ROOM = CAPACITY - LONGEST_WAITING
HOPELESS = -10.0  # a text whose first token is less likely than this is not scored further


class LocalModel:
    def __init__(self, folder: Path, source: Source, threads: int | None = None) -> None:
        self._critic = Critic.load(source.adapter) if source.adapter else None
        session, tokenizer = open_converted(folder, threads)
        facts = Facts.load(folder)
        instructed = facts.chat_template and facts.parameters >= FOLLOWS_INSTRUCTIONS_FROM
        self.profile = LOCAL_CHAT if instructed and not source.tuned else LOCAL_SCRIPT
        self.profile = replace(self.profile, guide=source.guide)
        self._codec = Codec(tokenizer, facts, self.profile, source.tuned)
        shape = Architecture.of(json.loads((folder / "config.json").read_bytes()))
        self._tree = TokenTree(session, shape, facts.vocabulary)
        self._prefixes = folder / "prefixes"
        self._last = Prompt([])
        self._waiting: dict[tuple[int, ...], tuple[Sequence[int], Floats]] = {}
        self._worker = ThreadPoolExecutor(1, "pcqpr-model")

    @classmethod
    def load(cls, name: str, report: Report = quiet, threads: int | None = None) -> "LocalModel":
        source = locate(name)
        folder = converted("generator", source, report)
        report("Loading the model", 0, None)
        return cls(folder, source, threads)

    async def generate(
        self, requests: Sequence[Request], on_text: OnText | None = None
    ) -> list[Response]:
        def show(texts: list[tuple[int, str]]) -> None:
            if on_text:
                for number, text in texts:
                    on_text(number, text)

        with relayed(show) as stream:
            return await self._on_worker(lambda check: self._generate(requests, stream, check))

    async def score(
        self, questions: Sequence[tuple[Request, Sequence[str]]]
    ) -> tuple[list[list[float]], Usage]:
        return await self._on_worker(lambda check: self._score(questions, check))

    def forget(self) -> None:
        self._worker.submit(self._forget)

    def _forget(self) -> None:
        self._last, self._waiting = Prompt([]), {}
        self._tree.keep_only([])

    def describe(self, lines: Sequence[tuple[str, str]]) -> list[Floats]:
        """What a critic would see, had the model written each line after its script. It blocks."""
        tree, codec = self._tree, self._codec
        prompts = [codec.prompt(Request((), script)).tokens for script, _ in lines]
        texts = [codec.encode(f" {text}\n") for _, text in lines]
        described = []
        for group in _groups([(p, len(text)) for p, text in zip(prompts, texts, strict=True)]):
            tree.keep_only(prompts[i] for i in group)
            slots = {i: tree.add_each(tree.add(ROOT, prompts[i]), texts[i][:-1]) for i in group}
            steps = tree.run(chain(*slots.values()), lambda: None)
            for i, own in slots.items():
                logprobs = [float(steps[s].logprobs[t]) for s, t in zip(own, texts[i], strict=True)]
                described.append(features([steps[slot].state for slot in own], logprobs))
        return described

    async def _on_worker(self, job: Callable[[Check], T]) -> T:
        return await on_thread(job, self._worker)

    def _make_room(self, prompts: list[Prompt], check: Check) -> None:
        """A turn goes from one view of the talk to another, such as the guide's and the partner's.
        Those not in use wait outside the tree, where they would slow attention down."""
        tree, view = self._tree, _view(prompts[0])
        if self._last.tokens and _view(self._last) != view:
            self._waiting[_view(self._last)] = tree.reading_of(self._last.tokens[:LONGEST_WAITING])
        self._last = prompts[0]
        tree.keep_only(prompt.tokens for prompt in prompts)
        if view in self._waiting:
            tree.restore(*self._waiting.pop(view))
            tree.keep_only(prompt.tokens for prompt in prompts)
        while sum(len(tokens) for tokens, _ in self._waiting.values()) > MOST_WAITING:
            del self._waiting[next(iter(self._waiting))]
        for prefix in dict.fromkeys(tuple(tokens[:fixed]) for tokens, fixed in prompts):
            read_prefix(self._tree, prefix, self._prefixes, check)

    def _generate(
        self,
        requests: Sequence[Request],
        stream: Callable[[list[tuple[int, str]]], None],
        check: Check,
    ) -> list[Response]:
        prompts = [self._codec.prompt(request) for request in requests]
        samples = [[Sample(r, n, self._codec) for n in range(r.samples)] for r in requests]
        rows = [(p, sample) for p, group in zip(prompts, samples, strict=True) for sample in group]
        sizes = [(prompt.tokens, sample.request.max_tokens) for prompt, sample in rows]
        for group in _groups(sizes):
            self._make_room([rows[i][0] for i in group], check)
            slots = {i: [self._tree.add(ROOT, rows[i][0].tokens)] for i in group}
            while slots:
                steps = self._tree.run((own[-1] for own in slots.values()), check)
                for i, own in slots.items():
                    sample = rows[i][1]
                    sample.advance(steps[own[-1]])
                    if not sample.done:
                        del own[len(sample.tokens) :]
                        own.append(self._tree.add(own[-1], sample.tokens[-1:]))
                stream([(i, rows[i][1].text.strip()) for i in slots])
                going = [i for i in slots if not rows[i][1].done]
                if len(going) <= STRAGGLERS * len(group):
                    going = [i for i in going if not _spare(rows[i][1], rows)]
                slots = {i: slots[i] for i in going}
        return [
            _response(p, group, self._critic) for p, group in zip(prompts, samples, strict=True)
        ]

    def _score(
        self, questions: Sequence[tuple[Request, Sequence[str]]], check: Check
    ) -> tuple[list[list[float]], Usage]:
        prompts = [self._codec.prompt(request, scored=True) for request, _ in questions]
        texts = [[self._codec.encode(text) for text in texts] for _, texts in questions]
        totals = [[0.0] * len(options) for options in texts]
        sizes = [
            (p.tokens, sum(len(t) - 1 for t in ts)) for p, ts in zip(prompts, texts, strict=True)
        ]
        for group in _groups(sizes):
            self._make_room([prompts[i] for i in group], check)
            tips = {i: self._tree.add(ROOT, prompts[i].tokens) for i in group}
            first = self._tree.run(tips.values(), check)
            later: list[tuple[int, int, int, int]] = []
            for i, slot in tips.items():
                for j, tokens in enumerate(texts[i]):
                    totals[i][j] = float(first[slot].logprobs[tokens[0]])
                    if len(tokens) > 1 and totals[i][j] < HOPELESS:
                        totals[i][j] = -math.inf
                        continue
                    slots = self._tree.add_each(slot, tokens[:-1])
                    later += [(i, j, *pair) for pair in zip(slots[1:], tokens[1:], strict=True)]
            rest = self._tree.run((slot for _, _, slot, _ in later), check)
            for i, j, slot, token in later:
                totals[i][j] += float(rest[slot].logprobs[token])
        return totals, Usage(len(prompts), sum(len(prompt) + size for prompt, size in sizes), 0)


def _view(prompt: Prompt) -> tuple[int, ...]:
    """What the prompts of one side of a talk begin with."""
    return tuple(prompt.tokens[: prompt.fixed or 1])


def _spare(sample: Sample, rows: Sequence[tuple[Prompt, Sample]]) -> bool:
    """A line that takes long over a required word is seldom sound, so a finished one will do."""
    request = sample.request
    return bool(request.require) and any(s.done and s.request is request for _, s in rows)


def _groups(rows: Sequence[tuple[list[int], int]]) -> Iterator[list[int]]:
    """Split rows, each a prompt and the tokens to follow it, into runs that fit the tree."""
    group: list[int] = []
    used, previous = 1, list[int]()
    for i, (prompt, following) in enumerate(rows):
        size = len(prompt) + following + 1
        shared = sum(takewhile(bool, map(operator.eq, previous, prompt)))
        if group and (used + size - shared > ROOM or len(group) == MAX_SAMPLES_TOGETHER):
            yield group
            group, used, shared = [], 1, 0
        used, previous = used + size - shared, prompt
        if used > ROOM:
            raise ModelError(f"a prompt and its reply may take {ROOM} tokens on a local model")
        group.append(i)
    if group:
        yield group


def _response(prompt: Prompt, samples: list[Sample], critic: Critic | None) -> Response:
    replies = tuple(reply for s in samples if s.done and (reply := s.reply(critic)).text)
    if not replies:
        raise ModelError("the model wrote nothing")
    return Response(replies, Usage(1, len(prompt.tokens), sum(len(s.tokens) for s in samples)))
