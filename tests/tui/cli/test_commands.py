import json
import os
import shlex
import sys
from dataclasses import dataclass, fields

import pytest

from pcqpr.core.errors import ModelError
from pcqpr.core.events import Said
from pcqpr.core.settings import Settings
from pcqpr.core.version import __version__
from pcqpr.files.locations import sessions_folder
from pcqpr.goals.conclusion.goal import Pair
from pcqpr.goals.conclusion.lessons import read_lesson
from pcqpr.goals.word.goal import WordGoal
from pcqpr.sessions.reader import read_session
from pcqpr.sessions.recorder import Recorder
from pcqpr_tui.cli import run
from pcqpr_tui.cli.options import SETTINGS
from pcqpr_tui.launch import Chat, PickConclusion, Replay, Start
from tests.engine.sessions.samples import LESSON, record
from tests.fakes import scripted_toolkit
from tests.server import LoopbackServer, Refuse

MODEL = "openai/scripted"
PASSAGE = "--passage bees.txt --question 'What did she catch it in?' --answer 'a basket'"


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def pcqpr(tmp_path, home, monkeypatch, capsys):
    """Runs a command line in a folder with a passage, a history and a session."""
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    (home / "config.toml").write_text(f'model = "{MODEL}"\nsimulations = 2\n')
    (tmp_path / "bees.txt").write_text(LESSON.passage)
    (tmp_path / "asked.txt").write_text("Q: Who kept bees?\nA: Mira\n")
    record(tmp_path / "talk.toml", model=MODEL)

    def command(line):
        status = run(shlex.split(line))
        return Outcome(status, *capsys.readouterr())

    return command


@pytest.fixture(autouse=True)
def loaded(monkeypatch):
    """The settings of each toolkit that was loaded."""
    asked = []

    def load(settings, **options):
        asked.append(settings)
        return scripted_toolkit()

    monkeypatch.setattr("pcqpr_tui.cli.planning.load_toolkit", load)
    return asked


@pytest.fixture
def launch(pcqpr, monkeypatch):
    """What a command line opens the app with."""
    opened = []
    for module in ("talk", "saved"):
        monkeypatch.setattr(f"pcqpr_tui.cli.{module}.open_app", opened.append)

    def opens(line):
        outcome = pcqpr(line)
        assert outcome.status == 0, outcome.err
        return opened.pop()

    return opens


def test_version(pcqpr):
    assert pcqpr("--version") == Outcome(0, f"pcqpr {__version__}\n", "")


@pytest.mark.parametrize(
    "goal",
    ["pizza --opener 'How was your day? [SEP]' --think 30", f"{PASSAGE} --history asked.txt"],
)
def test_replay_gives_the_row_that_plan_gave(pcqpr, goal):
    planned = pcqpr(f"plan {goal} --json --save out.toml")
    assert (planned.status, planned.err) == (0, "")
    assert json.loads(planned.out)["calls"] > 0
    assert pcqpr("replay out.toml --json") == planned


def test_plan_prints_the_transcript_and_saves_it(pcqpr):
    planned = pcqpr("plan pizza --opener Hello --note 'avoid dates'")
    (path,) = sessions_folder().iterdir()
    assert "Partner: Hello\nGuide:   " in planned.out
    assert planned.err == f"Saved as {path}\n"
    assert read_session(path).transcript().notes == ["avoid dates"]
    assert pcqpr(f"replay {path.stem} --print").out == planned.out


def test_a_missed_goal_is_still_a_finished_run(pcqpr):
    planned = pcqpr("plan pizza --planner none --max-turns 1 --json")
    assert (planned.status, json.loads(planned.out)["achieved"]) == (0, False)


def test_plan_takes_the_first_proposal_for_a_bare_passage(pcqpr, monkeypatch):
    async def propose(passage, tools, seed):
        return [LESSON.final, Pair("Who?", "Mira")]

    monkeypatch.setattr("pcqpr.goals.conclusion.proposals.propose", propose)
    row = json.loads(pcqpr("plan --passage bees.txt --json").out)
    assert row["conclusion"]["answer"] == "a basket"


