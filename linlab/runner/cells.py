"""Turn a notebook's cells into the plain Python statements that are run to mark it."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from linlab.grading.answer import Stop
from linlab.grading.respond import Message
from linlab.runner.history import History
from linlab.runner.notebooks import defines

# These magics only wrap code, which still has to run.
_WRAPPERS = re.compile(r"\A(\s*%%(?:time|capture|prun)\b.*)+|^([ \t]*|.*= *)%time +", re.MULTILINE)
_MAY_DEFINE_ANYTHING = re.compile(r"from \S+ import \*|get_ipython\(\)\.run_line_magic\('run'")


@dataclass(frozen=True)
class Statement:
    """Cells run a statement at a time, so that a failed Colab import spares the lines after it."""

    cell: int
    text: str
    request: Message

    def halted(self, stop: Stop) -> Stop:
        """The cause to report, when this statement hung or ended its process."""
        return Stop(stop.status, f"Cell {self.cell} stopped. {stop}")

    def recorded(self, reply: Message, history: History) -> Stop | None:
        """Note the names that running it bound, and return what it raised, if anything."""
        label = f"Cell {self.cell}"
        if isinstance(bound := reply.get("bound"), list):
            history.record(self.cell, label, self.text, map(str, bound))
        error = reply.get("error")
        return Stop.raised_by(label, error) if isinstance(error, dict) else None


@dataclass(frozen=True)
class Fault:
    """Code that did not run, and why."""

    cell: int
    text: str
    cause: Stop


def fault_in(faults: Sequence[Fault], name: str) -> Stop | None:
    """What went wrong, if anything, in code that should have defined this name."""
    own = [fault for fault in faults if _would_define(fault.text, name)]
    own = own or [fault for fault in faults if _MAY_DEFINE_ANYTHING.match(fault.text)]
    if not own:
        return None
    last = max(own, key=lambda fault: fault.cell)
    # A name may be undefined only because an earlier cell failed to define it.
    undefined = last.cause.undefined
    earlier = [fault for fault in faults if undefined and _would_define(fault.text, undefined)]
    return (earlier[0] if earlier else last).cause


def root_faults(faults: Sequence[Fault]) -> list[Fault]:
    """Without those that only missed a name which another of them should have defined."""
    return [
        fault
        for place, fault in enumerate(faults)
        if not (name := fault.cause.undefined)
        or not any(_would_define(other.text, name) for other in faults[:place])
    ]


def _would_define(text: str, name: str) -> bool:
    imported = re.match(r"(?:from \S+ +)?import (.*)", text, re.S)
    return name in re.findall(r"\w+", imported[1]) if imported else defines(text, name)


def statements(cells: Mapping[int, str]) -> Iterator[Statement | Fault]:
    # Jupyter counts the cells that it runs, for Out[n], and does not run an empty one.
    filled = ((number, written) for number, written in cells.items() if written.strip())
    for count, (number, written) in enumerate(filled, 1):
        try:
            source = TransformerManager().transform_cell(_WRAPPERS.sub(r"\2", written))
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(source).body
        except SyntaxError as error:
            where = f"\nin the line `{error.text.strip()[:200]}`" if error.text else ""
            cause = f"Cell {number} has a {type(error).__name__}: {error.msg}{where}"
            yield Fault(number, written, Stop("error", cause))
        except (ValueError, RuntimeError, MemoryError):
            yield Fault(number, written, Stop("error", f"Cell {number} cannot be read as Python."))
        else:
            lines = source.split("\n")
            for index, node in enumerate(body):
                text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                request = {"cell": number, "count": count, "source": source, "statement": index}
                yield Statement(number, text, request)
