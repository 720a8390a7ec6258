"""The real program in a real terminal, ended in each way that people end it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pcqpr.locations import sessions_folder
from pcqpr.sessions.reader import read_session

termios = pytest.importorskip("termios")

PROGRAM = """
import sys
from pcqpr_tui import app
from pcqpr_tui.launch import Chat
from tests.fakes import scripted_toolkit
from tests.tui.app.samples import PERSON, PIZZERIA

if sys.argv[1] != "hang up":  # there is a terminal to restore, however slow the machine
    app._SECONDS_TO_TIDY_UP = 30
tools = scripted_toolkit()
tools.model.gate.clear()  # it thinks for ever
sys.exit(app.run_app(Chat(PIZZERIA, PERSON, "Hello there"), lambda settings, report: tools))
"""


@pytest.mark.parametrize(("how", "status"), [("ctrl+c", 0), ("sigterm", 143), ("hang up", 129)])
def test_it_ends_in_mid_thought_with_the_session_saved(how, status):
    terminal, inside = os.openpty()
    modes = termios.tcgetattr(inside)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), inside)
    root = Path(__file__).parents[3]
    process = subprocess.Popen([sys.executable, "-c", PROGRAM, how], cwd=root, **streams)
    os.close(inside)

    def read_until(text):
        shown = b""
        while text not in shown:
            shown += os.read(terminal, 65_536)

    try:
        read_until(b"% near")  # the opener has been heard
        if how == "hang up":
            os.close(terminal)
            process.send_signal(signal.SIGHUP)
        else:
            os.write(terminal, b"\x03") if how == "ctrl+c" else process.terminate()
            read_until(b"\x1b[?1049l")  # back from the alternate screen
            assert termios.tcgetattr(terminal) == modes
        assert process.wait(60) == status
    finally:
        process.kill()
        if how != "hang up":
            os.close(terminal)
    (path,) = sessions_folder().iterdir()
    assert read_session(path).transcript().lines[0].text == "Hello there"
