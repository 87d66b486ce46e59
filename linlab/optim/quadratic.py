"""Small, dense, convex quadratic programs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import Array, column_norms
from linlab.core.certificates import Certificate, warn_unless_converged
from linlab.core.fits import Result
from linlab.core.inputs import as_matrix, as_vector, require_same_length
from linlab.optim import interior_point
from linlab.optim.quadratic_certificate import certify


@dataclass(frozen=True, eq=False, repr=False)
class QPSolution(Result):
    """The minimiser ``z``, the constraints' ``multipliers``, and a ``certificate``."""

    z: Array
    multipliers: Array
    certificate: Certificate

    def _summary(self) -> tuple[str, dict[str, Any]]:
        return "Quadratic program", vars(self)


def solve_qp(P: ArrayLike, q: ArrayLike, G: ArrayLike, h: ArrayLike) -> QPSolution:
    """Minimise ½zᵀPz + q·z subject to Gz ≤ h, by an interior-point method.

    If there is no minimum, or no feasible z, it warns that it has not converged.

    :param P: A positive semi-definite d × d matrix. Only its symmetric part counts.
    :param q: The d coefficients of the linear term.
    :param G: An m × d matrix, with a row for each constraint.
    :param h: The m upper bounds, one for each row of G.
    :returns: A ``QPSolution``, with the minimiser ``z`` and the m Lagrange ``multipliers``.

    >>> ll.solve_qp([[2]], [0], [[-1]], [-3]).z.round(6)
    array([3.])
    """
    P = as_matrix(P, "P")
    q = as_vector(q, "q")
    G = as_matrix(G, "G")
    h = as_vector(h, "h")
    require_same_length(G=G, h=h)
    if P.shape != (len(q), len(q)) or G.shape[1] != len(q):
        raise ValueError(f"q has {len(q)} entries, which does not fit P {P.shape} and G {G.shape}")
    P = (P + P.T) / 2
    # In each variable's own units, or a large entry would hide a negative eigenvalue.
    units = column_norms(np.sqrt(np.abs(P.diagonal()))[None])
    if P.diagonal().min() < 0 or np.linalg.eigvalsh(P / units / units[:, None])[0] < -1e-10:
        raise ValueError("P has a negative eigenvalue, so the problem is not convex")
    qp = interior_point.Program(P, q, G, h)
    z, multipliers = interior_point.minimise(qp, np.zeros(len(q)))
    certificate = certify(qp, z, multipliers)
    advice = "Scale the variables and the constraints to similar sizes."
    if not certificate.undecided:
        advice = f"It may be infeasible, unbounded or badly scaled. {advice}"
    warn_unless_converged(certificate, "solve_qp", advice)
    return QPSolution(z, multipliers, certificate)
