"""The reader that data sets and class lists share."""

import csv
import io

import numpy as np
import openpyxl
import pytest

from linlab.tables import read_sheet

ROWS = [["name", "mark"], ["Zoë Müller", "7"], ["André", ""]]


@pytest.fixture
def sheet_of(tmp_path):
    def read(raw, **options):
        (tmp_path / "file").write_bytes(raw)
        return read_sheet(tmp_path / "file", **options)

    return read


def written(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_separator_and_encoding_are_found_and_kept(sheet_of, separator, encoding):
    sheet = sheet_of(written(ROWS, delimiter=separator).encode(encoding))
    assert (sheet.rows, sheet.separator, sheet.from_workbook) == (ROWS, separator, False)
    assert sheet.encoding.guessed == (encoding == "cp1252")
    expected = written([*ROWS[:2], ["André", f"9{separator}5"]], delimiter=separator)
    assert sheet.with_cells({(2, 1): f"9{separator}5"}) == expected.encode(encoding)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_whatever_the_csv_module_writes_is_read(sheet_of, quoting):
    rng, letters = np.random.default_rng(0), list('a1,;" \n')
    rows = [["".join(rng.choice(letters, rng.integers(6))) for _ in range(3)] for _ in range(200)]
    sheet = sheet_of(written(rows, quoting=quoting).encode(), separator=",")
    assert sheet.rows == [[cell.strip() for cell in row] for row in rows]


def test_a_change_keeps_quotes_and_fills_a_short_row(sheet_of):
    sheet = sheet_of(b'sep=;\n"a";"b"\r\n"c";"1"\nd')
    assert sheet.with_cells({(1, 1): "2", (2, 1): "3"}) == b'sep=;\n"a";"b"\r\n"c";"2"\nd;3'


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("Doe, Jane;j\nRoe, Rich;r", ";"),
        ("7,a;b,Li\n12,a;b,Bo", ","),
        ("h,i\n,a;b\n,\n,a;b", ","),
        ("Jane Doe 7\nRich Roe 8", ","),
    ],
)
def test_a_separator_inside_the_cells_does_not_mislead(sheet_of, text, separator):
    assert sheet_of(text.encode()).separator == separator


def test_runs_of_spaces(sheet_of):
    sheet = sheet_of(b'  a \t "b c"  \n\n1 ""\n', separator=" ")
    assert sheet.rows == [["a", "b c"], [""], ["1", ""]]


def test_a_workbook_knows_its_numbers(sheet_of):
    book, raw = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["a, b", 1.5, "2", None, True])
    book.save(raw)
    sheet = sheet_of(raw.getvalue())
    assert sheet.rows == [["a, b", "1.5", "2", "", "True"]]
    assert sheet.from_workbook and sheet.numbers == {(0, 1)}


@pytest.mark.parametrize(
    ("raw", "options", "cause"),
    [
        (b" \n", {}, "it is empty"),
        (b"%PDF-1.7", {}, "a PDF"),
        (b"\xd0\xcf\x11\xe0", {}, "old .xls"),
        (b"PK\x03\x04 cut short", {}, "not a whole .xlsx"),
        (b"abcd\0\1", {}, "not text"),
        (b"Zo\xeb", {"encoding": "utf-8"}, "not utf-8"),
        (b"a", {"encoding": "western"}, "no encoding called"),
    ],
)
def test_an_unreadable_file_is_named(sheet_of, raw, options, cause):
    with pytest.raises(ValueError, match=f"cannot read file: .*{cause}"):
        sheet_of(raw, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.csv"):
        read_sheet(tmp_path / "absent.csv")
