"""A student's first minutes, in JupyterLab with a real kernel."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from linlab.publishing import workspace

PATIENCE = 120_000


@pytest.fixture
def open_notebook(browser, tmp_path):
    workspace.start(tmp_path / "work")
    token, runtime = secrets.token_hex(), tmp_path / "runtime"
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # By default, the cells that are out of sight are not in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    places = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, tmp_path / "work"]
    with subprocess.Popen(command, env=os.environ | places) as server:
        while not list(runtime.glob("jpserver-*.html")):
            assert server.poll() is None
            time.sleep(0.1)
        address = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE)

        def open_it(name):
            page.goto(f"{address}doc/tree/{name}?token={token}")
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
                " === 'idle'"
            )
            return page

        yield open_it
        page.close()
        server.terminate()


def run(cell, source=None):
    editor = cell.locator(".cm-content")
    editor.click()
    if source:
        editor.fill(source)
    editor.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def test_a_widget_moves_and_a_task_is_failed_hinted_at_and_passed(open_notebook):
    page = open_notebook("chapters/03_least_squares_classifier.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    figure = page.locator(".jp-OutputArea-output:has(.widget-slider)").first
    picture, handle = figure.locator("img"), figure.locator(".noUi-handle").first
    before = picture.get_attribute("src")
    handle.press("ArrowLeft" if float(handle.get_attribute("aria-valuenow")) else "ArrowRight")
    expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator("mjx-merror")).to_have_count(0)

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
