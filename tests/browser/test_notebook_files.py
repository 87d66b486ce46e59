"""Notebooks going out of the page, and coming in."""

import json
import random

import nbformat
from playwright.sync_api import expect

from tests.browser.pages import DESIGN, SET, SOLVER, code_cell, sources
from tests.classroom.handing_in import folder, grade, outcomes
from tests.conftest import ROOT
from tests.promises.test_programs import RELEASE
from tests.solutions import solved_notebook

BLANK = json.loads((ROOT / "exercises" / f"{SET}.ipynb").read_bytes())


def own_code(notebook):
    """All that can affect a mark, in order."""
    code = [
        s
        for s, c in zip(sources(notebook), notebook["cells"], strict=True)
        if c["cell_type"] == "code"
    ]
    return [source for source in code if source and not source.startswith("grader.")]


def test_a_download_is_marked_as_the_page_marked_it_and_opens_elsewhere(open_set, tmp_path):
    sheet = open_set()
    assert sheet.download() == BLANK
    sheet.add_cell("design_matrix", "λ = 'ℓ²'\ndef solve(A, b): return np.linalg.solve(A, b)")
    sheet.editor("design_matrix").fill(DESIGN)
    sheet.editor("least_squares").fill(SOLVER.replace("np.linalg.", ""))
    sheet.editor("projector").fill("def projector(X):\n    return np.eye(len(X))")
    assert sheet.check_all() == "6 of 25 points"
    mine = sheet.download()
    nbformat.validate(mine)
    grade(folder(tmp_path / "in", {"ann.ipynb": json.dumps(mine).encode()}), tmp_path / "out")
    assert outcomes(tmp_path / "out") == {"ann": 6}

    elsewhere = open_set()
    elsewhere.open(json.dumps(mine).encode("utf-16"))
    assert elsewhere.download() == mine


def test_check_all_straight_after_opening_loads_sympy_when_its_turn_comes(sheet):
    sheet.open(solved_notebook(SET))
    assert sheet.check_all() == "25 of 25 points"


def test_the_releases_notebook_opens_with_its_marks(sheet):
    sheet.open((RELEASE / "student.ipynb").read_bytes())
    assert (
        sheet.check_all()
        == f"{json.loads((RELEASE / 'student.json').read_bytes())['score']} of 25 points"
    )


def test_however_cells_were_added_copied_and_moved_none_is_dropped_or_reordered(sheet):
    for seed in range(12):
        rng, cells = random.Random(seed), json.loads(json.dumps(solved_notebook(SET).cells))
        for number in range(seed):
            place, other = rng.randrange(len(cells)), rng.randrange(len(cells))
            note = {"cell_type": rng.choice(["markdown", "raw"]), "source": f"Note {number}"}
            new = [code_cell(f"x = {number}"), note, cells[other], None][number % 4]
            cells.insert(place, new or cells.pop(other))
        if seed % 2:  # As Colab saves them.
            cells = [{**cell, "metadata": {}, "id": f"c{i}"} for i, cell in enumerate(cells)]
        opened = {"cells": cells}
        assert sheet.open(opened).startswith("Opened")
        mine = sheet.download()
        nbformat.validate(mine)
        assert own_code(mine) == own_code(opened), seed
        assert all(sources(mine).count(s) >= sources(opened).count(s) for s in sources(opened)), (
            seed
        )


def test_opening_runs_nothing_and_shows_only_text(sheet):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script> $x$"
    picture = {"a.png": {"image/png": "AAAA"}}
    note = {"cell_type": "markdown", "source": markup, "attachments": picture}
    shown = {**code_cell(f"# {markup}"), "outputs": [{"data": {"text/html": markup}}]}
    sheet.open({**BLANK, "cells": [note, *BLANK["cells"], shown]}, name=f"{markup[:28]}.ipynb")
    assert sheet.scratch.get_by_role("textbox").all_inner_texts() == [markup, f"# {markup}"]
    expect(sheet.page.locator("img[src=x], [data-cell] mjx-container")).to_have_count(0)
    assert sheet.page.workers == []
    assert [c.get("attachments") for c in sheet.download()["cells"] if c["source"] == [markup]] == [
        picture
    ]


def test_a_file_that_cannot_be_opened_is_named_and_changes_nothing(sheet):
    sheet.editor("design_matrix").fill(DESIGN)
    mine = sheet.download()
    for content, cause in [
        (b"", "is empty"),
        (b"%PDF-1.7", "not a Jupyter notebook"),
        (json.dumps(BLANK).encode()[:900], "cut short"),
        ([1, 2], "not a Jupyter notebook"),
        ({"cells": [None]}, "not a Jupyter notebook"),
        ({"cells": []}, "no task of this set"),
        (solved_notebook("05_duality"), "belongs to 05_duality"),
        ({**BLANK, "metadata": {"linlab": {"format": 2}}}, "newer edition"),
        ({"cells": [code_cell("x")] * 2001}, "over 2,000 cells"),
        (json.dumps({"cells": [code_cell("é")]}, ensure_ascii=False).encode("cp1252"), "as UTF-8"),
    ]:
        assert cause in sheet.open(content)
    assert sheet.download() == mine
