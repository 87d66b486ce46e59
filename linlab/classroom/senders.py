"""Who sent each file, going by the names that Canvas and Moodle give, or by a plain name."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from linlab.classroom.uploads import Upload

CANVAS, MOODLE = "Canvas", "Moodle"

_CANVAS = re.compile(
    r"(?P<name>\S*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"((?P<number>[1-9]\d*)_(?P<file>.+)|text\.html|link\.html)",
    re.S,
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?", re.S)
_EXTRA_SUFFIX = re.compile(r"(?<=\.ipynb)\.(txt|json)$", re.I)
_EXTENSIONS = re.compile(r"(?<=.)(\.ipynb)*(\.[A-Za-z0-9]{1,5})$", re.I)


@dataclass(frozen=True, order=True)
class Sender:
    name: str
    id: str = ""
    platform: str = ""


@dataclass(frozen=True)
class Sent:
    """On Canvas, a later upload of a file has the same ``series`` and a higher ``number``."""

    upload: Upload
    late: bool = False
    series: str = ""
    number: int = 0


def by_sender(
    files: Sequence[Upload], source: Path, is_listed: Callable[[str], bool]
) -> dict[Sender, list[Sent]]:
    """``is_listed`` says whether the roster has a name. That settles what a name leaves open."""
    depth = 0
    while _is_wrapped(files, depth, source, is_listed):
        depth += 1
    tops = defaultdict(list)
    for upload in files:
        tops[upload.place[depth]].append(upload)
    # Plain names such as math_221_1001_work and math_221_1002_work can look like one student's.
    first = {(sender, sent.series) for sender, sent in (_identify(f, depth) for f in files)}
    look_alike = len(tops) > 2 and len(first) == 1 and len({t.split("_")[-1] for t in tops}) == 1
    found = defaultdict(list)
    for group in tops.values():
        plain = _plain(group[0], depth)
        level = depth + 1 if _holds_a_download(group, depth) else depth
        is_plain = look_alike or is_listed(plain.name)
        for upload in group:
            sender, sent = (plain, Sent(upload)) if is_plain else _identify(upload, level)
            found[sender].append(sent)
    return dict(found)


def _identify(upload: Upload, depth: int) -> tuple[Sender, Sent]:
    name = upload.place[depth]
    if match := _MOODLE.fullmatch(name):
        return Sender(match["name"] or match["id"], match["id"], MOODLE), Sent(upload)
    if match := _CANVAS.fullmatch(name):
        series = re.sub(r"(-\d+)+(?=\.\w+$)", "", _EXTRA_SUFFIX.sub("", match["file"] or ""))
        sent = Sent(upload, bool(match["late"]), series, int(match["number"] or 0))
        return Sender(match["name"] or match["id"], match["id"], CANVAS), sent
    return _plain(upload, depth), Sent(upload)


def _plain(upload: Upload, depth: int) -> Sender:
    name = upload.place[depth]
    is_folder = len(upload.place) > depth + 1
    return Sender(name if is_folder else _EXTENSIONS.sub("", name))


def _inside(files: Sequence[Upload], depth: int) -> set[Sender]:
    """Who would have sent the files, if their one folder at this depth were only a wrapping."""
    is_a_folder = all(len(upload.place) > depth + 1 for upload in files)
    if not is_a_folder or _identify(files[0], depth)[0].platform:
        return set()
    work = (f for f in files if re.search(r"\.(ipynb|zip)", f.path[-12:], re.I))
    return {_identify(upload, depth + 1)[0] for upload in work}


def _holds_a_download(files: Sequence[Upload], depth: int) -> bool:
    return len({sender.id for sender in _inside(files, depth) if sender.platform}) > 1


def _is_wrapped(
    files: Sequence[Upload], depth: int, source: Path, is_listed: Callable[[str], bool]
) -> bool:
    """Whether the one folder at this depth holds the class, and is not one student's."""
    name, *others = {upload.place[depth] for upload in files}
    if others or is_listed(name) or not (inside := _inside(files, depth)):
        return False
    zipped_as_a_whole = source.is_file() and not depth and (len(inside) > 1 or source.stem == name)
    return zipped_as_a_whole or any(sender.platform or is_listed(sender.name) for sender in inside)
