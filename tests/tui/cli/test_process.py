"""What only a real process shows: its imports, its signals and its pipes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pcqpr.sessions.reader import read_session
from tests.engine.sessions.samples import record

ROOT = Path(__file__).parents[3]
HEAVY = {
    "asyncio",
    "dask",
    "huggingface_hub",
    "lemminflect",
    "litellm",
    "numpy",
    "textual",
    "torch",
}
SCRIPTED_PLAN = """
import signal, sys
from pcqpr_tui import cli
from pcqpr_tui.cli import planning
from tests.fakes import scripted_toolkit

signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
tools = scripted_toolkit()
if sys.argv.pop() == "stalled":
    tools.model.gate.clear()
planning.load_toolkit = lambda *_, **__: tools
cli.main()
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        check=True,
    )


@pytest.fixture
def planning(tmp_path):
    """Starts a long plan, and returns once its opener has been printed."""
    started = []

    def start(model):
        line = "plan pizza --opener Hello --planner none --max-turns 5000 --model openai/x --save"
        process = subprocess.Popen(
            [sys.executable, "-c", SCRIPTED_PLAN, *line.split(), tmp_path / "out.toml", model],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=ROOT,
        )
        started.append(process)
        assert "Partner: Hello\n" in process.stdout
        return process

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.mark.parametrize("line", ["--help", "replay {} --print"])
def test_starting_imports_nothing_heavy(tmp_path, line):
    path = record(tmp_path / "talk.toml")
    arguments = [word.format(path) for word in line.split()]
    log = python("-X", "importtime", "-m", "pcqpr_tui.cli", *arguments).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_the_shell_completes_planners():
    asked = {"_PCQPR_COMPLETE": "complete_bash", "COMP_WORDS": "pcqpr chat --planner pre"}
    offered = python("-m", "pcqpr_tui.cli", **asked, COMP_CWORD="3").stdout
    assert offered.split() == ["predes", "predes-paper"]


def test_a_console_without_emoji_still_gets_the_transcript(tmp_path):
    path = record(tmp_path / "talk.toml")
    shown = python("-m", "pcqpr_tui.cli", "replay", path, "--print", PYTHONIOENCODING="ascii")
    assert "for lunch? ?" in shown.stdout


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_a_plan_quietly_with_the_session_saved(planning, tmp_path, name):
    process = planning("stalled")
    process.send_signal(signal.Signals[name])
    assert (process.stderr.read(), process.wait()) == ("", 128 + signal.Signals[name])
    assert read_session(tmp_path / "out.toml").result()["utterances"] == ["Hello"]


@posix
def test_a_closed_pipe_ends_a_plan_quietly_with_the_session_saved(planning, tmp_path):
    process = planning("running")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 1)
    talk = read_session(tmp_path / "out.toml").transcript()
    assert talk.lines and not talk.finished
