"""The chapters, the solutions and the blank sets, under nbval and a real kernel."""

import doctest
import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import jupytext
import nbformat
import pytest

import linlab as ll
from linlab import tasks
from linlab.publishing import chapter_notebooks, course
from tests.conftest import ROOT

every_chapter = pytest.mark.parametrize("chapter", course.chapters(), ids=lambda path: path.stem)
every_set = pytest.mark.parametrize("name", tasks.names())


def failing_cells(source, folder):
    """Run a notebook through ``pytest --nbval-lax``, and return the code of the cells that fail."""
    notebook = jupytext.read(source)
    nbformat.write(notebook, folder / "run.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "run.ipynb", "--junitxml=run.xml"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    print(run.stdout[-5000:])
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    results = list(ElementTree.parse(folder / "run.xml").iter("testcase"))
    return [source for source, result in zip(code, results, strict=True) if len(result)]


@every_chapter
def test_a_chapter_runs_and_its_claims_hold(chapter, tmp_path):
    assert "\nassert " in chapter.read_text(encoding="utf-8")
    assert failing_cells(chapter, tmp_path) == []


@every_set
def test_a_solution_passes(name, tmp_path):
    assert failing_cells(ROOT / "exercises" / "solutions" / f"{name}.md", tmp_path) == []


@every_set
def test_a_blank_set_fails_every_check_and_nothing_else(name, tmp_path):
    checks = [f'grader.check("{task}")' for task in tasks.load(name).tasks]
    assert failing_cells(ROOT / "exercises" / f"{name}.ipynb", tmp_path) == checks


@every_chapter
def test_a_chapter_is_handed_out_without_myst(chapter):
    notebook = nbformat.reads(chapter_notebooks.as_notebook(chapter), as_version=4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r":::|```\{|\{[\w:]+\}`|^\([\w-]+\)=|\$\$ \(|\.md\)", prose, re.M) == []
    assert prose.startswith(f"# {int(chapter.name[:2])}. ")
    assert not any(cell.source.startswith("assert") for cell in notebook.cells)


@every_chapter
def test_visible_code_fits_the_page(chapter):
    cells = jupytext.read(chapter).cells
    code = [c.source for c in cells if c.cell_type == "code" and not c.metadata.get("tags")]
    listed = re.findall(r"\{library\} (\S+)", chapter.read_text(encoding="utf-8"))
    lines = "\n".join([*code, *map(chapter_notebooks.library_source, listed)]).splitlines()
    assert [line for line in lines if len(line) > 84] == []


@every_set
def test_feedback_cites_only_sections_that_exist(name):
    book = "".join(map(chapter_notebooks.as_notebook, course.chapters()))
    checks = (ROOT / "linlab" / "tasks" / f"set_{name}.py").read_text(encoding="utf-8")
    assert set(re.findall(r"[Ss]ection (\d+\.\d+)", checks)) <= set(
        re.findall(r"## (\d+\.\d+)", book)
    )


def test_the_library_reference_lists_every_public_name():
    page = (ROOT / "book" / "appendices" / "library.md").read_text(encoding="utf-8")
    assert set(re.findall(r":: linlab\.(\w+)", page)) == {*ll.__all__, "estimators"}


def test_the_examples_in_the_library_reference():
    runner = doctest.DocTestRunner()
    for module in (ll, ll.kernels, ll.estimators):
        for name in module.__all__:
            names = {"ll": ll, "math": math}
            for example in doctest.DocTestFinder().find(getattr(module, name), name, globs=names):
                runner.run(example)
    assert runner.tries > 10 and runner.failures == 0
