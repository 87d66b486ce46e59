"""Find what separates a file's cells."""

import itertools
import re
from collections import Counter
from collections.abc import Collection

from linlab.tables import delimited
from linlab.tables.delimited import SEPARATORS, SPACES
from linlab.tables.numerals import is_number
from linlab.tables.rows import Row, filled_rows
from linlab.tables.sheet import Sheet

_ROWS_SAMPLED = 200
_EMPTY_ROW = re.compile(r"^([\t;|,])\1*\r?$", re.M)


def find_separator(sheet: Sheet, skip: Collection[int] = (), spaces: bool = False) -> str:
    """Of the separators that give most rows one width, the one that leaves most numbers whole.

    Runs of ``spaces`` may be one of them in a table of data, but not in a list of people's names.
    """
    if note := delimited.declared(sheet.text):
        return note[1]
    regular = {each: _of_usual_width(_sample(sheet, each, skip)) for each in SEPARATORS}
    most = max(map(len, regular.values()))
    usual = next((each for each in SEPARATORS if len(regular[each]) > 0.6 * most), ",")
    if spaces:
        # Spaces occur inside cells too, so they need better evidence than the others.
        rows = _sample(sheet, SPACES, skip)
        spaced = _of_usual_width(rows)
        if len(spaced) >= most and len(spaced) > 0.3 * len(rows):
            if not _digits(spaced) and len(spaced) < len(rows):
                return usual
            regular[SPACES] = spaced
        most = max(most, len(spaced))
    candidates = [each for each, rows in regular.items() if len(rows) > 0.6 * most]
    empty_rows = set(_EMPTY_ROW.findall(sheet.text))  # They settle a tie.
    return max(candidates, key=lambda c: (_digits(regular[c]), c in empty_rows), default=usual)


def choose_separator(sheet: Sheet, skip: Collection[int], decimal: str | None) -> str:
    """``find_separator`` for data, where a comma may be the ``decimal`` mark of a single column."""
    if sheet.from_workbook or delimited.declared(sheet.text):
        return sheet.separator
    separator = find_separator(sheet, skip, spaces=True)
    split = [row for row in _sample(sheet, separator, skip) if len(row.cells) > 1]
    if separator == "," and split and all(re.fullmatch(r"[-+−]?\d+,\d+", r.text) for r in split):
        if decimal is None:
            raise ValueError(
                f"{split[0]} could be two numbers or one. Pass separator=',' for two "
                "columns, or decimal=',' for one column with decimal commas"
            )
        return ";" if decimal == "," else ","
    return separator


def _sample(sheet: Sheet, separator: str, skip: Collection[int]) -> list[Row]:
    return list(itertools.islice(filled_rows(sheet, separator, skip), _ROWS_SAMPLED))


def _of_usual_width(rows: list[Row]) -> list[Row]:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    usual = max(widths, key=widths.__getitem__, default=0)
    return [row for row in rows if len(row.cells) == usual]


def _digits(rows: list[Row]) -> int:
    cells = (cell for row in rows for cell in row.cells if is_number(cell))
    return sum(map(str.isdigit, "".join(cells)))
