"""What is valid from top to bottom in Jupyter is valid when marked. A cell at fault is named."""

import contextlib
import inspect
import json

import pytest

from linlab import cli, tasks
from linlab.grading.in_notebook import TIME_LIMIT
from linlab.runner import launchers, notebooks, submission
from linlab.runner.sandbox import Sandbox
from tests.classroom.handing_in import COURSE, folder, grade, notebook, outcomes, rows

LENGTH = "def length(v):\n    return max(0, v @ v) ** 0.5"
NINE = "[1] * 9"


@pytest.fixture(scope="module")
def mark():
    with contextlib.closing(launchers.for_many(Sandbox.hiding([]))) as launcher:

        def run(*sources):
            kinds = ["markdown" if source.startswith("¶") else "code" for source in sources]
            cells = [
                {"cell_type": k, "source": s.lstrip("¶")}
                for k, s in zip(kinds, sources, strict=True)
            ]
            parsed = notebooks.parse("a.ipynb", json.dumps({"cells": cells}).encode())
            return submission.grade(parsed, tasks.load("norms", COURSE), 0, 10, launcher).verdicts

        yield run


@pytest.mark.parametrize(
    "cells",
    [
        [NINE, "spread = _"],
        [NINE, "1 + 1;", "print(2)", "3", "spread = __"],
        ["¶Text", "1", "", NINE, "2", "spread = Out[2]"],
        [NINE, "2", "spread = _1"],
        [f"_ = {NINE}", "2", "spread = _"],
        [f"import asyncio\nspread = await asyncio.sleep(0.01, {NINE})"],
        [
            "import asyncio\nawait asyncio.gather(*[asyncio.to_thread(int, 1) for k in range(9)])",
            "spread = _",
        ],
        [f"%%writefile helper.py\nnine = {NINE}", "from helper import nine as spread"],
        [
            "%%writefile helper.py\nn = 9",
            "%%writefile -a helper.py\nspread = [1] * n",
            "%run helper",
        ],
        ["%pylab inline", "spread = ones(9)"],
    ],
)
def test_what_jupyter_allows_gets_full_marks(mark, cells):
    assert mark(*cells)[1].passed


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ([LENGTH, "from numpy.linalg import norm as length"], "Cell 2 defines `length` again"),
        ([LENGTH, "1", "max = 10"], "Cell 3 gives `max` a new meaning, and `length` uses it"),
        (
            [
                "power = 0.5",
                "def root(x): return x ** power",
                "length = lambda v: root(v @ v)",
                "power = 1",
            ],
            "Cell 4 gives `power` a new meaning, and `root` uses it",
        ),
        (["1", f"¶{LENGTH}"], "Cell 2 seems to hold your answer"),
        (["from helper import *"], "If `helper` is a file of yours"),
        (["%run helper.py"], "If `helper` is a file of yours"),
    ],
)
def test_the_cell_that_spoils_an_answer_is_named(mark, cells, told):
    verdict = mark(*cells)[0]
    assert verdict.score == 0 and told in verdict.message


def test_an_innocent_cell_is_not_blamed(mark):
    verdict = mark("v = 1", "def length(v): return half * (v @ v)", "half = 0.5", "v = 2")[0]
    assert verdict.score == 0 and verdict.notes == ()


def test_work_that_needs_a_helper_beside_it_goes_to_review(tmp_path):
    uses = {
        "named": "from helper import size, other\ndef length(v): return size(v)",
        "star": "from helper import *\ndef length(v): return size(v)",
        "run": "%run helper.py\ndef length(v): return size(v)",
        "module": "import helper as h\ndef length(v): return h.size(v)",
        "unused": "import helper",
    }
    files = {f"{name}/a.ipynb": notebook(code) for name, code in uses.items()}
    grade(
        folder(tmp_path / "in", files | {f"{name}/helper.py": b"" for name in uses}),
        tmp_path / "out",
    )
    assert outcomes(tmp_path / "out") == dict.fromkeys(uses, "needs_review") | {"unused": 5}
    assert (
        sum(
            "helper.py" in row["note"] and "on its own" in row["note"]
            for row in rows(tmp_path / "out")
        )
        == 4
    )


@pytest.mark.parametrize("command", [cli.check, cli.grade, cli.gradescope])
def test_there_is_one_time_limit(command):
    assert inspect.signature(command).parameters["timeout"].default == TIME_LIMIT
