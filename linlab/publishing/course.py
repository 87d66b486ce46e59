"""Where the course's files are, in a checkout or in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def root() -> Path:
    """The folder that holds ``_toc.yml``, ``book`` and ``exercises``."""
    packaged = PACKAGE / "_course"
    return packaged if packaged.is_dir() else PACKAGE.parent


def is_checkout() -> bool:
    return root() == PACKAGE.parent


def chapters() -> list[Path]:
    return sorted(root().glob("book/*/[0-9][0-9]_*.md"), key=lambda path: path.name)


def student_notebooks() -> list[Path]:
    return sorted(root().glob("exercises/*.ipynb"))


def package_files() -> dict[str, Path]:
    """linlab's own files, by their places in the package, without the course's."""
    places = {path.relative_to(PACKAGE): path for path in sorted(PACKAGE.rglob("*"))}
    return {
        place.as_posix(): path
        for place, path in places.items()
        if path.is_file() and not {"__pycache__", "_course", "node_modules"} & set(place.parts)
    }


def tool_cache() -> Path:
    """Where the build keeps what it has fetched."""
    from platformdirs import user_cache_path

    return root() / "_build" / "browser" if is_checkout() else user_cache_path("linlab")
