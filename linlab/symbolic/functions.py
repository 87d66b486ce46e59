"""Functions of real scalars, each refused unless its argument is known to be in its domain.

sympy works over the complex numbers, where √a² is a for every a. So no root, logarithm or
quotient is handed to it before this check.
"""

import math
from dataclasses import dataclass

import sympy as sp

from linlab.symbolic import limits, sums
from linlab.symbolic.errors import DomainError, UnprovedError
from linlab.symbolic.expansion import count_terms, expand, fraction
from linlab.symbolic.signs import (
    ANY,
    NON_NEGATIVE,
    NON_POSITIVE,
    NON_ZERO,
    POSITIVE,
    Fact,
    Mean,
    Signs,
    signs,
)


class Nudge(sp.Dummy):
    """The small change, of either sign, by which a derivative is taken."""


@dataclass(frozen=True)
class Functions:
    facts: tuple[Fact, ...] = ()

    def signs(self, value: sp.Expr) -> Signs:
        """Under a derivative only a strict sign counts, since only that survives a nudge."""
        count_terms(value)
        found = signs(_unmoved(value), self.facts)
        return ANY if 0 in found and value.has(Nudge) else found

    def reciprocal(self, value: sp.Expr) -> sp.Expr:
        if not self.signs(value) <= NON_ZERO:
            raise DomainError("the divisor is not known to differ from zero")
        return 1 / value

    def abs(self, value: sp.Expr) -> sp.Expr:
        found = self.signs(value)
        if found <= NON_NEGATIVE or found <= NON_POSITIVE:
            return value if found <= NON_NEGATIVE else -value
        if value.has(Nudge):
            if 0 in found:
                raise DomainError("it differentiates an absolute value that may be zero")
            return value * self.abs(_unmoved(value)) / _unmoved(value)
        factors = sp.Mul.make_args(value if value.is_Mul else sp.factor_terms(expand(value)))
        return sp.Mul(*map(self._magnitude, factors))

    def _magnitude(self, factor: sp.Expr) -> sp.Expr:
        found = self.signs(factor)
        if found <= NON_NEGATIVE or found <= NON_POSITIVE:
            return factor if found <= NON_NEGATIVE else -factor
        return sp.Abs(factor)

    def max(self, a: sp.Expr, b: sp.Expr) -> sp.Expr:
        return (a + b + self.abs(a - b)) / 2

    def min(self, a: sp.Expr, b: sp.Expr) -> sp.Expr:
        return (a + b - self.abs(a - b)) / 2

    def sqrt(self, value: sp.Expr) -> sp.Expr:
        return self.power(value, sp.S.Half)

    def power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        exponent = expand(exponent)
        _limit_exponent(exponent)
        count_terms(base)
        if exponent.is_integer and not exponent.has(Nudge):
            if not exponent.is_positive:
                self.reciprocal(base)
            result = base**exponent
        else:
            result = self._root(base, exponent)
        for power in result.atoms(sp.Pow):
            _limit_exponent(power.exp)
        count_terms(result)
        return result

    def _root(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        found = self.signs(base)
        if not found <= POSITIVE:
            if base.has(Nudge) or exponent.has(Nudge) or not self.signs(exponent) <= POSITIVE:
                raise DomainError("what is under the root or the power is not known to be positive")
            if not found <= NON_NEGATIVE:
                raise DomainError("what is under the root or the power may be negative")
        elif not exponent.is_Rational:
            return self.exp(exponent * self.log(base))
        # Each factor counts by its magnitude, since their product is not negative.
        result = sp.S.One
        for factor in sp.Mul.make_args(base):
            inner, power = factor.as_base_exp()
            whole = power.is_Integer or self.signs(inner) <= NON_NEGATIVE
            combined = expand(power * exponent) if whole else exponent
            _limit_exponent(combined)
            result *= self.abs(inner if whole else factor) ** combined
        return result

    def exp(self, value: sp.Expr) -> sp.Expr:
        if value.has(sp.log):  # sympy makes exp(k log x) into a power.
            value = expand(value)
            _limit_exponent(value)
        count_terms(value)
        limits.at_most(limits.EXP_CONSTANT, abs(_constant_term(value)), "a constant under exp")
        return sp.exp(value)

    def log(self, value: sp.Expr) -> sp.Expr:
        if not self.signs(value) <= POSITIVE:
            raise DomainError("the argument of the logarithm is not known to be positive")
        return self._log_of_magnitude(value)

    def _log_of_magnitude(self, value: sp.Expr, combine: bool = True) -> sp.Expr:
        """Split products, quotients and powers, so that equal logarithms look equal."""
        if value.is_Rational:
            primes = sp.factorrat(abs(value), limit=100)
            return sp.Add(*(power * sp.log(prime) for prime, power in primes.items()))
        if value.is_Mul:
            return sp.Add(*(self._log_of_magnitude(factor, combine) for factor in value.args))
        if isinstance(value, sp.exp):
            return value.args[0]
        if value.is_Pow:
            return value.exp * self._log_of_magnitude(value.base, combine)
        if value.is_Add and combine and not value.has(Nudge):
            top, bottom = map(sp.factor_terms, fraction(sums.unified(value)))
            return self._log_of_magnitude(top, False) - self._log_of_magnitude(bottom, False)
        return sp.log(self.abs(value))


def expectation(value: sp.Expr, random: list[sp.Symbol]) -> sp.Expr:
    """Only linearity is built in: the mean of each random product is a new unknown."""
    averaged = {x: sp.Symbol(f"~{x.name}", **x.assumptions0) for x in random}
    mean = sp.S.Zero
    for term in sp.Add.make_args(expand(value)):
        if not term.has(*random):
            mean += term
            continue
        fixed, varying = term.as_independent(*random, as_Add=False)
        if isinstance(varying, sp.Sum):
            mean += fixed * sp.Sum(expectation(varying.function, random), *varying.limits)
        elif varying.has(Nudge):
            raise UnprovedError("it differentiates inside an expectation")
        else:
            mean += fixed * Mean(varying.xreplace(averaged))
    return mean


def _unmoved(value: sp.Expr) -> sp.Expr:
    return value.xreplace(dict.fromkeys(value.atoms(Nudge), sp.S.Zero))


def _constant_term(value: sp.Expr) -> float:
    """sympy finds the sign of a constant by evaluating it, which for a tower would never end."""
    if value.is_number:
        return float(value)
    if value.is_Add or value.is_Mul:
        parts = [_constant_term(part) for part in value.args]
        return sum(parts) if value.is_Add else math.prod(parts)
    if value.is_Pow and value.exp.is_Integer and value.exp > 0:
        return math.prod([_constant_term(value.base)] * int(value.exp))
    return 0


def _limit_exponent(exponent: sp.Expr) -> None:
    for number in exponent.atoms(sp.Rational):
        limits.at_most(limits.EXPONENT, abs(number), "an exponent")
        limits.at_most(limits.EXPONENT**2, number.q, "the denominator of an exponent")
