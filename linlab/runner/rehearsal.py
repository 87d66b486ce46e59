"""Mark the notebook that a kernel is running as it will be marked, and compare the two results."""

import contextlib
import os
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from linlab.grading.discrepancy import Discrepancy
from linlab.grading.in_notebook import TIME_LIMIT
from linlab.grading.judge import Judge
from linlab.grading.verdicts import Report, Verdict
from linlab.runner import notebooks
from linlab.runner.notebooks import Notebook, UnreadableError, defines

_FROM_THE_FILE = (
    "A notebook is marked by running it afresh, from top to bottom and with no other file. Cells "
    "are counted from the top, text cells included. If you have just changed or moved one, save "
    "the notebook, and run this cell again."
)
_FROM_THE_RUNS = (
    "A notebook is marked by running it afresh, from top to bottom and with no other file. Its own "
    "file was not found, so cells are counted in the order in which you first ran them."
)


class CellRun(NamedTuple):
    id: str | None
    source: str
    time: float


def saved_prose(namespace: Mapping[str, Any]) -> Mapping[int, str]:
    saved = _saved(namespace)
    return saved[0].prose if saved else {}


def compare(
    live: Report,
    judge: Judge,
    namespace: Mapping[str, Any],
    runs: Sequence[CellRun],
    deleted: Collection[str],
    private: Callable[[], list[Path]],
) -> Discrepancy | None:
    from linlab.runner import submission  # Here, since it needs packages that a browser lacks.

    saved = _saved(namespace)
    # A program that runs the cells, as nbval does, has just done so from top to bottom.
    if not (saved or any(run.id for run in runs) or _uses_own_files(runs)):
        return None
    notebook = _brought_up_to_date(*saved, runs, deleted) if saved else _as_run(runs)
    try:
        marked = submission.grade_alone(
            notebook, judge.exercises, judge.seed, TIME_LIMIT, private()
        )
    except Exception as error:
        return Discrepancy("This total could not be confirmed by a fresh run.", f"{error}")
    pairs = zip(marked.verdicts, live.verdicts, strict=True)
    differing = tuple(_located(new, notebook) for new, old in pairs if new.score != old.score)
    if not differing:
        return None
    heading = f"When it is marked, this notebook gets {marked.score} of {marked.max_score} points."
    return Discrepancy(heading, _FROM_THE_FILE if saved else _FROM_THE_RUNS, differing)


def _saved(namespace: Mapping[str, Any]) -> tuple[Notebook, float] | None:
    """The notebook's file and when it was saved, where JupyterLab or VS Code names it."""
    names = [namespace.get("__session__"), namespace.get("__vsc_ipynb_file__")]
    for name in filter(None, [*names, os.environ.get("JPY_SESSION_NAME")]):
        for path in Path(name), Path(Path(name).name):
            with contextlib.suppress(UnreadableError, OSError):
                return notebooks.read(path), path.stat().st_mtime
    return None


def _brought_up_to_date(
    saved: Notebook, when: float, runs: Sequence[CellRun], deleted: Collection[str]
) -> Notebook:
    """With what has been run or deleted since it was saved. A new cell's place is not known, so
    it goes before the next one that was run.
    """
    numbers = {cell_id: number for number, cell_id in saved.ids.items()}
    cells = {n: source for n, source in saved.cells.items() if saved.ids.get(n) not in deleted}
    new: dict[str, float] = {}
    latest: dict[str, str] = {}
    following = max(saved.cells, default=0) + 1
    for run in reversed([run for run in runs if run.id and run.time > when]):
        assert run.id
        latest.setdefault(run.id, run.source)
        if run.id in numbers:
            following = numbers[run.id]
        else:
            new[run.id] = following
    cells |= {numbers[key]: source for key, source in latest.items() if key in numbers}
    placed: list[tuple[float, str | None]] = [
        (new[key] - 0.5, latest[key]) for key in reversed(new)
    ]
    placed += [*cells.items(), *((number, None) for number in saved.prose)]
    placed.sort(key=lambda cell: cell[0])
    code = {n: source for n, (_, source) in enumerate(placed, 1) if source is not None}
    return replace(saved, cells=code)


def _as_run(runs: Sequence[CellRun]) -> Notebook:
    latest = {run.id or place: run.source for place, run in enumerate(runs)}
    return Notebook(dict(enumerate(latest.values(), 1)), None)


def _uses_own_files(runs: Sequence[CellRun]) -> bool:
    files = (
        getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())
    )
    here = Path.cwd()
    return any("%run" in run.source for run in runs) or any(
        isinstance(file, str) and here in Path(file).parents[:2] for file in files
    )


def _located(verdict: Verdict, notebook: Notebook) -> Verdict:
    own = [number for number, source in notebook.cells.items() if defines(source, verdict.name)]
    if not own:
        note = f"No code cell of the notebook defines `{verdict.name}`. Was its cell deleted?"
    elif verdict.passed:
        note = f"Cell {own[-1]} has a better answer than the kernel has. Run that cell again."
    else:
        note = (
            f"This answer is in cell {own[-1]}. All that it uses must be defined in the notebook; "
            "a deleted cell's names last only until the kernel restarts."
        )
    return replace(verdict, notes=(*verdict.notes, note))
