"""A derivation, and the check of each of its steps against the line before."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from linlab.symbolic import tensors
from linlab.symbolic.meaning import Meaning
from linlab.symbolic.notation import FormulaError, Notation, parse
from linlab.symbolic.presentation import Line, Presentation, present
from linlab.symbolic.tensors import Tensor


class DerivationError(ValueError):
    """A step does not follow. ``step`` counts from 1, the line after the starting one.

    :param message: Which derivation and which step, and what is wrong with it.
    :param step: The step's number, as ``check_step`` takes it.
    """

    def __init__(self, message: str, step: int) -> None:
        super().__init__(message)
        self.step = step


@dataclass(frozen=True)
class Step:
    """One line, and the reason printed beside it.

    An expression must equal the one before. An equation or inequality must be the one before with
    terms moved across. The last three parameters widen that.

    :param formula: The new line, as numpy would write it, such as ``"X.T @ X @ w == X.T @ y"``.
    :param reason: A few words on why it follows, with any LaTeX between dollar signs.
    :param using: Equations, whose left sides are replaced wherever they are written in either line.
    :param times: The invertible factor by which both sides, or a matrix's rows, were multiplied.
        For an inequality it must be positive.
    :param dropping: A non-negative term that was left out, which makes the step a ≥.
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
    names = sp.symbols(f"R1:{rows + 1}")
    combination = sp.sympify(becomes)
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
    :param assuming: Statements such as ``"invertible(X.T @ X)"`` and ``"a != 0"``.
    """

    title: str
    notation: Notation
    start: str
    steps: Sequence[Step]
    assuming: tuple[str, ...] = ()

    def check(self) -> None:
        """Raise a ``DerivationError`` at the first step that does not follow."""
        for number in range(1, len(self.steps) + 1):
            self.check_step(number)

    def check_step(self, number: int) -> None:
        """Raise a ``DerivationError`` unless this step follows from the line before it.

        :param number: Which step, counted from 1, the line after the starting one.
        """
        step = self.steps[number - 1]
        before = self.start if number == 1 else self.steps[number - 2].formula
        try:
            if _follows(Meaning(self.notation, self.assuming, step.rules), before, step):
                return
            problem = f"{step.formula} does not follow from {before}"
        except FormulaError as error:
            problem = str(error)
        raise DerivationError(f"{self.title}, step {number} ({step.reason}): {problem}", number)

    def present(self) -> Presentation:
        """Check every step, and then typeset the lines.

        :returns: A ``Presentation``, with the lines, their reasons, and how far the check goes.
        """
        self.check()
        lines = [Line(step.formula, _link(step), step.reason) for step in self.steps]
        assumed = [*self.assuming, *(rule for step in self.steps for rule in step.rules)]
        return present(self.title, self.notation, self.start, lines, assumed)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return self.present().bundle()

    def __repr__(self) -> str:
        lines = (f"  {_link(step)} {step.formula}    ({step.reason})" for step in self.steps)
        return "\n".join([self.title, f"    {self.start}", *lines])


def _link(step: Step) -> str:
    if isinstance(parse(step.formula), ast.Compare):
        return "⇔"
    return "≥" if step.dropping else "→" if step.times else "="


def _follows(meaning: Meaning, before: str, step: Step) -> bool:
    old, new = parse(before), parse(step.formula)
    if isinstance(old, ast.Compare) and isinstance(new, ast.Compare):
        return _same_statement(meaning, old, new, step.times)
    value = meaning.of(new)
    if step.dropping:
        if not _is_non_negative(meaning, parse(step.dropping)):
            raise FormulaError(f"{step.dropping} is not evidently non-negative")
        value = tensors.add(value, meaning.of(step.dropping))
    return tensors.equal(_multiplied(meaning, step.times, meaning.of(old)), value)


def _same_statement(meaning: Meaning, old: ast.Compare, new: ast.Compare, times: str) -> bool:
    if len(old.ops) != 1 or len(new.ops) != 1:
        raise FormulaError("a line may have only one relation")
    old_sides, new_sides = ([*map(meaning.of, _smaller_first(line))] for line in (old, new))
    equation = isinstance(old.ops[0], ast.Eq)
    if equation != isinstance(new.ops[0], ast.Eq):
        raise FormulaError("one line is an equation and the other is not")
    if times and not equation and not meaning.of(times).scalar().is_positive:
        raise FormulaError("an inequality may be multiplied only by a positive number")
    left, right = (_multiplied(meaning, times, side) for side in old_sides)
    return tensors.equal(tensors.add(left, right, -1), tensors.add(new_sides[0], new_sides[1], -1))


def _smaller_first(line: ast.Compare) -> tuple[ast.expr, ast.expr]:
    match line.ops[0]:
        case ast.Eq() | ast.LtE():
            return line.left, line.comparators[0]
        case ast.GtE():
            return line.comparators[0], line.left
    raise FormulaError("a line's relation must be ==, <= or >=")


def _multiplied(meaning: Meaning, times: str, value: Tensor) -> Tensor:
    if not times or value is tensors.ZERO:
        return value
    factor = meaning.of(times)
    meaning.inverse(factor)  # Raises unless the step can be undone.
    return tensors.matmul(factor, value) if factor.shape else tensors.scale(factor, value)


def _is_non_negative(meaning: Meaning, node: ast.expr) -> bool:
    match node:
        case ast.BinOp(_, ast.Pow(), ast.Constant(2)) | ast.Call(ast.Name("norm" | "norm1")):
            return True
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            return _is_non_negative(meaning, left) and _is_non_negative(meaning, right)
    return bool(meaning.of(node).scalar().is_nonnegative)
