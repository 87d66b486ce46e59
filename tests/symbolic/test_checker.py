"""True steps are proved, and false ones are refused by the witness and by the proof alike."""

import math
import subprocess
import sys

import pytest

from linlab.symbolic import (
    Derivation,
    DerivationError,
    Step,
    derivation,
    index,
    matrix,
    row_operation,
    symmetric,
)
from tests.symbolic.trial import is_proved, one_step

BOTH = {"assuming": ("invertible(A)", "invertible(B)")}
RIDGES = {"assuming": ("invertible(X.T @ X + a * I)", "invertible(X @ X.T + a * J)")}
PARTITION = "sum(exp(z[j]) for j in n)"

TRUE = [
    ("w @ v", "v @ w", {}),
    ("sum(z[i] for i in n)", "sum(z[j] for j in n)", {}),
    ("sum(z[i] for i in n)**2", "sum(z[i] * z[j] for j in n for i in n)", {}),
    ("sum(a for i in n)", "n * a", {}),
    ("X.T @ z", "sum(z[i] * X[i] for i in n)", {}),
    ("diff(sum(z[i] for i in n)**2, z[i])", "2 * sum(z[i] for i in n)", {}),
    ("grad(w @ A @ w, w)", "(A + A.T) @ w", {}),
    ("w @ w / norm(w)", "norm(w)", {"assuming": ("norm(w) != 0",)}),
    ("inv(X.T @ X).T", "inv(X.T @ X)", {"assuming": ("invertible(X.T @ X)",)}),
    ("sum(y[k]**2 * z[k] for k in n)", "sum(z[k] for k in n)", {"using": "y[i]**2 == 1"}),
    (
        "z[i] * w",
        "z[i] * sum(y[k] * X[k] for k in n)",
        {"using": "w == sum(y[i] * X[i] for i in n)"},
    ),
    ("a * sum(y[k] for k in n) + b", "b", {"using": "sum(y[i] for i in n) == 0"}),
    ("grad(z @ K @ z, z)", "2 * K @ z", {}),
    ("K[i, k]", "K[k, i]", {}),
    ("grad(sum(log(1 + exp(f[i])) for i in n), z)", "K @ r", {}),
    ("z @ diag(y) @ z", "sum(y[i] * z[i]**2 for i in n)", {}),
    ("inner(sqrt(2) * w, sqrt(2) * v)", "2 * dot(w, v)", {}),
    ("([1, 2, 3] + u)[l]", "u[l] + [1, 2, 3][l]", {}),
    ("a + b", "2 * b", {"assuming": ("a == b",)}),
    # An assumed equation, written another way
    ("sum(y[i] * y[i] * z[i] for i in n)", "sum(z[i] for i in n)", {"using": "y[i]**2 == 1"}),
    ("sum(a * y[i] * z[i] for i in n)", "0", {"using": "sum(z[i] * y[i] for i in n) == 0"}),
    ("dot(w - v, X[i])", "2", {"using": ("dot(w, X[k]) == a + 1", "dot(X[k], v) == a - 1")}),
    ("w @ w", "1", {"using": "norm(w) == 1"}),
    ("grad(w @ w, w)", "2 * X.T @ z", {"using": "w == sum(z[i] * X[i] for i in n)"}),
    # Decimals and powers
    ("0.5 * x", "x / 2", {}),
    ("0.1 + 0.2", "+0.3", {}),
    ("p**-1", "1 / p", {}),
    ("x**-2 * x", "1 / x", {"assuming": ("x != 0",)}),
    ("p**a * p**b", "p**(a + b)", {}),
    ("s**0.5", "sqrt(s)", {}),
    ("exp(a * log(p))", "p**a", {}),
    # Maxima and magnitudes
    ("max(0, 1 - x)", "max(1 - x, 0)", {}),
    ("max(0, 1 - x)", "1 - min(1, x)", {}),
    ("max(0, 1 - x)", "0", {"assuming": ("x >= 1",)}),
    ("max(0, 1 - x)", "1 - x", {"assuming": ("x < 0",)}),
    ("p * max(0, x)", "max(0, p * x)", {}),
    ("a + max(0, 1 - x)", "a", {"dropping": "max(0, 1 - x)"}),
    ("sum(max(0, 1 - z[i]) for i in n)", "0", {"dropping": "sum(max(0, 1 - z[i]) for i in n)"}),
    ("diff(max(0, 1 - x), x)", "-1", {"assuming": ("x < 1",)}),
    ("diff(abs(x), x)", "x / abs(x)", {"assuming": ("x != 0",)}),
    ("abs(a * b)", "abs(a) * abs(b)", {}),
    ("norm(2 * w)", "2 * norm(w)", {}),
    ("norm(p * w)", "p * norm(w)", {}),
    ("norm(-w)", "sqrt(w @ w)", {}),
    # Statements
    ("x == b", "b == x", {}),
    ("2 * x == 4", "x == 2", {}),
    ("p * w == v", "w == v / p", {}),
    ("(p + 1) * x == b", "x == b / (p + 1)", {}),
    ("a * x + b == 0", "x == -b / a", {"assuming": ("a != 0",)}),
    ("-2 * X.T @ (y - X @ w) == 0", "X.T @ X @ w == X.T @ y", {}),
    ("X.T @ X @ w == X.T @ y", "w == inv(X.T @ X) @ X.T @ y", {"assuming": "invertible(X.T @ X)"}),
    ("A @ w == v", "w == inv(A) @ v", {"assuming": ("invertible(A)",)}),
    ("(X.T @ X + p * I) @ w == X.T @ y", "w == inv(X.T @ X + p * I) @ X.T @ y", {}),
    ("a <= b", "p * b >= p * a", {"times": "p"}),
    ("a <= b", "-a >= -b", {"times": "-1"}),
    ("-2 * x < 4", "x > -2", {}),
    ("a * x <= b", "x >= b / a", {"assuming": ("a < 0",)}),
    ("dot(w, v) / norm(w) >= 1 / norm(w)", "dot(w, v) >= 1", {"assuming": ("w != 0",)}),
    ("grad(norm(y - X @ w)**2 + p * w @ w, w) == 0", "w == inv(X.T @ X + p * I) @ X.T @ y", {}),
    ("norm(w) <= 1", "norm(w)**2 <= 1", {}),
    ("exp(x) == p", "x == log(p)", {}),
    # Inverses
    ("inv(norm(w) * inv(B))", "B / norm(w)", {"assuming": ("invertible(B)", "w != 0")}),
    ("inv(A @ B)", "inv(B) @ inv(A)", BOTH),
    ("inv(A @ B) @ w", "inv(B) @ inv(A) @ w", {"assuming": ("invertible(A @ B)",)}),
    ("inv(A.T)", "inv(A).T", BOTH),
    ("inv(inv(A))", "A", BOTH),
    ("inv(p * A)", "inv(A) / p", BOTH),
    ("inv(A) - inv(B)", "inv(A) @ (B - A) @ inv(B)", BOTH),
    ("inv(X.T @ X + a * I) @ X.T", "X.T @ inv(X @ X.T + a * J)", RIDGES),
    ("inv(X.T @ X + p * I) @ X.T @ y", "X.T @ inv(X @ X.T + p * J) @ y", {}),
    ("inv(M) @ M", "[[1, 0], [0, 1]]", {"assuming": ("invertible(M)",)}),
    # Logarithms and derivatives
    (f"diff(log({PARTITION}), z[i])", f"exp(z[i]) / {PARTITION}", {}),
    (f"grad(log({PARTITION}), z)", f"[exp(z[i]) / {PARTITION} for i in n]", {}),
    ("diff(log(exp(a) + exp(b)), a)", "1 / (1 + exp(b - a))", {}),
    (f"sum(exp(z[i]) / {PARTITION} for i in n)", "1", {}),
    ("log(1 + exp(-x))", "log(1 + exp(x)) - x", {}),
    ("sum(1 / (1 + exp(-z[i])) for i in n)", "n - sum(1 / (1 + exp(z[i])) for i in n)", {}),
    ("log(a * b**2)", "log(a) + 2 * log(b)", {"assuming": ("a > 0", "b > 0")}),
    ("log(x / (1 - x))", "log(x) - log(1 - x)", {"assuming": ("x > 0", "x < 1")}),
    ("diff(diff(x**3, x), x)", "6 * x", {}),
    ("grad(norm(w), w)", "w / norm(w)", {"assuming": ("norm(w) != 0",)}),
    ("grad(z @ X @ w, X)", "[z[i] * w for i in n]", {}),
    ("diff(E((a * h - 1)**2), a)", "2 * a * E(h**2) - 2 * E(h)", {}),
    ("E(sum(z[i] * h for i in n))", "E(h) * sum(z[i] for i in n)", {}),
    ("log(r[i] / (1 - r[i]))", "f[i]", {}),
    # Domains
    ("sqrt(x**2)", "x", {"assuming": ("x >= 0",)}),
    ("sqrt(x**2)", "abs(x)", {}),
    ("sqrt(a * b)", "sqrt(a) * sqrt(b)", {"assuming": ("a >= 0", "b >= 0")}),
    ("sum(sqrt(z[i])**2 for i in n)", "sum(z[i] for i in n)", {"assuming": ("z >= 0",)}),
    ("(x - 100) / (x - 100)", "1", {"assuming": ("x > 101",)}),
    ("(x**2 + x + 1) / (x**2 + x + 1)", "1", {}),
    ("a**2 + b**2", "2 * a * b", {"dropping": "a**2 - 2 * a * b + b**2"}),
    ("a + z @ y", "a", {"dropping": "z @ y", "assuming": ("z[i] >= 0", "y[i] >= 0")}),
    ("dot(X @ w, X @ w)", "0", {"dropping": "dot(X @ w, X @ w)"}),
]

