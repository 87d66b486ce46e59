"""A student's value, as numbers and as text."""

import numbers
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from linlab.core.arrays import Array
from linlab.grading.plain import Formula, Opaque

Case = Mapping[str, Any]  # Arguments by name, in order.
Shape = tuple[int, ...]

_SHOWN_IN_FULL = 16


def agrees(got: Any, want: Any, tolerance: float = 1e-7) -> bool:
    """Equal in shape, and in value relative to the largest entry. A tuple is compared by parts.

    :param got: The student's value, as plain data, in which a tuple has become a list.
    :param want: The right number or array, or a tuple of them.
    :param tolerance: The error allowed, as a share of the largest size in ``want``, or of 0.001 if
        that is more.
    :returns: Whether they agree. A value that is not numbers, or has a NaN, never does.
    """
    if isinstance(want, tuple):
        same_length = isinstance(got, list) and len(got) == len(want)
        return same_length and all(agrees(g, w, tolerance) for g, w in zip(got, want, strict=True))
    got = as_numbers(got)
    want = np.asarray(want, dtype=float)
    if got is None or got.shape != want.shape:
        return False
    if not np.isfinite(want).all():  # An infinite entry would allow any error in the others.
        finite = np.isfinite(want)
        same = np.array_equal(got[~finite], want[~finite])
        return same and agrees(got[finite], want[finite], tolerance)
    return bool(np.all(np.abs(got - want) <= tolerance * max(np.abs(want).max(initial=0), 1e-3)))


def as_numbers(value: Any) -> Array | None:
    """The value as an array of floats, or None if it is anything else.

    :param value: A student's value. Numbers, arrays of numbers and evenly nested lists are
        accepted.
    :returns: An array of the same shape, which has no dimensions for a single number; or None.
    """
    if isinstance(value, np.ndarray) and value.dtype.kind in "UO":
        return None
    if isinstance(value, np.ndarray | numbers.Real):
        return np.asarray(value, dtype=float)
    if not isinstance(value, list):
        return None
    rows = [as_numbers(item) for item in value]
    shapes = {None if row is None else row.shape for row in rows}
    if None in shapes or len(shapes) > 1:
        return None
    return np.array(rows)


def show(value: Any, digits: int = 4) -> str:
    """A value as a student would write it, or its shape if it is long.

    :param value: A student's value, or an expected one. More than 16 entries count as long.
    :param digits: The significant digits of each float.
    :returns: Text for the feedback.
    """
    match value:
        case Opaque(description):
            return description
        case Formula(symbols):
            return f"a formula in {', '.join(symbols)}"
        case Fraction():
            return str(value) if value.denominator < 1000 else show(float(value), digits)
        case float():
            return f"{value + 0.0:.{digits}g}"
        case tuple():
            return "(" + ", ".join(show(item, digits) for item in value) + ")"
        case np.ndarray() | np.generic() if not too_long(value):
            return show(value.tolist(), digits)
        case np.ndarray():
            return name_shape(value.shape)
        case list() if len(value) > _SHOWN_IN_FULL:
            return f"a list of {len(value)} items"
        case list():
            text = ", ".join(show(item, digits) for item in value)
            mixed = len(value) > 1 and as_numbers(value) is None
            return f"({text[:400]})" if mixed else f"[{text[:400]}]"
        case dict():
            return "a dict"
    return repr(value)[:80]


def show_case(case: Case) -> str:
    """A case's arguments, as the feedback quotes them.

    :param case: The arguments by name.
    :returns: Text such as ``"x = [1, 2], lam = 0.5"``, with six significant digits.
    """
    return ", ".join(f"{name} = {show(value, 6)}" for name, value in case.items())


def too_long(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(too_long, value))
    return isinstance(value, np.ndarray) and value.size > _SHOWN_IN_FULL


def name_shape(shape: Shape) -> str:
    return f"an array of shape {shape}" if shape else "a number"
