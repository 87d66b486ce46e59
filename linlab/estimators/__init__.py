"""linlab's solvers as scikit-learn estimators.

Each takes the parameters of the function that it calls, except ``max_iter``. Once fitted, it has
that function's result as ``fit_`` and its ``certificate_``. A classifier of more than two classes
is made of several fits, so it has only the lists ``fits_`` and ``certificates_``, which every
estimator has.

A kernel's own parameters are nested ones, as in ``kernel__sigma``. The parts of a sum or a product
are ``kernel__left`` and ``kernel__right``, and ``a * K`` has ``kernel__factor`` and
``kernel__kernel``. Where only one part has a σ, ``kernel__sigma`` finds it.
"""

from linlab.estimators.models import (
    SVC,
    SVR,
    KernelLogistic,
    KernelRidge,
    Lasso,
    LeastSquares,
    Perceptron,
    Ridge,
)

__all__ = [
    "SVC",
    "SVR",
    "KernelLogistic",
    "KernelRidge",
    "Lasso",
    "LeastSquares",
    "Perceptron",
    "Ridge",
]
