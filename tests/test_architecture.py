"""Imports point one way: down the table in docs/architecture.md, and never in a circle."""

import ast
import graphlib
import re

import pytest

from linlab import tasks
from linlab.moved import MOVED
from linlab.publishing import course
from tests.conftest import ROOT

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "linlab").rglob("*.py")
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {name: set(imported_by(path)) & FILES.keys() for name, path in FILES.items()}


def part_of(module):
    return [*module.split("."), "__init__"][1]


def test_imports_point_down_the_documented_table():
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?) \|", table, re.M)
    depth = {part: i for i, row in enumerate(rows) for part in re.findall(r"`(\w+)`", row)}
    assert set(depth) == set(map(part_of, FILES))
    upwards = [
        (module, other)
        for module, others in IMPORTS.items()
        for other in others
        if depth[part_of(other)] < depth[part_of(module)]
        and (module, other) != ("linlab", "linlab.estimators")  # Only for type checkers.
    ]
    assert upwards == []


def test_no_modules_import_each_other_in_a_circle():
    graph = {**IMPORTS, "linlab": IMPORTS["linlab"] - {"linlab.estimators"}}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


@pytest.mark.parametrize("part", ["grading", "runner", "classroom"])
def test_the_grader_knows_no_linear_model(part):
    used = {part_of(o) for m, others in IMPORTS.items() if part_of(m) == part for o in others}
    models = {"regression", "classification", "selection", "kernels", "optim", "data", "tasks"}
    assert used and not used & models


def test_judging_an_answer_needs_no_process_thread_or_file():
    used = {o for m, path in FILES.items() if part_of(m) == "grading" for o in imported_by(path)}
    assert not used & {"os", "subprocess", "multiprocessing", "threading", "_thread", "pathlib"}


def test_nothing_uses_a_released_path_that_has_moved():
    gone = {f"linlab.{old}" for old in MOVED} - FILES.keys()
    sources = [*FILES.values(), *ROOT.glob("book/**/*.md"), *ROOT.glob("exercises/solutions/*")]
    for path in sources:
        text = re.sub(r"from (linlab\S*) import (\w+)", r"\1.\2", path.read_text("utf-8"))
        assert not gone & set(re.findall(r"linlab(?:\.\w+)+", text)), path


@pytest.mark.parametrize("chapter", course.chapters()[:-1], ids=lambda path: path.stem)
def test_a_chapter_has_one_name_everywhere(chapter):
    name, text = chapter.stem[3:], chapter.read_text(encoding="utf-8")
    assert f"from linlab.figures import {name} as figures" in text
    assert f"from linlab.symbolic.topics import {name} as derive" in text
    assert chapter.stem in tasks.names()
