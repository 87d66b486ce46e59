"""An instructor's set, begun as a copy of linlab's: it imports all that those import."""

from linlab.arrays import Array
from linlab.classification.kernel_logistic import sigmoid
from linlab.data import Dataset
from linlab.grading.answer import Answer
from linlab.grading.compare import (
    Mistake,
    agrees,
    as_numbers,
    compare,
    compare_shapes,
    entry,
    finite_array,
    formula,
    pair,
    show,
    show_case,
)
from linlab.grading.model import ExerciseSet, Rule, Wrong
from linlab.kernels import Expansion, Gaussian, Polynomial, Spectrum, Subsequence, strings
from linlab.optim import coordinate_descent
from linlab.tasks.common import (
    NO_SOLVERS,
    Arguments,
    breast_cancer,
    diabetes,
    regression_cases,
    require_untouched,
    split_case,
    table,
    weights,
    with_ones,
)

SET = ExerciseSet("centring")
RULE = Rule(
    "Do not use `column_norms` or cross-validation.",
    ("linlab.arrays.column_norms", "linlab.selection.*"),
)
centred = SET.task("centred", hints=["Subtract the means."], rule=RULE)


@centred.part(2, "each column has mean zero")
def _(answer: Answer, rng) -> None:
    compare(answer, [{"X": table(rng, 4, 2)}], lambda X: X - X.mean(axis=0))


@centred.part(1, "on real data")
def _(answer: Answer, rng) -> None:
    compare(answer, [{"X": diabetes().X}], lambda X: X - X.mean(axis=0))
