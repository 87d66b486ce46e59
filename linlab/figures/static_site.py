"""A figure without a kernel: a file for each frame, and markup that figures.js brings to life."""

import hashlib
import json
import pickle
from pathlib import Path

from jinja2 import Environment

from linlab.core.medium import FRAMES_URL
from linlab.figures.drawing import Drawing

_MARKUP = Environment(autoescape=True).from_string(
    """\
<figure class="linlab-figure" data-frames="{{ url }}" data-readouts="{{ readouts | tojson | forceescape }}">
<img src="{{ url }}/{{ start }}.webp" alt="{{ drawing.alt }}" width="{{ width }}" height="{{ height }}" loading="lazy">
{% if readouts[start] %}<p class="readout" aria-live="polite">{{ readouts[start] }}</p>{% endif %}
{% for slider in drawing.sliders.values() %}{% set at = drawing.start[loop.index0] %}
<label><span>{{ slider.label }}</span>
<input type="range" min="0" max="{{ slider.values | length - 1 }}" value="{{ at }}" autocomplete="off"
 aria-label="{{ slider.label }}" aria-valuetext="{{ slider.captions[at] }}" data-captions="{{ slider.captions | tojson | forceescape }}">
<span class="value" aria-hidden="true">{{ slider.captions[at] }}</span></label>
{% endfor %}</figure>"""  # noqa: E501
)


def markup(drawing: Drawing, frames: Path) -> str:
    """Render any frames that are not yet in the folder, and return the figure's HTML."""
    data = hashlib.sha256(pickle.dumps(dict(drawing.data))).hexdigest()[:8]
    topic = drawing.draw.__module__.rpartition(".")[2]
    folder = frames / f"{topic}-{drawing.draw.__name__}-{data}"
    index = folder / "readouts.json"
    positions = list(drawing.positions())
    if not index.exists():
        folder.mkdir(parents=True, exist_ok=True)
        readouts = []
        for number, position in enumerate(positions):
            frame = drawing.render(position)
            (folder / f"{number}.webp").write_bytes(frame.encoded("webp", quality=88, method=2))
            readouts.append(frame.readout)
        index.write_text(json.dumps(readouts))  # Last, so that it marks the folder as complete.
    width, height = drawing.css_size
    return _MARKUP.render(
        drawing=drawing,
        url=f"{FRAMES_URL}/{folder.name}",
        start=positions.index(drawing.start),
        readouts=json.loads(index.read_text()),
        width=width,
        height=height,
    )
