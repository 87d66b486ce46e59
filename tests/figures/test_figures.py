"""The build draws every frame of every figure, so a broken callback cannot hide."""

import importlib
import inspect
import json
import pkgutil
from unittest import mock

import numpy as np
import pytest
from bs4 import BeautifulSoup, SoupStrainer
from IPython.core.formatters import DisplayFormatter

from linlab import figures
from linlab.core.medium import FRAMES_VARIABLE
from linlab.figures import least_squares
from linlab.figures.drawing import Slider
from linlab.figures.view import figure
from linlab.publishing import course

MODULES = [
    importlib.import_module(f"{figures.__name__}.{module.name}")
    for module in pkgutil.iter_modules(figures.__path__)
]
FIGURES = {
    f"{module.__name__}.{name}": value
    for module in MODULES
    for name, value in vars(module).items()
    if inspect.isfunction(value) and hasattr(value, "__signature__")
}
# The others take a chapter's results. Its own test draws them, and the build draws every frame.
SELF_CONTAINED = [name for name, show in FIGURES.items() if not show.__signature__.parameters]


@pytest.fixture(scope="module")
def figures_on_the_site(built):
    """For each figure, its markup and its folder of frames, wherever it is shown."""
    found = {}
    for chapter in course.chapters():
        page = built / chapter.relative_to(course.root()).with_suffix(".html")
        markup = BeautifulSoup(page.read_bytes(), "html.parser", parse_only=SoupStrainer("figure"))
        for shown in markup.select(".linlab-figure"):
            folder = page.parent / shown["data-frames"]
            topic, function, _ = folder.name.split("-")
            found.setdefault(f"{figures.__name__}.{topic}.{function}", []).append((shown, folder))
    return found


def test_every_figure_is_in_a_chapter():
    book = "".join(path.read_text(encoding="utf-8") for path in course.chapters())
    assert len(FIGURES) > 10
    assert [name for name, show in FIGURES.items() if f"figures.{show.__name__}(" not in book] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SELF_CONTAINED)
def test_each_widget_redraws_the_figure(name):
    view = FIGURES[name]()
    assert len(view.drawing.alt) > 40
    assert np.asarray(view.still.image).std() > 5
    picture, *sliders = view.widget().children
    for slider in sliders:
        before, last = picture.value, len(slider.options) - 1
        slider.index = 0 if slider.index > last / 2 else last
        assert picture.value != before


@pytest.mark.parametrize("name", FIGURES)
def test_each_step_of_each_slider_has_a_frame_of_its_own(name, figures_on_the_site):
    for shown, folder in figures_on_the_site[name]:
        sliders = shown.select("input[type=range]")
        pictures = [
            ((folder / f"{number}.webp").read_bytes(), readout)
            for number, readout in enumerate(json.loads(shown["data-readouts"]))
        ]
        frames = np.arange(len(pictures)).reshape([int(slider["max"]) + 1 for slider in sliders])
        start = [int(slider["value"]) for slider in sliders]
        for moved in range(len(sliders)):
            steps = frames[*start[:moved], :, *start[moved + 1 :]]
            assert len({pictures[number] for number in steps}) == len(steps)
        if len(sliders) > 1:
            assert pictures[0][0] != pictures[-1][0]


@figure('A "line" <b>.', (2, 1), slope=Slider("Slope", [1, 2, 0], 1))
def fragile(fig, slope):
    fig.subplots().plot([0, 1 / slope])


def test_a_broken_callback_fails_both_the_widget_and_the_build(monkeypatch, tmp_path):
    with pytest.raises(ZeroDivisionError):
        fragile().widget().children[1].index = 2
    monkeypatch.setenv(FRAMES_VARIABLE, str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        fragile()


@figure("A line.", (2, 1), slope=Slider("Slope", [1, 2], 1))
def line(fig, slope):
    fig.subplots().plot([0, slope])


def outputs_of(view):
    """The forms in a cell's result, followed by those in each output that it displays."""
    with mock.patch("IPython.display.display") as display:
        result, _ = DisplayFormatter().format(view)
    return [set(result), *(set(call.args[0]) for call in display.call_args_list)]


def test_one_function_serves_a_kernel_the_site_and_print(monkeypatch, tmp_path):
    still = {"text/html", "image/png", "text/plain"}
    widget = {"application/vnd.jupyter.widget-view+json", "text/plain"}
    assert outputs_of(line()) == [set(), still, widget]
    assert outputs_of(least_squares.three_points()) == [{"image/png", "text/plain"}]
    monkeypatch.setenv(FRAMES_VARIABLE, str(tmp_path))
    assert outputs_of(line()) == [still]
    assert outputs_of(least_squares.three_points()) == [still]
    assert len(list(tmp_path.glob("*/*.webp"))) == 3
