"""The perceptron: some separator, if there is one.

The perceptron is due to Rosenblatt (1958).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import Array, rounding
from linlab.core.certificates import Certificate, warn_unless_converged
from linlab.core.columns import column_names
from linlab.core.fits import LinearClassifier
from linlab.core.inputs import (
    as_matrix,
    as_signs,
    require_same_length,
    require_squarable,
    whole_number,
)
from linlab.optim import compensated

NO_SEPARATOR = "The classes may not be separable: raise max_epochs, or use svc with a finite C."
_ON_THE_BOUNDARY = "An example is within rounding of the boundary. Scale the features, or use svc."


class Update(NamedTuple):
    """The example that was wrong, and the weights and threshold after correcting for it."""

    example: int
    w: Array
    t: float


@dataclass(frozen=True, eq=False, repr=False)
class PerceptronFit(LinearClassifier):
    """A classifier whose ``history`` has the ``example``, ``w`` and ``t`` of every update."""

    history: tuple[Update, ...]

    def _summary(self) -> tuple[str, dict[str, Any]]:
        heading, rows = super()._summary()
        return heading, {"updates": len(self.history), **rows}


def updates(X: Array, y: Array, max_epochs: int) -> Iterator[Update]:
    """Correct each mistake in turn, until a whole pass makes none."""
    w, t = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        clean = True
        for i in range(len(y)):
            if y[i] * (w @ X[i] - t) <= 0:
                w = w + y[i] * X[i]
                t = t - y[i]
                clean = False
                yield Update(i, w, t)
        if clean:
            return


def perceptron(X: ArrayLike, y: ArrayLike, max_epochs: int = 1000) -> PerceptronFit:
    """Find a separating hyperplane, or warn after ``max_epochs`` passes over the data.

    :param X: The examples, as n rows of d features. A flat list is one feature. The updates follow
        the order of the rows.
    :param y: The n labels, with exactly two values of any kind. The larger is the positive class.
    :param max_epochs: The most passes, at least 1. A narrow margin needs more of them.
    :returns: A ``PerceptronFit``, with the last ``w`` and ``t``, and the ``history`` of the
        updates.

    >>> ll.perceptron([-1, 2], [-1, 1]).predict([-3, 3])
    array([-1,  1])
    """
    columns = column_names(X)
    X = as_matrix(X)
    signs, classes = as_signs(y)
    require_same_length(X=X, y=signs)
    require_squarable(X)
    history = tuple(updates(X, signs, whole_number(max_epochs, "max_epochs", least=1)))
    for update in history:
        update.w.flags.writeable = False
    _, w, t = history[-1]
    certificate = linear_certificate(X, signs, w, t)
    warn_unless_converged(certificate, "perceptron", advice(certificate))
    return PerceptronFit(
        "Perceptron", w, 0.0 - float(t), certificate, classes, history, columns=columns
    )


def mistakes_certificate(margins: Array, errors: Array | float = 0.0) -> Certificate:
    """A margin within its rounding error of zero may be a mistake too."""
    mistakes = int(np.sum(margins <= 0))
    certificate = Certificate(mistakes, "training mistakes", mistakes, 0)
    return certificate.bounded(int(np.sum(margins <= errors)), 0, noisy=mistakes == 0)


def linear_certificate(X: Array, signs: Array, w: Array, t: float) -> Certificate:
    """A margin counts only if it is positive as ``predict`` computes it, and also in truth."""
    terms = np.column_stack([X, np.ones(len(X))])
    z = np.append(w, -t)
    errors = rounding(len(z)) ** 2 * (np.abs(terms) @ np.abs(z))
    margins = signs * (X @ w - t)
    precise = signs * compensated.product(terms, z)
    return mistakes_certificate(margins, np.where(precise > errors, 0, np.inf))


def advice(certificate: Certificate) -> str:
    """What to do about a fit that has not converged."""
    return _ON_THE_BOUNDARY if certificate.undecided else NO_SEPARATOR
