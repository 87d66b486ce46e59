"""Evidence that a fit is optimal, computed from the data and the returned answer alone."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

Fit = TypeVar("Fit")


class ConvergenceWarning(UserWarning):
    """A solver stopped before it could certify its answer."""


@dataclass(frozen=True)
class Certificate:
    """How far a fit is from the optimum of its objective.

    ``value`` is a quantity that is zero at the optimum, and ``measure`` says which. ``excess`` is a
    bound on how far the objective is above the optimum, with rounding allowed for. The fit has
    ``converged`` when the value is within the ``tolerance`` and the excess is within the ``limit``.

    If it has not, and rounding is the obstacle, it is ``undecided``: float64 cannot tell whether
    the answer is right, and scaling the data will help where more steps would not.
    """

    objective: float
    measure: str
    value: float
    tolerance: float
    excess: float = field(default=0.0, kw_only=True)
    limit: float = field(default=0.0, kw_only=True)
    undecided: bool = field(default=False, kw_only=True)

    @property
    def converged(self) -> bool:
        return bool(self.value <= self.tolerance and self.excess <= self.limit)

    def __repr__(self) -> str:
        verdict, relation = ("converged", "≤") if self.converged else ("NOT converged", ">")
        form = "d" if isinstance(self.value, int) else ".1e"
        found = f"{self.measure} {self.value:{form}} {relation} {self.tolerance:{form}}"
        if self.value <= self.tolerance and not self.converged:
            found = f"the objective may be {self.excess:.2g} above its minimum"
        return f"{verdict}{' (float64 cannot tell)' if self.undecided else ''}: {found}"

    def bounded(self, excess: float, limit: float, noisy: bool) -> Self:
        """This certificate with its bound on the objective, as each solver adds it.

        :param excess: The most by which the objective can be above the optimum.
        :param limit: The most excess that counts as converged.
        :param noisy: Whether rounding alone could explain a failure.
        :returns: A new certificate.
        """
        excess = math.inf if math.isnan(excess) else max(float(excess), 0.0)
        limit = float(limit) if 0 < limit < math.inf else 0.0
        new = replace(self, excess=excess, limit=limit)
        return replace(new, undecided=bool(noisy) and not new.converged)


@dataclass(frozen=True, repr=False)
class GapCertificate(Certificate):
    """A certificate by duality: no answer has an objective below ``dual_objective``."""

    dual_objective: float

    @property
    def gap(self) -> float:
        return max(self.objective - self.dual_objective, 0.0)


@dataclass(frozen=True, repr=False)
class KKTCertificate(GapCertificate):
    """A certificate whose value is the largest of the KKT ``residuals``."""

    named_residuals: tuple[tuple[str, float], ...]

    @property
    def residuals(self) -> dict[str, float]:
        return dict(self.named_residuals)

    @classmethod
    def of(
        cls, primal: float, dual: float, residuals: dict[str, float], tol: float
    ) -> "KKTCertificate":
        named = tuple((name, float(value)) for name, value in residuals.items())
        return cls(
            float(primal),
            "KKT residual",
            float(np.max([*residuals.values()])),
            tol,
            float(dual),
            named,
        )


def best_of(first: Fit, others: Iterable[Fit]) -> Fit:
    """The first fit that has converged with digits to spare, or else the best certified."""

    def shortfall(fit: Any) -> tuple[bool, float, float]:
        found = fit.certificate
        bounded = found.excess <= found.limit
        return not found.converged, 0.0 if bounded else found.excess, found.value / found.tolerance

    best = first
    rest = iter(others)
    while shortfall(best) > (False, 0.0, 0.01) and (fit := next(rest, None)) is not None:
        best = min(best, fit, key=shortfall)
    return best


def warn_unless_converged(certificate: Certificate, solver: str, advice: str) -> None:
    if not certificate.converged:
        warnings.warn(f"{solver} has {certificate}. {advice}", ConvergenceWarning, stacklevel=3)
