"""Whole processes: how soon they answer, and how large they grow. It needs Linux or macOS."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean

import psutil

from benchmarks.speed.bench import ratio
from benchmarks.speed.chatting import plain_reply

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


def _until_drawn(command, drawn=DRAWN):
    screen, (ours, theirs) = b"", os.openpty()
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as app:
        os.close(theirs)
        while drawn not in screen:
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


async def until_ready(bench):
    """The opener is shown once everything is loaded, and the model has read it."""
    commands = (_planning(case) for case in bench.words[:RUNS])
    taken = mean(_until_drawn(command, b"Partner:") for command in commands)
    yield "Launch to ready / a plain reply", ratio(taken, await plain_reply(bench))


def _planning(case):
    return [*PCQPR, "plan", case.goal.target, "--opener", case.opener]


async def peak_memory(bench):
    peak, quiet = 0, subprocess.DEVNULL
    with psutil.Popen(_planning(bench.words[0]), stdout=quiet, stderr=quiet) as plan:
        while plan.poll() is None:
            peak = max(peak, plan.memory_info().rss)
            time.sleep(0.02)
    yield "`pcqpr plan`", f"{peak / 1e9:.2f} GB at its peak"
