"""A student's first minutes, in JupyterLab with a real kernel."""

import json

from playwright.sync_api import expect

from tests.jupyterlab import PATIENCE, run
from tests.promises.test_programs import RELEASE


def test_a_task_is_failed_hinted_at_and_passed(open_notebook):
    page = open_notebook("exercises/01_least_squares.ipynb")
    imports, answer, check, spare = (page.locator(".jp-CodeCell").nth(i) for i in range(4))
    run(imports)
    run(answer, "def design_matrix(X): return np.c_[np.ones(len(X)), X]")
    expect(run(check)).to_contain_text("Your ones come first", timeout=PATIENCE)
    expect(check).to_contain_text("Not solved yet")
    expect(check).not_to_contain_text("Traceback")
    expect(run(spare, "grader.hint('design_matrix')")).to_contain_text("Hint 1", timeout=PATIENCE)
    run(answer, "def design_matrix(X): return np.c_[X, np.ones(len(X))]")
    expect(run(check)).to_contain_text("2 of 2 points", timeout=PATIENCE)


def test_run_all_reaches_the_total_which_notices_a_deleted_cell(open_notebook, lab):
    """The notebook is one that the last release handed out, with task 2 still unsolved."""
    held = json.loads((RELEASE / "student.ipynb").read_bytes())
    answer = next(cell for cell in held["cells"] if "def design_matrix" in "".join(cell["source"]))
    answer["source"] = "def design_matrix(X): return np.c_[X, ones(len(X))]"
    held["cells"].insert(2, {**answer, "id": "mine", "metadata": {}, "source": "ones = np.ones"})
    (lab.folder / "exercises" / "held.ipynb").write_text(json.dumps(held))

    page = open_notebook("exercises/held.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    total = page.locator(".jp-CodeCell", has_text="grader.total()")
    expect(total).to_contain_text("3 of 25 points", timeout=PATIENCE)
    expect(total.locator(".jp-InputPrompt")).to_have_text("[20]:", timeout=PATIENCE)
    expect(total).not_to_contain_text("When it is marked")

    page.locator(".jp-CodeCell").nth(1).locator(".jp-InputPrompt").click()
    page.evaluate("jupyterapp.commands.execute('notebook:delete-cell')")
    expect(run(total)).to_contain_text("this notebook gets 1 of 25", timeout=PATIENCE)
    expect(total).to_contain_text("name 'ones' is not defined")
