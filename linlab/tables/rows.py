"""Split a sheet into rows, numbered as its author would count them."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from linlab.tables import delimited
from linlab.tables.numerals import Stored
from linlab.tables.sheet import Sheet

_LINE_END = re.compile(r"\r\n|\r|\n")
# A code fence, or a row of nothing but dashes. A lone "-" may be a label.
_RULE = re.compile(r"```\w*|(?=.{3})[-=_|:;,\s]+|[-+]*---[-+]*")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    text: str
    after_blank: bool

    @property
    def extent(self) -> int:
        """The number of cells, up to the last that is filled."""
        return next(j for j in range(len(self.cells), 0, -1) if self.cells[j - 1])

    @property
    def first(self) -> str:
        return next(filter(None, self.cells))

    def __str__(self) -> str:
        shown = self.text if len(self.text) <= 50 else self.text[:50] + "…"
        return f"line {self.line} ({shown!r})"


def filled_rows(sheet: Sheet, separator: str, skip: Collection[int]) -> Iterator[Row]:
    """Each row that holds something, with the line number that an editor or a spreadsheet shows."""
    line = 1
    place = 0
    after_blank = False
    for index, fields in enumerate(delimited.records(sheet.text, separator)):
        line += len(_LINE_END.findall(sheet.text, place, fields[0].start))
        place = fields[0].start
        number = index + 1 if sheet.from_workbook else line
        text = sheet.text[place : fields[-1].end].strip()
        cells = [field.text.strip() for field in fields]
        if not text.isascii():
            cells = [unicodedata.normalize("NFC", cell).strip("\u200b\ufeff") for cell in cells]
        if sheet.numbers:
            cells = [Stored(c) if (index, j) in sheet.numbers else c for j, c in enumerate(cells)]
        if not any(cells):
            after_blank = True
        elif number not in skip and not _RULE.fullmatch(text):
            yield Row(number, cells, text, after_blank)
            after_blank = False
