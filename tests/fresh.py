"""Programs run in a process of their own, which alone shows what libraries do as they load."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[1]
_STRAYED = "tried to reach"
_SWITCHES = ("LITELLM_", "TELEMETRY", "DO_NOT_TRACK", "HF_HUB_VERBOSITY", "_OFFLINE")


def run_fresh(program, *arguments, reaching="", **environment):
    """Its standard output and error, if it ends well and tries no address but `reaching`.

    No library's switch is inherited.
    """
    plain = {k: v for k, v in os.environ.items() if not any(s in k for s in _SWITCHES)}
    guarded = f"import tests.fresh; tests.fresh.allow_only({reaching!r})\n{program}"
    done = subprocess.run(
        [sys.executable, "-c", guarded, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=plain | {name: str(value) for name, value in environment.items()},
        timeout=300,
    )
    assert done.returncode == 0 and _STRAYED not in done.stderr, done.stderr
    return done.stdout, done.stderr


def allow_only(url):
    allowed = urlsplit(url)

    def check(event, args):
        # On Windows an event loop connects to itself, from within the socket module.
        if event == "socket.connect" and sys._getframe(1).f_code.co_name.endswith("socketpair"):
            return
        address = {"socket.connect": args[1:2], "socket.getaddrinfo": [args[:2]]}.get(event)
        if address and tuple(address[0]) != (allowed.hostname, allowed.port):
            print(_STRAYED, address, file=sys.__stderr__)
            raise OSError("not allowed")

    sys.addaudithook(check)
