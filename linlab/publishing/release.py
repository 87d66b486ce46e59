"""Make the notebook that students get from the one source of a set, its solution."""

import ast
import re
import textwrap
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from linlab.grading.model import ExerciseSet
from linlab.runner import notebooks
from linlab.runner.notebooks import NOTEBOOK_FORMAT, defines

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION *\n(.*?)^ *### END SOLUTION *$", re.M | re.S)
_MARKER = re.compile(r"(BEGIN|END)\s+SOLUTION", re.I)
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def student_notebook(solution: Path, exercises: ExerciseSet) -> str:
    """The text of the .ipynb file: the same every time, with no solution and no output."""
    notebook = jupytext.read(solution)
    _require_every_task(notebook, exercises, solution.name)
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
        cell.source = _SOLUTION.sub(lambda region: _blank(region, exercises), cell.source)
        if _MARKER.search(cell.source):
            raise ValueError(
                f"{solution.name}, cell {number}: a solution marker is misspelt or has no partner"
            )
    notebook.nbformat_minor = 5  # The first to have cell ids.
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": KERNEL,
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
            "linlab": {
                "format": NOTEBOOK_FORMAT,
                "set": exercises.name,
                "released": notebooks.digest(cell.source for cell in notebook.cells),
            },
        }
    )
    return str(nbformat.writes(notebook)) + "\n"


def is_untouched(path: Path) -> bool:
    try:
        return notebooks.read(path).untouched
    except notebooks.UnreadableError:
        return False


def _blank(region: re.Match[str], exercises: ExerciseSet) -> str:
    """A function's body raises; a value is `...`, so that running the blank cell is harmless."""
    indent, body = region.groups()
    if indent:
        return f"{indent}# Your code here.\n{indent}raise NotImplementedError"
    lines = ["# Your answer here."]
    for node in ast.parse(textwrap.dedent(body)).body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Dict(keys)) if name in exercises.tasks:
                entries = (f'    "{ast.literal_eval(key)}": ...,' for key in keys if key)
                lines += [f"{name} = {{", *entries, "}"]
            case ast.Assign([ast.Name(name)]) if name in exercises.tasks:
                lines.append(f"{name} = ...")
    return "\n".join(lines)


def _require_every_task(notebook: NotebookNode, exercises: ExerciseSet, filename: str) -> None:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for name, task in exercises.tasks.items():
        answers = [cell for cell in code if defines(cell.source, name)]
        if not answers or not all(_SOLUTION.search(cell.source) for cell in answers):
            raise ValueError(f"{filename} must define {name}, and only between solution markers")
        checks = [cell for cell in code if f'grader.check("{name}")' in cell.source]
        if [cell.metadata.get("nbgrader", {}).get("points") for cell in checks] != [task.points]:
            raise ValueError(
                f"{filename} needs one check cell for {name}, worth {task.points} points"
            )
