"""Keep the student notebooks in step with the solutions."""

from pathlib import Path

from linlab import tasks
from linlab.core.files import set_aside
from linlab.publishing import course
from linlab.publishing.release import is_untouched, student_notebook


def out_of_date(own: Path | None = None) -> dict[Path, str]:
    """Each student notebook that differs from what its solution gives, with the text it needs.

    The sets are those in the folder ``own``, or else linlab's.
    """
    folder = own or course.root() / "exercises"
    names = [name for name in tasks.names(own) if not own or name not in tasks.names()]
    if not own and not (folder / "solutions").is_dir():
        raise ValueError("there are no solutions here: use a checkout of linlab, or --course")
    wanted = {
        folder / f"{name}.ipynb": student_notebook(_solution(folder, name), tasks.load(name, own))
        for name in names
    }
    return {
        path: text
        for path, text in wanted.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    }


def replace(path: Path, text: str) -> Path | None:
    """Write a notebook. If someone has worked in the old one, keep it, and return where."""
    kept = None
    if path.exists() and not is_untouched(path):
        kept = set_aside(path, same_type=False)  # Or the book would take it for a set.
    path.write_text(text, encoding="utf-8", newline="\n")
    return kept


def _solution(folder: Path, name: str) -> Path:
    paths = [folder / "solutions" / f"{name}{suffix}" for suffix in (".md", ".ipynb")]
    found = [path for path in paths if path.exists()]
    if len(found) != 1:
        raise ValueError(f"the set {name} needs one solution: {paths[0]} or {paths[1].name}")
    return found[0]
