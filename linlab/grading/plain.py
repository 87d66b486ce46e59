"""Values as JSON. Decoding builds only numbers, text, lists, dicts and arrays, and runs no code."""

import base64
import decimal
import itertools
import numbers
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

MAX_ITEMS = 1_000_000
_MAX_DEPTH = 12
_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}


@dataclass(frozen=True)
class Formula:
    """A sympy expression in which some symbols were given no value."""

    symbols: tuple[str, ...]


@dataclass(frozen=True)
class Opaque:
    """Anything that is not plain data. Only its description crosses over."""

    description: str


def encode(value: Any) -> Any:
    return _Encoder().encode(value, 0)


def decode(data: Any) -> Any:
    """The inverse of ``encode``, but tuples come back as lists. Malformed data is a ValueError."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [decode(item) for item in data]
        case {"array": str(text), "dtype": str(dtype), "shape": list(shape)} if dtype in _DTYPES:
            if all(type(size) is int for size in shape):
                return np.frombuffer(base64.b64decode(text), _DTYPES[dtype]).reshape(shape).copy()
        case {"words": list(words)} if all(isinstance(word, str) for word in words):
            return np.array(words, dtype=object if max(map(len, words), default=0) > 100 else str)
        case {"fraction": [int(top), int(bottom)]} if bottom:
            return Fraction(top, bottom)
        case {"dict": dict(items)}:
            return {key: decode(item) for key, item in items.items()}
        case {"symbols": list(names)}:
            return Formula(tuple(map(str, names)))
        case {"opaque": str(description)}:
            return Opaque(description)
    raise ValueError("not plain data")


class _Encoder:
    def __init__(self) -> None:
        self.room = MAX_ITEMS

    def encode(self, value: Any, depth: int) -> Any:
        self.room -= value.size if isinstance(value, np.ndarray) else 1
        if self.room < 0 or depth > _MAX_DEPTH:
            return {"opaque": "a value far too large to check"}
        if isinstance(value, np.generic):
            value = float(value) if isinstance(value, np.floating) else value.item()
        if isinstance(value, complex) and not value.imag:  # As np.linalg.eig may give.
            value = value.real
        if isinstance(value, decimal.Decimal):
            value = float(value)
        if value is None or isinstance(value, bool | float):
            return value
        if isinstance(value, str):
            return value[:10_000]
        if isinstance(value, numbers.Rational):  # Python's and sympy's integers and fractions.
            top, bottom = int(value.numerator), int(value.denominator)
            if max(abs(top), bottom).bit_length() > 1000:
                return {"opaque": "a number with hundreds of digits"}
            return top if bottom == 1 else {"fraction": [top, bottom]}
        if isinstance(value, np.ndarray) and value.dtype.kind in _DTYPES:
            content = np.asarray(value).astype(_DTYPES[value.dtype.kind]).tobytes()
            text = base64.b64encode(content).decode()
            return {"array": text, "dtype": value.dtype.kind, "shape": list(value.shape)}
        if isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.ndim == 1:
            return {"words": value.tolist()}
        if hasattr(value, "tolist") and not isinstance(value, type):  # Also sympy's matrices.
            return self.encode(value.tolist(), depth + 1)
        if hasattr(value, "toarray") and not isinstance(value, type):  # scipy's sparse matrices.
            return self.encode(value.toarray(), depth + 1)
        if hasattr(value, "to_numpy") and not isinstance(value, type):
            return self.encode(value.to_numpy(), depth + 1)
        if "sympy" in sys.modules and isinstance(value, sys.modules["sympy"].Expr):
            return _sympy_value(value)
        if isinstance(value, Mapping):
            return {"dict": {str(key): self.encode(item, depth + 1) for key, item in value.items()}}
        if isinstance(value, Iterable):
            items = itertools.takewhile(lambda _: self.room >= 0, value)
            encoded = [self.encode(item, depth + 1) for item in items]
            return encoded if self.room >= 0 else {"opaque": "a value far too large to check"}
        return {"opaque": "..." if value is ... else f"a {type(value).__name__}"}


def _sympy_value(expression: Any) -> Any:
    if expression.free_symbols:
        return {"symbols": sorted(map(str, expression.free_symbols))}
    try:
        return float(expression)
    except TypeError:
        return {"opaque": str(expression)[:80]}
