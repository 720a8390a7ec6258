"""Running the engine from code that does not await."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # One loop for good: a notebook's own is busy, and cached models keep connections tied to one.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="pcqpr", daemon=True).start()
    return loop


def blocking(work: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result. Ctrl+C cancels it, and lets it tidy up first."""
    started, tidied = threading.Event(), threading.Event()

    async def watched() -> T:
        started.set()
        try:
            return await work
        finally:
            tidied.set()

    with _starting:
        loop = _loop()
    future = asyncio.run_coroutine_threadsafe(watched(), loop)
    try:
        # Windows cannot interrupt a wait that has no limit.
        while not tidied.wait(0.5):
            pass
    except BaseException:
        future.cancel()
        if started.is_set():
            tidied.wait()
        raise
    return future.result()
