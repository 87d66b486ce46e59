"""The chapters as a reader sees them in JupyterLab."""

from playwright.sync_api import expect

from tests.jupyterlab import PATIENCE


def test_a_figure_follows_its_slider(open_notebook):
    page = open_notebook("chapters/03_least_squares_classifier.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    figure = page.locator(".jp-OutputArea-output:has(.widget-slider)").first
    picture, handle = figure.locator("img"), figure.locator(".noUi-handle").first
    before = picture.get_attribute("src")
    handle.press("ArrowLeft" if float(handle.get_attribute("aria-valuenow")) else "ArrowRight")
    expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator("mjx-merror")).to_have_count(0)