FALSE = [
    ("A @ B", "B @ A", {}),
    ("A @ w", "w @ A", {}),
    ("G[i, k]", "G[k, i]", {}),
    ("sum(z[i] for i in n)**2", "sum(z[i]**2 for i in n)", {}),
    ("sum(z[i] * y[k] for i in n)", "sum(z[k] * y[k] for k in n)", {}),
    ("sum(a for i in n)", "sum(a for i in d)", {}),
    ("grad(w @ A @ w, w)", "2 * A @ w", {}),
    ("grad(w @ w, w)", "0", {"using": "w == v"}),
    ("inv(A).T", "inv(A)", BOTH),
    ("inv(A @ B)", "inv(A) @ inv(B)", BOTH),
    ("z[i] * z[k]", "1", {"using": "z[i] * z[i] == 1"}),
    ("z[k] * sum(y[k] for k in n)", "y[i]", {"using": "z[i] * sum(y[i] for i in n) == y[i]"}),
    ("A @ diag(w)", "diag(w) @ A", {}),
    ("grad(sum(log(1 + exp(f[i])) for i in n), z)", "r", {}),
    ("0.333333333333", "1 / 3", {}),
    ("sqrt(x**2)", "x", {}),
    ("max(0, 1 - x)", "1 - x", {"assuming": ("x > 0",)}),
    ("a <= b", "a >= b", {}),
    ("a <= b", "a < b", {}),
    ("a <= b", "a == b", {}),
    ("x <= 1", "x <= 1.001", {}),
    ("a <= b", "-a <= -b", {"times": "-1"}),
    ("a <= b", "s * a <= s * b", {}),
    ("x * a <= x * b", "a <= b", {"assuming": ("x != 0",)}),
    ("a * x == a * b", "x == b", {}),
    ("x == 2", "x**2 == 4", {}),
    ("a <= p", "a**2 <= p**2", {}),
    ("sum(y[i]**3 for i in n)", "n", {"using": "y[i]**2 == 1"}),
    ("z @ G @ z", "z @ y * sum(z[i] for i in n)", {"using": "G[i, i] == y[i]"}),
    ("z @ G @ y", "sum(z[i] * y[i]**2 for i in n)", {"using": "G[i] @ y == y[i]"}),
    ("a == b", "0 == 0", {"times": "0"}),
    ("w == v", "A @ w == A @ v", {"times": "A"}),
    ("a + b", "a", {"dropping": "b"}),
    ("x + a", "x", {"dropping": "sqrt(a)**2"}),
    ("diff(E(log(1 + exp(a * h))), a)", "0", {}),
    ("sum(E(exp(z[i] * h)) for i in n)", "sum(E(exp(z[i] * h)) for k in n)", {}),
    ("E(h**2)", "E(h)**2", {}),
    ("diff(w @ inv(X.T @ X + p * I) @ w, p)", "0", {}),
]

