"""The Sphinx hooks that make each set's page the place where the set is done."""

import itertools
import json
import shutil
from pathlib import Path
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup
from sphinx.application import Sphinx
from sphinx.util.display import progress_message

from linlab import tasks
from linlab.publishing import course, runtime
from linlab.publishing.toolchain import Toolchain, UnavailableError, digest

_BUNDLES = ("wasm.wasm", "stdlib.zip", "numpy.zip", "course.zip", "sympy.zip")
# The page's script removes this, so it shows exactly where the script does not run.
_NOTICE = """<div class="set-notice admonition note">
<p class="admonition-title">To do this set here</p>
<p>The editors need JavaScript and a web server. If you opened this page as a file, run
<code>linlab book --serve</code>, or <code>make serve</code> in a copy of the project, and open the
address that it prints. Otherwise, reload the page.</p></div>"""
_NO_RUNTIME = """<div class="set-notice admonition note">
<p class="admonition-title">For reading only</p>
<p>This copy of the book was built without Python for the browser, so the set cannot be done on
this page. Download its notebook, and do it in Jupyter or Colab.</p></div>"""


def slots(notebook: dict[str, Any]) -> list[dict[str, str]]:
    """Each cell's role, and the key under which a browser stores it. Keys must never change."""
    given = (f"given-{number}" for number in itertools.count(1))
    found = []
    for cell in notebook["cells"]:
        marks = cell["metadata"].get("nbgrader", {})
        if cell["cell_type"] != "code":
            role, key = "text", ""
        elif marks.get("solution"):
            role, key = "answer", marks["grade_id"]
        elif marks.get("grade"):
            role, key = "check", marks["grade_id"].replace("_", "-", 1)
        elif "".join(cell["source"]) == "grader.total()":
            role, key = "total", "the-total"
        else:
            role, key = "given", next(given)
        found.append({"role": role, "key": key})
    return found


class SetPages:
    def __init__(self) -> None:
        self._files: dict[str, runtime.File] = {}
        self._problem = ""

    def make_runtime(self, _app: Sphinx, config: Any) -> None:
        try:
            with progress_message("preparing Python for the browser (slow only the first time)"):
                self._files = runtime.build(Toolchain(course.tool_cache()))
        except UnavailableError as error:
            self._problem = str(error)
        writers = sorted((course.PACKAGE / "publishing").glob("*.py"))
        parts = [
            *(file.url.encode() for file in self._files.values()),
            *map(Path.read_bytes, writers),
        ]
        config.linlab_edition = digest(*sorted(parts))

    def finish_page(
        self, _app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: Any
    ) -> None:
        is_a_set = page.startswith("exercises/")
        if is_a_set:
            extra = _NOTICE + self._data(Path(page).name) if self._files else _NO_RUNTIME
            context["body"] = context["body"].replace("</h1>", "</h1>" + extra, 1)
        if self._files:
            for name in ["progress.js", *(["set-page.css", "set-page.js"] if is_a_set else [])]:
                is_script = name.endswith(".js")
                tag = (
                    '<script defer src="{}"></script>'
                    if is_script
                    else '<link rel="stylesheet" href="{}">'
                )
                address = context["pathto"](self._files[name].url, 1)
                context["metatags"] = context.get("metatags", "") + str(Markup(tag).format(address))

    def copy_files(self, app: Sphinx, error: Exception | None) -> None:
        if error or app.builder.format != "html":
            return
        folder = Path(app.outdir, runtime.FOLDER)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for file in self._files.values():
            Path(app.outdir, file.url).write_bytes(file.content)
        if self._problem:
            Path(app.outdir, runtime.PROBLEM).write_text(self._problem, encoding="utf-8")

    def _data(self, name: str) -> str:
        """The type ``ReleasedSet`` of ``browser/web/src/released.ts``."""
        notebook = json.loads((course.root() / "exercises" / f"{name}.ipynb").read_bytes())
        bundles = {Path(name).stem: self._files[name] for name in _BUNDLES}
        data = {
            "name": name,
            "tasks": [
                {"name": task.name, "points": task.points, "hints": list(task.hints)}
                for task in tasks.load(name).tasks.values()
            ],
            "notebook": notebook,
            "slots": slots(notebook),
            "edition": bundles["course"].url,
            "worker": self._files["worker.js"].url,
            "files": {key: {"url": f.url, "bytes": len(f.content)} for key, f in bundles.items()},
        }
        return (
            f'<script type="application/json" id="linlab-set">{htmlsafe_json_dumps(data)}</script>'
        )


def setup(app: Sphinx) -> dict[str, Any]:
    pages = SetPages()
    # When this value changes, Sphinx writes every page again, though it runs no chapter.
    app.add_config_value("linlab_edition", "", "html")
    app.connect("config-inited", pages.make_runtime)
    app.connect("html-page-context", pages.finish_page, priority=800)
    app.connect("build-finished", pages.copy_files)
    return {"parallel_read_safe": True}
