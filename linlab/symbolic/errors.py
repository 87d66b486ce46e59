"""The ways in which a formula or a step is refused."""

from dataclasses import dataclass
from typing import Any, Literal

Fault = Literal["malformed", "too large", "undefined", "false", "unproved", "untried"]


class FormulaError(ValueError):
    """A formula has no meaning, or relies on something that was not assumed."""

    fault: Fault = "malformed"


class TooLargeError(FormulaError):
    fault = "too large"


class DomainError(FormulaError):
    """A root, logarithm, quotient, inverse or derivative is not known to exist."""

    fault = "undefined"
    place = ""  # The smallest part of the formula that has the trouble.

    def __str__(self) -> str:
        return f"in {self.place}, {self.args[0]}" if self.place else str(self.args[0])


class UnprovedError(FormulaError):
    """The formula has a meaning, but the symbolic route cannot work with it."""

    fault = "unproved"


@dataclass(frozen=True)
class Counterexample:
    """Numbers that meet a step's assumptions, and at which it fails.

    :param values: Each size, index (counted from 1) and unknown, as a number or nested lists. A
        random variable has a list of equally likely values.
    :param before: The value of the earlier line, or whether it holds. ``None`` if a line is
        undefined at these numbers.
    :param after: The same for the new line.
    """

    values: dict[str, Any]
    before: Any = None
    after: Any = None

    def __str__(self) -> str:
        numbers = ", ".join(f"{name} = {_written(value)}" for name, value in self.values.items())
        where = f"with {numbers}" if numbers else ""
        if self.before is None:
            return where
        digits = 6 if _written(self.before) != _written(self.after) else 17
        before, after = _written(self.before, digits), _written(self.after, digits)
        return f"{where}{where and ', '}the line before is {before} and this line is {after}"


def _written(value: Any, digits: int = 6) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(_written(entry, digits) for entry in value) + "]"
    return str(value).lower() if isinstance(value, bool) else f"{value:.{digits}g}"


class DerivationError(ValueError):
    """A step was refused. ``step`` counts from 1, the line after the starting one.

    :param message: Which derivation and which step, and what is wrong with it.
    :param step: The step's number, as ``check_step`` takes it.
    :param fault: ``"false"``, with a counterexample; ``"unproved"``, if it was true wherever
        tried; ``"undefined"``, if a line may have no value; ``"untried"``, if no numbers were
        found to try it at; ``"malformed"``; or ``"too large"``.
    :param counterexample: The numbers at which the step is false or undefined, if any were found.
    """

    def __init__(
        self,
        message: str,
        step: int,
        fault: Fault = "unproved",
        counterexample: Counterexample | None = None,
    ) -> None:
        super().__init__(message)
        self.step = step
        self.fault = fault
        self.counterexample = counterexample
