"""The time limit on this device: what ``linlab check`` allows, stretched by how slow it is here."""

import time

import numpy as np

from linlab.grading.in_notebook import TIME_LIMIT

# What ``_work`` takes in CPython 3.11 on the AMD EPYC of docs/performance.md.
_REFERENCE_SECONDS = 0.00103
_LEAST_STRETCH = 2.0  # numpy has no BLAS here, which the work below does not show.


def time_limit() -> float:
    """Measured anew for each run, since a phone slows down when it is hot or short of power."""
    return round(
        TIME_LIMIT * max(_LEAST_STRETCH, min(_work() for _ in range(6)) / _REFERENCE_SECONDS)
    )


def _work() -> float:
    start, w = time.perf_counter(), np.ones(8)
    for step in range(500):
        w = w + sum(k * step for k in range(20)) % 3 / (w @ w)
    return time.perf_counter() - start
