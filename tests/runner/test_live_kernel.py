"""A real kernel, sent what JupyterLab sends, says what marking the notebook will give."""

import json
import os
import shutil

import pytest
from jupyter_client.manager import start_new_kernel

from tests.classroom.handing_in import COURSE

SET_UP = 'import numpy as np\nfrom linlab.tasks import Grader\ngrader = Grader("norms")'
LENGTH = "def length(v):\n    return max(0, v @ v) ** 0.5"
WARNING = "When it is marked"


class Session:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder

    def run(self, cell_id, source, deleted=()):
        """Return what the cell showed. ``status`` is what decides whether Run All goes on."""
        metadata = {"cellId": cell_id, "deletedCells": list(deleted)}
        content = {"code": source, "silent": False, "store_history": True, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata=metadata)
        self.client.shell_channel.send(request)
        shown = []
        while True:
            message = self.client.get_iopub_msg(timeout=300)
            body = message["content"]
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if body.get("execution_state") == "idle":
                self.status = self.client.get_shell_msg(timeout=300)["content"]["status"]
                return "\n".join(filter(None, shown))
            shown += [body.get("data", {}).get("text/plain"), *body.get("traceback", [])]

    def save(self, **cells):
        kinds = {key: "markdown" if key == "text" else "code" for key in cells}
        saved = [{"id": key, "cell_type": kinds[key], "source": cells[key]} for key in cells]
        (self.folder / "mine.ipynb").write_text(json.dumps({"cells": saved}))

    def total(self, deleted=()):
        return self.run("total", "grader.total()", deleted)


@pytest.fixture
def session(tmp_path):
    shutil.copy(COURSE / "set_norms.py", tmp_path)
    environment = {**os.environ, "JPY_SESSION_NAME": str(tmp_path / "mine.ipynb")}
    manager, client = start_new_kernel(cwd=str(tmp_path), env=environment, startup_timeout=300)
    session = Session(client, tmp_path)
    session.run("set-up", SET_UP)
    yield session
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_check_names_the_cell_at_fault_and_lets_run_all_go_on(session):
    def check():
        return session.run("check", "grader.check('length')")

    session.save(text=LENGTH)
    assert "Cell 1 seems to hold your answer" in check() and session.status == "ok"
    session.run("answer", LENGTH)
    assert "3 of 3 points" in check()
    for broken in "def length(v)", "raise ValueError('not yet')\n" + LENGTH:
        session.run("answer", broken)
        assert "0 of 3 points" in (said := check()) and "failed, with" in said
    session.run("answer", LENGTH + "\n1 / 0")
    assert "3 of 3 points" in check()

    session.run("scratch", "max = 10")
    assert "] gives `max` a new meaning" in check()
    session.run("scratch", "del max\nfrom numpy.linalg import norm as length")
    assert "] defines `length` again, with `from numpy.linalg" in check()
    assert len(session.run("scratch", "grader.hint(1)").splitlines()) == 1


def test_the_total_warns_of_a_later_cell_a_deleted_cell_and_a_helper(session):
    nine, spread = "nine = 9", "spread = [1] * nine"
    session.save(**{"set-up": SET_UP, "spread": "spread = ...", "total": "grader.total()"})
    session.run("nine", nine)
    session.run("spread", spread)
    assert "2 of 5 points" in (said := session.total()) and WARNING not in said  # None is saved.

    session.save(**{"set-up": SET_UP, "spread": spread, "nine": nine})
    assert "gets 0 of 5" in (said := session.total()) and "Cell 2 raised NameError" in said
    session.save(**{"set-up": SET_UP, "nine": nine, "spread": spread})
    assert WARNING not in session.total()
    assert "gets 0 of 5" in (said := session.total(deleted=["nine"])) and "in cell 2" in said

    (session.folder / "helper.py").write_text(LENGTH)
    session.run("nine", f"{nine}\nfrom helper import *")
    assert "gets 2 of 5" in (said := session.total()) and "If `helper` is a file of yours" in said

    (session.folder / "mine.ipynb").unlink()
    assert "file was not found" in session.total()
