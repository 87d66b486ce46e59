"""The built site, in Chromium."""

import functools
import html
import itertools
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from linlab import tasks
from linlab.publishing import chapter_notebooks, course
from tests.conftest import ROOT
from tests.solutions import leaks

CHAPTER_2 = "book/part1/02_regularisation.html"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
PAGES = [
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for path in sorted([*ROOT.glob("book/**/*.md"), *course.student_notebooks()])
]
LOAD_PICTURES = """() => Promise.all([...document.querySelectorAll("article img")].map(
    image => { image.loading = "eager"; return image.decode(); }))"""
MOVE_TO_EACH_END = """async slider => {
    const image = slider.closest("figure").querySelector("img"), start = slider.value, seen = [];
    image.loading = "eager";
    for (const value of [slider.min, slider.max, start]) {
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        await image.decode();
        seen.push(image.src);
    }
    return seen.slice(0, 2);
}"""
OURS = {"include": ["article.bd-article"], "exclude": ["mjx-container"]}


def file_at(address):
    return Path(url2pathname(urlsplit(address).path))


def serious_findings(page, **options):
    violations = (
        Axe().run(page, OURS, {"resultTypes": ["violations"], "preload": False, **options}).response
    )
    return [
        (found["id"], node["html"][:120], node["failureSummary"][:250])
        for found in violations["violations"]
        for node in found["nodes"][:3]
        if found["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("name", PAGES)
def test_every_page_at_both_widths_in_both_themes(visit, name):
    page = visit(name, viewport=PHONE["viewport"], reduced_motion="reduce")
    article = page.locator("article.bd-article")
    assert article.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert not re.search(r"\\[a-z]{3,}|\$\$", article.inner_text())

    page.evaluate(LOAD_PICTURES)
    shared = re.compile(r"/_static/(?!book\.css|figures\.js)|/_sphinx_design")  # The theme's.
    own = [url for url in page.loaded if url.startswith("file:") and not shared.search(url)]
    assert sum(file_at(url).stat().st_size for url in own) <= 1_500_000

    for slider in article.locator("input[type=range]").all():
        first, last = (file_at(url).read_bytes() for url in slider.evaluate(MOVE_TO_EACH_END))
        assert first != last

    for width, theme in itertools.product([390, 1280], ["light", "dark"]):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if (width, theme) == (390, "light"):
            assert serious_findings(page) == []
    # axe-core is slow, and only these of its rules depend on the width or on the theme.
    varying = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
    assert serious_findings(page, runOnly=varying) == []


def test_the_accessibility_check_finds_a_fault(visit):
    page = visit("book/appendices/bibliography.html")
    page.locator("article h1").evaluate("heading => heading.after(new Image(9, 9))")
    assert [finding[0] for finding in serious_findings(page)] == ["image-alt"]


def test_every_link_leads_somewhere(built):
    read = functools.cache(lambda path: path.read_text(encoding="utf-8"))
    links = {
        ((built / name).parent / link.path if link.path else built / name, link.fragment)
        for name in PAGES
        for address in re.findall(r'<a [^>]*href="([^"]*)"', read(built / name))
        if not (link := urlsplit(unquote(html.unescape(address)))).scheme
    }
    broken = [
        (path, anchor)
        for path, anchor in links
        if not path.is_file() or (anchor and f'id="{anchor}"' not in read(path.resolve()))
    ]
    assert len(links) > 300 and broken == []


@pytest.mark.parametrize("over_http", [False, True])
def test_search_and_figures_work_from_files_and_under_a_sub_path(visit, built, served, over_http):
    base = served if over_http else f"{built.as_uri()}/"
    page = visit("search.html?q=representer", base)
    result = page.locator("#search-results a[href*='12_representer_theorem']").first
    expect(page.locator(".search-summary")).to_contain_text("finished", timeout=60_000)
    result.click()
    page.wait_for_load_state()
    page.evaluate("MathJax.startup.promise")
    ends = page.locator("article input[type=range]").first.evaluate(MOVE_TO_EACH_END)
    assert len(set(ends)) == 2 and all(url.startswith(base) for url in ends)


def test_chapter_2_typesets_its_derivations_and_fits_the_diabetes_data(visit):
    page = visit(CHAPTER_2)
    assert page.locator(".derivation .formula mjx-container").count() > 20
    outputs = "".join(page.locator(".cell_output").all_inner_texts())
    assert "ridge: test error" in outputs and "lasso: test error" in outputs


def test_a_slider_follows_the_keyboard_and_loads_its_frames_lazily(visit, built):
    page = visit(CHAPTER_2)
    frames = []
    page.on("request", lambda request: frames.append(request.url))
    figure = page.locator(".linlab-figure", has=page.get_by_label("Degree", exact=True))
    picture, slider = figure.locator("img"), figure.get_by_label("λ")
    picture.scroll_into_view_if_needed()
    page.wait_for_function("image => image.naturalWidth > 0", arg=picture.element_handle())
    before, readout = picture.screenshot(), figure.locator(".readout").inner_text()
    assert len([url for url in frames if "polynomial_fit" in url]) <= 1
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", "10")
    expect(figure.locator(".readout")).not_to_have_text(readout)
    picture.evaluate("image => image.decode()")
    assert picture.screenshot() != before
    assert picture.get_attribute("src").endswith("/47.webp")  # The last of 6 × 8 frames.


def test_a_phone_has_a_menu_and_sliders_that_answer_a_tap(visit):
    page = visit(CHAPTER_2, **PHONE)
    figure = page.locator(".linlab-figure", has=page.get_by_label("Budget s"))
    before = figure.locator("img").get_attribute("src")
    figure.get_by_label("Budget s").tap(position={"x": 4, "y": 15})
    expect(figure.locator("img")).not_to_have_attribute("src", before)
    page.locator("button.primary-toggle:visible").tap()
    page.locator("dialog").get_by_role("link", name="1. Least squares").tap()
    expect(page).to_have_url(re.compile("01_least_squares.html"))


@pytest.mark.parametrize("name", tasks.names())
def test_a_set_downloads_as_the_student_notebook(visit, built, name):
    link = visit(f"exercises/{name}.html").get_by_role("link", name="Download as a notebook")
    served = built / "exercises" / Path(link.get_attribute("href"))
    assert served.read_bytes() == (ROOT / "exercises" / f"{name}.ipynb").read_bytes()


@pytest.mark.parametrize("chapter", course.chapters(), ids=lambda path: path.stem)
def test_a_chapters_notebook_has_the_numbers_of_its_page(built, chapter):
    page = (built / chapter.relative_to(ROOT).with_suffix(".html")).read_text(encoding="utf-8")
    notebook = chapter_notebooks.as_notebook(chapter)
    assert re.findall(r'class="eqno">\((.*?)\)', page) == re.findall(r"tag\{(.*?)\}", notebook)
    for pattern in (r"section \d+\.\d+", r"Theorem \d+\.\d+"):
        assert set(re.findall(pattern, page)) == set(re.findall(pattern, notebook))


def test_no_solution_reaches_the_site(built):
    files = [path for path in built.rglob("*") if path.suffix in {".html", ".ipynb", ".md", ".js"}]
    assert len(files) > len(PAGES)
    assert leaks({str(path): path.read_text(encoding="utf-8") for path in files}) == []
