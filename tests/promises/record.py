"""Record the installed release: ``python -m tests.promises.record CHECKOUT FOLDER``."""

import json
import pickle
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import linlab as ll
from tests.promises import surface

X, Y = ll.data.two_clouds(6, spread=0.3)
WORDS = ["cat", "cart", "car", "dog", "dig", "dug"]
ANSWERS = {
    "def design_matrix": "def design_matrix(X):\n    return np.c_[X, np.ones(len(X))]",
    "def least_squares": "def least_squares(X, y):\n    return ll.least_squares(X, y).w",
    "def projector": "def projector(X):\n    return np.eye(len(X))",
}
CLASS = {
    "ann": "def centred(X):\n    return X - X.mean(axis=0)",
    "bob": "import linlab as ll\ndef centred(X): return ll.polynomial_features(X, 1) - X.mean(0)",
    "cat": "from linlab.arrays import column_norms\ndef centred(X):\n    return column_norms(X)",
    "dan": "import linlab as ll\ndef centred(X):\n    ll.k_fold(4, 2)\n    return X - X.mean(0)",
}


def fits():
    """One of each kind of result, with the examples that it can be asked about."""
    k = ll.kernels
    on_numbers = [
        ll.least_squares(X, Y),
        ll.lasso(X, Y, 1),
        ll.perceptron(X, Y),
        ll.least_squares_classifier(X, Y),
        ll.svc(X, Y),
        ll.svc(X, Y, kernel=(k.Gaussian(1) + 2 * k.Polynomial(2) * k.Linear()).normalised()),
        ll.svr(X, Y, kernel=k.Gaussian(1)),
        ll.kernel_perceptron(X, Y, k.Linear()),
        ll.kernel_logistic(X, Y, 1, k.Gaussian(1)),
        ll.tune(ll.ridge, X, Y, {"lam": [1, 2]}, scale=True, k=2),
        ll.estimators.SVC(kernel=k.Gaussian(1)).fit(X, Y),
    ]
    others = [
        ll.lasso_path(X, Y),
        ll.svc_exact(*ll.data.four_points()),
        ll.solve_qp([[2]], [0], [[-1]], [-3]),
        ll.smo_steps([0, 2], [-1, 1]),
        k.mercer_test([[1, 2], [2, 1]]),
        ll.data.three_points(),
    ]
    on_words = ll.kernel_ridge(WORDS, Y, 1, k.Spectrum(2) + k.Subsequence(2, 0.5))
    return [(fit, X) for fit in on_numbers] + [(on_words, WORDS)] + [(it, None) for it in others]


def names():
    """A line a module, and under it a line a name, with the parameters of a function."""
    for module in surface.modules():
        yield module.__name__
        for name in surface.defined_in(module):
            value = getattr(module, name)
            is_own = getattr(value, "__module__", None) == module.__name__
            inner = {f"{name}.{m}": getattr(value, m) for m in surface.members(value) if is_own}
            for path, each in {name: value, **inner}.items():
                yield f" {path}\t" + "\t".join(surface.parameters(each) or [] if is_own else [])


def linlab(*arguments):
    command = [sys.executable, "-m", "linlab", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE).stdout


def record(checkout, out):
    (out / "names.txt").write_text("".join(line.rstrip() + "\n" for line in names()), "utf-8")
    sources = [*checkout.glob("book/**/*.md"), *checkout.glob("exercises/*.ipynb")]
    pages = sorted(path.relative_to(checkout).with_suffix(".html").as_posix() for path in sources)
    course = {"commands": surface.commands(), "points": surface.points(), "pages": pages}
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in course.items())
    (out / "course.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    stored = [(pickle.dumps(f), repr(f), x, x is None or f.predict(x)) for f, x in fits()]
    (out / "fits.pickle").write_bytes(pickle.dumps(stored))

    notebook = json.loads((checkout / "exercises" / "01_least_squares.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = ANSWERS.get("".join(cell["source"]).split("(")[0], cell["source"])
    (out / "student.ipynb").write_text(json.dumps(notebook) + "\n")
    (out / "student.json").write_bytes(linlab("check", out / "student.ipynb", "--json", "--seed=1"))

    (out / "class").mkdir(exist_ok=True)
    for student, source in CLASS.items():
        cells = [{"cell_type": "code", "source": source}]
        (out / "class" / f"{student}.ipynb").write_text(json.dumps({"cells": cells}) + "\n")
    shutil.rmtree(out / "results", ignore_errors=True)
    linlab("grade", out / "class", "--out", out / "results", "--course", out / "course", "--seed=7")
    with tempfile.TemporaryDirectory() as scratch:
        linlab("gradescope", "01_least_squares", "--out", f"{scratch}/a.zip", "--seed=1")
        with zipfile.ZipFile(f"{scratch}/a.zip") as archive:
            (out / "gradescope.json").write_bytes(archive.read("settings.json"))


if __name__ == "__main__":
    record(Path(sys.argv[1]), Path(sys.argv[2]))
