"""The data that ship with linlab."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import datasets

import linlab as ll
from tests.conftest import ROOT


@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "iris", "wine", "digits"])
def test_a_set_equals_scikit_learns(name):
    ours = getattr(ll.data, name)()
    if name == "diabetes":
        theirs = datasets.load_diabetes(scaled=False)
        y = theirs.target
    else:
        theirs = getattr(datasets, f"load_{name}")()
        y = np.asarray(theirs.target_names)[theirs.target]
    assert_array_equal(ours.X, theirs.data, strict=True)
    assert_array_equal(ours.y, y, strict=True)
    assert ours.features == tuple(theirs.feature_names)


def test_every_file_is_credited():
    folder = ROOT / "linlab" / "data" / "files"
    credits = (folder / "README.md").read_text(encoding="utf-8")
    assert [path.name for path in folder.glob("*.csv") if f"`{path.name}`" not in credits] == []
