"""Least squares as a classifier."""

from numpy.typing import ArrayLike

from linlab.core.fits import LinearClassifier
from linlab.core.inputs import as_signs
from linlab.regression.least_squares import least_squares


def least_squares_classifier(X: ArrayLike, y: ArrayLike) -> LinearClassifier:
    """Fit least squares to −1 for the smaller label and +1 for the larger one.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n labels, with exactly two values of any kind.
    :returns: A ``LinearClassifier``, which predicts by the sign of the fitted value.

    >>> fit = ll.least_squares_classifier([0, 1, 3, 4], ["no", "no", "yes", "yes"])
    >>> fit.predict([2.5])
    array(['yes'], dtype='<U3')
    """
    signs, classes = as_signs(y)
    fit = least_squares(X, signs)
    return LinearClassifier(
        "Least squares", fit.w, fit.b, fit.certificate, classes, columns=fit.columns
    )
