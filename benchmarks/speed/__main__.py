"""Planning speed, each row as a ratio within one run.

    python -m benchmarks.speed WORD_CASES.tsv CONVERSATIONS.json [--only ROWS...] [--cases 5]

Run it from the repository's root, on an otherwise idle machine.
"""

import argparse
import asyncio
from pathlib import Path

from benchmarks.speed import chatting, echoing, launching, planning, runtime, scaling
from benchmarks.speed.bench import Bench
from pcqpr.core.settings import Settings
from pcqpr.experiments.cases import read_cases
from pcqpr.toolkit import load_toolkit

ROWS = {
    "papers": planning.beside_the_papers,
    "success": planning.for_each_success,
    "utterance": planning.for_each_utterance,
    "reply": chatting.enter_to_reply,
    "server": chatting.on_a_slow_server,
    "launch": launching.launches,
    "echo": echoing.keys_and_rest,
    "ready": launching.until_ready,
    "memory": launching.peak_memory,
    "scaling": scaling.ten_times_longer,
    "runtime": runtime.beside_llama_cpp,
}


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path)
    parser.add_argument("conversations", type=Path)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--cases", type=int, default=5, help="for the slow planners")
    parser.add_argument("--llama", metavar="URL", help="a llama.cpp server, for `runtime`")
    options = parser.parse_args()
    words, conclusions = (read_cases(path)[0] for path in (options.words, options.conversations))
    bench = Bench(load_toolkit(Settings()), words, conclusions, options.cases, options.llama)
    await bench.play(words[-1])  # warms every cache that a running app would have
    for name in options.only:
        async for what, result in ROWS[name](bench):
            print(f"| {what} | {result} |", flush=True)


asyncio.run(main())
