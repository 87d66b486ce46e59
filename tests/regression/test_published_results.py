import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linlab as ll

NIST_DIGITS = dict.fromkeys(
    ["Norris", "Pontius", "NoInt1", "NoInt2", "Longley", *(f"Wampler{i}" for i in range(1, 6))], 13
) | {"Filip": 7.5}


def read_nist(path):
    """Return the predictors without a constant, y, and the certified B0 (or None) and B1…"""
    text = path.read_text()
    first, last = map(int, re.search(r"Data\s+\(lines (\d+) to (\d+)\)", text).groups())
    table = np.loadtxt(text.splitlines()[first - 1 : last])
    certified = {
        int(k): float(v) for k, v in re.findall(r"^\s+B(\d+)\s+(\S+)\s+\S+\s*$", text, re.M)
    }
    b = certified.pop(0, None)
    X = table[:, 1:]
    if X.shape[1] == 1:
        X = ll.polynomial_features(X, len(certified))
    return X, table[:, 0], b, list(certified.values())


@pytest.mark.parametrize("ones_column", [False, True])
@pytest.mark.parametrize(("name", "required"), NIST_DIGITS.items())
def test_nist_digits(reference_data, name, required, ones_column):
    X, y, b, certified = read_nist(reference_data / "nist_strd" / f"{name}.dat")
    if b is None:
        fit = ll.least_squares(X, y, intercept=False)
        got = fit.w
    elif ones_column:
        fit = ll.least_squares(np.column_stack([X, np.ones(len(X))]), y, intercept=False)
        got, certified = fit.w, [*certified, b]
    else:
        fit = ll.least_squares(X, y)
        got, certified = np.append(fit.w, fit.b), [*certified, b]
    digits = -np.log10(max(np.max(np.abs((got - certified) / certified)), 1e-15))
    print(f"{name}: {digits:.1f} digits")
    assert digits >= required
    assert fit.rank == len(fit.w)
    assert fit.certificate.converged


def test_prostate_table(reference_data):
    table = np.loadtxt(reference_data / "prostate.csv", delimiter=",", skiprows=1)
    X, y, train = table[:, :8], table[:, 8], table[:, 9] == 1
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    fit = ll.least_squares(X[train], y[train])
    assert_allclose(fit.w, [0.680, 0.263, -0.141, 0.210, 0.305, -0.288, -0.021, 0.267], atol=5e-4)
    assert fit.b == pytest.approx(2.465, abs=5e-4)
    assert ll.mean_squared_error(y[~train], fit.predict(X[~train])) == pytest.approx(
        0.521, abs=5e-4
    )


def test_diabetes_entry_order():
    X, y = ll.data.diabetes()
    path = ll.lasso_path(ll.standardise(X), y)
    assert [j + 1 for j in path.entry_order] == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]
    assert list(np.sign(path.w[-4:, 6])) == [-1, 0, 0, 1]
    assert path.certificate.converged


def test_eleven_points():
    fit = ll.least_squares(*ll.data.eleven_points())
    assert_allclose([fit.w[0], fit.b, fit.t], [1071 / 440, 232 / 275, -232 / 275], rtol=1e-15)


@pytest.mark.parametrize("lam", [0, 0.1, 0.5, 1, 3, 21.9, 22, 50])
def test_three_points(lam):
    x, y = ll.data.three_points()
    X = np.column_stack([x, np.ones(3)])
    ridge = np.array([11 * lam + 3, 5 * lam + 4]) / (lam**2 + 17 * lam + 6)
    lasso = [1 / 2 + lam / 4, 2 * (1 - lam) / 3] if lam <= 1 else [max(22 - lam, 0) / 28, 0]
    assert_allclose(ll.ridge(X, y, lam, intercept=False).w, ridge)
    assert_allclose(ll.ridge_equations(X, y, lam), ridge)
    assert_allclose(ll.ridge(x, y, lam).w, [1 / (lam + 2)])
    assert_allclose(ll.lasso(X, y, lam, intercept=False).w, lasso, atol=1e-12)
    assert_allclose(ll.lasso_path(X, y, intercept=False).at(lam), lasso, atol=1e-12)
