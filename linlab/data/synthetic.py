"""Seeded generators: the same seed always gives the same data."""

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.arrays import Array
from linlab.core.inputs import non_negative, whole_number
from linlab.data.dataset import Dataset


def wave(x: ArrayLike) -> Array:
    """The curve sin(πx), which ``noisy_wave`` measures.

    :param x: A number or an array. The curve has one whole period from −1 to 1.
    :returns: The values without noise, in the shape of x.
    """
    return np.sin(np.pi * np.asarray(x, dtype=float))


def noisy_wave(n: int = 12, noise: float = 0.25, seed: int = 0) -> Dataset:
    """sin(πx) at n evenly spaced x from −1 to 1, plus normal noise of deviation ``noise``.

    :param n: The number of points, at least 1.
    :param noise: The standard deviation of the error in each y. At 0 the points lie on the curve.
    :param seed: The same seed gives the same noise.
    :returns: A ``Dataset`` whose X and y are flat arrays of n numbers.
    """
    x = np.linspace(-1, 1, whole_number(n, "n", least=1))
    y = wave(x) + np.random.default_rng(seed).normal(0, non_negative(noise, "noise"), n)
    return Dataset(x, y, ("x",), "Synthetic.")


def two_clouds(n: int = 40, spread: float = 0.5, seed: int = 0) -> Dataset:
    """Normal clouds around (−1, −1) and (1, 1), labelled −1 and +1, with half the points each.

    :param n: The number of points in both clouds together, at least 2.
    :param spread: The standard deviation of each coordinate. A larger one makes the clouds overlap
        more.
    :param seed: The same seed gives the same points.
    :returns: A ``Dataset`` with an n × 2 X, the negative points first.
    """
    y = np.where(np.arange(whole_number(n, "n", least=2)) < n // 2, -1, 1)
    scatter = np.random.default_rng(seed).normal(0, non_negative(spread, "spread"), (n, 2))
    return Dataset(y[:, None] + scatter, y, ("x1", "x2"), "Synthetic.")


def rings(n: int = 80, noise: float = 0.15, seed: int = 0) -> Dataset:
    """A circle of radius 1 labelled +1, inside one of radius 2 labelled −1, with normal noise.

    :param n: The number of points on both circles together, at least 2.
    :param noise: The standard deviation of the error in each coordinate. At 0 the circles are
        exact.
    :param seed: The same seed gives the same points.
    :returns: A ``Dataset`` with an n × 2 X, the outer circle's points first.
    """
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(whole_number(n, "n", least=2)) < n // 2, -1, 1)
    angles = rng.uniform(0, 2 * np.pi, n)
    radii = np.where(y > 0, 1.0, 2.0)
    X = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return Dataset(
        X + rng.normal(0, non_negative(noise, "noise"), (n, 2)), y, ("x1", "x2"), "Synthetic."
    )
