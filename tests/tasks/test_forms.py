"""Right mathematics in a harmless other form gets full marks."""

import numpy as np
import pytest
import sympy as sp

from linlab.grading.forms import AS_NUMBER, AS_VECTOR
from tests.tasks.test_checks import SETS, quiet_check_cells, solved, verdict  # noqa: F401

TASKS = [(name, task) for name in SETS for task in SETS[name].tasks]
SET_OF = {task: name for name, task in TASKS}
FORMULAS = [
    "line_formula", "one_feature", "dragged", "corner_band", "dual_by_hand", "soft_pair",
    "two_examples", "feature_counts", "gapped_formulas", "friend_of_a_friend", "tube_for_two",
    "two_bumps", "price_of_confidence",
]  # fmt: skip
# These give only tables or words, which have no column form.
NO_VECTORS = {
    "design_matrix", "projector", "k_fold", "kkt_violations", "cases_from_alpha", "gaussian_gram",
    "quadratic_features", "outvoted", "spectrum_gram", "spectrum_twins", "window_gram",
    "gram_features", "product_features", "image_distances", "by_hand",
}  # fmt: skip


def marked(task, answer):
    return verdict(SET_OF[task], task, solved(SET_OF[task], task, answer))


def as_columns(value):
    if isinstance(value, dict):
        return {key: as_columns(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(as_columns, value))
    return np.asarray(value)[..., None] if np.ndim(value) < 2 else value


@pytest.mark.parametrize("task", sorted(SET_OF.keys() - NO_VECTORS - set(FORMULAS)))
def test_columns_for_vectors_and_arrays_for_numbers(task):
    right = solved(SET_OF[task])[task]
    if callable(right):
        answer = lambda *given: as_columns(right(*given))  # noqa: E731
    else:
        answer = np.array([right]) if task == "hidden_outlier" else as_columns(right)
    result = verdict(SET_OF[task], task, {task: answer})
    assert result.passed, result.text()
    assert {AS_VECTOR, AS_NUMBER} & set(result.notes)


UNKNOWN = sp.Symbol("unknown")
SPELLINGS = {"alpha": "α", "lam": "lambda", "sigma": r"\sigma", "delta": "δ", "epsilon": "ε"}
FORMS = {
    "equation": lambda f: sp.Eq(UNKNOWN, f),
    "equation turned round": lambda f: sp.Eq(f, UNKNOWN),
    "solve": lambda f: [{UNKNOWN: f}],
    "solveset": sp.FiniteSet,
    "matrix": lambda f: sp.Matrix([f]),
    "spelling": lambda f: f.subs(
        {s: sp.Symbol(SPELLINGS.get(s.name, f"{{{s.name}}}")) for s in f.free_symbols}
    ),
}


@pytest.mark.parametrize("task", FORMULAS)
def test_formulas_as_sympy_gives_them(task):
    right = solved(SET_OF[task])[task]
    for name, form in FORMS.items():
        answer = {key: form(sp.sympify(formula)) for key, formula in right.items()}
        result = verdict(SET_OF[task], task, {task: answer})
        assert result.passed and result.notes, f"{name}: {result.text()}"
        doubled = {key: form(2 * sp.sympify(formula)) for key, formula in right.items()}
        assert not verdict(SET_OF[task], task, {task: doubled}).passed, name


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        ("by_hand", "{**solution, 'w': [0.8, 1.3], 'e': [-0.3, 0.9, -0.9, 3 / 10]}"),
        ("dual_by_hand", "{**solution, 'g': (A := sp.Symbol(r'\\alpha')) * c - 0.375 * A**2}"),
        ("dual_by_hand", "{**solution, 'best_alpha': sp.Eq(alpha, 4 / 3 * c)}"),
        ("corner_band", "{**solution, 'w1': {sp.Symbol('w_1'): 2 / a, sp.Symbol('w_2'): 2 / b}}"),
        ("two_examples", "{'α': solution['alpha'], 'clipped_value': solution['clipped_value']}"),
        ("clipping_bounds", "lambda *given: np.array(solution(*given))"),
        ("cases_from_alpha", "lambda *c: [s.replace('>=', '≥') for s in solution(*c)]"),
        ("spectrum_twins", "[list(text.lower()) for text in solution]"),
        ("is_gram", "lambda K: int(solution(K))"),
        ("gram_features", "lambda K: solution(K).astype(complex)"),
    ],
)
def test_other_forms(task, answer):
    result = marked(task, answer)
    assert result.passed, result.text()


def test_a_wrong_column_gets_what_a_wrong_vector_does():
    flat, column = (
        marked("ridge", f"lambda X, y, lam: solution(X, y, lam**2){end}")
        for end in ("", "[:, None]")
    )
    assert (column.score, column.mistakes) == (flat.score, flat.mistakes) == (1, ("lam-squared",))


@pytest.mark.parametrize(
    ("task", "answer", "said", "not_said"),
    [
        ("dual_by_hand", "{**solution, 'best_alpha': 1.3333 * c}", "write a fraction", "sign"),
        (
            "ridge",
            "lambda X, y, lam: np.linalg.solve(X.T @ X + lam * np.eye(len(X)), X.T @ y)",
            "If one is an identity",
            "entry by entry",
        ),
        (
            "balanced_classifier",
            "lambda X, y: __import__('scipy.optimize').optimize.minimize(np.sum, [0])",
            "`scipy.optimize`",
            "For X",
        ),
        ("projector", "lambda X: np.eye(len(X), 2, 3, 4, 5, 6)", "positional", "Keep the param"),
        ("projector", "lambda X, y: X", "Keep the parameters", "For X"),
        ("lambda_max", "lambda X, y: np.nan", "division by zero", "hard"),
    ],
)
def test_the_advice_fits(task, answer, said, not_said):
    message = marked(task, answer).message
    assert said in message and not_said not in message
