"""The harmless other forms of a value, each read as the form that was asked for."""

from typing import Any

import numpy as np

from linlab.grading.remarks import remark
from linlab.grading.symbols import meant
from linlab.grading.values import Shape, as_numbers

AS_VECTOR = (
    "A column or a row stands where a flat array was asked for. That costs no marks, but beware "
    "when you use it: shape (n, 1) minus shape (n,) is an n × n table. `np.ravel` flattens it."
)
AS_NUMBER = (
    "An array of one entry stands where a number was asked for. That costs no marks; `.item()` "
    "takes the number out."
)
AS_SOLUTION = "A formula is inside a list, a dict or a matrix. That costs no marks."


def reshaped(value: Any, shape: Shape, quietly: bool = False) -> Any:
    """The value as a number or a vector of this shape, if only axes of length 1 are in the way."""
    array = as_numbers(value)
    if array is None or array.shape == shape or len(shape) > 1 or array.ndim > 2:
        return value
    if array.squeeze().shape != tuple(size for size in shape if size != 1):
        return value
    if array.ndim and not quietly:
        remark(AS_VECTOR if shape else AS_NUMBER)
    return array.reshape(shape)


def shaped_like(value: Any, model: Any, quietly: bool = False) -> Any:
    """As ``reshaped``, to the shape of a number, an array, or each part of a tuple."""
    if not isinstance(model, tuple):
        return reshaped(value, np.shape(model), quietly)
    is_sequence = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim)
    if not is_sequence or len(value) != len(model):
        return value
    return [shaped_like(part, like, quietly) for part, like in zip(value, model, strict=True)]


def unwrapped(value: Any, unknown: str) -> Any:
    """A single solution, out of the list, dict, set or 1 × 1 matrix in which sympy gave it."""
    if isinstance(value, dict):
        named = [item for name, item in value.items() if meant(name, [unknown]) == unknown]
        inside = named or list(value.values())
    elif isinstance(value, list):
        inside = value
    else:
        return value
    if len(inside) != 1:
        return value
    remark(AS_SOLUTION)
    return unwrapped(inside[0], unknown)
