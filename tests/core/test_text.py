import itertools

import pytest

from linlab.core.text import decode

# The short ones are what detectors that weigh the content take for another encoding.
TEXTS = ["name;mark\r\nZoë Müller;7\r\n", '+|"?"\n', "1|+\n-1|+\n1|+\n", '"?";"?";;;€3\r\n', "4.54"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize(("text", "name"), [*itertools.product(TEXTS, ENCODINGS)])
def test_text_is_read_and_written_back_byte_for_byte(text, name):
    raw = text.encode(name)
    found, encoding = decode(raw)
    assert found == text and encoding.encode(found) == raw
    assert encoding.guessed == (name == "cp1252" and not text.isascii())


def test_a_mark_outweighs_a_name_and_is_kept():
    raw = "\ufeffŁukasz".encode("utf-16-be")
    text, encoding = decode(raw, "cp1250")
    assert text == "Łukasz" and encoding.encode(text) == raw


def test_another_code_page_is_read_once_it_is_named():
    text, encoding = decode("Łukasz Dvořák".encode("cp1250"), "windows-1250")
    assert text == "Łukasz Dvořák" and not encoding.guessed


@pytest.mark.parametrize("raw", [b"", "".encode("utf-16"), "".encode("utf-8-sig")])
def test_nothing_is_no_text(raw):
    assert decode(raw)[0] == ""
