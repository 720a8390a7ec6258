"""The local runtime beside llama.cpp's server, on the requests of real searches.

Start that server on the same model at 4 bits, and give its address as `--llama`:

    llama-server -m granite-Q4_0.gguf --parallel 8 --kv-unified --ctx-size 8192
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.request import Request, urlopen

from benchmarks.speed.bench import ratio
from pcqpr.models.local.token_tree import MARK

SLOTS = 8


class Recording:
    """Times each batch, and keeps it as the bodies of calls that ask for no more work than we did.
    They leave out the adapter, the constraints, and all but the first token of a scored text."""

    def __init__(self, model):
        self.model, self.batches, self.seconds = model, [], 0.0
        self.forget, self.profile = model.forget, model.profile

    async def generate(self, requests, on_text=None):
        responses = await self._timed(self.model.generate(requests))
        lengths = (response.usage.completion_tokens for response in responses)
        self.batches.append([*map(self._body, requests, lengths)])
        return responses

    async def score(self, questions):
        self.batches.append([self._body(request, 1) for request, _ in questions])
        return await self._timed(self.model.score(questions))

    async def _timed(self, work):
        began = time.perf_counter()
        result = await work
        self.seconds += time.perf_counter() - began
        return result

    def _body(self, request, written):
        return {
            "prompt": [token % MARK for token in self.model._codec.prompt(request).tokens],
            "n_predict": max(1, round(written / request.samples)),
            "n_cmpl": request.samples,
            "temperature": request.temperature,
            "ignore_eos": True,
            "cache_prompt": True,
        }


def _replayed(address, batches, together):
    def call(body):
        with urlopen(Request(f"{address}/completion", json.dumps(body).encode())) as answer:
            answer.read()

    began = time.perf_counter()
    with ThreadPoolExecutor(together) as callers:
        for batch in batches:
            list(callers.map(call, batch))
    return time.perf_counter() - began


async def beside_llama_cpp(bench):
    if not bench.llama:
        return

    async def recorded(cases):
        ours = Recording(bench.tools.model)
        for case in cases:
            await bench.play(case, replace(bench.tools, model=ours), max_turns=3)
        return ours

    for kind in ("words", "conclusions"):
        *cases, spare = getattr(bench, kind)[: bench.few + 1]
        warming, ours = await recorded([spare]), await recorded(cases)
        # Calls that share a prefix may do better in turn, in one slot, than in several at once.
        trials = {n: _replayed(bench.llama, warming.batches, n) for n in (SLOTS, 1, SLOTS)}
        together = min(trials, key=trials.get)
        theirs = _replayed(bench.llama, ours.batches, together)
        yield (
            f"llama.cpp, {together} at a time / ours, {len(ours.batches)} batches, {kind}",
            ratio(theirs, ours.seconds),
        )
