"""What the kernel machines return: a function h from the kernel's space, plus an intercept."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linlab.core.arrays import Array
from linlab.core.certificates import Certificate
from linlab.core.columns import Names, by_name
from linlab.core.fits import Result
from linlab.kernels.rkhs import Expansion


@dataclass(frozen=True, eq=False, repr=False)
class KernelModel(Result):
    """The function f(x) = h(x) + b, where h(x) = Σ αᵢK(xᵢ, x) over the training examples."""

    method: str
    alpha: Array
    h: Expansion
    b: float
    certificate: Certificate
    columns: Names = field(default=None, kw_only=True)
    steps: int = field(default=0, kw_only=True)

    @property
    def t(self) -> float:
        """The threshold, which is −b."""
        return 0.0 - self.b

    @property
    def support(self) -> Array:
        """The indices of the examples whose α is not zero."""
        return np.flatnonzero(self.alpha)

    def _values(self, X: Any) -> Array:
        return self.h(by_name(X, self.columns)) + self.b

    def _summary(self) -> tuple[str, dict[str, Any]]:
        support = f"{len(self.support)} of {len(self.alpha)} examples"
        return self.method, {
            "kernel": self.h.kernel,
            "b": self.b,
            "support": support,
            "certificate": self.certificate,
        }


@dataclass(frozen=True, eq=False, repr=False)
class KernelFit(KernelModel):
    """A kernel regression f = ``h`` + ``b``, with coefficients ``alpha`` and a ``certificate``."""

    def predict(self, X: Any) -> Array:
        """The value f(x) for each example.

        :param X: New examples, of the same kind as in training.
        :returns: A prediction for each example, in the units of y.
        """
        return self._values(X)


@dataclass(frozen=True, eq=False, repr=False)
class KernelClassifier(KernelModel):
    """A classifier with the score f = ``h`` + ``b``. Its coefficients ``alpha`` carry signs."""

    classes: Array

    def decision(self, X: Any) -> Array:
        """The score f(x) of each example.

        :param X: New examples, of the same kind as in training.
        :returns: A number for each example, positive on the side of the larger label.
        """
        return self._values(X)

    def predict(self, X: Any) -> Array:
        """The larger label where the score is positive, and the smaller one elsewhere.

        :param X: New examples, of the same kind as in training.
        :returns: One of the two ``classes`` for each example.
        """
        return self.classes[(self.decision(X) > 0).astype(int)]
