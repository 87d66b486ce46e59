"""A derivation, and the check of each of its steps against the line before."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from linlab.symbolic.claim import read_claim
from linlab.symbolic.errors import (
    Counterexample,
    DerivationError,
    Fault,
    FormulaError,
    UnprovedError,
)
from linlab.symbolic.meaning import Meaning
from linlab.symbolic.notation import Notation, parse, scalar
from linlab.symbolic.presentation import Line, Presentation, present
from linlab.symbolic.proof import proves
from linlab.symbolic.shapes import shape_of
from linlab.symbolic.witness import examine


@dataclass(frozen=True)
class Step:
    """One line, and the reason printed beside it.

    An expression must equal the one before. An equation or inequality must be the one before with
    terms moved across, or multiplied through by a number or by a factor written in either line.
    The last three parameters widen that.

    :param formula: The new line, as numpy would write it, such as ``"X.T @ X @ w == X.T @ y"``.
    :param reason: A few words on why it follows, with any LaTeX between dollar signs.
    :param using: Equations, whose left sides are replaced wherever they appear in either line.
        One with a free index is assumed for every value of it.
    :param times: The invertible factor by which both sides, or a matrix's rows, were multiplied.
        For an inequality its sign must be known.
    :param dropping: A non-negative term that was left out of a scalar, which makes the step a ≥.
    """

    formula: str
    reason: str
    using: str | tuple[str, ...] = ()
    times: str = ""
    dropping: str = ""

    @property
    def rules(self) -> tuple[str, ...]:
        """The equations of ``using``, as a tuple even if there is only one."""
        return (self.using,) if isinstance(self.using, str) else self.using


def row_operation(formula: str, row: int, becomes: str, rows: int = 2) -> Step:
    """A step of elimination, such as row 1 becoming ``"R1 - 2*R2"``.

    :param formula: The matrix or the equation after the step.
    :param row: The row that changes, counted from 1.
    :param becomes: Its new value, as a linear combination of the old rows R1, R2 and so on.
    :param rows: How many rows the matrix has.
    :returns: A ``Step`` that has the operation as its reason, and is checked as a matrix product.
    """
    notation = {f"R{k}": scalar() for k in range(1, rows + 1)}
    shape_of(parse(becomes), notation)
    meaning = Meaning(notation)
    names = [meaning.of(name).scalar() for name in notation]
    combination = meaning.of(becomes).scalar()
    operation = sp.eye(rows)
    operation[row - 1, :] = sp.Matrix([combination]).jacobian(names)
    written = sp.latex(combination, order="lex" if row == 1 else "rev-lex").replace("frac", "tfrac")
    return Step(formula, rf"$R_{row} \leftarrow {written}$", times=str(operation.tolist()))


@dataclass(frozen=True, repr=False)
class Derivation:
    """A starting line and the steps from it. It cannot be shown without being checked.

    :param title: The heading, with any LaTeX between dollar signs.
    :param notation: A dict from each name in the formulas to what it is, such as ``vector("n")``.
    :param start: The first line: an expression, an equation or an inequality. It is taken as given.
    :param steps: The later lines, each of which is checked against the one before.
    :param assuming: Statements such as ``"invertible(X.T @ X)"``, ``"a != 0"`` and
        ``"lam[k] >= 0"``. One with a free index is assumed for every value of it.
    """

    title: str
    notation: Notation
    start: str
    steps: Sequence[Step]
    assuming: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        given: str | tuple[str, ...] = self.assuming
        if isinstance(given, str):  # As ("a > 0") is, without its comma.
            object.__setattr__(self, "assuming", (given,))

    def check(self) -> None:
        """Raise a ``DerivationError`` at the first step that does not follow."""
        for number in range(1, len(self.steps) + 1):
            self.check_step(number)

    def check_step(self, number: int) -> None:
        """Raise a ``DerivationError`` unless this step follows from the line before it.

        :param number: Which step, counted from 1, the line after the starting one.
        """
        if not 1 <= number <= len(self.steps):
            raise IndexError(f"the steps are numbered from 1 to {len(self.steps)}")
        step = self.steps[number - 1]
        before = self.start if number == 1 else self.steps[number - 2].formula
        try:
            refusal = self._refusal(before, step)
        except FormulaError as error:
            refusal = error.fault, str(error), None
        if refusal:
            fault, problem, counterexample = refusal
            message = f"{self.title}, step {number} ({step.reason}): {problem}"
            raise DerivationError(message, number, fault, counterexample)

    def _refusal(self, before: str, step: Step) -> tuple[Fault, str, Counterexample | None] | None:
        """The witness goes first: it is the cheaper, and no proof may overrule it."""
        options = step.rules, step.times, step.dropping
        claim = read_claim(self.notation, before, step.formula, self.assuming, *options)
        testimony = examine(claim)
        if found := testimony.counterexample:
            if testimony.undefined:
                return "undefined", f"{testimony.undefined} {found}".strip(), found
            return "false", f"{step.formula} does not follow from {before}: {found}", found
        if not testimony.met:
            return "untried", "no numbers were found that meet the assumptions", None
        try:
            if proves(claim):
                return None
            advice = "add a line"
        except UnprovedError as error:
            advice = f"{error}; add a line"
        if not testimony.agreed:
            return "untried", f"{step.formula} could be neither tried nor proved; {advice}", None
        return "unproved", f"{step.formula} is true wherever tried, but not proved; {advice}", None

    def present(self) -> Presentation:
        """Check every step, and then typeset the lines.

        :returns: A ``Presentation``, with the lines, their reasons, and how far the check goes.
        """
        self.check()
        read_claim(self.notation, self.start, self.start, self.assuming)  # It may have no steps.
        lines = [Line(step.formula, _link(step), step.reason) for step in self.steps]
        assumed = [*self.assuming, *(rule for step in self.steps for rule in step.rules)]
        unprinted = [text for step in self.steps for text in (step.times, step.dropping) if text]
        return present(self.title, self.notation, self.start, lines, assumed, unprinted)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.present().bundle()

    def __repr__(self) -> str:
        lines = (f"  {_link(step)} {step.formula}    ({step.reason})" for step in self.steps)
        return "\n".join([self.title, f"    {self.start}", *lines])


def _link(step: Step) -> str:
    if isinstance(parse(step.formula), ast.Compare):
        return "⇔"
    return "≥" if step.dropping else "→" if step.times else "="