UNDEFINED = [
    ("inv(A) @ A @ w", "w", {}),
    ("inv(X.T @ X + s * I)", "inv(s * I + X.T @ X)", {}),
    ("a / a", "1", {}),
    ("x**-1 * x", "1", {}),
    ("sqrt(a)**2", "a", {}),
    ("(a**0.5)**2", "a", {}),
    ("exp(log(s))", "s", {}),
    ("log(a**2)", "2 * log(a)", {"assuming": ("a != 0",)}),
    ("0 * log(a)", "0", {}),
    ("diff(abs(s), s)", "1", {}),
    ("diff(abs(x), x)", "1", {"assuming": ("x >= 0",)}),
    ("diff(sqrt(s**2), s)", "1", {}),
    ("diff(max(0, s), s)", "1", {}),
    ("0 * grad(norm(w), w)", "0", {}),
    ("sum(sqrt(z[i])**2 for i in n)", "sum(z[i] for i in n)", {}),
]


def refusal(start, formula, **options):
    with pytest.raises(DerivationError, match=r"Trial, step 1 \(why\): ") as caught:
        one_step(start, formula, **options).check()
    return caught.value


@pytest.mark.parametrize(("start", "formula", "options"), TRUE)
def test_true_steps_are_accepted(start, formula, options):
    assert len(one_step(start, formula, **options).present().rows) == 2


