"""A fit matches a data frame's columns by name."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linlab as ll
from linlab.kernels import Gaussian, Linear

pytestmark = pytest.mark.filterwarnings("error")

X, Y = ll.data.two_clouds(20, spread=0.3)
X = X * [1, -3]
TABLE = pd.DataFrame(X, columns=["a", "b"])

every_learner = pytest.mark.parametrize(
    "learn",
    [
        ll.least_squares,
        ll.least_squares_classifier,
        ll.perceptron,
        ll.svc,
        ll.svc_primal,
        ll.svr,
        lambda X, y: ll.ridge(X, y, 1),
        lambda X, y: ll.lasso(X, y, 1),
        lambda X, y: ll.svc(X, y, kernel=Gaussian(2)),
        lambda X, y: ll.kernel_ridge(X, y, 1, Gaussian(2)),
        lambda X, y: ll.kernel_logistic(X, y, 1, Linear()),
        lambda X, y: ll.kernel_perceptron(X, y, Linear()),
        lambda X, y: ll.tune(ll.ridge, X, y, {"lam": [1]}),
        lambda X, y: ll.tune(ll.ridge, X, y, {"lam": [1]}, scale=True).fit,
    ],
)


@every_learner
def test_columns_are_matched_by_name_or_refused(learn):
    fit, expected = learn(TABLE, Y), learn(X, Y).predict(X)
    for same in (TABLE[["b", "a"]], X, pd.DataFrame(X)):
        assert_allclose(fit.predict(same), expected)
    with pytest.raises(ValueError, match=r"lacks \['b'\] and adds \['c'\]"):
        fit.predict(TABLE.rename(columns={"b": "c"}))


def test_standardising_like_another_table():
    expected = (X - X.mean(axis=0)) / X.std(axis=0)
    assert_allclose(ll.standardise(TABLE[["b", "a"]], like=TABLE), expected)


def test_names_that_look_like_a_mask():
    table = pd.DataFrame(X, columns=[False, True])
    assert_allclose(
        ll.ridge(table, Y, 1).predict(table.iloc[:, ::-1]), ll.ridge(X, Y, 1).predict(X)
    )


def test_repeated_names_cannot_be_reordered():
    with pytest.raises(ValueError, match="repeats a name"):
        ll.least_squares(TABLE[["a", "a", "b"]], Y).predict(TABLE[["a", "b", "a"]])
