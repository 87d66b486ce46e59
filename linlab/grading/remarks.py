"""What a verdict says about an answer without taking a mark for it."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

# Checks hand bare values to the functions that read them, so those have no answer to write on.
_collected: ContextVar[list[str]] = ContextVar("remarks")


def remark(text: str) -> None:
    """Add a note, once, to the verdict that is being reached."""
    remarks = _collected.get([])
    if text not in remarks:
        remarks.append(text)


@contextlib.contextmanager
def collecting() -> Iterator[list[str]]:
    remarks: list[str] = []
    token = _collected.set(remarks)
    try:
        yield remarks
    finally:
        _collected.reset(token)
