"""A formula's value at given numbers, for the witness. Nothing here uses sympy.

The arithmetic has so many digits that a difference quotient serves as a derivative, and that
rounding cannot pass for a counterexample. A vector or a matrix is a numpy array of Decimals.
"""

import ast
import decimal
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np

from linlab.symbolic import limits
from linlab.symbolic.notation import Notation, bundled
from linlab.symbolic.syntax import loop_names, parse, subscripts

ARITHMETIC = decimal.Context(prec=120)
STEP = Decimal("1e-30")
NOISE = Decimal("1e-45")  # Anything smaller is zero.
CLEAR = Decimal("1e-20")  # Anything larger is not.
OUTCOMES = 3  # A random variable takes this many values, all equally likely.
_LARGEST = 1 / CLEAR
_KINK = Decimal("1e-8")
_ZERO, _ONE = Decimal(0), Decimal(1)


class Undefined(Exception):
    """The formula has no value at these numbers."""


class Inconclusive(Exception):
    """A number is too large, or too near to zero, for the arithmetic to be trusted."""


@dataclass(frozen=True)
class Point:
    notation: Notation
    sizes: Mapping[str, int]
    values: Mapping[str, Any]
    indices: Mapping[str, int]
    outcome: int = 0
    # A definition is worked out once, and not again for each term of a sum.
    definitions: dict[tuple[str, int], Any] = field(default_factory=dict)

    def length(self, size: int | str) -> int:
        return size if isinstance(size, int) else self.sizes[size]

    def moved(self, values: Mapping[str, Any]) -> "Point":
        return replace(self, values={**self.values, **values}, definitions={})

    def at(self, indices: Mapping[str, int], outcome: int | None = None) -> "Point":
        outcome = self.outcome if outcome is None else outcome
        indices = {**self.indices, **indices}
        return Point(self.notation, self.sizes, self.values, indices, outcome, self.definitions)

    def value(self, node: ast.expr) -> Any:
        """For a relation, its left side less its right."""
        value = self._value(node)
        if isinstance(value, np.ndarray):
            limits.spend(1 + value.size // 4)
            largest = max(map(abs, value.flat))
        else:
            limits.spend()
            largest = abs(value)
        if largest > _LARGEST:
            raise Inconclusive
        return value

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return self._quantity(name)
            case ast.BinOp(left, operator, right):
                return _operation(operator, self.value(left), self.value(right), node)
            case ast.Subscript(operand):
                return self.value(operand)[tuple(self.indices[i] for i in subscripts(node))]
            case ast.Constant(number):
                return Decimal(repr(number))
            case ast.UnaryOp(operator, operand):
                return self.value(operand) * (-1 if isinstance(operator, ast.USub) else 1)
            case ast.Compare(left, _, [right]):
                return self.value(left) - self.value(right)
            case ast.List(rows):
                return np.array([self.value(row) for row in rows])
            case ast.Attribute(operand):
                return self.value(operand).T
            case ast.ListComp(term, loops):
                return np.array(self._terms(term, loops))
            case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, loops)]):
                return sum(self._terms(term, loops))
            case ast.Call(ast.Name("E"), [term]):
                return sum(self.at({}, k).value(term) for k in range(OUTCOMES)) / OUTCOMES
            case ast.Call(ast.Name("grad" | "diff"), [function, variable]):
                return self._derivative(function, variable)
            case ast.Call(ast.Name(name), arguments):
                return _function(name, [self.value(argument) for argument in arguments], node)
        raise AssertionError(ast.dump(node))

    def _quantity(self, name: str) -> Any:
        if name not in self.notation:
            return Decimal(self.sizes[name])
        quantity = self.notation[name]
        if quantity.kind == "identity":
            return _diagonal([_ONE] * self.length(quantity.shape[0]))
        if quantity.kind == "defined":
            if (name, self.outcome) not in self.definitions:
                self.definitions[name, self.outcome] = self.value(parse(quantity.means))
            return self.definitions[name, self.outcome]
        value = self.values[name]
        return value[self.outcome] if quantity.kind == "random" else value[()]

    def _terms(self, term: ast.expr, loops: list[ast.comprehension]) -> list[Any]:
        ranges = {name: range(self.sizes[size]) for name, size in map(loop_names, loops)}
        choices = itertools.product(*ranges.values())
        return [self.at(dict(zip(ranges, at, strict=True))).value(term) for at in choices]

    def _derivative(self, function: ast.expr, variable: ast.expr) -> Any:
        if entries := bundled(ast.unparse(variable), self.notation):
            return np.array([self._derivative(function, entry) for entry in entries])
        name = ast.unparse(variable.value if isinstance(variable, ast.Subscript) else variable)
        chosen = subscripts(variable) if isinstance(variable, ast.Subscript) else []
        fixed = tuple(self.indices[i] for i in chosen)
        middle = self.value(function)
        slopes = np.empty(self.values[name].shape[len(fixed) :], dtype=object)
        for at in np.ndindex(slopes.shape):
            quotients = []
            for step in (STEP, -STEP):
                nudged = self.values[name].copy()
                nudged[fixed + at] += step
                quotients.append((self.moved({name: nudged}).value(function) - middle) / step)
            slopes[at] = sum(quotients) / 2
            if abs(quotients[0] - quotients[1]) > _KINK * (1 + abs(slopes[at])):
                raise Undefined(f"{ast.unparse(function)} has no derivative")
        return slopes[()]


