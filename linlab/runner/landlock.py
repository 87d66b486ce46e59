"""Linux's Landlock, by which a process gives up its access to all but the files that it names."""

import contextlib
import ctypes
import os
import struct
import sys
from collections.abc import Iterable

# From linux/landlock.h. The system calls have these numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_MAKE_CHAR = 1 << 6
_MAKE_BLOCK = 1 << 11
_TRUNCATE = 1 << 14
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15}
KNOWS_TRUNCATION = 3


def version() -> int:
    """The version that this kernel offers, or 0 for none."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    return 0


def restrict(readable: Iterable[str], listable: Iterable[str], writable: Iterable[str]) -> None:
    """A right on a folder extends to all beneath it. Paths that do not exist are passed over."""
    handled = (1 << _RIGHTS_IN_VERSION[min(version(), KNOWS_TRUNCATION)]) - 1
    ruleset = _call(_CREATE_RULESET, struct.pack("=Q", handled), 8, 0)
    grants = (
        (readable, _READ_FILE | _READ_DIR),
        (listable, _READ_DIR),
        (writable, handled & ~(_MAKE_CHAR | _MAKE_BLOCK)),
    )
    for paths, rights in grants:
        for path in paths:
            _allow(ruleset, path, rights)
    _call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    if not os.path.isdir(descriptor):  # noqa: PTH112
        rights &= _READ_FILE | _WRITE_FILE | _TRUNCATE
    _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)


def _call(*arguments: int | bytes | None) -> int:
    words = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    result = _libc.syscall(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


if sys.platform == "linux":
    _libc = ctypes.CDLL(None, use_errno=True)
