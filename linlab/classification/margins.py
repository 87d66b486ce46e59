"""How well a hyperplane w·x = t treats each example."""

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import Array
from linlab.core.inputs import as_labels, as_matrix, as_signs, as_vector, require_same_length


def functional_margins(X: ArrayLike, y: ArrayLike, w: ArrayLike, t: float) -> Array:
    """Each example's y(w·x − t), which is positive on the correct side.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n labels: −1 and +1, or any two values, of which the larger counts as +1.
    :param w: The d weights, a vector at right angles to the boundary.
    :param t: The threshold: the boundary is where w·x = t.
    :returns: The n margins. Doubling both w and t doubles them, though the boundary stays put.

    >>> ll.functional_margins(*ll.data.four_points(), w=[1, -1], t=1)
    array([1., 1., 1., 2.])
    """
    X = as_matrix(X)
    labels = as_labels(y)
    w = as_vector(w, "w")
    require_same_length(X=X, y=labels)
    if len(w) != X.shape[1]:
        raise ValueError(f"w has {len(w)} entries, but X has {X.shape[1]} column(s)")
    # Labels of ±1 need no second class to be understood.
    signs = labels if set(labels.tolist()) <= {-1, 1} else as_signs(labels)[0]
    return signs.astype(float) * (X @ w - as_vector([t], "t"))


def geometric_margins(X: ArrayLike, y: ArrayLike, w: ArrayLike, t: float) -> Array:
    """Each example's distance from the boundary, negative on the wrong side.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n labels: −1 and +1, or any two values, of which the larger counts as +1.
    :param w: The d weights, not all zero.
    :param t: The threshold: the boundary is where w·x = t.
    :returns: The n functional margins divided by ‖w‖, which are in the units of X.

    >>> ll.geometric_margins([[3, 4]], [1], w=[3, 4], t=0)
    array([5.])
    """
    length = np.linalg.norm(as_vector(w, "w"))
    if length == 0:
        raise ValueError("w is zero, so there is no boundary to measure from")
    return functional_margins(X, y, w, t) / length


def hinge_loss(margins: ArrayLike) -> Array:
    """How far each functional margin falls short of 1.

    :param margins: The functional margin y·f(x) of each example.
    :returns: max(0, 1 − margin) for each example.

    >>> ll.hinge_loss([-1, 0.5, 2])
    array([2. , 0.5, 0. ])
    """
    return np.maximum(0, 1 - as_vector(margins, "margins"))


def slacks(X: ArrayLike, y: ArrayLike, w: ArrayLike, t: float) -> Array:
    """The least ξ ≥ 0 for each example that makes y(w·x − t) ≥ 1 − ξ true.

    :param X: The examples, as n rows of d features. A flat list is one feature.
    :param y: The n labels: −1 and +1, or any two values, of which the larger counts as +1.
    :param w: The d weights, a vector at right angles to the boundary.
    :param t: The threshold: the boundary is where w·x = t.
    :returns: The n slacks: 0 on or outside the margin, 1 on the boundary, and more on its wrong
        side.

    >>> ll.slacks(*ll.data.four_points(), w=[0.5, -0.5], t=0.5)
    array([0.5, 0.5, 0.5, 0. ])
    """
    return hinge_loss(functional_margins(X, y, w, t))
