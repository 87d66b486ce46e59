"""Run by ``compile.js``, inside Pyodide."""

import importlib.util
import marshal
import warnings
import zipfile

_NEVER_STALE = importlib.util.MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)  # PEP 552's unchecked header.


def compile_zip(source: str, target: str) -> None:
    """Replace each module by its bytecode. The same source always gives the same bytes."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name.endswith(".py"):
                with warnings.catch_warnings(action="ignore"):
                    code = compile(content, name, "exec", dont_inherit=True)
                name, content = f"{name}c", _NEVER_STALE + marshal.dumps(code)
            new.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
