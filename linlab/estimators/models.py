"""One estimator for each solver."""

from typing import Any

import numpy as np

import linlab as ll
from linlab.core.arrays import Array
from linlab.estimators.adapters import Classifier, Regressor, VotingClassifier
from linlab.kernels import Kernel
from linlab.kernels.solving import LINEAR


class LeastSquares(Regressor):
    """``ll.least_squares``. Its w is ``coef_``, and its b is ``intercept_``.

    :param intercept: ``False`` fixes b at 0.
    """

    _solver = ll.least_squares

    def __init__(self, intercept: bool = True) -> None:
        self.intercept = intercept


class Ridge(Regressor):
    """``ll.ridge``. ``lam`` is the ``alpha`` of scikit-learn's own.

    :param lam: The penalty's strength, at least 0. A larger one shrinks the weights more.
    :param intercept: ``False`` fixes b at 0.
    """

    _solver = ll.ridge

    def __init__(self, lam: float = 1.0, intercept: bool = True) -> None:
        self.lam = lam
        self.intercept = intercept


class Lasso(Regressor):
    """``ll.lasso``. For n examples, ``lam`` is 2n times the ``alpha`` of scikit-learn's own.

    :param lam: The penalty's strength, at least 0. A larger one tends to set more weights to zero.
    :param intercept: ``False`` fixes b at 0.
    :param tol: It stops once the duality gap is at most tol·‖y‖², with y centred if there is an
        intercept.
    :param max_iter: The most sweeps over the weights. After them it gives up, with a warning.
    """

    _solver = ll.lasso
    max_iter = 10_000  # For a pickle that has none.

    def __init__(
        self, lam: float = 1.0, intercept: bool = True, tol: float = 1e-10, max_iter: int = 10_000
    ) -> None:
        self.lam = lam
        self.intercept = intercept
        self.tol = tol
        self.max_iter = max_iter


class SVR(Regressor):
    """``ll.svr``. The kernel is linear unless you give another.

    :param C: The cost of a unit of error beyond epsilon, above 0. A larger C fits the data more
        closely.
    :param epsilon: The tube's half-width, at least 0, in the units of y. Smaller errors cost
        nothing.
    :param kernel: A kernel from ``ll.kernels``. Its own parameters can be set too, as in
        ``kernel__sigma``.
    :param tol: The largest KKT violation allowed, in the units of y. If y's range is below 1, it
        is a share of that range.
    :param max_iter: The most steps of SMO. After them it gives up, with a warning.
    """

    _solver = ll.svr
    max_iter = 1_000_000  # For a pickle that has none.

    def __init__(
        self,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: Kernel = LINEAR,
        tol: float = 1e-6,
        max_iter: int = 1_000_000,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.tol = tol
        self.max_iter = max_iter


class KernelRidge(Regressor):
    """``ll.kernel_ridge``. Unlike scikit-learn's own, it fits an intercept by default.

    :param lam: The penalty's strength, at least 0. A larger one gives a flatter function.
    :param kernel: A kernel from ``ll.kernels``. Its own parameters can be set too, as in
        ``kernel__sigma``.
    :param intercept: ``False`` fixes b at 0.
    """

    _solver = ll.kernel_ridge

    def __init__(self, lam: float = 1.0, kernel: Kernel = LINEAR, intercept: bool = True) -> None:
        self.lam = lam
        self.kernel = kernel
        self.intercept = intercept


class Perceptron(VotingClassifier):
    """``ll.perceptron``. With more than two classes, a fit for each pair of them has one vote.

    :param max_epochs: The most passes over the data. If mistakes remain after them, it warns.
    """

    _solver = ll.perceptron

    def __init__(self, max_epochs: int = 1000) -> None:
        self.max_epochs = max_epochs


class SVC(VotingClassifier):
    """``ll.svc``. With more than two classes, a fit for each pair of them has one vote.

    :param C: The cost of a unit of slack, above 0. A larger C allows less slack, and narrows the
        margin. ``math.inf`` is the hard margin.
    :param kernel: A kernel from ``ll.kernels``, linear unless you give another. Its own parameters
        can be set too, as in ``kernel__sigma``.
    :param tol: The largest KKT violation allowed, in units of the functional margin.
    :param max_iter: The most steps of SMO. After them it gives up, with a warning.

    >>> model = ll.estimators.SVC(kernel=ll.kernels.Gaussian(1)).set_params(kernel__sigma=2)
    >>> model.fit([[0], [3], [6]], ["a", "b", "c"]).predict([[1], [7]]).tolist()
    ['a', 'c']
    >>> [certificate.converged for certificate in model.certificates_]
    [True, True, True]
    """

    _solver = ll.svc
    max_iter = 1_000_000  # For a pickle that has none.

    def __init__(
        self, C: float = 1.0, kernel: Kernel = LINEAR, tol: float = 1e-6, max_iter: int = 1_000_000
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.tol = tol
        self.max_iter = max_iter


class KernelLogistic(Classifier):
    """``ll.kernel_logistic``, with ``predict_proba``.

    With more than two classes, it fits each against the rest, and scales the probabilities so that
    they add up to 1.

    :param lam: The penalty's strength, above 0. A larger one gives less confident probabilities.
    :param kernel: A kernel from ``ll.kernels``. Its own parameters can be set too, as in
        ``kernel__sigma``.
    :param intercept: ``False`` fixes b at 0.
    :param tol: The fit has converged if the duality gap is at most tol times the objective.
    :param max_iter: The most Newton steps. A tiny lam is reached in stages, each with this many.
    """

    _solver = ll.kernel_logistic
    max_iter = 200  # For a pickle that has none.

    def __init__(
        self,
        lam: float = 1.0,
        kernel: Kernel = LINEAR,
        intercept: bool = True,
        tol: float = 1e-8,
        max_iter: int = 200,
    ) -> None:
        self.lam = lam
        self.kernel = kernel
        self.intercept = intercept
        self.tol = tol
        self.max_iter = max_iter

    def predict_proba(self, X: Any) -> Array:
        """The probability of each class, for each example.

        :param X: New examples, with the same columns, or of the same kind, as in ``fit``.
        :returns: A row for each example, which adds up to 1, with a column for each of
            ``classes_``.
        """
        scores = self.decision_function(X)
        scores = scores if scores.ndim == 2 else np.column_stack([-scores, scores])
        logs = -np.logaddexp(0, -scores)  # Far from the data, every sigmoid may underflow.
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)
