"""Running the engine from code that does not await."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from pcqpr.loops import background_loop

T = TypeVar("T")


def blocking(work: Coroutine[Any, Any, T]) -> T:
    """The coroutine's result. Ctrl+C cancels it, and lets it tidy up first."""
    started, tidied = threading.Event(), threading.Event()

    async def watched() -> T:
        started.set()
        try:
            return await work
        finally:
            tidied.set()

    # A notebook's own loop is busy.
    future = asyncio.run_coroutine_threadsafe(watched(), background_loop("pcqpr"))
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
