"""Each way in which work could be lost."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import DESIGN, SET, SetPage, sources
from tests.solutions import solved_notebook

KEY = f"linlab|/html/|{SET}|cell|design_matrix"
FILL = """() => { for (let size = 2 ** 22, n = 0; size >= 1; )
    try { localStorage.setItem(n++, "x".repeat(size)); } catch { size >>= 1; } }"""


def versions(sheet):
    return sheet.page.locator(".lab-code").all_text_contents()


def second_tab(sheet, before=""):
    page = sheet.page.context.new_page()
    page.add_init_script(before)
    page.goto(sheet.page.url)
    return SetPage(page)


def test_what_is_typed_survives_a_crash_of_the_whole_tab(sheet):
    sheet.add_cell("projector", "first = 1")
    sheet.add_cell(sheet.scratch, "second = 2")
    sheet.add_cell("projector", "zeroth = 0")
    sheet.editor("design_matrix").fill(DESIGN)
    again = second_tab(sheet)
    sheet.page.close(run_before_unload=False)
    again.page.reload()
    assert again.source("design_matrix") == DESIGN
    assert again.scratch.get_by_role("textbox").all_inner_texts() == [
        "zeroth = 0",
        "first = 1",
        "second = 2",
    ]


def test_the_stored_format_is_version_1(sheet):
    record = json.dumps({"format": 1, "value": {"source": DESIGN}})
    sheet.page.evaluate("([key, record]) => localStorage.setItem(key, record)", [KEY, record])
    sheet.page.reload()
    assert sheet.source("design_matrix") == DESIGN

    newer = json.dumps({"format": 2, "answer": "mine"})
    sheet.page.evaluate("([key, record]) => localStorage.setItem(key, record)", [KEY, newer])
    sheet.page.reload()
    sheet.editor("design_matrix").fill("other")
    expect(sheet.page.get_by_role("alert")).to_contain_text("newer edition")
    assert sheet.page.evaluate("key => localStorage.getItem(key)", KEY) == newer


def test_two_tabs_follow_each_other_and_a_clash_keeps_both(sheet):
    other = second_tab(sheet)
    sheet.editor("design_matrix").fill("one = 1")
    other.editor("projector").fill("two = 2")
    for each in sheet, other:
        expect(each.editor("design_matrix")).to_have_text("one = 1")
        expect(each.editor("projector")).to_have_text("two = 2")
    assert versions(sheet) == []

    asleep = second_tab(sheet, "addEventListener('storage', e => e.stopImmediatePropagation())")
    sheet.editor("design_matrix").fill("newer = 1")
    expect(other.editor("design_matrix")).to_have_text("newer = 1")
    asleep.editor("design_matrix").fill("stale = 1")
    expect(sheet.editor("design_matrix")).to_have_text("stale = 1")
    assert versions(sheet) == ["newer = 1"]


def test_resetting_deleting_and_opening_each_have_a_way_back(sheet):
    blank = sheet.source("design_matrix")
    sheet.editor("design_matrix").fill("mine = 1")
    sheet.press("Reset", sheet.task("design_matrix"))
    sheet.page.reload()
    assert sheet.source("design_matrix") == blank
    sheet.press("Undo")
    assert sheet.source("design_matrix") == "mine = 1"
    sheet.press("Delete", sheet.add_cell("projector", "scratch = 2"))
    expect(sheet.scratch).to_have_count(0)
    sheet.press("Undo")
    mine = sheet.download()
    assert "scratch = 2" in sources(mine)

    sheet.open(solved_notebook(SET))
    sheet.editor("projector").fill("after opening")
    sheet.page.reload()
    sheet.page.get_by_text("Earlier versions (3)").click()
    sheet.press("Restore", sheet.page.locator(".lab-version", has_text="Before opening mine.ipynb"))
    assert sheet.download() == mine
    assert any("after opening" in text for text in versions(sheet))


def test_a_new_edition_keeps_the_work_and_mixes_no_files(sheet):
    page = sheet.page
    sheet.add_cell("projector", "mine = 1")
    sheet.editor("projector").fill("gone = 1")
    sheet.check("design_matrix", DESIGN)

    def new_edition(route):
        """It has a new blank, a new bundle of checks, and no place called "projector"."""
        text = route.fetch().text().replace("# Your code here.", "# A new blank.")
        text = text.replace('"key": "projector"', '"key": "renamed"').replace(
            '"name": "projector"', '"name": "renamed"'
        )
        route.fulfill(body=re.sub(r"(course-\w+\.zip)", r"\1?new", text), content_type="text/html")

    page.route(page.url, new_edition)
    page.reload()
    assert sheet.source("design_matrix") == DESIGN and "A new blank" in sheet.source(
        "least_squares"
    )
    assert sorted(sheet.scratch.get_by_role("textbox").all_inner_texts()) == [
        "gone = 1",
        "mine = 1",
    ]
    assert "2 of 2 points" in sheet.check("design_matrix")
    kept = page.evaluate(
        "caches.open('linlab /html/').then(c => c.keys()).then(k => k.map(r => r.url))"
    )
    assert [url[-8:] for url in kept if "course-" in url] == [".zip?new"]


@pytest.mark.parametrize("trouble", ["refused", "full"])
def test_without_storage_the_page_says_so_and_still_gives_the_notebook(sheet, trouble):
    sheet.editor("design_matrix").fill("saved = 1")
    if trouble == "refused":
        refusal = "{ get() { throw new DOMException('no', 'SecurityError'); } }"
        sheet.page.evaluate(f"Object.defineProperty(window, 'localStorage', {refusal}), 0")
    else:
        sheet.page.evaluate(FILL)
    sheet.press("Reset", sheet.task("design_matrix"))
    sheet.editor("projector").fill("unsaved = 2")
    told = {"refused": "does not let the page save", "full": "storage is full"}[trouble]
    expect(sheet.page.get_by_role("alert")).to_contain_text(told)
    assert "unsaved = 2" in sources(sheet.download()) and "saved = 1" in versions(sheet)
    # No copy could be stored, so the reset has not overwritten what was.
    assert second_tab(sheet).source("design_matrix") == "saved = 1"
    assert not sheet.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    if trouble == "full":
        sheet.page.evaluate("localStorage.removeItem(0)")
        sheet.editor("projector").fill("saved again")
        expect(sheet.page.get_by_role("alert")).to_be_empty()
        assert second_tab(sheet).source("projector") == "saved again"


def test_a_failed_download_is_no_mark_and_can_be_tried_again(sheet):
    sheet.page.route("**/numpy-*.zip", lambda route: route.fulfill(body="half"))
    said = sheet.check("design_matrix", DESIGN)
    assert "could not be loaded" in said and "points" not in said
    sheet.page.unroute("**/numpy-*.zip")
    assert "2 of 2 points" in sheet.check("design_matrix")
