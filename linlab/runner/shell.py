"""As much of IPython as an answer can depend on, for a notebook that is run without it."""

import importlib
import shlex
from pathlib import Path
from typing import Any


class Shell:
    """Stands in for ``get_ipython()``. Whatever it does not define, such as %pip, does nothing."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace
        self._recent: dict[str, Any] = dict.fromkeys(["_", "__", "___"], "")
        self._outputs: dict[int, Any] = {}
        namespace.update(self._recent, Out=self._outputs, _oh=self._outputs)
        namespace["get_ipython"] = lambda: self

    def __getattr__(self, _name: str) -> Any:
        return lambda *args, **kwargs: None

    def remember(self, count: int, value: Any) -> None:
        """Keep a cell's result as ``Out[count]`` and, unless the notebook uses that name, as _."""
        is_free = all(self.user_ns.get(name, old) is old for name, old in self._recent.items())
        self._recent = {"_": value, "__": self._recent["_"], "___": self._recent["__"]}
        self.user_ns.update(self._recent if is_free else {})
        self._outputs[count] = self.user_ns[f"_{count}"] = value

    def run_cell_magic(self, magic: str, line: str, body: str) -> None:
        if magic in ("writefile", "file"):
            mode = "a" if {"-a", "--append"} & set(line.split()) else "w"
            with _file_in(line).open(mode, encoding="utf-8") as file:
                file.write(body)
            importlib.invalidate_caches()

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic == "pylab":
            exec("import numpy, numpy as np\nfrom numpy import *", self.user_ns)
            exec("import matplotlib.pyplot as plt\nfrom matplotlib.pylab import *", self.user_ns)
        elif magic == "run":
            name = _file_in(line)
            path = name if name.suffix else name.with_suffix(".py")
            if not path.exists():
                raise ModuleNotFoundError(f"there is no file {path} to run", name=path.stem)
            names = self.user_ns if "-i" in line.split() else {"__name__": "__main__"}
            exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), names)
            self.user_ns.update({k: v for k, v in names.items() if not k.startswith("__")})


def _file_in(line: str) -> Path:
    return Path(next(word for word in [*shlex.split(line), ""] if not word.startswith("-")))
