"""Turn a notebook's cells into the plain Python statements that are run to mark it."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from linlab.grading.answer import Stop
from linlab.grading.respond import Message
from linlab.runner.notebooks import defines

# These magics only wrap code, which still has to run.
_WRAPPERS = re.compile(r"\A(\s*%%(?:time|capture|prun)\b.*)+|^([ \t]*|.*= *)%time +", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    """Cells run a statement at a time, so that a failed Colab import spares the lines after it."""

    cell: int
    text: str
    request: Message


@dataclass(frozen=True)
class Fault:
    """Code that did not run, and why."""

    cell: int
    text: str
    cause: Stop


def fault_in(faults: Sequence[Fault], name: str) -> Stop | None:
    """What went wrong, if anything, in code that should have defined this name."""
    own = [fault for fault in faults if defines(fault.text, name)]
    if not own:
        return None
    last = max(own, key=lambda fault: fault.cell)
    # A name may be undefined only because an earlier cell failed to define it.
    undefined = last.cause.undefined
    earlier = [fault for fault in faults if undefined and defines(fault.text, undefined)]
    return (earlier[0] if earlier else last).cause


def statements(cells: Mapping[int, str]) -> Iterator[Statement | Fault]:
    for number, written in cells.items():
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
                yield Statement(
                    number, text, {"cell": number, "source": source, "statement": index}
                )
