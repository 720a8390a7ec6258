"""Event loops that run on threads of their own for as long as the process lives."""

import asyncio
import os
import threading

_loops: dict[tuple[str, int], asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()


def background_loop(name: str) -> asyncio.AbstractEventLoop:
    """One for each name and process, since a fork does not inherit the thread."""
    key = name, os.getpid()
    with _starting:
        if key not in _loops:
            _loops[key] = asyncio.new_event_loop()
            threading.Thread(target=_loops[key].run_forever, name=name, daemon=True).start()
        return _loops[key]
