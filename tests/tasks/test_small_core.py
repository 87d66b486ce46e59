"""The sets need only numpy, sympy and Jinja2."""

import json

import pytest

from linlab import tasks
from tests.bare import run_with_only
from tests.solutions import solved_notebook

CORE = ["numpy", "sympy", "mpmath", "jinja2", "markupsafe"]  # With what those three need.
RUN_EACH = """
import json
for cells in json.load(sys.stdin):
    names = {"__name__": "__main__"}
    for cell in cells:
        exec(cell, names)
"""


def test_every_solution_passes_with_nothing_else_and_no_threads():
    sets = tasks.every_set()
    code = [[c.source for c in solved_notebook(n).cells if c.cell_type == "code"] for n in sets]
    printed = run_with_only(CORE, RUN_EACH, json.dumps(code))
    for name, exercises in sets.items():
        assert f"{name}: {exercises.points} of {exercises.points} points" in printed
    assert "once you have solved" not in printed


@pytest.mark.parametrize("line", ["import scipy", "import IPython", "threading.Thread().start()"])
def test_the_rest_really_is_unavailable(line):
    with pytest.raises(AssertionError, match=r"No module named|can't start"):
        run_with_only(CORE, line)
