"""Interrupt work in this process that has run for too long."""

import _thread
import contextlib
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def interrupting_after(seconds: float) -> Iterator[None]:
    """Raise ``KeyboardInterrupt`` in the block, if it is on the main thread and lasts this long."""
    timer = threading.Timer(seconds, _thread.interrupt_main)
    if threading.current_thread() is threading.main_thread():
        # A browser has no threads. There, the page stops the whole process instead.
        with contextlib.suppress(RuntimeError):
            timer.start()
    try:
        yield
    finally:
        timer.cancel()
