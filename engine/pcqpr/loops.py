"""Running coroutines: on loops with threads of their own, and several at once."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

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


async def together(work: list[Coroutine[Any, Any, T]]) -> list[T]:
    """Run concurrently. The first failure cancels the rest, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(one) for one in work]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
