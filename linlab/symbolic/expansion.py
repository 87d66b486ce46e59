"""Multiply out, but only after counting the terms that it will make."""

import math

import sympy as sp

from linlab.symbolic import limits

_TERM = 5  # The work of making one term, against that of visiting one node.


def expand(expression: sp.Expr) -> sp.Expr:
    limits.spend(_TERM * count_terms(expression))
    # Sums are kept whole, or sympy would make the exponential of one into a product.
    hidden = {total: sp.Dummy(real=True) for total in expression.atoms(sp.Sum)}
    expanded = sp.expand(expression.xreplace(hidden), log=False)
    return expanded.xreplace({name: total for total, name in hidden.items()})


def count_terms(expression: sp.Basic) -> int:
    """At least as many as multiplying out gives. Raises if any part has too many."""
    limits.spend()
    if isinstance(expression, sp.Rational):
        bits = max(abs(expression.p), expression.q).bit_length()
        limits.at_most(limits.COMPUTED_DIGITS, bits * math.log10(2), "the digits in a result")
    if isinstance(expression, sp.Sum):
        return count_terms(expression.function)
    counts = [count_terms(part) for part in expression.args]
    if expression.is_Add:
        count = sum(counts)
    elif expression.is_Mul:
        count = math.prod(counts)
    elif isinstance(expression, sp.Pow):
        power = math.ceil(abs(expression.exp.as_coeff_Add()[0]))
        count = math.comb(counts[0] + power - 1, counts[0] - 1)
    else:
        count = 1
        limits.spend(_TERM * (sum(counts) - len(counts)))
    limits.at_most(limits.TERMS, count, "the terms in a line, multiplied out,")
    return count


def fraction(expression: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """The numerator, multiplied out, and the denominator."""
    expanded = expand(expression)
    denominators = {term.as_numer_denom()[1] for term in sp.Add.make_args(expanded)}
    limits.spend(len(denominators) ** 2)
    top, bottom = expanded.as_numer_denom()
    return expand(top), bottom
