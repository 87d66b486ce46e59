"""Evidence that a fit is optimal, computed from the data and the returned answer alone."""

import warnings
from dataclasses import dataclass

import numpy as np


class ConvergenceWarning(UserWarning):
    """A solver stopped before it could certify its answer."""


@dataclass(frozen=True)
class Certificate:
    """How far a fit is from the optimum of its objective.

    ``value`` is a quantity that is zero at the optimum, and ``measure`` says which. The fit has
    ``converged`` when the value is within the ``tolerance``.
    """

    objective: float
    measure: str
    value: float
    tolerance: float

    @property
    def converged(self) -> bool:
        return bool(self.value <= self.tolerance)

    def __repr__(self) -> str:
        verdict, relation = ("converged", "≤") if self.converged else ("NOT converged", ">")
        form = "d" if isinstance(self.value, int) else ".1e"
        return f"{verdict}: {self.measure} {self.value:{form}} {relation} {self.tolerance:{form}}"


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


def warn_unless_converged(certificate: Certificate, solver: str, advice: str) -> None:
    if not certificate.converged:
        warnings.warn(f"{solver} has {certificate}. {advice}", ConvergenceWarning, stacklevel=3)