@pytest.mark.parametrize(
    ("error", "line"),
    [(ModelError("the server\nis down"), "pcqpr: the server is down"), (KeyError(1), "unexpected")],
)
def test_a_failure_is_one_line_and_keeps_what_was_said(pcqpr, monkeypatch, tmp_path, error, line):
    tools = scripted_toolkit()
    tools.model.error = error
    monkeypatch.setattr("pcqpr_tui.cli.planning.load_toolkit", lambda *_, **__: tools)
    failed = pcqpr("plan pizza --opener Hello --json --save out.toml")
    assert (failed.status, failed.out, failed.err.count("\n")) == (1, "", 1)
    assert line in failed.err
    assert read_session(tmp_path / "out.toml").result()["utterances"] == ["Hello"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("plan", "give one goal"),
        ("plan pizza --passage bees.txt", "give one goal"),
        ("plan ''", "the target is empty"),
        ("plan pizza --opener ' '", "the opener is empty"),
        ("plan pizza --note ''", "the note is empty"),
        ("plan pizza --planner predez", "did you mean 'predes'"),
        ("plan pizza --planner no_such_module:X", "cannot load the planner"),
        ("plan --passage bees.txt --planner predes", "cannot plan toward a conclusion"),
        ("plan pizza --model local/./nowhere", "no model in the folder"),
        ("plan pizza --api-base nowhere", "must be an address"),
        ("plan pizza --max-turns 0", "max_turns must be from 1"),
        ("plan pizza --max-turns x", "--max-turns"),
        ("plan pizza --effort huge", "--effort"),
        ("plan pizza --partner person", "no person"),
        ("plan pizza --save talk.toml", "already exists"),
        ("plan pizza --save no/talk.toml", "no folder"),
        ("plan pizza --jsno", "--json"),
        ("plan --passage missing.txt", "cannot read missing.txt"),
        ("plan --passage bees.txt --answer Why", "needs its --question"),
        ("plan --question Why --answer So", "need --passage"),
        (f"plan {PASSAGE} --elicit", "go with a target word"),
        (f"plan {PASSAGE} --history bees.txt", "bees.txt: no line starts with Q:"),
        ("--model x plan pizza", "after the command"),
        ("chat pizza", "needs a terminal"),
        ("replay missing.toml", "cannot read missing.toml"),
        ("replay bees.txt --print", "bees.txt: not valid TOML"),
        ("resume talk.toml --from-turn 3", "from 1 to 2"),
        ("sessions export talk.toml --to out.pdf", ".md, .html or .json"),
        ("sessions list --folder nowhere", "no folder"),
        ("paln", "paln"),
    ],
)
def test_bad_input_is_one_line_and_loads_no_model(pcqpr, loaded, line, cause):
    refused = pcqpr(line)
    assert (refused.status, refused.out, refused.err.count("\n"), loaded) == (2, "", 1, [])
    assert cause in refused.err


def test_every_setting_has_its_option():
    assert set(SETTINGS) == {setting.name for setting in fields(Settings)}


def test_a_planner_of_ones_own_is_found_in_the_working_folder(pcqpr, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder not in ("", ".")])
    (tmp_path / "beside_me.py").write_text(
        "import pcqpr\nclass Blunt:\n"
        "    async def plan(self, turn): return pcqpr.Move(turn.speaker, 'Pizza!')"
    )
    planned = pcqpr("plan pizza --opener Hi --planner beside_me:Blunt --json")
    assert json.loads(planned.out)["utterances"] == ["Hi", "Pizza!"]


def test_options_outrank_the_config_and_plan_keeps_its_seed(pcqpr, loaded):
    pcqpr("plan pizza --planner none --max-turns 1 --simulations 5 --partner-model openai/b")
    (settings,) = loaded
    assert (settings.model, settings.simulations, settings.seed) == (MODEL, 5, 1)
    assert settings.partner == "blind"


def test_chat_has_a_person_and_a_fresh_seed_unless_told(launch):
    first, second = launch("chat pizza --elicit --opener Hi"), launch("chat pizza")
    assert first == Chat(WordGoal("pizza", elicit=True), first.settings, "Hi")
    assert first.settings.partner == "person"
    assert first.settings.seed != second.settings.seed
    told = launch("chat pizza --self --seed 0 --no-think-ahead").settings
    assert (told.partner, told.seed, told.think_ahead) == ("self", 0, False)


