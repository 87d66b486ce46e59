"""Keep a file that someone has worked in, before another takes its name."""

import itertools
from pathlib import Path


def set_aside(path: Path, same_type: bool) -> Path:
    """Rename the file to the first free name with ".kept-N" in it, and return that.

    With ``same_type`` it keeps its extension, and so opens as before. Without, whatever collects
    files by their extension passes over it.
    """
    stem, extension = (path.stem, path.suffix) if same_type else (path.name, "")
    names = (path.with_name(f"{stem}.kept-{n}{extension}") for n in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))
