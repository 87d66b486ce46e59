from types import SimpleNamespace

import numpy as np
import pytest

from linlab import tasks
from linlab.grading import in_notebook
from linlab.grading.in_notebook import NotebookGrader, NotYet

SET = tasks.load("01_least_squares")


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(in_notebook, "_display", lambda text, html: outputs.append((text, html)))
    return outputs


def test_a_failing_check_shows_a_verdict_and_one_line(shown):
    def projector(X):
        raise ValueError("<script>alert(1)</script>")

    with pytest.raises(NotYet) as caught:
        NotebookGrader(lambda: SET, {"projector": projector}).check("projector")
    assert len(caught.value._render_traceback_()) == 1
    [(text, html)] = shown
    assert text.startswith("projector: 0 of 3 points")
    assert "&lt;script&gt;" in html and "<script>" not in html


def test_each_check_draws_new_inputs(shown):
    seen = []

    def design_matrix(X):
        seen.append(X.tobytes())
        return np.c_[X, np.ones(len(X))]

    grader = NotebookGrader(lambda: SET, {"design_matrix": design_matrix})
    grader.check("design_matrix")
    first = list(seen)
    grader.check("design_matrix")
    assert seen[len(first) :] != first
    grader.total()
    assert shown[-1][0].startswith("01_least_squares: 2 of")


def test_an_endless_loop_gets_a_verdict(shown, monkeypatch):
    def projector(X):
        while True:
            pass

    monkeypatch.setattr(in_notebook.Kernel, "seconds", 0.05)
    with pytest.raises(NotYet):
        NotebookGrader(lambda: SET, {"projector": projector}).check("projector")
    assert "out of time" in shown[0][0]


def test_hints_come_one_at_a_time(shown):
    grader, hints = NotebookGrader(lambda: SET, {}), SET["projector"].hints
    for _ in range(3):
        grader.hint("projector")
    assert [[hint in text for hint in hints] for text, _ in shown] == [[1, 0], [0, 1], [1, 0]]


def test_a_misspelt_name_lists_the_tasks():
    with pytest.raises(ValueError, match="no task 'projecter'; it has design_matrix"):
        NotebookGrader(lambda: SET, {}).hint("projecter")


@pytest.mark.parametrize("asked", [1, "projecter", [], len])
@pytest.mark.parametrize("method", ["hint", "check", "solved"])
def test_what_is_no_tasks_name_gets_one_line(method, asked):
    with pytest.raises(ValueError) as caught:
        getattr(NotebookGrader(lambda: SET, {}), method)(asked)
    [line] = caught.value._render_traceback_()
    assert "design_matrix" in line and "\n" not in line


def test_the_limit_is_for_a_whole_task_and_not_for_each_call(shown, monkeypatch):
    now = [0.0]

    def design_matrix(X):
        now[0] += 4
        return np.c_[X, np.ones(len(X))]

    monkeypatch.setattr(in_notebook, "time", SimpleNamespace(monotonic=lambda: now[0]))
    with pytest.raises(NotYet):
        NotebookGrader(lambda: SET, {"design_matrix": design_matrix}).check("design_matrix")
    assert "within 10 seconds" in shown[0][0]
