"""What a checked derivation shows: its formulas, and all that the check was given."""

import pytest

from linlab.symbolic import Derivation, DerivationError, Step
from linlab.symbolic.typeset import latex
from tests.symbolic.trial import NOTATION, one_step


def test_a_false_derivation_cannot_be_shown():
    steps = [Step("b + a", "commute"), Step("b - a", "a slip"), Step("-a + b", "commute")]
    with pytest.raises(DerivationError, match=r"step 2 \(a slip\)"):
        Derivation("Trial", NOTATION, "a + b", steps)._repr_mimebundle_()


@pytest.mark.parametrize(
    ("formula", "scope"),
    [
        ("X @ w", "for every $n$ and $d$."),
        ("u @ u + w @ w", "only for size 3, with symbolic entries."),
        ("half @ half", "for this example, in exact arithmetic."),
        ("sum(a for j in n)", "for every $n$."),
        ("p + a", "for all values of the symbols, given that $p > 0$."),
    ],
)
def test_the_scope_says_how_far_the_check_goes(formula, scope):
    assert one_step(formula, formula).present().scope == f"Machine-checked {scope}"


@pytest.mark.parametrize(
    ("start", "formula", "options", "given"),
    [
        ("sqrt(x**2)", "x", {"assuming": ("x > 0",)}, "$x > 0$"),
        ("x", "x", {"assuming": "x < 1"}, "$x < 1$"),
        ("sum(z[i] * y[i] for i in n)", "0", {"using": "z[k] == 0"}, "$z_{k} = 0$ for every $k$"),
        ("sum(z[i] for i in n)", "0", {"using": "sum(z[k] for k in n) == 0"}, "z_{k} = 0$"),
        ("K[i, k]", "K[k, i]", {}, r"$\mathbf{K}$ is symmetric"),
        ("a == b", "a - b == 0", {"times": "p / p"}, "$p > 0$"),
        ("a", "a", {"dropping": "p - p"}, "$p > 0$"),
        ("a / a", "1", {"assuming": ("a > p",)}, "$p > 0$ and $a > p$"),
        ("E(2 * h)", "2 * E(h)", {}, "the expectations exist"),
        ("w", "w", {"assuming": ("z[i] > 0", "a != 0")}, r"for every $i$, and $a \neq 0$"),
    ],
)
def test_every_assumption_is_printed(start, formula, options, given):
    assert one_step(start, formula, **options).present().scope.endswith(f"{given}.")


@pytest.mark.parametrize(
    ("formula", "tex"),
    [
        ("1/2 * norm(w)**2", r"\tfrac{1}{2} \lVert \mathbf{w}\rVert^{2}"),
        ("b + a - 1", "b + a - 1"),
        ("a - (b - 1)", "a - (b - 1)"),
        ("a * -b", "a (-b)"),
        ("(-a)**2", "(-a)^{2}"),
        ("-a**2", "-a^{2}"),
        ("(a / b)**2", r"\left(\frac{a}{b}\right)^{2}"),
        ("K[i, k]", r"K(\mathbf{x}_{i}, \mathbf{x}_{k})"),
        ("0.5 * x + 0.00001", "0.5 x + 0.00001"),
        ("max(0, 1 - x) < p**-1", r"\max(0, 1 - x) < p^{-1}"),
        ("(X @ w)[i]", r"(\mathbf{X} \mathbf{w})_{i}"),
        ("K[i]", r"(\mathbf{K})_{i}"),
        ("best**2", "(f^*)^{2}"),
        ("2 * 3", r"2 \cdot 3"),
        ("-1/6", r"-\tfrac{1}{6}"),
        ("2 * w @ A @ v", r"2 \mathbf{w}^{\top} \mathbf{A} \mathbf{v}"),
        ("A @ w @ v", r"(\mathbf{A} \mathbf{w})^{\top} \mathbf{v}"),
        ("inv(A @ B).T", r"\bigl((\mathbf{A} \mathbf{B})^{-1}\bigr)^{\top}"),
        ("X.T @ z == 0", r"\mathbf{X}^{\top} \mathbf{z} = \mathbf{0}"),
        ("sum(z[i] + a for i in n)", r"\sum_{i=1}^{n} (z_{i} + a)"),
        ("sum(z[i] for i in n) * a", r"\left(\sum_{i=1}^{n} z_{i}\right) a"),
        ("a * dot(w, X[i])", r"a (\mathbf{w} \cdot \mathbf{x}_{i})"),
    ],
)
def test_typesetting_keeps_the_order_and_the_meaning(formula, tex):
    assert latex(formula, NOTATION) == tex
