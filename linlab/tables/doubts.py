"""Signs that a table, though it could be read, does not say what its author meant."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from linlab.core.arrays import Array
from linlab.core.text import Encoding
from linlab.tables.layout import Layout

_WITH_UNIT = re.compile(r"[-−]?([$€£¥₹]?) ?[-−]?\d[\d.,\s]*([^\d\s]{0,6})")


def about(
    layout: Layout, columns: dict[str, Any], encoding: Encoding, verbatim: Collection[str]
) -> Iterator[str]:
    """Each doubt, in words that say how to settle it."""
    if encoding.guessed:
        yield from _guessed_letters(layout, encoding.name)
    for name, values in columns.items():
        if isinstance(values, list) and name not in verbatim:
            lines: dict[str, int] = {}
            for row, value in zip(layout.body, values, strict=True):
                if isinstance(value, str):
                    lines.setdefault(value, row.line)
            if doubt := _units(lines) or _spellings(lines):
                yield f"column {name!r} {doubt}, or pass text=[{name!r}] if that is meant"


def ends_in_sums(numbers: Array) -> bool:
    """Whether the last row adds up the others, in too many ways to be chance."""
    above, last = numbers[:-1], numbers[-1]
    filled = np.isfinite(last) & np.isfinite(above).any(axis=0)
    above, last = np.where(np.isfinite(above), above, 0)[:, filled], last[filled]
    terms = np.count_nonzero(above, axis=0)
    sums = np.isclose(above.sum(axis=0), last, rtol=1e-9, atol=0) & (last != 0) & (terms >= 3)
    return bool(sums.all() and terms.sum() >= 6)


def _guessed_letters(layout: Layout, encoding: str) -> Iterator[str]:
    for row in filter(None, [layout.header, *layout.body]):
        if cell := next((cell for cell in row.cells if not cell.isascii()), None):
            yield (
                f"which is not UTF-8, line {row.line} was read as {cell!r}. Pass "
                f"encoding={encoding!r} if that is right, or another encoding if it is not"
            )
            return


def _units(lines: dict[str, int]) -> str | None:
    units = {found and found.groups() for found in map(_WITH_UNIT.fullmatch, lines)}
    if len(lines) < 2 or len(units) > 1 or units & {None, ("", "")}:
        return None
    value, line = next(iter(lines.items()))
    return f"is text, since it has units, as in {value!r} on line {line}. Remove them"


def _spellings(lines: dict[str, int]) -> str | None:
    """Two spellings of one label would become two classes."""
    seen: dict[str, str] = {}
    for value, line in lines.items():
        other = seen.setdefault(unicodedata.normalize("NFKC", value).casefold().rstrip("."), value)
        if other != value:
            return f"has {other!r} on line {lines[other]} but {value!r} on line {line}. Choose one"
    return None
