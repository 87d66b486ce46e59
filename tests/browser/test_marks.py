"""The page gives the marks that CPython gives. With --thorough, every listed answer is tried."""

import importlib

import pytest

from linlab import tasks
from linlab.grading.in_notebook import Kernel, NotebookGrader
from linlab.grading.judge import Judge
from tests.browser.pages import code_cell
from tests.solutions import solved_notebook

SEED = 3


def other_answers(name, thorough):
    """Code to run after the solution, which replaces one answer."""
    listed = importlib.import_module(f"tests.answers.set_{name}")
    found = [(task, answer) for task, wrong in listed.WRONG.items() for _, answer in wrong]
    # Otherwise two, at places that differ from set to set.
    found = [*found, *listed.RIGHT.items()] if thorough else found[int(name[:2]) :: 5][:2]
    for task, answer in found:
        definition = answer if answer.startswith("\n") else f"{task} = {answer}"
        yield task, f"solution = {task}\ndel {task}\n{definition}"


def on_cpython(name, task, notebook, replacement):
    names = {}
    for source in [*(c.source for c in notebook.cells if c.cell_type == "code"), replacement]:
        exec(source, names)
    return Judge(tasks.load(name), Kernel(names), SEED).verdict(task).heading


@pytest.mark.parametrize("name", tasks.names())
def test_the_blank_the_solution_and_other_answers(open_set, name, thorough, monkeypatch):
    monkeypatch.setattr(NotebookGrader, "silenced", True)
    exercises, sheet = tasks.load(name), open_set(name, SEED)
    assert sheet.check_all() == f"0 of {exercises.points} points"
    assert all("not attempted" in sheet.verdict(task) for task in exercises.tasks)

    solved = solved_notebook(name)
    sheet.open({**solved, "cells": [*solved.cells, code_cell("")]})
    for task, replacement in other_answers(name, thorough):
        sheet.scratch.get_by_role("textbox").fill(replacement)
        expected = on_cpython(name, task, solved, replacement)
        assert sheet.check(task).startswith(expected), replacement

    sheet.press("Delete", sheet.scratch)
    total = sheet.check_all()
    assert [said for said in map(sheet.verdict, exercises.tasks) if "✗" in said] == []
    assert total == f"{exercises.points} of {exercises.points} points"
    printed = sheet.run(sheet.page.locator("[data-cell=given]").last)
    assert printed.count("\n") >= 2 and any(map(str.isdigit, printed))
    assert "raised" not in printed and "once you have solved" not in printed
