"""How large a formula may be, and how much work a step may take.

Work is counted and not timed, so a step gets the same verdict on every machine, and stopping
needs no thread or signal.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from linlab.symbolic.errors import TooLargeError

CHARACTERS = 1000
DEPTH = 50  # Of a formula's tree, with its definitions written out.
PARTS = 3000  # Names, numbers and operations, with the definitions written out.
DIGITS = 15  # Of a written number. A float keeps this many exactly.
COMPUTED_DIGITS = 100
EXPONENT = 32
EXP_CONSTANT = 200  # The constant term in the argument of exp.
SIZE = 12  # Of a vector or a matrix whose size is a number.
INVERSE_SIZE = 4
DERIVATIVES = 2  # One inside another.
LINKED_SUMS = 6  # Indices that one product ties together.
TERMS = 1000  # Of one expression, multiplied out.
PROOF_WORK = 15_000
WITNESS_WORK = 150_000

_remaining: ContextVar[int | None] = ContextVar("remaining", default=None)


@contextlib.contextmanager
def budget(work: int) -> Iterator[None]:
    token = _remaining.set(work)
    try:
        yield
    finally:
        _remaining.reset(token)


def spend(work: int = 1) -> None:
    remaining = _remaining.get()
    if remaining is not None:
        _remaining.set(remaining - work)
        if remaining < work:
            raise TooLargeError("it takes too much work to check; take a smaller step")


def at_most(limit: int, amount: float, what: str) -> None:
    if amount > limit:
        raise TooLargeError(f"the limit on {what} is {limit}")
