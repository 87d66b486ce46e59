"""One function a figure, shown as widgets in Jupyter, as frames on the site, and as a still."""

import base64
import functools
import html
import inspect
from collections.abc import Callable
from typing import Any

from linlab.core.medium import frames_folder
from linlab.figures import static_site
from linlab.figures.drawing import Drawing, Frame, Slider


class View:
    """A figure, ready for whichever medium displays it."""

    def __init__(self, drawing: Drawing) -> None:
        # All drawing happens here. IPython would swallow an error raised during display.
        self.drawing = drawing
        self.still = drawing.render(drawing.start)
        folder = frames_folder()
        self._page = static_site.markup(drawing, folder) if folder else None

    def widget(self) -> Any:
        """Real ipywidgets, which redraw the figure whenever a slider moves.

        :returns: A box with the picture above its sliders.
        """
        import ipywidgets

        picture = ipywidgets.HTML(self._inline(self.still))
        sliders = [
            ipywidgets.SelectionSlider(
                options=slider.captions,
                index=start,
                description=slider.label,
                style={"description_width": "10em"},
                layout={"width": "34em", "max_width": "95%"},
            )
            for slider, start in zip(self.drawing.sliders.values(), self.drawing.start, strict=True)
        ]

        def redraw(_change: object) -> None:
            picture.value = self._inline(self.drawing.render(tuple(s.index for s in sliders)))

        for slider in sliders:
            slider.observe(redraw, "index")
        return ipywidgets.VBox([picture, *sliders])

    def _inline(self, frame: Frame) -> str:
        return (
            f'<img src="data:image/png;base64,{_base64_png(frame)}" '
            f'alt="{html.escape(self.drawing.alt)}" width="{self.drawing.css_size[0]}" '
            f'style="max-width:100%"><p>{html.escape(frame.readout)}</p>'
        )

    def _caption(self) -> str:
        """In print there are no sliders to show where they stand."""
        chosen = zip(self.drawing.sliders.values(), self.drawing.start, strict=True)
        settings = "; ".join(f"{slider.label}: {slider.captions[i]}" for slider, i in chosen)
        return f"{settings}. {self.still.readout}" if settings else self.still.readout

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle: dict[str, Any] = {"image/png": _base64_png(self.still)}
        if self._page:
            bundle["text/html"] = self._page
        elif self.drawing.sliders:
            # ipywidgets 7, which Colab has, gives a widget no _repr_mimebundle_.
            view = {"version_major": 2, "version_minor": 0, "model_id": self.widget().model_id}
            bundle["application/vnd.jupyter.widget-view+json"] = view
        bundle["text/plain"] = f"{self.drawing.alt}\n{self._caption()}"
        return bundle, {"image/png": {"width": self.drawing.css_size[0]}}


def figure(
    alt: str, size: tuple[float, float] = (7.0, 3.6), **sliders: Slider
) -> Callable[[Callable[..., str | None]], Callable[..., View]]:
    """Make a figure of a function that draws on a matplotlib figure.

    That function's parameters are the figure, then any data that the caller passes, then the
    sliders. It may return a line of text, which is shown under the picture.

    :param alt: What the picture shows, for a reader who cannot see it.
    :param size: The width and the height, in inches.
    :param sliders: A ``Slider`` under the name of each parameter that the reader can change.
    :returns: A decorator. The decorated function takes only the data, and returns a ``View``.
    """

    def decorate(draw: Callable[..., str | None]) -> Callable[..., View]:
        parameters = list(inspect.signature(draw).parameters.values())[1:]
        signature = inspect.Signature([p for p in parameters if p.name not in sliders])

        @functools.wraps(draw)
        def show(*args: Any, **kwargs: Any) -> View:
            data = signature.bind(*args, **kwargs).arguments
            return View(Drawing(draw, alt, size, sliders, data))

        show.__signature__ = signature  # type: ignore[attr-defined]
        return show

    return decorate


def _base64_png(frame: Frame) -> str:
    return base64.b64encode(frame.encoded("png", compress_level=3)).decode()
