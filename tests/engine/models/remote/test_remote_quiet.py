"""What litellm does to a whole process can only be seen in a fresh one."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from tests.server import CUT, STALL, Refuse

ROOT = Path(__file__).parents[4]
PROGRAM = """
import asyncio, contextlib, sys
from urllib.parse import urlsplit

url = sys.argv[1]
server = urlsplit(url)

def allow_only_the_server(event, args):
    # On Windows an event loop connects to itself, from within the socket module.
    if event == "socket.connect" and sys._getframe(1).f_code.co_name.endswith("socketpair"):
        return
    address = {"socket.connect": args[1:2], "socket.getaddrinfo": [args[:2]]}.get(event)
    if address and tuple(address[0]) != (server.hostname, server.port):
        print("tried to reach", address)
        raise OSError("not allowed")

sys.addaudithook(allow_only_the_server)

from pcqpr.errors import PcqprError
from pcqpr.models.remote import RemoteModel
from tests.asking import ask

assert "litellm" not in sys.modules

async def cancelled(model, after, on_text):
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(ask(model, on_text, prompt="stall"), after)

with contextlib.suppress(PcqprError):
    RemoteModel("nonesuch")
for name in ("llama-3-8b", "gpt-4o-mini", "ollama/llama3.2"):
    model = RemoteModel(name, url)
    for on_text in (None, lambda slot, text: None):
        assert asyncio.run(ask(model, on_text, samples=2))
        with contextlib.suppress(PcqprError):
            asyncio.run(ask(model, on_text, prompt="refuse"))
        for after in (0.001, 0.002, 0.004, 0.03):
            asyncio.run(cancelled(model, after, on_text))
# The server has no route for Anthropic's API, but all that leads up to the call is run.
with contextlib.suppress(PcqprError):
    asyncio.run(ask(RemoteModel("anthropic/claude-haiku-4-5", url)))
"""


def test_nothing_is_printed_and_only_the_server_is_reached(server):
    server.faults.append(CUT)
    server.fault = lambda received: {"refuse": Refuse(404), "stall": STALL}.get(received.prompt)
    plain = {name: value for name, value in os.environ.items() if "LITELLM" not in name}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, server.url],
        capture_output=True,
        text=True,
        cwd=ROOT,
        env=plain,
        timeout=300,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    paths = {r.path for r in server.requests if not r.path.endswith("/messages")}
    assert paths == {"/v1/chat/completions", "/api/chat"}


def test_the_compromised_releases_of_litellm_are_excluded():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [litellm] = (r for r in map(Requirement, project["dependencies"]) if r.name == "litellm")
    assert not list(litellm.specifier.filter(["1.82.7", "1.82.8"]))