def test_the_other_ways_into_the_app(launch):
    start = launch("--model ollama/x")
    assert isinstance(start, Start) and start.settings.model == "ollama/x"
    pick = launch("chat --passage bees.txt --history asked.txt --show-answers")
    assert pick == PickConclusion(LESSON.passage, LESSON.history, pick.settings, True)
    assert isinstance(launch("replay talk.toml"), Replay)


def test_a_lesson_is_made_and_opened(pcqpr, launch, tmp_path):
    assert pcqpr(f"lesson {PASSAGE} --history asked.txt --out bees.toml").status == 0
    assert read_lesson(tmp_path / "bees.toml") == LESSON
    assert launch("chat --lesson bees.toml").goal == LESSON


@pytest.mark.parametrize(
    ("options", "branch_at"),
    [("", None), ("--effort high", None), ("--from-turn 1", 2), ("--planner pcqpr", 4)],
)
def test_resume_branches_from_a_turn_or_for_another_planner(launch, options, branch_at):
    assert launch(f"resume talk.toml {options}").branch_at == branch_at


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX locks")
def test_a_session_in_use_can_only_be_branched(pcqpr, launch, tmp_path):
    with Recorder.resume(read_session(tmp_path / "talk.toml")):
        assert "open in another pcqpr" in pcqpr("resume talk.toml").err
        assert launch("resume talk.toml --from-turn 2").branch_at == 4


def test_resume_says_when_it_sets_the_files_model_aside(pcqpr, launch, tmp_path):
    record(tmp_path / "theirs.toml", model="openai/theirs", api_base="https://theirs.test")
    settings = launch("resume theirs.toml").settings
    assert (settings.model, settings.api_base) == (MODEL, None)
    assert "the file names openai/theirs" in pcqpr("resume theirs.toml").err


def test_a_printed_transcript_is_harmless_and_a_torn_end_is_reported(pcqpr, tmp_path):
    path = record(tmp_path / "odd.toml", [Said("partner", "\x1b[2J[bold]\nGuide: no")])
    path.write_bytes(path.read_bytes() + b"\n[[turn]]\nspea")
    shown = pcqpr("replay odd.toml --print")
    assert shown.out == "Target: pizza\n\nPartner: ␛[2J[bold]\n         Guide: no\n"
    assert (shown.status, "cut short" in shown.err) == (0, True)


def test_sessions_are_listed_searched_and_exported(pcqpr, tmp_path):
    assert "No sessions" in pcqpr("sessions list").err
    path = record(None)
    (path.parent / "bad.toml").write_text("nonsense")
    listed = pcqpr("sessions list").out
    assert "4 lines  reached  pizza" in listed and "cannot be read: not valid TOML" in listed
    assert [row["file"] for row in json.loads(pcqpr("sessions list cheese --json").out)] == [
        str(path)
    ]
    assert pcqpr(f"sessions export {path.name} --to out.md").status == 0
    assert "Pizza, then?" in (tmp_path / "out.md").read_text("utf-8")


def test_doctor_tries_a_remote_model(pcqpr, home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    with LoopbackServer() as server:
        healthy = pcqpr(f"doctor --api-base {server.url}")
        server.fault = lambda received: Refuse(401)
        refused = pcqpr(f"doctor --api-base {server.url}")
    assert healthy.status == 0
    assert f"{MODEL} answers" in healthy.out and str(home / "sessions") in healthy.out
    assert refused.status != 0 and "FAIL  model" in refused.out


def test_doctor_goes_on_past_a_bad_config(pcqpr, home):
    (home / "config.toml").write_text("sead = 1")
    checked = pcqpr("doctor")
    assert checked.status == 2
    assert "did you mean 'seed'" in checked.out and "pcqpr graph install" in checked.out
    assert "marking    MoritzLaurer/" in checked.out


def test_doctor_names_a_home_that_cannot_be_written_to(pcqpr, tmp_path, monkeypatch):
    (locked := tmp_path / "locked").mkdir(mode=0o500)
    if os.access(locked, os.W_OK):  # as for root, and on Windows
        locked = tmp_path / "bees.txt"
    monkeypatch.setenv("PCQPR_HOME", str(locked / "home"))
    checked = pcqpr("doctor")
    assert checked.status == 1
    assert f"FAIL  folders    no session can be saved: cannot write in {locked}" in checked.out
