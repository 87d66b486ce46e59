"""The files in a folder or a zip. Archives are read in place: nothing is unpacked or changed."""

import contextlib
import functools
import io
import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from linlab.core.text import decode
from linlab.runner.notebooks import UnreadableError, require_small

MOST_FILES = 50_000
MOST_DEPTH = 20
MOST_BYTES = 16 * 2**30
_MOST_BYTES_OF_ONE_STUDENT = 2**30
_LITTER = re.compile(r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*", re.S)
_UTF8_FLAG = 0x800

Place = tuple[str, ...]


@dataclass(frozen=True)
class Upload:
    """``read`` raises ``UnreadableError`` for a file that cannot or must not be opened."""

    place: Place
    read: Callable[[], bytes]

    @property
    def path(self) -> str:
        return "/".join(self.place)


@contextlib.contextmanager
def opened(source: Path, ignored: Collection[Path] = ()) -> Iterator[list[Upload]]:
    """Every file but the litter, in order of name."""
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            files = list(_in_folder(source.resolve(), {path.resolve() for path in ignored}))
        elif source.is_file():
            archive = stack.enter_context(_archive(source, source.name))
            files = _in_archive(archive, source.name, MOST_BYTES)
        else:
            raise ValueError(f"there is no folder or zip file at {source}")
        if not files:
            raise ValueError(f"there are no submissions in {source}")
        yield sorted(files, key=lambda upload: upload.place)


def unpacked(upload: Upload) -> list[Upload]:
    """The files in a zip that one student handed in."""
    name = upload.place[-1]
    archive = _archive(io.BytesIO(upload.read()), name)
    files = _in_archive(archive, name, _MOST_BYTES_OF_ONE_STUDENT)
    return [Upload(upload.place + file.place, file.read) for file in files]


def _in_folder(root: Path, ignored: set[Path]) -> Iterator[Upload]:
    waiting = [root]
    count = 0
    while waiting:
        folder = waiting.pop()
        try:
            paths = [p for p in folder.iterdir() if not _is_litter(p.name) and p not in ignored]
        except OSError:
            if folder == root:
                raise
            paths = []
        # An empty folder is someone who handed in nothing, or whose files cannot be listed.
        files = [] if paths or folder == root else [folder]
        for path in paths:
            (waiting if path.is_dir() and not path.is_symlink() else files).append(path)
        count += len(paths)
        _require_within_limits(root.name, count, len(folder.relative_to(root).parts))
        for path in files:
            place = (*path.relative_to(root).parts, *([""] if path == folder else []))
            yield Upload(tuple(map(_tidy, place)), functools.partial(_read_file, path))


def _read_file(path: Path) -> bytes:
    try:
        details = path.lstat()
        if not stat.S_ISREG(details.st_mode):  # A link could name the solutions.
            raise UnreadableError(f"{path.name} is a link or a device, and was not opened")
        require_small(path.name, details.st_size)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot read {path.name}: {error.strerror}") from None


def _archive(file: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise UnreadableError(f"{name} is not a zip file, or is cut short") from None


def _in_archive(archive: zipfile.ZipFile, name: str, most_bytes: int) -> list[Upload]:
    entries = archive.infolist()
    if sum(entry.file_size for entry in entries) > most_bytes:
        raise UnreadableError(f"{name} would unpack to more than {most_bytes >> 30} GB")
    files = []
    for entry in entries:
        path = _spelt(entry).replace("\\", "/")
        place = tuple(_tidy(part) for part in path.split("/") if part not in ("", "."))
        if ".." in place or (place and re.match(r"/|[A-Za-z]:/", path)):
            raise UnreadableError(f"{name} holds a path that leads outside it: {path[:200]}")
        _require_within_limits(name, len(entries), len(place) - 1)
        if place and not path.endswith("/") and not any(map(_is_litter, place)):
            files.append(Upload(place, functools.partial(_read_entry, archive, entry, place[-1])))
    return files


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    require_small(name, entry.file_size)
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise UnreadableError(f"{name} is a link, and was not opened")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the others without a bound, whatever size the entry declares.
        raise UnreadableError(f"{name} is compressed in an unusual way; unpack the zip first")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except Exception:  # A damaged archive fails in a dozen ways.
        raise UnreadableError(f"{name} is damaged in its zip, or needs a password") from None


def _spelt(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8, and does not say so."""
    if entry.flag_bits & _UTF8_FLAG:
        return entry.filename
    return decode(entry.filename.encode("cp437"), legacy="cp437")[0]


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def _is_litter(name: str) -> bool:
    return bool(_LITTER.fullmatch(name))


def _require_within_limits(name: str, count: int, depth: int) -> None:
    if count > MOST_FILES:
        raise UnreadableError(f"{name} holds more than {MOST_FILES:,} files")
    if depth > MOST_DEPTH:
        raise UnreadableError(f"{name} has folders nested more than {MOST_DEPTH} deep")
