"""The small tables that the lectures and the worked examples use."""

import numpy as np

from linlab.data.dataset import Dataset

_ESPOSITO = "From Roberto Esposito's lecture, Machine Learning: Linear Models."


def eleven_points() -> Dataset:
    """The eleven points to which Esposito's lecture fits its first line.

    :returns: A ``Dataset`` whose X is a flat array, evenly spaced from −1 to 1.
    """
    y = [-1.52, -1.21, -0.67, -0.56, 1.46, 0.57, 1.37, 1.91, 1.31, 2.78, 3.84]
    return Dataset(np.arange(-5, 6) / 5, np.array(y), ("x",), _ESPOSITO)


def three_points() -> Dataset:
    """The points (1, 1), (2, 2) and (3, 2), which the lecture solves by hand.

    :returns: A ``Dataset`` with the flat arrays X = (1, 2, 3) and y = (1, 2, 2).
    """
    return Dataset(np.array([1.0, 2.0, 3.0]), np.array([1.0, 2.0, 2.0]), ("x",), _ESPOSITO)


def four_points() -> Dataset:
    """Two negative and two positive points, whose support vector machines can be found by hand.

    :returns: A ``Dataset`` with (0, 0) and (2, 2) labelled −1, and (2, 0) and (3, 0) labelled +1.
    """
    X = np.array([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [3.0, 0.0]])
    return Dataset(X, np.array([-1, -1, 1, 1]), ("x1", "x2"), "Synthetic.")
