"""Whole processes: how soon they answer, and how large they grow. It needs Linux or macOS."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.speed.bench import ratio

PCQPR = [sys.executable, "-m", "pcqpr_tui.cli"]
BARE_APP = """
from textual.app import App
from textual.widgets import Footer
class Bare(App):
    BINDINGS = [("q", "quit", "Quit")]
    def compose(self): yield Footer()
Bare().run()
"""
DRAWN = b"palette"  # in both footers
RUNS = 5


def _until_exit(command):
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def _until_drawn(command):
    screen, (ours, theirs) = b"", os.openpty()
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as app:
        os.close(theirs)
        while DRAWN not in screen:
            screen += os.read(ours, 65536)  # raises if the app ends without drawing
        taken = time.perf_counter() - began
        app.kill()
    os.close(ours)
    return taken


async def launches(bench):
    bare = min(_until_drawn([sys.executable, "-c", BARE_APP]) for _ in range(RUNS))
    example = str(min(Path("sessions").glob("*.toml")))
    for what, measure, arguments in (
        ("First frame", _until_drawn, []),
        ("`--help`", _until_exit, ["--help"]),
        ("`replay --print`", _until_exit, ["replay", example, "--print"]),
    ):
        taken = min(measure(PCQPR + arguments) for _ in range(RUNS))
        yield f"{what} / a bare Textual app's first frame", ratio(taken, bare)


async def peak_memory(bench):
    case, peak, began = bench.words[0], 0, time.perf_counter()
    command = [*PCQPR, "plan", case.goal.target, "--opener", case.opener, "--json"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as plan:
        while plan.poll() is None:
            peak = max(peak, plan.memory_info().rss)
            time.sleep(0.02)
        planning = json.load(plan.stdout)["seconds"]
    loading = time.perf_counter() - began - planning
    yield "`pcqpr plan`", f"{peak / 1e9:.2f} GB at its peak; {loading:.1f} s to start and load"
