"""What checks are written with: read a value, compare it, and name the likely mistake."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from linlab.core.arrays import Array
from linlab.grading.answer import Answer
from linlab.grading.model import Wrong
from linlab.grading.plain import Formula, Opaque

Case = Mapping[str, Any]  # Arguments by name, in order.
Shape = tuple[int, ...]

_SHOWN_IN_FULL = 16


@dataclass(frozen=True)
class Mistake:
    """A usual wrong answer. ``gives`` computes it from a case's arguments.

    :param name: A short, stable name, under which a class's statistics count it.
    :param advice: What the student reads: what the answer looks like, and what to think about.
    :param gives: Takes the same arguments as the expected function, and makes the mistake.
    """

    name: str
    advice: str
    gives: Callable[..., Any]


def compare(
    answer: Callable[..., Any],
    cases: Sequence[Case],
    expected: Callable[..., Any],
    mistakes: Sequence[Mistake] = (),
    tolerance: float = 1e-7,
    otherwise: str = "",
) -> None:
    """Raise ``Wrong`` for the first case on which the answer differs, so put the smallest first.

    :param answer: The student's function, or one that calls it and picks out what is to be
        compared.
    :param cases: For each call, a dict of the arguments by name, in the order of the function's
        own.
    :param expected: Computes the right result from a case's arguments.
    :param mistakes: Usual wrong answers. One is named only if it accounts for the answer on every
        case.
    :param tolerance: The error allowed in each entry, relative to the largest expected one.
    :param otherwise: What the student reads if no mistake, and no general slip, explains the
        answer.
    """
    results = [answer(**case) for case in cases]
    for case, got in zip(cases, results, strict=True):
        want = expected(**case)
        if agrees(got, want, tolerance):
            continue
        outcome = f"you get {show(got)}; expected {show(want)}."
        if show(got) == show(want) or _too_long(want):
            outcome = _largest_difference(got, want) or outcome
        evidence = f"For {show_case(case)}\n{outcome}" if case else outcome[0].upper() + outcome[1:]
        advice, name = _known(mistakes, cases, results, tolerance) or _general_diagnosis(got, want)
        raise Wrong(f"{evidence}\n{advice or otherwise}".strip(), name)


def compare_shapes(
    answer: Answer,
    cases: Sequence[Case],
    shape: Callable[..., Any],
    mistakes: Sequence[Mistake] = (),
) -> None:
    """Require an array of this shape for each case, or a tuple of arrays for a list of shapes.

    :param answer: The student's function. A result of another shape raises ``Wrong``.
    :param cases: For each call, a dict of the arguments by name, in the order of the function's
        own.
    :param shape: Computes the right shape from a case's arguments: ``()`` for a number.
    :param mistakes: Usual wrong answers. One is named only if it accounts for the answer on every
        case.
    """
    results = [answer(**case) for case in cases]
    for case, got in zip(cases, results, strict=True):
        want = shape(**case)
        if _shape(got, isinstance(want, list)) != want:
            wanted = " and ".join(map(_name_shape, want if isinstance(want, list) else [want]))
            model = tuple(map(np.zeros, want)) if isinstance(want, list) else np.zeros(want)
            advice, name = _known(mistakes, cases, results, 0) or _general_diagnosis(got, model)
            found = f"For {show_case(case)}\nyou get {show(got)}; expected {wanted}."
            raise Wrong(f"{found}\n{advice}".strip(), name or "shape")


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


def finite_array(value: Any, what: str, dimensions: int) -> Array:
    """Raise ``Wrong`` unless the value is finite numbers, with this many dimensions.

    :param value: A student's value. It may not be empty, nor have an entry of size 1e100 or more.
    :param what: What the feedback calls it, at the start of a sentence.
    :param dimensions: 0 for a number, 1 for a vector, or 2 for a table.
    :returns: The value as an array of floats.
    """
    array = as_numbers(value)
    if array is None or array.ndim != dimensions:
        kind = ["a number", "a one-dimensional array", "a table with one row an example"][
            dimensions
        ]
        raise Wrong(f"{what} should be {kind}, but it is {show(value)}.", "shape")
    if array.size == 0 or not np.all(np.abs(array) < 1e100):
        raise Wrong(f"{what} is empty, or has NaN or huge entries: {show(value)}.", "not-finite")
    return array


def pair(value: Any, what: str) -> tuple[Any, Any]:
    """Raise ``Wrong`` unless the value has exactly two items.

    :param value: A student's result, which should be a list or an array.
    :param what: How the feedback writes the pair, such as ``"(w, t)"``.
    :returns: The two items, which have not been checked.
    """
    if not (isinstance(value, list) or np.ndim(value)) or len(value) != 2:
        raise Wrong(f"Expected the pair {what}, but found {show(value)}.", "shape")
    return value[0], value[1]


def entry(answer: Answer, key: str, **symbols: Any) -> Any:
    """One entry of an answer that is a dict.

    :param answer: The student's dict. Anything else raises ``Wrong``.
    :param key: Which entry. One that is missing, or is still ``...``, raises ``Wrong``.
    :param symbols: A number to put in place of each sympy symbol, by its name.
    :returns: The entry, as plain data.
    """
    value = answer.value(**symbols)
    if not isinstance(value, dict) or key not in value:
        raise Wrong(f'{answer.task.name} should be a dict with the key "{key}".', "shape")
    if isinstance(value[key], Opaque) and value[key].description == "...":
        raise Wrong("There is no answer for this yet.")
    return value[key]


def formula(answer: Answer, key: str) -> Callable[..., Any]:
    """A sympy entry of a dict, as a function of its symbols: any equivalent form then agrees.

    :param answer: The student's dict.
    :param key: Which entry holds the formula.
    :returns: A function to pass to ``compare``. It takes a number for each symbol, by name, and
        raises ``Wrong`` if the formula has any other symbol.
    """

    def evaluate(**symbols: Any) -> Any:
        value = entry(answer, key, **symbols)
        if isinstance(value, Formula):
            extra, allowed = ", ".join(value.symbols), ", ".join(symbols)
            raise Wrong(
                f"Your formula still contains {extra}. It may use only {allowed}.", "symbols"
            )
        if isinstance(value, list) and len(value) == 1:  # As sympy's solve returns it.
            value = value[0]
        return float(value) if isinstance(value, Fraction) else value

    return evaluate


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
        case np.ndarray() | np.generic() if not _too_long(value):
            return show(value.tolist(), digits)
        case np.ndarray():
            return _name_shape(value.shape)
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


def _too_long(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_too_long, value))
    return isinstance(value, np.ndarray) and value.size > _SHOWN_IN_FULL


def _shape(value: Any, by_parts: bool) -> Any:
    if by_parts:
        return [_shape(item, False) for item in value] if isinstance(value, list) else None
    array = as_numbers(value)
    return None if array is None else array.shape


def _name_shape(shape: Shape) -> str:
    return f"an array of shape {shape}" if shape else "a number"


def _known(
    mistakes: Sequence[Mistake], cases: Sequence[Case], results: list[Any], tolerance: float
) -> tuple[str, str] | None:
    for mistake in mistakes:
        if all(_explains(mistake, *pair, tolerance) for pair in zip(cases, results, strict=True)):
            return mistake.advice, mistake.name
    return None


def _explains(mistake: Mistake, case: Case, got: Any, tolerance: float) -> bool:
    try:
        return agrees(got, mistake.gives(**case), max(tolerance, 1e-6))
    except (np.linalg.LinAlgError, ZeroDivisionError):  # This mistake would have crashed here.
        return False


def _largest_difference(got: Any, want: Any) -> str:
    array = as_numbers(got)
    if array is None or isinstance(want, tuple) or array.shape != np.shape(want):
        return ""
    place = np.unravel_index(np.argmax(np.abs(array - want)), array.shape)
    where = f"entry {list(map(int, place))} is" if place else "you get"
    return f"{where} {array[place]:.10g}; expected {np.asarray(want, dtype=float)[place]:.10g}."


def _general_diagnosis(got: Any, want: Any) -> tuple[str, str]:
    """Slips that any task can meet."""
    array = as_numbers(got)
    if got is None:
        return "A function without a `return` gives None.", "no-return"
    if array is None or isinstance(want, tuple):
        return "", ""
    if not np.isfinite(array).all():
        return (
            "NaN or infinity usually comes from a division by zero, or from the root or logarithm "
            "of a negative number.",
            "not-finite",
        )
    if array.shape != np.shape(want) and array.size == np.size(want):
        return (
            f"The size is right, but the shape is {array.shape} and not {np.shape(want)}.",
            "shape",
        )
    if np.any(want) and agrees(-array, want):
        return "Only the sign is wrong.", "sign"
    if array.size > 1 and agrees(array, np.trunc(want)):
        return (
            "Your values are cut to whole numbers. Is the result an array of integers?",
            "integers",
        )
    if array.ndim == 1 and array.size == np.size(want) and agrees(np.sort(array), np.sort(want)):
        return "These are the right numbers, in the wrong order.", "order"
    return "", ""
