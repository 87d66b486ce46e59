"""Kernel logistic regression, by Newton's method with a line search.

Zhu and Hastie (2005) describe the model, and fitting it by Newton steps.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import EPS, Array
from linlab.core.certificates import GapCertificate, warn_unless_converged
from linlab.core.inputs import as_signs, positive, whole_number
from linlab.kernels import Expansion, Kernel
from linlab.kernels.fits import KernelClassifier
from linlab.kernels.solving import SCALING_ADVICE, bordered, kernel_data, whole_gram


def sigmoid(scores: Array) -> Array:
    """1 / (1 + exp(−score)), accurate in both tails."""
    return np.exp(-np.logaddexp(0, -scores))


def objective(K: Array, y: Array, lam: float, alpha: Array, b: float) -> float:
    """The cross-entropy of labels y in {0, 1}, plus the penalty."""
    h = K @ alpha
    margins = (2 * y - 1) * (h + b)
    return float(np.logaddexp(0, -margins).sum() + lam / 2 * alpha @ h)


# fmt: off
def newton_step(
    K: Array, y: Array, lam: float, alpha: Array, b: float, intercept: bool
) -> Array:
    """The change in (α, b) that solves lam·α = y − p and Σα = 0, to first order."""
    f = K @ alpha + b
    p, q = sigmoid(f), sigmoid(-f)  # q is 1 − p, without the cancellation.
    error = y * q - (1 - y) * p - lam * alpha
    system = (p * q)[:, None] * K + lam * np.eye(len(y))
    if not intercept:
        return np.append(np.linalg.solve(system, error), 0)
    return np.linalg.solve(bordered(system, p * q), np.append(error, -alpha.sum()))
# fmt: on


@dataclass(frozen=True, eq=False, repr=False)
class KernelLogisticFit(KernelClassifier):
    """A kernel classifier whose score is the logarithm of the odds."""

    def probability(self, X: Any) -> Array:
        """The probability of the larger label, for each example.

        :param X: New examples, of the same kind as in training.
        :returns: A number from 0 to 1 for each example, which is ½ on the boundary.
        """
        return sigmoid(self.decision(X))


def kernel_logistic(
    X: Any,
    y: ArrayLike,
    lam: float,
    kernel: Kernel,
    intercept: bool = True,
    tol: float = 1e-8,
    max_iter: int = 200,
) -> KernelLogisticFit:
    """Minimise Σ log-loss + (lam/2)‖h‖² over f = h + b. The intercept b is not penalised.

    :param X: The n examples, of the kind that the kernel takes: rows of numbers, strings or trees.
    :param y: The n labels, with exactly two values of any kind. The larger is the positive class.
    :param lam: The penalty's strength, above 0. A larger one gives less confident probabilities.
    :param kernel: A kernel from ``ll.kernels``, or a function that gives the Gram matrix of two
        arrays.
    :param intercept: ``False`` fixes b at 0.
    :param tol: The fit has converged if the duality gap is at most tol times the objective.
    :param max_iter: The most Newton steps. A tiny lam is reached in stages, each with this many.
    :returns: A ``KernelLogisticFit``, which gives a ``probability`` as well as a label.

    >>> ll.kernel_logistic([-1, 1], [0, 1], 1, ll.kernels.Linear()).probability([0]).round(6)
    array([0.5])
    """
    signs, classes = as_signs(y)
    lam = positive(lam, "lam")
    kernel, X = kernel_data(kernel, X, signs)
    labels = (signs + 1) / 2
    tol = positive(tol, "tol")
    K = whole_gram(kernel, X, "kernel_logistic", 4, "use fewer examples, or svc")
    point = np.zeros(len(K) + 1)
    max_iter = whole_number(max_iter, "max_iter", least=1)
    # A first step has α of the order 1/lam. For a tiny lam that would drown the
    # scores in rounding, so come down to it in stages.
    stage = 1e-8 * np.abs(K).max()
    while stage > lam:
        point = _minimise(K, labels, stage, intercept, point, max_iter)
        stage = stage / 1000
    point = _minimise(K, labels, lam, intercept, point, max_iter)
    alpha, b = point[:-1], float(point[-1])
    certificate = _certify(K, labels, lam, alpha, b, intercept, tol)
    warn_unless_converged(certificate, "kernel_logistic", SCALING_ADVICE)
    method = f"Kernel logistic regression, lam = {lam:.4g}"
    return KernelLogisticFit(method, alpha, Expansion(kernel, X, alpha), b, certificate, classes)


def _minimise(
    K: Array, y: Array, lam: float, intercept: bool, point: Array, max_iter: int
) -> Array:
    last_steps = 2
    for _ in range(max_iter):
        alpha, b = point[:-1], point[-1]
        try:
            step = newton_step(K, y, lam, alpha, b, intercept)
        except np.linalg.LinAlgError:
            break
        current = objective(K, y, lam, alpha, b)
        # Near the optimum, a good step changes the objective by less than its rounding.
        sensitivity = sigmoid((1 - 2 * y) * (K @ alpha + b)) + lam * np.abs(alpha)
        noise = 8 * EPS * (current + sensitivity @ np.abs(K) @ np.abs(alpha))
        for length in 0.5 ** np.arange(40):
            trial = point + length * step
            gain = current - objective(K, y, lam, trial[:-1], trial[-1])
            if gain >= -noise:
                break
        else:
            break
        point = trial
        last_steps = last_steps - int(gain <= noise)
        if last_steps == 0:
            break
    return point


def _certify(
    K: Array, y: Array, lam: float, alpha: Array, b: float, intercept: bool, tol: float
) -> GapCertificate:
    """The dual's variables are the probabilities of the wrong label, balanced if there is a b."""
    signs = 2 * y - 1
    wrong = sigmoid(-signs * (K @ alpha + b))
    totals = wrong[y == 0].sum(), wrong[y == 1].sum()
    if intercept and max(totals) > 0:
        wrong = np.where(y == np.argmax(totals), wrong * min(totals) / max(totals), wrong)
    inside = wrong[(wrong > 0) & (wrong < 1)]
    entropy = -np.sum(inside * np.log(inside) + (1 - inside) * np.log1p(-inside))
    # A negative square would mean that K is no Gram matrix, and must not pass for a small gap.
    dual = float(entropy - abs((wrong * signs) @ K @ (wrong * signs)) / (2 * lam))
    primal = objective(K, y, lam, alpha, b)
    return GapCertificate(primal, "duality gap", abs(primal - dual), tol * abs(primal), dual)
