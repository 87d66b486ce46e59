"""What one step claims, parsed and found to make sense. The proof and the witness start here."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from linlab.symbolic.errors import FormulaError
from linlab.symbolic.notation import Notation
from linlab.symbolic.shapes import is_expression, is_written_zero, shape_of
from linlab.symbolic.syntax import parse


@dataclass(frozen=True)
class Claim:
    """Two statements are equivalent; or ``old = new``, ``old ≥ new`` or ``times old = new``."""

    notation: Notation
    old: ast.expr
    new: ast.expr
    assumed: tuple[ast.expr, ...]
    times: ast.expr | None
    dropping: ast.expr | None


def read_claim(
    notation: Notation,
    before: str,
    after: str,
    assuming: Sequence[str] = (),
    using: Sequence[str] = (),
    times: str = "",
    dropping: str = "",
) -> Claim:
    old, new = _line(before), _line(after)
    shape, new_shape = shape_of(old, notation), shape_of(new, notation)
    statement = isinstance(old, ast.Compare)
    if statement != isinstance(new, ast.Compare):
        raise FormulaError("one line is a statement and the other is an expression")
    if not statement and shape != new_shape and not any(map(is_written_zero, (old, new))):
        raise FormulaError(f"the shapes {shape} and {new_shape} of the two lines differ")
    factor, dropped = (_expression(text) if text else None for text in (times, dropping))
    if dropped and (statement or factor or shape or new_shape or shape_of(dropped, notation)):
        raise FormulaError("dropping is only for a scalar expression, and not with times")
    if factor:
        if not statement and len(shape) != 2:
            raise FormulaError("times is only for a statement, or for the rows of a matrix")
        if shape_of(factor, notation) not in ((), shape[:1] * 2):
            raise FormulaError(f"{times} must be a scalar, or a square matrix that fits the line")
    for rule in using:
        if not is_equation(parse(rule)):
            raise FormulaError(f"{rule} is not an equation")
    assumed = tuple(map(parse, [*assuming, *using]))
    for assumption in assumed:
        if is_expression(assumption):
            raise FormulaError(f"{ast.unparse(assumption)} is not a statement, to be assumed")
        shape_of(assumption, notation, assumed=True)
    return Claim(notation, old, new, assumed, factor, dropped)


def is_equation(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq)


def _line(formula: str) -> ast.expr:
    match tree := parse(formula):
        case ast.Compare(_, [ast.NotEq()]) | ast.Call(ast.Name("invertible")):
            raise FormulaError(f"{formula} can be assumed, but cannot be a line")
    return tree


def _expression(formula: str) -> ast.expr:
    if not is_expression(tree := parse(formula)):
        raise FormulaError(f"{formula} is not an expression")
    return tree
