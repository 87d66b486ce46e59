"""The symbolic route: prove a step for all values and all sizes."""

import ast
import contextlib
from collections.abc import Iterator

import sympy as sp

from linlab.symbolic import limits, sums, tensors
from linlab.symbolic.claim import Claim, is_equation
from linlab.symbolic.equations import reduced
from linlab.symbolic.errors import DomainError, TooLargeError, UnprovedError
from linlab.symbolic.inverses import vanishes
from linlab.symbolic.meaning import Meaning
from linlab.symbolic.signs import ANY, NEGATIVE, NON_NEGATIVE, POSITIVE
from linlab.symbolic.tensors import Tensor

_KINDS = {ast.Eq: "=", ast.LtE: "≤", ast.GtE: "≤", ast.Lt: "<", ast.Gt: "<"}


def proves(claim: Claim) -> bool:
    """True only if the claim holds. Raises if a line is not known to have a value."""
    assuming = tuple(ast.unparse(each) for each in claim.assumed if not is_equation(each))
    rules = tuple(ast.unparse(each) for each in claim.assumed if is_equation(each))
    with limits.budget(limits.PROOF_WORK):
        meaning = Meaning(claim.notation, assuming, rules)
        if isinstance(claim.old, ast.Compare) and isinstance(claim.new, ast.Compare):
            return _equivalent(meaning, claim.old, claim.new, claim.times)
        old, new = meaning.of(claim.old), meaning.of(claim.new)
        if claim.dropping:
            dropped = meaning.of(claim.dropping)
            if not meaning.functions.signs(dropped.scalar()) <= NON_NEGATIVE:
                raise UnprovedError(f"{ast.unparse(claim.dropping)} is not evidently non-negative")
            new = tensors.add(new, dropped)
        if claim.times:
            old = _multiplied(meaning, meaning.of(claim.times), old)
        return _is_zero(meaning, tensors.add(old, new, -1))


def _is_zero(meaning: Meaning, difference: Tensor) -> bool:
    if vanishes(difference):
        return True
    entries = (reduced(entry, meaning.equations) for entry in difference.entries())
    return bool(meaning.rules) and all(map(sums.is_zero, entries))


def _equivalent(
    meaning: Meaning, old: ast.Compare, new: ast.Compare, times: ast.expr | None
) -> bool:
    """With all terms on one side, one line must be an invertible multiple of the other."""
    before, after = (tensors.add(*_sides(meaning, line), -1) for line in (old, new))
    kind, new_kind = (_KINDS[type(line.ops[0])] for line in (old, new))
    if kind != new_kind or before.shape != after.shape:
        return False
    if times:
        return _is_multiple(meaning, meaning.of(times), before, after, kind)
    one = tensors.constant(sp.S.One)
    if _is_multiple(meaning, one, before, after, kind):
        return True
    with contextlib.suppress(TooLargeError):  # The lines were small enough; the search is not.
        for factor in _likely_factors(meaning, old, new):
            if _is_multiple(meaning, factor, before, after, kind):
                return True
        for line, other in ((old, after), (new, before)):
            for image in _increasing_images(meaning, line):
                if _is_multiple(meaning, one, image, other, kind):
                    return True
    return False


def _increasing_images(meaning: Meaning, line: ast.Compare) -> Iterator[Tensor]:
    """The line on one side, after a strictly increasing function of both."""
    left, right = _sides(meaning, line)
    if left.shape or right.shape:
        return
    a, b, functions = left.scalar(), right.scalar(), meaning.functions
    if functions.signs(a) | functions.signs(b) <= NON_NEGATIVE:
        yield tensors.constant(a**2 - b**2)
    if a.has(sp.log) or b.has(sp.log):
        yield tensors.constant(functions.exp(a) - functions.exp(b))


def _is_multiple(
    meaning: Meaning, factor: Tensor, before: Tensor, after: Tensor, kind: str
) -> bool:
    """Whether the factor takes one to the other, but for a number that keeps the relation."""
    if factor.inverse_of:  # It is the same, and simpler, to multiply the other by the matrix.
        factor, before, after = factor.inverse_of, after, before
    multiplied = _multiplied(meaning, factor, before)
    if kind != "=":
        signs = ANY if factor.shape else meaning.functions.signs(factor.scalar())
        if signs not in (POSITIVE, NEGATIVE):
            return False
        multiplied = tensors.scale(tensors.constant(sp.Integer(*signs)), multiplied)
    return any(
        _is_zero(meaning, tensors.combination([(sp.S.One, multiplied), (-ratio, after)]))
        for ratio in _ratios(multiplied, after)
        if kind == "=" or ratio > 0
    )


def _sides(meaning: Meaning, line: ast.Compare) -> tuple[Tensor, Tensor]:
    """The smaller first."""
    left, right = meaning.of(line.left), meaning.of(line.comparators[0])
    return (right, left) if isinstance(line.ops[0], ast.Gt | ast.GtE) else (left, right)


def _multiplied(meaning: Meaning, factor: Tensor, value: Tensor) -> Tensor:
    meaning.inverse(factor)  # Raises unless the step can be undone.
    return tensors.matmul(factor, value) if factor.shape else tensors.scale(factor, value)


def _ratios(a: Tensor, b: Tensor) -> list[sp.Expr]:
    at = [0 if isinstance(size, int) else sums.new_index() for size in a.shape]
    return list(dict.fromkeys([*sums.ratios(a.entry(*at), b.entry(*at)), sp.S.One, -sp.S.One]))


def _likely_factors(meaning: Meaning, old: ast.Compare, new: ast.Compare) -> Iterator[Tensor]:
    """Each written factor or divisor that is invertible, and its inverse."""
    sides = [old.left, *old.comparators, new.left, *new.comparators]
    rows = tensors.add(meaning.of(sides[0]), meaning.of(sides[1])).shape[:1]
    inverts = any(meaning.of(side).has_inverse for side in sides[2:])
    written = {ast.unparse(node): node for side in sides for node in _factors(side)}
    for factor in map(meaning.of, written.values()):
        if factor.shape not in ((), rows * 2) or (not factor.shape and factor.scalar().is_Rational):
            continue
        try:
            inverse = meaning.inverse(factor)
        except (DomainError, UnprovedError):
            continue
        # Of the two ways round, the one that clears an inverse is the likelier and the cheaper.
        clears = bool(factor.inverse_of) == inverts
        yield from (factor, inverse) if clears else (inverse, factor)


def _factors(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BinOp(left, ast.Mult() | ast.Div() | ast.MatMult(), right):
            yield from (left, right, *_factors(left), *_factors(right))
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            yield from (*_factors(left), *_factors(right))
        case ast.UnaryOp(_, operand):
            yield from _factors(operand)
