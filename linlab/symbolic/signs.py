"""Which signs an expression can have, given its form and the assumptions."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import sympy as sp

from linlab.symbolic import limits, sums
from linlab.symbolic.expansion import expand, fraction

Signs = frozenset[int]
ANY = frozenset({-1, 0, 1})
POSITIVE, NEGATIVE = frozenset({1}), frozenset({-1})
NON_NEGATIVE, NON_POSITIVE, NON_ZERO = ANY - NEGATIVE, ANY - POSITIVE, POSITIVE | NEGATIVE


class Mean(sp.Function):
    """An expectation. Its argument stays in sight, so that nothing that it depends on is hidden."""

    is_real = True


@dataclass(frozen=True)
class Fact:
    """The expression has one of these signs, for every value of the indices."""

    expression: sp.Expr
    signs: Signs
    indices: tuple[sp.Symbol, ...] = ()

    def instances(self, query: sp.Expr) -> Iterator[sp.Expr]:
        if self.expression.has(sp.KroneckerDelta):  # δ does not say which size it is about.
            return
        candidates = sorted(filter(sums.is_index, query.free_symbols), key=sp.default_sort_key)
        for chosen in itertools.product(candidates, repeat=len(self.indices)):
            yield self.expression.xreplace(dict(zip(self.indices, chosen, strict=True)))


def signs(value: sp.Expr, facts: tuple[Fact, ...]) -> Signs:
    """Every sign that has not been ruled out. The value must be real."""
    found = _signs(value, facts)
    if not _settled(found) and value.is_Mul and value.has(sp.Add):
        found &= functools.reduce(_product, (signs(part, facts) for part in value.args))
    if not _settled(found) and value.is_Pow and value.exp == -1:
        found &= signs(value.base, facts)
    if not _settled(found) and value.has(sp.Add):
        top, bottom = fraction(sums.unified(value))
        found &= _product(_signs(top, facts), _signs(bottom, facts) - {0})
    if not _settled(found) and value.is_Add and value.is_polynomial():
        found &= _as_quadratic(expand(value), facts)
    return found


def _settled(found: Signs) -> bool:
    return len(found) <= 1


def _signs(value: sp.Expr, facts: tuple[Fact, ...]) -> Signs:
    limits.spend()
    found = _by_form(value, facts)
    for fact in facts:
        if _settled(found):
            break
        for known in fact.instances(value):
            # The value is a multiple of what is known, plus a rest whose sign its form may show.
            for ratio in sums.ratios(value, known):
                rest = sums.simplest(value - ratio * known)
                multiple = _product(_by_form(ratio, ()), fact.signs)
                found &= _sum(multiple, _by_form(rest, ()))
    return found


def _by_form(value: sp.Expr, facts: tuple[Fact, ...]) -> Signs:
    if value.is_Rational:
        return frozenset({int(sp.sign(value))})
    if value.is_Symbol:
        if value.is_positive or value.is_negative:
            return POSITIVE if value.is_positive else NEGATIVE
        return NON_NEGATIVE if value.is_nonnegative else ANY
    if value.is_Mul:
        return functools.reduce(_product, (_signs(part, facts) for part in value.args))
    if value.is_Add:
        found = functools.reduce(_sum, (_signs(part, facts) for part in value.args))
        return _with_magnitude(value, facts) if found == ANY else found
    if value.is_Pow:
        base = _signs(value.base, facts)
        if value.exp.is_negative:
            base -= {0}
        if value.exp.is_even:
            return frozenset(map(abs, base))
        return base if value.exp.is_odd or base <= NON_NEGATIVE else base | POSITIVE
    if isinstance(value, sp.exp) or value is sp.E:
        return POSITIVE
    if isinstance(value, sp.log):
        return _signs(value.args[0] - 1, facts)
    if isinstance(value, sp.Abs):
        return frozenset(map(abs, _signs(value.args[0], facts)))
    if isinstance(value, sp.Sum | Mean):  # No size is zero, so no sum is empty.
        term = _signs(value.args[0], facts if isinstance(value, sp.Sum) else ())
        return _sum(term, term)
    return NON_NEGATIVE if isinstance(value, sp.KroneckerDelta) else ANY


def _with_magnitude(value: sp.Expr, facts: tuple[Fact, ...]) -> Signs:
    """|u| is at least u and at least −u, which is how a maximum gets its sign."""
    for term in value.args:
        weight, magnitude = term.as_coeff_Mul()
        if isinstance(magnitude, sp.Abs):
            side = POSITIVE if weight > 0 else NEGATIVE
            for direction in (1, -1):
                bound = _signs(expand(value - term + direction * weight * magnitude.args[0]), facts)
                if bound <= side | {0}:
                    return bound | side
    return ANY


def _as_quadratic(value: sp.Expr, facts: tuple[Fact, ...]) -> Signs:
    """Complete the square in one unknown."""
    for x in sorted(value.free_symbols, key=sp.default_sort_key):
        a, b, c = (value.coeff(x, power) for power in (2, 1, 0))
        if a.is_Rational and a and b != 0 and expand(value - a * x**2 - b * x - c) == 0:
            square = NON_NEGATIVE if a > 0 else NON_POSITIVE
            return _sum(square, _signs(expand(c - b**2 / (4 * a)), facts))
    return ANY


def _product(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


def _sum(a: Signs, b: Signs) -> Signs:
    if any(x * y < 0 for x in a for y in b):
        return ANY
    return frozenset(x or y for x in a for y in b)
