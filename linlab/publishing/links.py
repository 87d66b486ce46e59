"""The ways to take a page's notebook away and run it."""

import re
from urllib.parse import quote

from jinja2 import Environment

from linlab.publishing.take_away import WHEEL, ZIP

_GITHUB = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)")
_TEMPLATES = Environment(autoescape=True)
_LINKS = _TEMPLATES.from_string(
    '<p class="notebook-link"><a href="{{ download }}" download>Download as a notebook</a>'
    '{% for name, address in services %} · <a href="{{ address }}">{{ name }}</a>{% endfor %}</p>'
)
# addresses.js puts the wheel's whole address in place of its name.
_FOR_JUPYTER = _TEMPLATES.from_string(
    """{% set address %}<span data-address="{{ folder }}/{{ wheel }}">{{ wheel }}</span>{% endset %}
<details class="for-jupyter"><summary>Prefer Jupyter or Colab?</summary>
{{ links | safe }}
<p>That is the blank set. There is also a <a href="{{ folder }}/{{ zip }}" download>zip of every set
and chapter</a>. They need linlab, which this site carries as a
<a href="{{ folder }}/{{ wheel }}" download>wheel</a>.</p>
<p>On your own computer, with Python 3.11 or later, run this line in a terminal, and then
<code>python -m jupyterlab</code>:</p>
<pre tabindex="0" data-install="laptop">python -m pip install jupyterlab {{ address }}</pre>
<p>On Colab, upload the notebook, and first run this in a new cell:</p>
<pre tabindex="0" data-install="colab">%pip install {{ address }}</pre>
</details>"""
)


def repository_address(given: str) -> str:
    address = given.strip().rstrip("/").removesuffix(".git")
    if address and not address.startswith("https://"):
        raise ValueError(f"the repository's address must begin with https://, unlike {given!r}")
    return address


def markup(notebook: str, download: str, repository: str, branch: str) -> str:
    """``notebook`` is its place in what ``linlab start`` writes."""
    services = []
    if repository:
        github = _GITHUB.fullmatch(repository)
        source = f"gh/{github[1]}" if github else f"git/{quote(repository, safe='')}"
        opening = f"{quote(branch, safe='')}?urlpath=lab/tree/work/{notebook}"
        services.append(("Open in Binder", f"https://mybinder.org/v2/{source}/{opening}"))
        # Colab opens only what is committed on GitHub, and the chapters' notebooks are not.
        if github and notebook.startswith("exercises/"):
            colab = f"https://colab.research.google.com/github/{github[1]}/blob/{branch}/{notebook}"
            services.append(("Open in Colab", colab))
        services.append(("Repository", repository))
    return _LINKS.render(download=download, services=services)


def for_jupyter(links: str, folder: str) -> str:
    """A set's ``links``, folded away with the lines that install linlab from ``folder``."""
    return _FOR_JUPYTER.render(links=links, folder=folder, wheel=WHEEL, zip=ZIP)
