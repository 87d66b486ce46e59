"""Real measurements. They ship in ``files``, whose README credits them."""

import numpy as np

from linlab.core.arrays import Array
from linlab.data.dataset import Dataset


def diabetes() -> Dataset:
    """Ten measurements of 442 patients, in their own units, and the disease a year later.

    :returns: A ``Dataset`` with a 442 × 10 X. Its y measures the disease's progression, from 25 to
        346.
    """
    source = "Diabetes data of Efron, Hastie, Johnstone and Tibshirani (2004)."
    return _measurements("diabetes", float, source)


def breast_cancer() -> Dataset:
    """Thirty features of the cell nuclei in 569 samples, each "benign" or "malignant".

    :returns: A ``Dataset`` with a 569 × 30 X, not scaled. In y, 212 samples are "malignant".
    """
    source = "Wisconsin diagnostic breast-cancer data of Wolberg, Street and Mangasarian."
    return _measurements("breast_cancer", str, source)


def iris() -> Dataset:
    """Four measurements of 150 flowers, and which of three species each is.

    :returns: A ``Dataset`` with a 150 × 4 X, in centimetres. Its y has 50 each of "setosa",
        "versicolor" and "virginica".
    """
    return _measurements("iris", str, "Iris data, as used by Fisher (1936).")


def wine() -> Dataset:
    """Thirteen chemical measurements of 178 wines, and which of three classes each is.

    :returns: A ``Dataset`` with a 178 × 13 X, not scaled. Its y is "class_0", "class_1" or
        "class_2".
    """
    return _measurements("wine", str, "Wine data of Forina and others, from the UCI repository.")


def digits() -> Dataset:
    """1,797 handwritten digits, as 8 × 8 grey levels.

    :returns: A ``Dataset`` with a row of 64 levels, from 0 to 16, for each image. Its y is the
        digit.
    """
    return _measurements("digits", int, "Handwritten digits of Alpaydin, from the UCI repository.")


def splice() -> Dataset:
    """3,190 DNA sequences of 60 letters, and the junction at the middle of each.

    "EI" is from an exon to an intron, "IE" the reverse, and "N" neither. Some sequences occur more
    than once, and a few have letters other than A, C, G and T, which stand for uncertain bases.

    :returns: A ``Dataset`` whose X is a flat array of strings, for a string kernel. Its y is the
        junction.
    """
    features, rows, junctions = _read("splice", str)
    source = "Primate splice junctions of Towell, Noordewier and Shavlik, from the UCI repository."
    return Dataset(np.array(rows).ravel(), junctions, features, source)


def _measurements(name: str, target_type: type, source: str) -> Dataset:
    features, rows, y = _read(name, target_type)
    return Dataset(np.array(rows, dtype=float), y, features, source)


def _read(name: str, target_type: type) -> tuple[tuple[str, ...], list[list[str]], Array]:
    """The features' names, their values as text, and the targets, which are the last column."""
    from importlib import resources  # Here, since it would slow `import linlab` by a tenth.

    text = resources.files(__package__).joinpath("files", f"{name}.csv").read_text(encoding="ascii")
    header, *rows = (line.split(",") for line in text.splitlines())
    y = np.array([target_type(row[-1]) for row in rows])
    return tuple(header[:-1]), [row[:-1] for row in rows], y
