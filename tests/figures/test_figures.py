"""Every figure is drawn across its controls' range, so a broken callback cannot hide."""

import importlib
import inspect
import pkgutil

import numpy as np
import pytest

from linlab import figures
from linlab.core.medium import FRAMES_VARIABLE
from linlab.figures import least_squares, least_squares_classifier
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


def test_every_figure_is_in_a_chapter():
    book = "".join(path.read_text(encoding="utf-8") for path in course.chapters())
    assert len(FIGURES) > 10
    assert [name for name, show in FIGURES.items() if f"figures.{show.__name__}(" not in book] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SELF_CONTAINED)
def test_each_step_of_each_widget_redraws_the_figure(name):
    view = FIGURES[name]()
    assert len(view.drawing.alt) > 40
    assert np.asarray(view.still.image).std() > 5
    picture, *sliders = view.widget().children
    for slider in sliders:
        start, seen = slider.index, set()
        for index in range(len(slider.options)):
            slider.index = index
            seen.add(picture.value)
        assert len(seen) == len(slider.options)
        slider.index = start
    if len(sliders) > 1:  # The build draws every combination; here, the two extreme ones.
        first, *_, last = view.drawing.positions()
        assert view.drawing.render(first).image != view.drawing.render(last).image


@figure('A "line" <b>.', (2, 1), slope=Slider("Slope", [1, 2, 0], 1))
def fragile(fig, slope):
    fig.subplots().plot([0, 1 / slope])


def test_a_broken_callback_fails_both_the_widget_and_the_build(monkeypatch, tmp_path):
    with pytest.raises(ZeroDivisionError):
        fragile().widget().children[1].index = 2
    monkeypatch.setenv(FRAMES_VARIABLE, str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        fragile()


def test_one_function_serves_a_kernel_the_site_and_print(monkeypatch, tmp_path):
    live, _ = least_squares_classifier.far_cluster()._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= set(live)
    monkeypatch.setenv(FRAMES_VARIABLE, str(tmp_path))
    static, _ = least_squares.three_points()._repr_mimebundle_()
    assert set(static) == {"text/html", "image/png", "text/plain"}
    assert len(list(tmp_path.glob("*/*.webp"))) == 1
