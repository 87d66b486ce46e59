"""The ways to take a page's notebook away and run it."""

import re
from urllib.parse import quote

from jinja2 import Environment

_GITHUB = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)")
_MARKUP = Environment(autoescape=True).from_string(
    '<p class="notebook-link"><a href="{{ download }}" download>Download as a notebook</a>'
    '{% for name, address in services %} · <a href="{{ address }}">{{ name }}</a>{% endfor %}'
    "{% if install %}<br>On Colab, first run <code>{{ install }}</code>{% endif %}</p>"
)


def repository_address(given: str) -> str:
    address = given.strip().rstrip("/").removesuffix(".git")
    if address and not address.startswith("https://"):
        raise ValueError(f"the repository's address must begin with https://, unlike {given!r}")
    return address


def markup(notebook: str, download: str, repository: str, branch: str) -> str:
    """``notebook`` is its place in what ``linlab start`` writes."""
    services = []
    install = ""
    if repository:
        github = _GITHUB.fullmatch(repository)
        source = f"gh/{github[1]}" if github else f"git/{quote(repository, safe='')}"
        opening = f"{quote(branch, safe='')}?urlpath=lab/tree/work/{notebook}"
        services.append(("Open in Binder", f"https://mybinder.org/v2/{source}/{opening}"))
        # Colab opens only what is committed on GitHub, and the chapters' notebooks are not.
        if github and notebook.startswith("exercises/"):
            colab = f"https://colab.research.google.com/github/{github[1]}/blob/{branch}/{notebook}"
            services.append(("Open in Colab", colab))
            install = f"%pip install git+{repository}@{branch}"
        services.append(("Repository", repository))
    return _MARKUP.render(download=download, services=services, install=install)
