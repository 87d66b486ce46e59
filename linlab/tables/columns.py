"""Turn columns of cells into numbers, truth values or text, without guessing."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from linlab.tables.layout import Layout
from linlab.tables.numerals import MARKS, MISSING_WORDS, is_gap, reading

_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class _Column:
    """``readings`` has, for each decimal mark, the number that each distinct value would be."""

    name: str
    cells: list[str]
    lines: list[int]
    readings: dict[str, dict[str, str | None]]

    @property
    def marks(self) -> list[str]:
        """The decimal marks under which every value is a number."""
        return [mark for mark in MARKS if None not in self.readings[mark].values()]

    def is_number(self, cell: str) -> bool:
        return any(self.readings[mark][cell] is not None for mark in MARKS)

    def is_numeric(self) -> bool:
        values = [cell for cell in self.cells if cell in self.readings["."]]
        return 2 * sum(map(self.is_number, values)) >= len(values)

    def unreadable(self, mark: str) -> str:
        return next(cell for cell, number in self.readings[mark].items() if number is None)

    def at(self, cell: str) -> str:
        return f"line {self.lines[self.cells.index(cell)]} has {cell!r} in column {self.name!r}"


def convert(
    layout: Layout, decimal: str | None, commas: bool, gaps: frozenset[str], text: Collection[str]
) -> dict[str, Any]:
    """The values of each column. ``commas`` says that the file is separated by commas."""
    if unknown := [name for name in text if name not in layout.columns]:
        raise ValueError(f"text= names {unknown}, but the columns are {list(layout.columns)}")
    columns = [_column(layout, name, gaps) for name in layout.columns]
    numeric = {c.name: c for c in columns if c.name not in text and c.is_numeric()}
    shown = {column.marks[0] for column in numeric.values() if len(column.marks) == 1}
    values: dict[str, Any] = {}
    for column in columns:
        if column.name in numeric:
            values[column.name] = _numbers(column, _mark(column, decimal, shown, commas))
        elif column.name not in text and all(cell.lower() in _TRUTH for cell in column.cells):
            values[column.name] = [_TRUTH[cell.lower()] for cell in column.cells]
        else:
            absent = gaps | ({""} if column.name in text else MISSING_WORDS)
            values[column.name] = [None if cell in absent else str(cell) for cell in column.cells]
    return values


def _column(layout: Layout, name: str, gaps: frozenset[str]) -> _Column:
    place = layout.columns[name]
    cells = [row.cells[place] if place < len(row.cells) else "" for row in layout.body]
    values = [cell for cell in dict.fromkeys(cells) if cell not in gaps and not is_gap(cell)]
    readings = {mark: {cell: reading(cell, mark) for cell in values} for mark in MARKS}
    return _Column(name, cells, [row.line for row in layout.body], readings)


def _mark(column: _Column, decimal: str | None, shown: set[str], commas: bool) -> str:
    """The column's decimal mark. ``shown`` holds those that some column leaves in no doubt."""
    point, comma = (column.readings[mark] for mark in MARKS)
    for cell in point:
        if not column.is_number(cell):
            raise ValueError(
                f"{column.at(cell)}, among numbers. Correct it, or pass missing=[{cell!r}] if it "
                f"means no value, skip=[{column.lines[column.cells.index(cell)]}] to leave the "
                f"line out, or text=[{column.name!r}] to keep the column as text"
            )
    if not column.marks:
        raise ValueError(
            f"{column.at(column.unreadable(','))}, with a decimal point, but "
            f"{column.at(column.unreadable('.'))}, with a decimal comma. Correct one of them, or "
            f"pass text=[{column.name!r}] to keep the column as text"
        )
    if decimal and decimal not in column.marks:
        cell = column.unreadable(decimal)
        raise ValueError(f"{column.at(cell)}, which is not a number with decimal={decimal!r}")
    doubtful = [cell for cell in point if point[cell] != comma[cell]]
    if decimal or len(column.marks) == 1 or not doubtful:
        return decimal or column.marks[0]
    if len(shown) == 1:
        return next(iter(shown))
    if commas and not shown and not any("," in cell for cell in doubtful):
        return "."
    cell = doubtful[0]
    raise ValueError(
        f"{column.at(cell)}, which is {point[cell]} with decimal='.' and {comma[cell]} with "
        "decimal=','. The file does not settle which is meant, so pass one of the two"
    )


def _numbers(column: _Column, mark: str) -> Any:
    numbers = [column.readings[mark].get(cell) or "nan" for cell in column.cells]
    if not all(number.lstrip("+-").isdecimal() for number in numbers):
        return np.array(list(map(float, numbers)))
    whole = list(map(int, numbers))
    # Beyond 64 bits, Python's own integers keep every digit.
    return np.array(whole, dtype=np.int64 if max(map(abs, whole)) < 2**63 else object)
