"""Turn a notebook's cells into the plain Python statements that a child process runs."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from linlab.grading.answer import Stop
from linlab.grading.respond import Message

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
