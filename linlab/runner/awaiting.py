"""Run a statement that has ``await`` at its top level, as Jupyter allows."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any


class _LoopWithoutSockets(asyncio.BaseEventLoop):
    """asyncio's own loops open a socket, which neither the sandbox nor a browser allows."""

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def select(self, timeout: float | None) -> list[Any]:
        time.sleep(0.01 if timeout is None else min(timeout, 0.01))  # A thread may have finished.
        return []

    def _process_events(self, _events: list[Any]) -> None:
        pass

    def _write_to_self(self) -> None:
        pass


def finish(coroutine: Coroutine[Any, Any, Any]) -> Any:
    outer, loop = asyncio._get_running_loop(), _LoopWithoutSockets()  # Pyodide always has one.
    asyncio._set_running_loop(None)
    try:
        return loop.run_until_complete(coroutine)
    finally:
        asyncio._set_running_loop(outer)
        loop.close()