@pytest.mark.parametrize(("start", "formula", "options"), FALSE)
def test_a_false_step_gets_a_counterexample(start, formula, options):
    error = refusal(start, formula, **options)
    assert error.fault == "false"
    assert error.counterexample.before != error.counterexample.after


@pytest.mark.parametrize(("start", "formula", "options"), UNDEFINED)
def test_a_line_with_no_value_gets_the_numbers_that_show_it(start, formula, options):
    error = refusal(start, formula, **options)
    assert error.fault == "undefined" and error.counterexample.values


@pytest.mark.parametrize(("start", "formula", "options"), FALSE + UNDEFINED)
def test_the_proof_alone_refuses_them_too(start, formula, options):
    assert not is_proved(one_step(start, formula, **options))


def test_the_witness_overrules_a_false_proof(monkeypatch):
    monkeypatch.setattr(derivation, "proves", lambda claim: True)
    assert refusal("(a + b)**2", "a**2 + b**2").fault == "false"


def test_a_counterexample_meets_the_assumptions_and_can_be_checked_by_hand():
    error = refusal("w @ v", "a", assuming=("a > 50",), using="norm(w)**2 == 7")
    found = error.counterexample
    w, v, a = (found.values[name] for name in "wva")
    assert a > 50 and math.hypot(*w) ** 2 == pytest.approx(7)
    assert found.before == pytest.approx(sum(x * y for x, y in zip(w, v, strict=True)))
    assert found.after == a and f"a = {a:g}" in str(error)
    assert str(refusal("a <= b", "a < b")).endswith("is true and this line is false")


@pytest.mark.parametrize(
    ("start", "formula", "options"),
    [
        ("x**3 == 8", "x == 2", {}),
        ("exp(x)", "1 + x", {"dropping": "exp(x) - 1 - x"}),
        ("diff(E(exp(a * h)), a)", "E(h * exp(a * h))", {}),
        ("max(x, -1000)", "x", {}),  # False, but only far from every number that is tried.
    ],
)
def test_agreement_at_numbers_is_not_a_proof(start, formula, options):
    error = refusal(start, formula, **options)
    assert (error.fault, error.counterexample) == ("unproved", None)
    assert "true wherever tried, but not proved" in str(error)


def test_a_domain_is_proved_and_not_only_tried():
    error = refusal("(x - 1000) / (x - 1000)", "1")
    assert (error.fault, error.counterexample) == ("undefined", None)


def test_nothing_is_proved_from_a_contradiction():
    assert refusal("abs(x)", "x", assuming=("x > 1", "x < 0")).fault == "untried"
    assert refusal("p", "0", using="p == 0").fault == "untried"


@pytest.mark.parametrize("order", [(True, False), (False, True)])
def test_one_derivation_does_not_change_the_next(order):
    name = f"K{order[0]}"  # A name that sympy's cache has not seen.
    for is_symmetric in order:
        K = symmetric("n") if is_symmetric else matrix("n", "n")
        notation = {name: K, "i": index("n"), "j": index("n")}
        swap = Derivation("Swap", notation, f"{name}[i, j]", [Step(f"{name}[j, i]", "")])
        assert is_proved(swap) == is_symmetric


def test_a_row_operation_is_parsed_and_not_run():
    with pytest.raises(ValueError, match="no meaning is defined"):
        row_operation("[[1], [2]]", 1, "R1.subs(R1, R2)")


def test_it_needs_only_numpy_and_sympy_and_no_threads():
    program = """
import sys, signal, threading
sys.modules.update(dict.fromkeys(["scipy", "numba", "matplotlib", "pandas", "sklearn", "IPython"]))
threading.Thread.start = signal.signal = signal.setitimer = None
from linlab.symbolic.topics import margins
assert margins.width.present().rows
"""
    subprocess.run([sys.executable, "-c", program], check=True)
