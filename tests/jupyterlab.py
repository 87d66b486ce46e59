"""A real JupyterLab, serving the folder that ``linlab start`` makes."""

import json
import os
import secrets
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from linlab.publishing import workspace

PATIENCE = 120_000


@dataclass
class Lab:
    folder: Path
    address: str
    token: str

    def url(self, name):
        return f"{self.address}doc/tree/{name}?token={self.token}"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """One server for a module's tests, which share its work folder and its kernels."""
    home = tmp_path_factory.mktemp("jupyterlab")
    workspace.start(home / "work")
    token, runtime = secrets.token_hex(), home / "runtime"
    settings = home / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # By default, the cells that are out of sight are not in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    places = {"JUPYTER_RUNTIME_DIR": str(runtime), "JUPYTER_CONFIG_DIR": str(home / "config")}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, home / "work"]
    with subprocess.Popen(command, env=os.environ | places) as server:
        try:
            while not list(runtime.glob("jpserver-*.html")):
                assert server.poll() is None
                time.sleep(0.1)
            address = json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
            yield Lab(home / "work", address, token)
        finally:
            server.terminate()


@pytest.fixture
def open_notebook(browser, lab):
    """Open a notebook by its path in the work folder, and wait for its kernel."""
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.set_default_timeout(PATIENCE)

        def open_it(name):
            page.goto(lab.url(name))
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
                " === 'idle'"
            )
            return page

        yield open_it


def run(cell, source=None):
    editor = cell.locator(".cm-content")
    editor.click()
    if source:
        editor.fill(source)
    editor.press("Control+Enter")
    return cell.locator(".jp-OutputArea")
