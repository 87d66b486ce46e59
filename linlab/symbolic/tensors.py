"""Scalars, vectors and matrices of symbolic size, known by a sympy formula for their entries."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from linlab.symbolic import limits, sums
from linlab.symbolic.notation import FormulaError, Size


@dataclass(frozen=True, eq=False)
class Tensor:
    shape: tuple[Size, ...]
    entry: Callable[..., sp.Expr]
    # Kept so that an inverse can cancel the factors beside it.
    factors: tuple["Tensor", ...] = ()
    inverse_of: "Tensor | None" = None
    terms: tuple[tuple[sp.Expr, "Tensor"], ...] = ()  # Weights and terms, if it is a combination.

    @property
    def has_inverse(self) -> bool:
        parts = [*self.factors, *(term for _, term in self.terms)]
        return bool(self.inverse_of) or any(part.has_inverse for part in parts)

    @property
    def explicit(self) -> bool:
        return all(isinstance(size, int) for size in self.shape)

    def map(self, function: Callable[[sp.Expr], sp.Expr]) -> "Tensor":
        return Tensor(self.shape, lambda *at: function(self.entry(*at)))

    def scalar(self) -> sp.Expr:
        if self.shape:
            raise FormulaError(f"expected a scalar, but found the shape {self.shape}")
        return self.entry()

    def entries(self) -> Iterator[sp.Expr]:
        """Every entry; along a symbolic size, one entry with a free index stands for all."""
        axes = [range(s) if isinstance(s, int) else [sums.new_index()] for s in self.shape]
        return (self.entry(*at) for at in itertools.product(*axes))


ZERO = Tensor((), lambda: sp.S.Zero)  # A written 0, which fits any shape.


def constant(value: sp.Expr) -> Tensor:
    return Tensor((), lambda: value)


def unknown(name: str, shape: tuple[Size, ...], symmetric: bool = False) -> Tensor:
    def sort_indices(cls: type, *at: sp.Expr) -> sp.Expr | None:
        ordered = tuple(sorted(at, key=sp.default_sort_key))
        return cls(*ordered) if ordered != at else None

    rules: dict[str, object] = {"eval": classmethod(sort_indices)} if symmetric else {}
    # sympy's cache tells functions apart by name and not by rules, so the name must differ too.
    label = f"symmetric {name}" if symmetric else name
    return Tensor(shape, sp.Function(label, real=True, __dict__=rules))


def size_of(size: Size) -> sp.Expr:
    return (
        sp.Integer(size) if isinstance(size, int) else sp.Symbol(size, integer=True, positive=True)
    )


def total(size: Size, term: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    limits.spend(size if isinstance(size, int) else 5)
    if isinstance(size, int):
        return sp.Add(*map(term, range(size)))
    i = sums.new_index()  # A new index each time, so that no substitution can capture one.
    return sp.Sum(term(i), (i, 1, size_of(size)))


def stack(rows: list[Tensor]) -> Tensor:
    if len({row.shape for row in rows}) != 1:
        raise FormulaError("the rows of a matrix must have one length")

    def entry(i: sp.Expr, *rest: sp.Expr) -> sp.Expr:
        if isinstance(i, int | sp.Integer):
            return rows[i].entry(*rest)
        return sp.Add(*(sp.KroneckerDelta(i, k) * row.entry(*rest) for k, row in enumerate(rows)))

    return Tensor((len(rows), *rows[0].shape), entry)


def beside(left: Tensor, right: Tensor) -> Tensor:
    """The augmented matrix (left | right)."""
    return from_sympy(as_sympy(left).row_join(as_sympy(right)))


def from_sympy(matrix: sp.Matrix) -> Tensor:
    return stack([stack([constant(entry) for entry in row]) for row in matrix.tolist()])


def as_sympy(A: Tensor) -> sp.Matrix:
    if len(A.shape) != 2 or not A.explicit:
        raise FormulaError("expected a matrix written out in full")
    return sp.Matrix(*A.shape, lambda i, j: A.entry(int(i), int(j)))


def terms_of(a: Tensor) -> tuple[tuple[sp.Expr, Tensor], ...]:
    return a.terms or ((sp.S.One, a),)


def combination(weighted: Sequence[tuple[sp.Expr, Tensor]]) -> Tensor:
    """The sum of each weight times its tensor."""
    shape = weighted[0][1].shape
    if not shape:
        return constant(sp.Add(*(weight * term.scalar() for weight, term in weighted)))
    terms = tuple((a * b, term) for a, whole in weighted for b, term in terms_of(whole))

    def entry(*at: sp.Expr) -> sp.Expr:
        limits.spend(len(weighted))
        return sp.Add(*(weight * term.entry(*at) for weight, term in weighted))

    return Tensor(shape, entry, terms=terms)


def add(a: Tensor, b: Tensor, sign: int = 1) -> Tensor:
    if b is ZERO:
        return a
    if a is ZERO:
        return combination([(sp.Integer(sign), b)])
    if a.shape != b.shape:
        raise FormulaError(f"the shapes {a.shape} and {b.shape} differ")
    return combination([(sp.S.One, a), (sp.Integer(sign), b)])


def scale(a: Tensor, b: Tensor) -> Tensor:
    factor, other = (b, a) if a.shape else (a, b)
    return combination([(factor.scalar(), other)])


def transpose(A: Tensor) -> Tensor:
    if len(A.shape) != 2:
        raise FormulaError("only a matrix has a transpose; write u @ v for uᵀv")
    limits.spend()
    if A.entry is sp.KroneckerDelta:
        return A
    return Tensor(
        A.shape[::-1],
        lambda i, j: A.entry(j, i),
        tuple(map(transpose, reversed(A.factors))),
        A.inverse_of and transpose(A.inverse_of),
        tuple((weight, transpose(term)) for weight, term in A.terms),
    )


def equal(a: Tensor, b: Tensor) -> bool:
    if a.shape != b.shape and ZERO not in (a, b):
        return False
    return all(map(sums.is_zero, add(a, b, -1).entries()))


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """The product ``a @ b`` as numpy means it, with every A⁻¹A and AA⁻¹ cancelled."""
    if b is ZERO:
        return ZERO
    limits.spend(5)
    # A sum or a multiple is opened only if that may bring an inverse next to its matrix.
    if a.terms and (a.has_inverse or (len(a.terms) == 1 and b.has_inverse and not _undoes(b, a))):
        return combination([(weight, matmul(term, b)) for weight, term in a.terms])
    if b.terms and (b.has_inverse or (a.has_inverse and not _undoes(a, b))):
        return combination([(weight, matmul(a, term)) for weight, term in b.terms])
    regroups = all(len(factor.shape) == 2 for factor in b.factors[:-1])
    return product([*(a.factors or [a]), *(b.factors if b.factors and regroups else [b])])


def product(factors: Sequence[Tensor]) -> Tensor:
    chain = _cancelled(list(factors))
    if len(chain) == 1:
        return chain[0]
    result = functools.reduce(_contract, chain)
    return Tensor(result.shape, result.entry, factors=tuple(chain))


def squared_length(v: Tensor) -> sp.Expr:
    """As a sum of squares, so that its sign is plain."""
    return total(v.shape[0], lambda i: v.entry(i) ** 2) if v.shape else v.scalar() ** 2


def _undoes(a: Tensor, b: Tensor) -> bool:
    """Whether a factor of the first is the inverse of the second."""
    return any(factor.inverse_of and equal(factor.inverse_of, b) for factor in a.factors or [a])


def _contract(a: Tensor, b: Tensor) -> Tensor:
    if not a.shape or not b.shape or a.shape[-1] != b.shape[0]:
        raise FormulaError(f"cannot multiply the shapes {a.shape} and {b.shape}")
    kept = len(a.shape) - 1
    return Tensor(
        a.shape[:-1] + b.shape[1:],
        lambda *at: total(b.shape[0], lambda k: a.entry(*at[:kept], k) * b.entry(k, *at[kept:])),
    )


def _cancelled(chain: list[Tensor]) -> list[Tensor]:
    if not any(factor.inverse_of for factor in chain):
        return chain
    for start, stop in itertools.combinations(range(len(chain) + 1), 2):
        run = chain[start:stop]
        if len(run) < 2 or any(len(factor.shape) != 2 for factor in run):
            continue
        for inverse, rest in ((run[0], run[1:]), (run[-1], run[:-1])):
            if inverse.inverse_of and equal(inverse.inverse_of, functools.reduce(_contract, rest)):
                unit = Tensor(inverse.shape, sp.KroneckerDelta)
                return _cancelled([*chain[:start], *chain[stop:]] or [unit])
    return chain
