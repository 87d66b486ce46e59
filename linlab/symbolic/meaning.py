"""What a formula means: from its tree to sympy expressions for its entries."""

import ast
import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from linlab.symbolic import limits, signs, sums, tensors
from linlab.symbolic.equations import Equation, entrywise
from linlab.symbolic.errors import DomainError, FormulaError, UnprovedError
from linlab.symbolic.expansion import count_terms
from linlab.symbolic.functions import Functions, Nudge, expectation
from linlab.symbolic.inverses import Inverses, determinant
from linlab.symbolic.notation import Notation, Size, bundled, sizes_in
from linlab.symbolic.signs import Fact
from linlab.symbolic.syntax import FUNCTION_NAMES, free_indices, loop_names, parse, subscripts
from linlab.symbolic.tensors import Tensor, constant

_SIGNS = {
    ast.NotEq: signs.NON_ZERO,
    ast.Gt: signs.POSITIVE,
    ast.GtE: signs.NON_NEGATIVE,
    ast.Lt: signs.NEGATIVE,
    ast.LtE: signs.NON_POSITIVE,
}


@dataclass(frozen=True)
class Meaning:
    """Reads formulas in a notation.

    ``assuming`` gives signs, and says what is invertible. Each of the ``rules`` is an equation
    whose left side is replaced by its right side wherever it is written. Both hold for every value
    of their indices.
    """

    notation: Notation
    assuming: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    indices: Mapping[str, tuple[sp.Expr, Size]] = field(default_factory=dict)
    overrides: Mapping[str, Tensor] = field(default_factory=dict)
    known: Inverses | None = None  # What the assumptions come to, once they have been read.

    @functools.cached_property
    def _inverses(self) -> Inverses:
        if self.known:
            return self.known
        names = [name for name, quantity in self.notation.items() if quantity.kind == "random"]
        known = Inverses(Functions(), (), tuple(map(self._symbol, names)))
        # The short ones come first, since a long one may need them to have a value.
        for assumption in map(parse, sorted(self.assuming, key=len)):
            known = Meaning(self.notation, known=known)._with(assumption)
        return known

    @property
    def functions(self) -> Functions:
        return self._inverses.functions

    @functools.cached_property
    def equations(self) -> list[Equation]:
        """The rules, entry by entry."""
        plain = self._but(rules=())
        found: list[Equation] = []
        for rule in map(parse, self.rules):
            assert isinstance(rule, ast.Compare)
            with contextlib.suppress(DomainError, UnprovedError):
                found += entrywise(plain.of(rule.left), plain.of(rule.comparators[0]))
        return found

    def _but(self, **changes: Any) -> "Meaning":
        return replace(self, known=self._inverses, **changes)

    def _with(self, assumption: ast.expr) -> Inverses:
        """What is known once this is assumed too."""
        known, facts = self._inverses, []
        free = tuple(self._index(name)[0] for name in free_indices(assumption))
        match assumption:
            case ast.Call(ast.Name("invertible"), [argument]):
                M = self.of(argument)
                if not M.explicit:
                    return replace(known, assumed=(*known.assumed, M))
                facts.append(Fact(determinant(M), signs.NON_ZERO, free))
            case ast.Compare(left, [relation], [right]) if type(relation) in _SIGNS:
                gap = tensors.add(self.of(left), self.of(right), -1)
                allowed = _SIGNS[type(relation)]
                if isinstance(relation, ast.NotEq) and gap.shape:
                    if len(gap.shape) == 1:
                        facts.append(Fact(tensors.squared_length(gap), signs.POSITIVE, free))
                else:
                    for entry in gap.entries():
                        own = [x for x in entry.free_symbols if sums.is_index(x)]
                        facts.append(Fact(entry, allowed, tuple(sorted(own, key=str))))
                        if entry.is_Pow and entry.exp == sp.S.Half and 0 not in allowed:
                            facts.append(replace(facts[-1], expression=entry.base))
        return replace(known, functions=Functions((*known.functions.facts, *facts)))

    def of(self, formula: str | ast.expr) -> Tensor:
        node = parse(formula) if isinstance(formula, str) else formula
        limits.spend()
        try:
            return self._by_rule(node) or self._of(node)
        except DomainError as error:
            error.place = error.place or ast.unparse(node)
            raise

    def _of(self, node: ast.expr) -> Tensor:
        match node:
            case ast.Constant(number):
                return constant(sp.Rational(repr(number))) if number else tensors.ZERO
            case ast.Name(name):
                return self._quantity(name)
            case ast.List(rows):
                return tensors.stack([self.of(row) for row in rows])
            case ast.UnaryOp(ast.USub(), operand):
                return tensors.scale(constant(-sp.S.One), self.of(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.of(operand)
            case ast.BinOp(
                ast.Call(ast.Name("norm" | "abs"), [inner]), ast.Pow(), ast.Constant(int(power))
            ) if self.overrides and power and power % 2 == 0:
                # An even power has a derivative even where the norm has a kink.
                square = tensors.squared_length(self.of(inner))
                return constant(self.functions.power(square, sp.Integer(power // 2)))
            case ast.BinOp(left, ast.MatMult(), right) | ast.Call(
                ast.Name("dot" | "inner"), [left, right]
            ) if ast.dump(left) == ast.dump(right):
                v = self.of(left)
                plain = len(v.shape) == 1 and not v.has_inverse
                return constant(tensors.squared_length(v)) if plain else tensors.matmul(v, v)
            case ast.BinOp(left, operator, right):
                return self._operation(operator, self.of(left), self.of(right))
            case ast.Attribute(operand, "T"):
                return tensors.transpose(self.of(operand))
            case ast.Subscript(operand, ast.Name(name)):
                whole = self.of(operand)
                i = self._index_into(whole, name)
                return Tensor(whole.shape[1:], lambda *rest: whole.entry(i, *rest))
            case ast.Subscript(operand, ast.Tuple([row, column])):
                return self.of(ast.Subscript(ast.Subscript(operand, row), column))
            case ast.ListComp(term, [loop]):
                return self._entrywise(term, loop)
            case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, loops)]):
                return self._sum(term, loops)
            case ast.Call(ast.Name("grad" | "diff"), [function, variable]):
                return self._derivative(function, variable)
            case ast.Call(ast.Name(name), arguments):
                return self._function(name, [self.of(argument) for argument in arguments])
        raise FormulaError(f"no meaning is defined for {ast.unparse(node)}")

    def inverse(self, A: Tensor) -> Tensor:
        """The inverse of a scalar or a matrix, which must be known or assumed to exist."""
        return self._inverses.of(A) if A.shape else constant(self.functions.reciprocal(A.scalar()))

    def _quantity(self, name: str) -> Tensor:
        if name in self.overrides:
            return self.overrides[name]
        if name not in self.notation:
            if name in sizes_in(self.notation):
                return constant(tensors.size_of(name))
            raise FormulaError(f"{name} is not in the notation")
        quantity = self.notation[name]
        if quantity.kind == "defined":
            return self.of(quantity.means)
        if quantity.kind == "identity":
            return Tensor(quantity.shape, sp.KroneckerDelta)
        if quantity.shape:
            return tensors.unknown(name, quantity.shape, quantity.symmetric)
        return constant(self._symbol(name))

    def _symbol(self, name: str) -> sp.Symbol:
        return sp.Symbol(name, **{self.notation[name].sign or "real": True})

    def _index(self, name: str) -> tuple[sp.Expr, Size]:
        if name in self.indices:
            return self.indices[name]
        if name not in self.notation or self.notation[name].kind != "index":
            raise FormulaError(f"{name} is not an index")
        return sp.Symbol(f"@{name}", integer=True), self.notation[name].shape[0]

    def _index_into(self, whole: Tensor, name: str) -> sp.Expr:
        i, size = self._index(name)
        if whole.shape[:1] != (size,):
            raise FormulaError(f"{name} runs to {size}, which does not fit {whole.shape}")
        return i

    def _operation(self, operator: ast.operator, a: Tensor, b: Tensor) -> Tensor:
        match operator:
            case ast.Add():
                return tensors.add(a, b)
            case ast.Sub():
                return tensors.add(a, b, -1)
            case ast.Mult():
                return tensors.scale(a, b)
            case ast.Div():
                return tensors.scale(a, self.inverse(constant(b.scalar())))
            case ast.MatMult():
                return tensors.matmul(a, b)
            case ast.Pow():
                return constant(self.functions.power(a.scalar(), b.scalar()))
        raise FormulaError(f"no meaning is defined for this use of {type(operator).__name__}")

    def _function(self, name: str, arguments: list[Tensor]) -> Tensor:
        match name, arguments:
            case "group", [a]:
                return a
            case "inv", [A]:
                return self.inverse(A)
            case "beside", [A, B]:
                return tensors.beside(A, B)
            case "dot" | "inner", [Tensor((_,)) as u, Tensor((_,)) as v]:
                return tensors.matmul(u, v)
            case "norm", [Tensor((_,)) as v]:
                return constant(self._length(v))
            case "norm1", [Tensor((size,)) as v]:
                return constant(tensors.total(size, lambda i: self.functions.abs(v.entry(i))))
            case "diag", [Tensor((size,)) as v]:
                return Tensor((size, size), lambda i, j: v.entry(i) * sp.KroneckerDelta(i, j))
            case "E", [a]:
                return constant(expectation(a.scalar(), list(self._inverses.random)))
            case "abs" | "exp" | "log" | "sqrt" | "max" | "min", _:
                return constant(getattr(self.functions, name)(*(a.scalar() for a in arguments)))
        raise FormulaError(f"no meaning is defined for {name} with these arguments")

    def _length(self, v: Tensor) -> sp.Expr:
        square = tensors.squared_length(v)
        count_terms(square)
        if square.has(Nudge) and not self.functions.signs(square) <= signs.NON_ZERO:
            raise DomainError("it differentiates a norm that may be zero")
        return sp.sqrt(square)

    def _sum(self, term: ast.expr, loops: list[ast.comprehension]) -> Tensor:
        if not loops:
            return self.of(term)
        terms = self._entrywise(term, *loops)
        size, *shape = terms.shape
        return Tensor(tuple(shape), lambda *at: tensors.total(size, lambda i: terms.entry(i, *at)))

    def _entrywise(
        self, term: ast.expr, loop: ast.comprehension, *inner: ast.comprehension
    ) -> Tensor:
        """One entry for each value of the loop's index, summed over any inner loops."""
        name, size = loop_names(loop)

        def row(i: sp.Expr) -> Tensor:
            return self._but(indices={**self.indices, name: (i, size)})._sum(term, list(inner))

        return Tensor((size, *row(sums.new_index()).shape), lambda i, *at: row(i).entry(*at))

    def _derivative(self, function: ast.expr, variable: ast.expr) -> Tensor:
        """Nudge one entry of the variable by ε, and let sympy differentiate by ε.

        Differentiating by an indexed entry directly goes wrong in silence inside a sum.
        """
        if entries := bundled(ast.unparse(variable), self.notation):
            return tensors.stack([self._derivative(function, entry) for entry in entries])
        name = ast.unparse(variable.value if isinstance(variable, ast.Subscript) else variable)
        inside = self._but(rules=())  # What holds at one point says nothing about the slope.
        start = inside.of(name)

        def slope(*at: sp.Expr) -> sp.Expr:
            epsilon = Nudge(real=True)
            nudge = Tensor(start.shape, lambda *k: epsilon * sp.Mul(*map(sp.KroneckerDelta, k, at)))
            moved = inside._but(overrides={**self.overrides, name: tensors.add(start, nudge)})
            value = moved.of(function).scalar()
            limits.spend(10 * count_terms(value) + 5 * sum(1 for _ in sp.preorder_traversal(value)))
            return value.diff(epsilon).xreplace({epsilon: sp.S.Zero})

        chosen = subscripts(variable) if isinstance(variable, ast.Subscript) else []
        fixed = [self._index(i)[0] for i in chosen]
        if len(fixed) == len(start.shape):
            return constant(slope(*fixed))
        slopes = Tensor(start.shape[len(fixed) :], lambda *at: slope(*fixed, *at))
        list(slopes.entries())  # Raises unless each exists.
        return slopes

    def _by_rule(self, node: ast.expr) -> Tensor | None:
        for rule in map(parse, self.rules):
            if not (isinstance(rule, ast.Compare) and isinstance(rule.ops[0], ast.Eq)):
                raise FormulaError(f"{ast.unparse(rule)} is not an equation")
            renaming: dict[str, str] = {}
            if not self._matches(rule.left, node, renaming):
                continue
            free = {k: self._index(renaming[k]) for k in free_indices(rule.left)}
            if any(size != self.notation[k].shape[0] for k, (_, size) in free.items()):
                continue
            plain = self._but(rules=(), indices=free)
            left, right = plain.of(rule.left), plain.of(rule.comparators[0])
            return Tensor(left.shape, lambda *at: sp.S.Zero) if right is tensors.ZERO else right
        return None

    def _matches(self, pattern: object, node: object, renaming: dict[str, str]) -> bool:
        """Whether two trees are the same but for the names of their indices."""
        match pattern, node:
            case ast.Name(a), ast.Name(b) if self._is_index(a) or self._is_index(b):
                both = self._is_index(a) and self._is_index(b)
                return (
                    both and renaming.setdefault(a, b) == b and [*renaming.values()].count(b) == 1
                )
            case list(), list():
                pairs = zip(pattern, node, strict=False)
                return len(pattern) == len(node) and all(self._matches(*p, renaming) for p in pairs)
            case ast.AST(), ast.AST() if type(pattern) is type(node):
                parts = [[getattr(t, f, None) for f in pattern._fields] for t in (pattern, node)]
                return self._matches(parts[0], parts[1], renaming)
        return pattern == node

    def _is_index(self, name: str) -> bool:
        if name in self.notation:
            return self.notation[name].kind == "index"
        return name not in FUNCTION_NAMES and name not in sizes_in(self.notation)
