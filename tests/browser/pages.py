"""A set's page, used as a student would: by its visible names and its documented handles."""

import json
from pathlib import Path

from playwright.sync_api import expect

SET = "01_least_squares"
PATIENCE = 180_000
DESIGN = "def design_matrix(X):\n    return np.c_[X, np.ones(len(X))]"
SOLVER = "def least_squares(X, y):\n    return np.linalg.solve(X.T @ X, X.T @ y)"


def address(name=SET, seed=None):
    return f"exercises/{name}.html" + ("" if seed is None else f"?seed={seed}")


def code_cell(source):
    return {"cell_type": "code", "source": source, "metadata": {}}


class SetPage:
    def __init__(self, page):
        self.page = page
        self.total = page.locator("[data-total]")
        self.scratch = page.locator("[data-cell=added]")
        page.set_default_timeout(PATIENCE)

    def task(self, name):
        return self.page.locator(f"[data-task={name}]")

    def editor(self, name):
        return self.task(name).get_by_role("textbox")

    def source(self, name):
        return "\n".join(self.editor(name).locator(".cm-line").all_text_contents())

    def press(self, label, within=None):
        (within or self.page).get_by_role("button", name=label, exact=True).click()

    def wait(self):
        expect(self.page.locator(".lab-bar")).to_have_attribute(
            "aria-busy", "false", timeout=PATIENCE
        )

    def verdict(self, name):
        return self.task(name).get_by_role("status").inner_text()

    def check(self, name, source=None):
        if source is not None:
            self.editor(name).fill(source)
        self.press("Check", self.task(name))
        self.wait()
        return self.verdict(name)

    def check_all(self):
        self.press("Check all")
        self.wait()
        return self.total.inner_text()

    def add_cell(self, below, source):
        self.press("Add a cell", self.task(below) if isinstance(below, str) else below)
        self.page.keyboard.insert_text(source)
        number = self.page.locator("[data-cell=added]:has(.cm-focused) .lab-head span").first
        return self.scratch.filter(has=self.page.get_by_text(number.inner_text(), exact=True))

    def run(self, cell):
        self.press("Run", cell)
        self.wait()
        return "\n".join(cell.locator(".lab-output, .lab-errors, .lab-status").all_inner_texts())

    def open(self, content, name="mine.ipynb"):
        raw = content if isinstance(content, bytes) else json.dumps(content).encode()
        outcome = self.page.locator(".lab-outcome")
        outcome.evaluate("outcome => outcome.replaceChildren()")
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": raw}
        self.page.get_by_label("Open a notebook").set_input_files(file)
        expect(outcome).not_to_be_empty()
        return outcome.inner_text()

    def download(self):
        with self.page.expect_download() as download:
            self.press("Download my notebook")
        return json.loads(Path(download.value.path()).read_bytes())


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]
