"""What is not understood, or is too large, is refused before anything is made of it."""

import pytest

from linlab.symbolic import Derivation, DerivationError, Step, defined, scalar, vector
from linlab.symbolic.notation import FormulaError, parse
from tests.symbolic.trial import one_step


@pytest.mark.parametrize(
    "formula",
    [
        *("sum(z[i] for i in n if i != k)", "[z[i] for i in n if i]", "sum(z[i] async for i in n)"),
        *("sum(z[i] for i in range(n))", "sum(z[i] for i, k in n)", "sum([a, b])", "sum(z)"),
        *("sum((z[i] for i in n), 1)", "norm(w, ord=1)", "norm(w, 1)", "log(a, base=2)", "abs(*w)"),
        *("grad(a, a, order=2)", "diff(a, 2 * a)", "invertible(A, x=1)", "1 + invertible(A)"),
        *("a < b < x", "a is b", "(a < b) + 1", "a if b else x", "a and b", "not a", "~a", "a % b"),
        *("a // b", "a ^ 2", "a # + b", "a; b", "True", "None", "'a'", "1j", "1e3", "0x10", "1_0"),
        *("z[1]", "z[-1]", "z[i + 1]", "z[:]", "K[i, k, i]", "A.real", "[]", "(a, b)", "{a}"),
        *(
            "lambda: a",
            "(a := 1)",
            "sin(a)",
            "__import__(a)",
            "a.T()",
            "ｘ",
            "2x",
            "",
            "a\0",
            "...",
        ),
    ],
)
def test_syntax_that_is_not_understood_is_refused_at_parsing(formula):
    with pytest.raises(FormulaError):
        parse(formula)


def refusal(derivation):
    with pytest.raises(DerivationError) as caught:
        derivation.check()
    return caught.value.fault, str(caught.value)


@pytest.mark.parametrize(
    ("start", "formula", "options", "problem"),
    [
        ("sum(z[i] for i in n if i != k)", "sum(z[i] for i in n)", {}, "a sum is written"),
        ("sum(i * z[i] for i in n)", "i * sum(z[i] for i in n)", {}, "only as a subscript"),
        ("sum(a * z[a] for a in n)", "a", {}, "cannot be an index"),
        ("sum(a for i in b)", "a * b", {}, "b is not a size"),
        ("sum(a for i in n for i in n)", "a", {}, "an index of its own"),
        ("sum(zi for i in n)", "n * zi", {}, "hides the index i"),
        ("zi", "0", {"using": "zi == 0"}, "hides the index i"),
        ("x + a**2", "2 * x", {"times": "2", "dropping": "2 * a**2"}, "not with times"),
        ("x", "2 * x", {"times": "2"}, "only for a statement"),
        ("a == b", "a == b", {"dropping": "1"}, "only for a scalar expression"),
        ("a == b", "a", {}, "one line is a statement"),
        ("a != b", "b != a", {}, "cannot be a line"),
        ("a", "a", {"using": "a <= b"}, "not an equation"),
        ("a", "a", {"assuming": ("a",)}, "not a statement"),
        ("a", "a", {"assuming": ("q > 0",)}, "q is not in the notation"),
        ("a", "w", {"using": "a == w"}, "differ"),
        ("diff(z @ z, f)", "0", {}, "not free to vary"),
        ("diff(K[i, k], K[k, i])", "0", {}, "not free to vary"),
        ("diff(E(h), h)", "0", {}, "not free to vary"),
        ("X @ z", "w", {}, "cannot multiply"),
        ("w * v", "w", {}, "use @"),
        ("inv(X)", "X", {}, "does not take the shape"),
        ("w[i]", "w[i]", {}, "does not fit"),
    ],
)
def test_a_step_with_no_meaning_is_malformed(start, formula, options, problem):
    fault, message = refusal(one_step(start, formula, **options))
    assert fault == "malformed" and problem in message


def test_a_size_cannot_be_a_symbol_too():
    notation = {"n": scalar(), "z": vector("n")}
    clash = Derivation("Clash", notation, "sum(1 for i in n)", [Step("n", "")])
    assert refusal(clash)[0] == "malformed"


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        ("a + " * 300 + "a", "characters"),
        ("-" * 900 + "a", "depth"),
        ("exp(" * 60 + "a" + ")" * 60, "depth"),
        ("loop", "depth"),
        ("9" * 16, "digits in a number"),
        ("9**9**9**9", "an exponent"),
        ("(x**32)**32", "an exponent"),
        ("2**(x + 99999999999)", "an exponent"),
        ("exp(99999999999 * log(2))", "an exponent"),
        ("log(1 + exp(exp(exp(exp(9)))))", "a constant under exp"),
        ("((99**32)**32)**32", "digits in a result"),
        ("(a + b + x + p + s + 1)**32", "terms"),
        ("diff(diff(diff(x, x), x), x)", "nested derivatives"),
        (str([1] * 13), "a size"),
        (f"inv({[[1] * 5] * 5} * 0 + diag([1, 1, 1, 1, 1]))", "an inverse"),
        (" @ ".join("A" * 12), "sums that one product links"),
        (" @ ".join("M" * 40), "too much work"),
        ("sum(a " + " ".join(f"for j{k} in n" for k in range(30)) + ")", "too much work"),
        ("".join(f"max({k} * a, " for k in range(30)) + "b" + ")" * 30, "too much work"),
    ],
    ids=lambda value: value[:24],
)
def test_oversized_input_is_refused_by_the_limit_that_it_passes(formula, limit):
    fault, message = refusal(one_step(formula, f"1 * ({formula})"))
    assert fault == "too large" and limit in message


def test_definitions_count_towards_the_size():
    notation = {"x0": scalar(), **{f"x{k + 1}": defined(f"x{k} * x{k}") for k in range(20)}}
    assert refusal(Derivation("Doubling", notation, "x20", [Step("x20", "")]))[0] == "too large"
