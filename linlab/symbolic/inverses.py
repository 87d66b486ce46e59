"""Inverses of matrices: when one exists, and how to clear it from an identity."""

from dataclasses import dataclass, field, replace

import sympy as sp

from linlab.symbolic import limits, sums, tensors
from linlab.symbolic.errors import DomainError, UnprovedError
from linlab.symbolic.expansion import count_terms
from linlab.symbolic.functions import Functions
from linlab.symbolic.signs import NON_NEGATIVE, NON_ZERO, POSITIVE
from linlab.symbolic.tensors import Tensor

_CLEARINGS = 4


@dataclass(frozen=True)
class Inverses:
    """An inverse of symbolic size is a new unknown matrix, which cancels the one it inverts."""

    functions: Functions
    assumed: tuple[Tensor, ...]
    random: tuple[sp.Symbol, ...]
    named: list[tuple[Tensor, Tensor]] = field(default_factory=list)

    def of(self, A: Tensor) -> Tensor:
        if A.inverse_of:
            return A.inverse_of
        if A.explicit:
            reciprocal = self.functions.reciprocal(determinant(A))
            adjugate = tensors.as_sympy(A).adjugate(method="laplace")
            return tensors.from_sympy(adjugate * reciprocal)
        at = [sums.new_index() for _ in A.shape]
        entry = A.entry(*at) if all(isinstance(size, str) for size in A.shape) else sp.S.Zero
        # The new unknown would hide a summed index, a nudge or a random variable.
        if any(isinstance(x, sp.Dummy) or x in self.random for x in entry.free_symbols - {*at}):
            raise UnprovedError("it inverts a matrix that varies in a sum, a derivative or a mean")
        if _is_identity(A):
            return A
        if len(A.terms) == 1 and self.functions.signs(A.terms[0][0]) <= NON_ZERO:
            weight, rest = A.terms[0]
            return tensors.combination([(1 / weight, self.of(rest))])
        for known, inverse in self.named:
            if tensors.equal(known, A):
                return replace(inverse, inverse_of=A)
            if tensors.equal(known, tensors.transpose(A)):
                return replace(tensors.transpose(inverse), inverse_of=A)
        if not self._exists(A):
            raise DomainError("it inverts a matrix that is not assumed to be invertible")
        symmetric = tensors.equal(A, tensors.transpose(A))
        inverse = tensors.unknown(f"inverse {len(self.named)}", A.shape, symmetric)
        self.named.append((A, inverse))
        return replace(inverse, inverse_of=A)

    def _exists(self, A: Tensor) -> bool:
        if A.inverse_of or _is_identity(A):
            return True
        for M in self.assumed:
            # Each factor of an invertible product of square matrices is invertible.
            for known in (M, *_square_factors(M)):
                if tensors.equal(known, A) or tensors.equal(known, tensors.transpose(A)):
                    return True
        if len(A.terms) == 1:
            weight, rest = A.terms[0]
            return self.functions.signs(weight) <= NON_ZERO and self._exists(rest)
        if factors := _square_factors(A):
            return all(map(self._exists, factors))
        return self._is_positive_definite(A)

    def _is_positive_definite(self, A: Tensor) -> bool:
        """As XᵀX + λI is, for λ > 0."""
        terms = [(self.functions.signs(weight), term) for weight, term in A.terms]
        return any(signs <= POSITIVE and _is_identity(term) for signs, term in terms) and all(
            signs <= NON_NEGATIVE and (_is_identity(term) or _is_gram(term))
            for signs, term in terms
        )


def determinant(A: Tensor) -> sp.Expr:
    limits.at_most(limits.INVERSE_SIZE, int(A.shape[0]), "the size of an inverse worked out")
    matrix = tensors.as_sympy(A)
    count_terms(sp.Mul(*(sum(row) for row in matrix.applyfunc(_stand_in).tolist())))
    return matrix.det(method="laplace")


def _stand_in(entry: sp.Expr) -> sp.Expr:
    """As many terms as the entry has, none of which can cancel."""
    return sp.Add(*(sp.Dummy() for _ in range(count_terms(entry))))


def _is_identity(A: Tensor) -> bool:
    return A.entry is sp.KroneckerDelta


def _is_gram(A: Tensor) -> bool:
    return len(A.factors) == 2 and tensors.equal(tensors.transpose(A.factors[0]), A.factors[1])


def _square_factors(A: Tensor) -> tuple[Tensor, ...]:
    square = len(A.factors) > 1 and all(factor.shape == A.shape for factor in A.factors)
    return A.factors if square else ()


def vanishes(difference: Tensor, clearings: int = _CLEARINGS) -> bool:
    """Whether it is zero: as it stands, or once multiplied by the matrices that it inverts."""
    if all(map(sums.is_zero, difference.entries())):
        return True
    cleared = _cleared(difference) if clearings and difference.has_inverse else None
    return cleared is not None and vanishes(cleared, clearings - 1)


def _cleared(difference: Tensor) -> Tensor | None:
    """Something simpler that is zero only if the difference is."""
    terms = [(weight, term.factors or (term,)) for weight, term in tensors.terms_of(difference)]
    last = terms[0][1][-1]
    if all(len(chain) > 1 and tensors.equal(chain[-1], last) for _, chain in terms):
        rests = [(weight, tensors.product(chain[:-1])) for weight, chain in terms]
        if len({rest.shape for _, rest in rests}) == 1:
            return tensors.combination(rests)
    left = next((chain[0].inverse_of for _, chain in terms if chain[0].inverse_of), None)
    if left and left.shape[1] == difference.shape[0]:
        return tensors.matmul(left, difference)
    right = next((chain[-1].inverse_of for _, chain in terms if chain[-1].inverse_of), None)
    if right and right.shape[0] == difference.shape[-1]:
        return tensors.matmul(difference, right)
    return None
