"""A student's first minutes, in JupyterLab with a real kernel."""

from playwright.sync_api import expect

from tests.jupyterlab import PATIENCE, run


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