def sign(number: Decimal) -> int:
    if NOISE < abs(number) < CLEAR:
        raise Inconclusive
    return (number > NOISE) - (number < -NOISE)


def _operation(operator: ast.operator, a: Any, b: Any, node: ast.expr) -> Any:
    match operator:
        case ast.Add():
            return a + b
        case ast.Sub():
            return a - b
        case ast.Mult():
            return a * b
        case ast.MatMult():
            limits.spend(a.size * b.size // (4 * len(b)))
            return a @ b
        case ast.Div():
            return a * inverse(b, node)
    return _power(a, b, node)


def _power(base: Decimal, exponent: Decimal, node: ast.expr) -> Decimal:
    if abs(exponent) > limits.EXPONENT:
        raise Inconclusive
    if exponent <= 0:
        reciprocal = inverse(base, node)
        return _power(reciprocal, -exponent, node) if exponent else _ONE
    if exponent != exponent.to_integral_value():
        if abs(exponent - exponent.to_integral_value()) < CLEAR:
            raise Inconclusive
        return _exp(exponent * _log(base, node)) if base else _ZERO
    result = base ** int(exponent)
    if abs(base) > _KINK and abs(result) < CLEAR:
        raise Inconclusive
    return result


def _exp(number: Decimal) -> Decimal:
    limits.spend(20)
    if abs(number) > 40:
        raise Inconclusive
    return number.exp()


def _log(number: Decimal, node: ast.expr) -> Decimal:
    limits.spend(40)
    if number and abs(number) < NOISE:
        raise Inconclusive
    if number <= 0:
        raise Undefined(f"{ast.unparse(node)} has no value")
    return number.ln()


def _function(name: str, arguments: list[Any], node: ast.expr) -> Any:
    a, b = arguments[0], arguments[-1]
    match name:
        case "group":
            return a
        case "dot" | "inner":
            return a @ b
        case "norm":
            limits.spend(5)
            return (a @ a).sqrt()
        case "norm1":
            return sum(map(abs, a))
        case "abs":
            return abs(a)
        case "max":
            return max(a, b)
        case "min":
            return min(a, b)
        case "exp":
            return _exp(a)
        case "log":
            return _log(a, node)
        case "sqrt":
            if a < -NOISE:
                raise Undefined(f"{ast.unparse(node)} has no value")
            return max(a, _ZERO).sqrt()
        case "diag":
            return _diagonal(a)
        case "beside":
            return np.hstack(arguments)
    return inverse(a, node)


def _diagonal(entries: Any) -> np.ndarray:
    square = np.full((len(entries), len(entries)), _ZERO, dtype=object)
    np.fill_diagonal(square, entries)
    return square


def inverse(value: Any, node: ast.expr) -> Any:
    """Of a scalar, or of a matrix by Gauss–Jordan elimination."""
    if not isinstance(value, np.ndarray):
        if not value:
            raise Undefined(f"{ast.unparse(node)} has no value")
        if abs(value) < CLEAR:
            raise Inconclusive
        return 1 / value
    size = len(value)
    limits.spend(size**3)
    rows = np.hstack([value, _diagonal([_ONE] * size)])
    for k in range(size):
        pivot = k + int(np.argmax(abs(rows[k:, k])))
        rows[[k, pivot]] = rows[[pivot, k]]
        scaled = rows[k] * inverse(rows[k, k], node)
        rows = rows - np.outer(rows[:, k], scaled)
        rows[k] = scaled
    return rows[:, size:]
