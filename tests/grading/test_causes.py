"""The slips that the engine names in any task, an instructor's too."""

import numpy as np
import pytest

from linlab.grading.compare import agrees, compare, compare_shapes
from linlab.grading.in_notebook import Kernel
from linlab.grading.judge import Judge
from linlab.grading.model import ExerciseSet, Wrong

CASES = [
    {"u": np.arange(n) * 1.5 - 2, "v": np.arange(n, 0, -1) ** 2.0, "sigma": sigma}
    for n, sigma in ((3, 1.5), (5, 2.5), (8, 4.0))
]


def right(u, v, sigma):
    return u * np.exp(-1 / (2 * sigma**2)) + v / 7


def marked(code, expected=right, check=compare, **options):
    exercises = ExerciseSet("example")
    exercises.task("f", []).part(1, "values")(
        lambda answer, rng: check(answer, CASES, expected, **options)
    )
    namespace = {"np": np, "right": right}
    exec(f"def f(u, v, sigma):\n    return {code}", namespace)
    return Judge(exercises, Kernel(namespace), 0).verdict("f")


@pytest.mark.parametrize(
    ("code", "mistake", "said"),
    [
        ("-right(u, v, sigma)", "sign", "sign"),
        ("right(u, v, sigma) ** 2", "squared", "square"),
        ("right(u, v, sigma) / 2", "factor", "times 1/2"),
        ("right(u, v, sigma) / len(u)", "factor", "divided by `len(u)`"),
        ("right(u, v, sigma) - sigma", "term", "minus `sigma`"),
        ("right(u, v, sigma).round(3)", "close", "round"),
        ("right(u, v, sigma)[::-1]", "order", "order"),
        ("right(u, v, sigma).sum()", "shape", "single number"),
        ("right(v, u, sigma)", "exchanged", "`u` and `v`"),
        ("right(-u, v, sigma)", "u-sign", "`u`"),
        ("u * np.exp(-sigma) + v / 7", "sigma-as-gamma", "γ"),
        ("right(u[:, None], v, sigma)", "broadcast", "(n, 1)"),
    ],
)
def test_a_general_slip_is_named(code, mistake, said):
    verdict = marked(code)
    assert verdict.mistakes == (mistake,) and said in verdict.message


def test_a_slip_that_fits_only_one_case_is_not_named():
    assert marked("right(u, v, sigma) * (-1 if len(u) == 3 else 5)").mistakes == ()


def test_in_a_pair_the_wrong_value_is_named():
    verdict = marked("u, -sigma", lambda u, v, sigma: (u, sigma))
    assert "Only your second value is wrong. Only the sign" in verdict.message


def test_broadcasting_is_found_behind_a_mean_and_blamed_only_if_it_is_the_cause():
    def error(u, v, sigma):
        return np.mean((u - v) ** 2)

    assert marked("np.mean((np.c_[u] * (v**0)[:, None] - v) ** 2)", error).mistakes == (
        "broadcast",
    )
    assert "broadcast" not in marked("np.mean((u[:, None] + v) ** 2)", error).mistakes


@pytest.mark.parametrize(
    ("check", "expected"), [(compare, right), (compare_shapes, lambda u, **_: u.shape)]
)
def test_a_column_passes_unless_the_shape_is_the_point(check, expected):
    column = "right(u, v, sigma)[:, None]"
    assert marked(column, expected, check).passed
    assert marked(column, expected, check, exact_shape=True).mistakes == ("shape",)


def test_an_infinite_expected_entry_excuses_no_other():
    assert agrees([np.inf, 1.0], np.array([np.inf, 1]))
    assert not agrees([3.0, 1.0], np.array([np.inf, 1]))
    assert not agrees([np.inf, 2.0], np.array([np.inf, 1]))


@pytest.mark.parametrize("count", [1, 3])
def test_a_result_that_never_varies_is_not_blamed_on_an_argument(count):
    """With v all ones the right result would be 0, but that is a coincidence."""
    cases = [{"v": np.arange(3.0) * k} for k in range(1, count + 1)]
    with pytest.raises(Wrong) as caught:
        compare(lambda v: 0.0, cases, lambda v: float(np.ptp(v)))
    assert caught.value.mistake == ""
