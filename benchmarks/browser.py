"""The sets' pages beside bare Pyodide: python -m benchmarks.browser, after make book."""

import functools
import gzip
import http.server
import mimetypes
import os
import shutil
import statistics
import threading
import time
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from linlab import tasks
from linlab.publishing import course
from linlab.publishing.toolchain import Toolchain
from tests.browser.pages import DESIGN, SetPage, address
from tests.solutions import solved_notebook

REPEATS = 5
FORMULA = """n, Sx, Sy, Sxx, Sxy = sp.symbols("n Sx Sy Sxx Sxy")
slope = (n * Sxy - Sx * Sy) / (n * Sxx - Sx**2)
line_formula = {"slope": slope, "intercept": (Sy - slope * Sx) / n}"""
BARE = """wheel => new Promise((resolve, reject) => {
    const start = performance.now(), code = `
        import { loadPyodide } from "${location.origin}/bare/pyodide.mjs";
        const python = await loadPyodide({ packages: ["${location.origin}/bare/${wheel}"] });
        python.runPython("import numpy");
        postMessage(0);`;
    const script = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    const worker = new Worker(script, { type: "module" });
    worker.onmessage = () => resolve((performance.now() - start) / 1000);
    worker.onerror = event => reject(event.message);
})"""
# From the touch of an editor or a button until the page is idle again, by the page's own clock.
TIMED = """(place, label) => new Promise(resolve => {
    const start = performance.now(), bar = document.querySelector(".lab-bar");
    const seconds = () => (performance.now() - start) / 1000;
    new MutationObserver(() => bar.ariaBusy === "false" && resolve(seconds()))
        .observe(bar, { attributes: true });
    [...place.querySelectorAll("button")].find(button => button.textContent === label).click();
})"""

TOOLS = Toolchain(course.tool_cache())
[NUMPY] = [wheel for wheel in TOOLS.wheels() if wheel.name.startswith("numpy")]
STOCK = {path.name: path for path in [NUMPY, *TOOLS.workspace().glob("node_modules/pyodide/*")]}


@functools.cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


class Compressing(http.server.BaseHTTPRequestHandler):
    sent: ClassVar[list[int]] = []

    def do_GET(self) -> None:
        name = urlsplit(self.path).path[1:]
        path = STOCK[name[5:]] if name.startswith("bare/") else Path("_build/html", name)
        if not path.is_file():
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.sent.append(self.wfile.write(_compressed(path)))

    def log_message(self, *_: object) -> None:
        pass


def _at_rest(browser: Browser, url: str) -> Page:
    """A first visit: nothing is cached."""
    page = browser.new_page()
    page.goto(url, wait_until="networkidle")
    time.sleep(1)
    return page


def first_verdict(browser: Browser, site: str, task: str, answer: str) -> tuple[float, float]:
    """Seconds, and megabytes with the page's own. The answer is stored, so nothing starts early."""
    Compressing.sent.clear()
    sheet = SetPage(_at_rest(browser, site + address()))
    notebook = sheet.download()
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == task:
            cell["source"] = answer
    sheet.open(notebook)
    seconds = sheet.task(task).evaluate(TIMED, "Check")
    assert "✓" in sheet.verdict(task) and "✗" not in sheet.verdict(task)
    sheet.page.close()
    return seconds, sum(Compressing.sent) / 1e6


def bare(browser: Browser, site: str) -> float:
    with _at_rest(browser, site + address()) as page:
        return page.evaluate(BARE, NUMPY.name)


def later_checks(browser: Browser, site: str) -> tuple[dict[str, float], dict[str, float]]:
    checks, given = {}, {}
    for name, exercises in tasks.every_set().items():
        with _at_rest(browser, site + address(name)) as page:
            sheet = SetPage(page)
            sheet.open(solved_notebook(name))
            assert sheet.check_all().startswith(f"{exercises.points} of")
            for task in exercises.tasks:
                checks[f"{name}/{task}"] = sheet.task(task).evaluate(TIMED, "Check")
            given[name] = page.locator("[data-cell=given]").last.evaluate(TIMED, "Run")
    return checks, given


def main() -> None:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Compressing)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}/"
    with sync_playwright() as playwright:
        program = shutil.which(os.environ.get("LINLAB_CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        rounds = [
            (
                bare(browser, site),
                *first_verdict(browser, site, "design_matrix", DESIGN),
                *first_verdict(browser, site, "line_formula", FORMULA),
            )
            for _ in range(REPEATS + 1)
        ][1:]  # The first round waits for the server to compress.
        peer, *figures = map(statistics.median, zip(*rounds, strict=True))
        print(f"bare Pyodide and import numpy: {peer:.2f} s")
        for kind, (seconds, size) in {"numpy": figures[:2], "sympy": figures[2:]}.items():
            print(f"first {kind} verdict: {seconds:.2f} s, {seconds / peer:.2f}×, {size:.1f} MB")
        for kind, times in zip(["check", "given cell"], later_checks(browser, site), strict=True):
            slowest = max(times, key=times.__getitem__)
            median = statistics.median(times.values())
            print(f"{kind}: median {median:.2f} s; slowest {times[slowest]:.2f} s, {slowest}")


if __name__ == "__main__":
    main()
