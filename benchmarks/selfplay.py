"""How self-play scales: concurrency against a slow server, and time and memory over a long run.

    python -m benchmarks.selfplay [--cases 200] [--alone 10] [--usual 100] [--long 10000]

Run it from the repository's root, since it takes its server and scripted model from tests/.
"""

import argparse
import gc
import itertools
import json
import os
import tempfile
import time
from pathlib import Path

import psutil

import pcqpr
from tests.fakes import WORDS, ScriptedModel, scripted_toolkit
from tests.server import LoopbackServer


def made_up(count):
    pairs = itertools.cycle(itertools.permutations(WORDS, 2))
    numbered = zip(range(count), pairs, strict=False)
    return [(f"Day {n}: how was your {topic}?", target) for n, (topic, target) in numbered]


def concurrency(folder, options):
    """The real client and embedder. One at a time is timed on a sample, and scaled by calls."""
    cases = made_up(options.cases)
    with LoopbackServer(delay=options.delay) as server:
        choices = {"model": "openai/loopback", "api_base": server.url, "planner": options.planner}

        def timed(name, **how):
            times = []  # the first report comes once the models are loaded
            how["on_progress"] = lambda _: times.append(time.perf_counter())
            tally = pcqpr.selfplay(cases, folder / name, **how, **choices)
            if tally.failed:
                raise SystemExit(f"{tally.failed} cases failed: {tally.last_error}")
            return times[-1] - times[0], tally.usage.calls

        pcqpr.plan("pizza", "Hello!", **choices)  # the first call imports the client
        together, calls = timed("together.jsonl", jobs=options.jobs)
        sample, sample_calls = timed("alone.jsonl", jobs=1, limit=options.alone)
    alone = sample * calls / sample_calls
    how = "timed" if options.alone >= options.cases else f"scaled from {options.alone} cases"
    print(f"{options.cases} cases, {calls:,} calls of {options.delay:g} s, {options.planner}:")
    print(
        f"  {together:.1f} s together, {alone:.1f} s one at a time ({how}): {alone / together:.1f}x"
    )


def ten_times_longer(folder, options):
    """From reading the file to the last row. The model is scripted, so all of it is overhead."""
    tools = scripted_toolkit(ScriptedModel(remember=False))

    def seconds_a_case(count):
        cases = folder / f"{count}.tsv"
        cases.write_text("".join(f"{opener}\t{target}\n" for opener, target in made_up(count)))
        began = time.process_time()
        with tempfile.TemporaryDirectory() as scratch:
            pcqpr.selfplay(cases, Path(scratch, "out.jsonl"), tools=tools, planner=options.planner)
        return (time.process_time() - began) / count

    seconds_a_case(len(WORDS))  # imports, and the dictionary of inflections
    usual, long = seconds_a_case(options.usual), seconds_a_case(10 * options.usual)
    print(f"A 10x longer case file: time for each case within 1.5x: {long / usual:.2f}x")
    print(f"  {1e3 * usual:.1f} ms of CPU among {options.usual:,} cases, then {1e3 * long:.1f} ms")


def memory(folder, options):
    sizes = {}

    def measure(tally):
        if tally.done and tally.done % max(1, options.long // 10) == 0:
            gc.collect()
            sizes[tally.done] = round(psutil.Process().memory_info().rss / 1e6, 1)

    tools = scripted_toolkit(ScriptedModel(remember=False))
    cases, out = made_up(options.long), folder / "long.jsonl"
    began = time.perf_counter()
    tally = pcqpr.selfplay(cases, out, tools=tools, planner=options.planner, on_progress=measure)
    seconds = time.perf_counter() - began
    print(f"{tally.finished:,} scripted cases in {seconds:.0f} s, {tally.failed} failed.")
    print(f"  Resident MB after so many: {json.dumps(sizes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=200, help="against the server; 0 for none")
    parser.add_argument("--alone", type=int, default=10, help="of those, timed one at a time")
    parser.add_argument("--usual", type=int, default=100, help="beside ten times that; 0 for none")
    parser.add_argument("--long", type=int, default=10_000, help="scripted cases; 0 for none")
    parser.add_argument("--delay", type=float, default=1.0, help="seconds a call")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--planner", default="auto")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PCQPR_HOME"] = folder
        if options.usual:
            ten_times_longer(Path(folder), options)
        if options.long:
            memory(Path(folder), options)
        if options.cases:
            concurrency(Path(folder), options)


if __name__ == "__main__":
    main()
