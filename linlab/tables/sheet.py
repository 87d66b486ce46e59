"""One table, as text that can be read by rows and written back with some cells changed."""

from collections.abc import Mapping
from dataclasses import dataclass

from linlab.core.text import Encoding
from linlab.tables import delimited


@dataclass(frozen=True)
class Sheet:
    """``text`` is the file's content; for a workbook, it is the sheet written out as CSV.

    ``numbers`` holds the (row, column) places that a workbook stores as numbers, and not as text.
    """

    text: str
    separator: str
    encoding: Encoding
    from_workbook: bool = False
    numbers: frozenset[tuple[int, int]] = frozenset()

    @property
    def rows(self) -> list[list[str]]:
        """Every row, blank ones too, with the spaces around each cell removed."""
        records = delimited.records(self.text, self.separator)
        return [[field.text.strip() for field in record] for record in records]

    def with_cells(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """The file with new text at these (row, column) places, and every other byte as it was."""
        records = list(delimited.records(self.text, self.separator))
        pieces = []
        place = 0
        for (row, column), cell in sorted(changes.items()):
            absent = max(0, column + 1 - len(records[row]))  # Some programs drop empty last cells.
            field = records[row][column - absent]
            start = field.end if absent else field.start
            quoted = self.text.startswith('"', field.start, field.end)
            new = self.separator * absent + delimited.written(cell, self.separator, quoted)
            pieces += [self.text[place:start], new]
            place = field.end
        return self.encoding.encode("".join([*pieces, self.text[place:]]))
