"""Decide whether an expression with sums of symbolic length is zero.

sympy's ``simplify`` is defeated by renamed indices, swapped sums and squared sums. Here products
are multiplied out, each term is split into sums that share no index, and each of those gets one
standard naming. Equal sums then look equal, and sympy's ordinary algebra can finish the job.
"""

import math
from itertools import permutations, product

import sympy as sp

from linlab.symbolic import limits
from linlab.symbolic.expansion import count_terms, expand, fraction

Ranges = dict[sp.Symbol, sp.Expr]  # Each index runs from 1 to its size.
Term = tuple[Ranges, sp.Expr]


def new_index() -> sp.Dummy:
    return sp.Dummy("i", integer=True, positive=True)


def is_index(symbol: sp.Symbol) -> bool:
    """Of the whole numbers, only a size has a plain name."""
    return bool(symbol.is_integer) and (isinstance(symbol, sp.Dummy) or symbol.name[0] in "#@")


def is_zero(expression: sp.Expr) -> bool:
    """True only if the expression is zero for all values and all sizes."""
    standard = simplest(expression)
    return standard == 0 or _cancels(standard) or _cancels_under_one_sum(standard)


def simplest(expression: sp.Expr) -> sp.Expr:
    """Multiplied out, with each sum in its standard form."""
    expression = sp.sympify(expression)
    count_terms(expression)
    return _standard_form(expression, depth=0)


def unified(expression: sp.Expr) -> sp.Expr:
    """With one spelling for equal sums, and no standard names, which a later sum could capture."""
    found = sorted(expression.atoms(sp.Sum), key=sp.default_sort_key)
    if len(found) < 2:
        return expression
    first: dict[sp.Expr, sp.Expr] = {}
    return expression.xreplace({total: first.setdefault(simplest(total), total) for total in found})


def ratios(a: sp.Expr, b: sp.Expr) -> list[sp.Expr]:
    """The numbers c for which some term of a cancels in a − c b."""
    first, second = (simplest(each).as_coefficients_dict() for each in (a, b))
    shared = sorted(first.keys() & second.keys(), key=sp.default_sort_key)
    return list(dict.fromkeys(first[t] / second[t] for t in shared if first[t] and second[t]))


def _cancels(expression: sp.Expr) -> bool:
    algebraic = expression.xreplace({s: sp.Dummy() for s in expression.atoms(sp.Sum)})
    return bool(fraction(algebraic)[0] == 0)


def _cancels_under_one_sum(standard: sp.Expr) -> bool:
    """Fractions that were summed one by one may cancel only over a common denominator."""
    summands: dict[tuple[sp.Tuple, ...], sp.Expr] = {}
    outside = sp.S.Zero
    for term in sp.Add.make_args(standard):
        found = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.Sum)]
        if len(found) == 1:
            ranges = found[0].limits
            summands[ranges] = summands.get(ranges, 0) + term / found[0] * found[0].function
        else:
            outside += term
    if not summands:
        return False
    first = next(iter(summands))
    summands[first] += outside / sp.Mul(*(size for _, _, size in first))
    return all(map(_cancels, summands.values()))


def _standard_form(expression: sp.Basic, depth: int) -> sp.Expr:
    return sp.Add(*(_standard_term(*term, depth) for term in _terms(expression)))


def _terms(expression: sp.Expr) -> list[Term]:
    """Multiply out, moving every sum to the front of its term under an index of its own."""
    if not expression.has(sp.Sum):
        return [({}, term) for term in sp.Add.make_args(expand(expression))]
    if expression.is_Add:
        return [term for part in expression.args for term in _terms(part)]
    if isinstance(expression, sp.Sum):
        fresh = {old: new_index() for old in expression.variables}
        ranges = {fresh[old]: size for old, _, size in expression.limits}
        inner = _terms(expression.function.xreplace(fresh))
        return [({**ranges, **more}, body) for more, body in inner]
    if expression.is_Mul:
        return _product(expression.args)
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return _product((expression.base,) * int(expression.exp))
    return [({}, expression)]


def _product(factors: tuple[sp.Expr, ...]) -> list[Term]:
    choices = [_terms(factor) for factor in factors]
    count = math.prod(map(len, choices))
    limits.at_most(limits.TERMS, count, "the terms in a line, multiplied out,")
    limits.spend(count * len(factors))
    return [
        (
            {i: size for ranges, _ in choice for i, size in ranges.items()},
            sp.Mul(*(body for _, body in choice)),
        )
        for choice in product(*choices)
    ]


def _standard_term(ranges: Ranges, body: sp.Expr, depth: int) -> sp.Expr:
    ranges, body = _without_deltas(ranges, body)
    groups: list[tuple[set[sp.Symbol], sp.Expr]] = [({i}, sp.S.One) for i in ranges]
    for factor in sp.Mul.make_args(body):
        indices = factor.free_symbols & ranges.keys()
        linked = [group for group in groups if group[0] & indices]
        groups = [group for group in groups if not group[0] & indices]
        merged = indices.union(*(group[0] for group in linked))
        groups.append((merged, sp.Mul(factor, *(group[1] for group in linked))))
    return sp.Mul(
        *(_standard_sum({i: ranges[i] for i in own}, part, depth) for own, part in groups)
    )


def _without_deltas(ranges: Ranges, body: sp.Expr) -> Term:
    """A sum over i with the factor δ(i, k) is its single term i = k."""
    for factor in sp.Mul.make_args(body):
        if isinstance(factor, sp.KroneckerDelta):
            for i, k in permutations(factor.args):
                if i in ranges:
                    others = {j: size for j, size in ranges.items() if j != i}
                    return _without_deltas(others, body.xreplace({i: k}))
    return ranges, body


def _standard_sum(ranges: Ranges, body: sp.Expr, depth: int) -> sp.Expr:
    if not ranges:
        return _standard_inside(body, depth)
    if body == 1:
        return sp.Mul(*ranges.values())
    limits.at_most(limits.LINKED_SUMS, len(ranges), "the sums that one product links")
    limits.spend(5 * len(ranges) * math.factorial(len(ranges)))
    names = [sp.Symbol(f"#{depth + k}", integer=True, positive=True) for k in range(len(ranges))]
    candidates = []
    for order in permutations(ranges):
        renamed = body.xreplace(dict(zip(order, names, strict=True)))
        bounds = [(name, 1, ranges[i]) for name, i in zip(names, order, strict=True)]
        candidates.append((_standard_inside(renamed, depth + len(names)), sp.Tuple(*bounds)))
    summand, bounds = min(candidates, key=sp.default_sort_key)
    return sp.Sum(summand, *bounds)


def _standard_inside(body: sp.Expr, depth: int) -> sp.Expr:
    """Standardise the sums that sit inside a root, a denominator or a function."""

    def standard(factor: sp.Expr) -> sp.Expr:
        if isinstance(factor, sp.Sum):  # Two roots of it have met.
            return _standard_form(factor, depth)
        return factor.func(*(_standard_form(argument, depth) for argument in factor.args))

    return sp.Mul(*(standard(f) if f.has(sp.Sum) else f for f in sp.Mul.make_args(body)))
