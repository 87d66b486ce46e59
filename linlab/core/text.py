"""Turn a file's bytes into text, in a way that can be undone."""

import codecs
import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Encoding:
    name: str
    mark: bytes = b""
    guessed: bool = False

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.name)


def decode(raw: bytes, name: str | None = None, legacy: str = "cp1252") -> tuple[str, Encoding]:
    """Go by a byte-order mark, or by ``name``; or else read Unicode, or the ``legacy`` code page.

    The order is fixed, because detectors that weigh the content take some small tables of
    symbols in plain UTF-8 for UTF-16.
    """
    from bs4 import UnicodeDammit

    if not raw:
        return "", Encoding("utf-8")
    found = UnicodeDammit(
        raw, user_encodings=[name] if name else [json.detect_encoding(raw), legacy]
    )
    used = _codec(found.original_encoding or "utf-8")
    mark = raw.removesuffix(found.markup or b"")
    if name and not mark and _codec(name) != used:
        raise ValueError(f"it is not {name} text; save it as UTF-8")
    guessed = not name and not used.startswith("utf")
    return found.unicode_markup or "", Encoding(used, mark, guessed)


def _codec(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"there is no encoding called {name!r}") from None
