"""One estimator for each solver."""

from typing import Any

import numpy as np

import linlab as ll
from linlab.core.arrays import Array
from linlab.estimators.adapters import Classifier, Regressor, VotingClassifier
from linlab.kernels import Kernel
from linlab.kernels.solving import LINEAR


class LeastSquares(Regressor):
    """``ll.least_squares``. Its w is ``coef_``, and its b is ``intercept_``."""

    _solver = ll.least_squares

    def __init__(self, intercept: bool = True) -> None:
        self.intercept = intercept


class Ridge(Regressor):
    """``ll.ridge``. ``lam`` is the ``alpha`` of scikit-learn's own."""

    _solver = ll.ridge

    def __init__(self, lam: float = 1.0, intercept: bool = True) -> None:
        self.lam = lam
        self.intercept = intercept


class Lasso(Regressor):
    """``ll.lasso``. For n examples, ``lam`` is 2n times the ``alpha`` of scikit-learn's own."""

    _solver = ll.lasso

    def __init__(self, lam: float = 1.0, intercept: bool = True, tol: float = 1e-10) -> None:
        self.lam = lam
        self.intercept = intercept
        self.tol = tol


class SVR(Regressor):
    """``ll.svr``. The kernel is linear unless you give another."""

    _solver = ll.svr

    def __init__(
        self, C: float = 1.0, epsilon: float = 0.1, kernel: Kernel = LINEAR, tol: float = 1e-6
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.tol = tol


class KernelRidge(Regressor):
    """``ll.kernel_ridge``. Unlike scikit-learn's own, it fits an intercept by default."""

    _solver = ll.kernel_ridge

    def __init__(self, lam: float = 1.0, kernel: Kernel = LINEAR, intercept: bool = True) -> None:
        self.lam = lam
        self.kernel = kernel
        self.intercept = intercept


class Perceptron(VotingClassifier):
    """``ll.perceptron``. With more than two classes, a fit for each pair of them has one vote."""

    _solver = ll.perceptron

    def __init__(self, max_epochs: int = 1000) -> None:
        self.max_epochs = max_epochs


class SVC(VotingClassifier):
    """``ll.svc``. With more than two classes, a fit for each pair of them has one vote.

    The kernel is linear unless you give another.

    >>> model = ll.estimators.SVC(kernel=ll.kernels.Gaussian(1)).set_params(kernel__sigma=2)
    >>> model.fit([[0], [3], [6]], ["a", "b", "c"]).predict([[1], [7]]).tolist()
    ['a', 'c']
    >>> [certificate.converged for certificate in model.certificates_]
    [True, True, True]
    """

    _solver = ll.svc

    def __init__(self, C: float = 1.0, kernel: Kernel = LINEAR, tol: float = 1e-6) -> None:
        self.C = C
        self.kernel = kernel
        self.tol = tol


class KernelLogistic(Classifier):
    """``ll.kernel_logistic``, with ``predict_proba``.

    With more than two classes, it fits each against the rest, and scales the probabilities so that
    they add up to 1.
    """

    _solver = ll.kernel_logistic

    def __init__(
        self, lam: float = 1.0, kernel: Kernel = LINEAR, intercept: bool = True, tol: float = 1e-8
    ) -> None:
        self.lam = lam
        self.kernel = kernel
        self.intercept = intercept
        self.tol = tol

    def predict_proba(self, X: Any) -> Array:
        scores = self.decision_function(X)
        scores = scores if scores.ndim == 2 else np.column_stack([-scores, scores])
        logs = -np.logaddexp(0, -scores)  # Far from the data, every sigmoid may underflow.
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)
