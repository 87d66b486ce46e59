"""In a task done by hand, a slip that is carried through correctly costs once."""

import pytest

from tests.tasks.test_checks import (
    quiet_check_cells,  # noqa: F401
    solved,
    verdict,
)
from tests.tasks.test_forms import FORMULAS, SET_OF

# The task, the points that the slip costs, and the entries that it changes, from first to last.
CARRIED = [
    ("by_hand", 1, {"Xty": "[18, 10]", "w": "[0.6, 1.6]", "e": "[-0.6, 0.8, -0.8, 0.6]"}),
    (
        "by_hand",
        1,
        {"XtX": "[[13, 6], [6, 4]]", "w": "[1, 1]", "e": "[0, 1, -1, 0]"},
    ),
    ("by_hand", 1, {"XtX": "[[4, 6], [6, 14]]", "Xty": "[10, 19]", "w": "[1.3, 0.8]"}),
    ("by_hand", 1, {"w": "[1, 1]", "e": "[0, 1, -1, 0]"}),
    ("line_formula", 2, {"slope": "(m := Sxy / Sxx)", "intercept": "(Sy - m * Sx) / n"}),
    ("line_formula", 2, {"slope": "-solution['slope']", "intercept": "-solution['intercept']"}),
    ("one_feature", 1, {"variance": "sigma**2 / (a + lam)**2", "best_lam": "sigma**2 / a / w**2"}),
    ("dragged", 1, {"slope": "(m := (a + 2) / (a**2 + 3))", "boundary": "a / 3 - 1 / (3 * m)"}),
    ("corner_band", 2, {"w1": "1 / a", "w2": "1 / b", "width": "2 * solution['width']"}),
    ("dual_by_hand", 2, {"g": "alpha*c - alpha**2/2", "best_alpha": "c", "optimum": "c**2/2"}),
    ("dual_by_hand", 1, {"best_alpha": "8 * c / 3 - c", "optimum": "5 * c**2 / 8"}),
    ("soft_pair", 1, {"critical": "1 / a**2", "objective": "2 * C - a**2 * C**2"}),
    ("soft_pair", 1, {"critical": "2 / a", "objective": "2*C - a*C**2/2", "lowest": "a * C - 1"}),
    ("two_examples", 1, {"alpha": "1 / r**2", "clipped_value": "C - C**2 * r**2 / 2"}),
    (
        "feature_counts",
        1,
        {"with_first": "sp.binomial(d + q - 2, q - 1)", "mixed": "sp.binomial(d + q - 1, q) - d"},
    ),
    (
        "gapped_formulas",
        2,
        {"short": "solution['short'] / delta**2", "run": "solution['run'] / delta**2"},
    ),
    ("friend_of_a_friend", 1, {"form": "2 + u**2 - 2 * s * u + r", "least_r": "s**2 - 2"}),
    ("tube_for_two", 2, {"beta": "a / (1 - k)", "objective": "a**2 / (1 - k)"}),
    ("two_bumps", 2, {"alpha_1": "(A := 2 / (lam + 1 + k))", "squared_norm": "2 * (1 - k) * A**2"}),
    ("price_of_confidence", 1, {"alpha": "(A := sp.log(p / (1 - p)))", "lam": "(1 - p) / A"}),
]  # fmt: skip


def marked(task, entries, seed=0):
    changes = ", ".join(f"{key!r}: {value}" for key, value in entries.items())
    namespace = solved(SET_OF[task], task, f"{{**solution, {changes}}}")
    return verdict(SET_OF[task], task, namespace, seed)


def test_every_task_done_by_hand_is_tried():
    assert {task for task, *_ in CARRIED} == {"by_hand", *FORMULAS}


@pytest.mark.parametrize(("task", "cost", "entries"), CARRIED)
def test_a_slip_costs_once_and_a_second_costs_again(task, cost, entries, seeds):
    *_, last = entries
    second = "[5, 6]" if task == "by_hand" else f"({entries[last]}) * 7 + 1"
    for seed in seeds:
        once = marked(task, entries, seed)
        assert once.score == once.max_score - cost, f"seed {seed}: {once.text()}"
        assert "follows correctly" in once.message
        assert marked(task, {**entries, last: second}, seed).score < once.score


@pytest.mark.parametrize(
    ("task", "entries"),
    [
        ("by_hand", {"XtX": "np.eye(2)", "Xty": "[0, 0]", "w": "[0, 0]", "e": "[1, 3, 2, 4]"}),
        ("line_formula", {"slope": "0", "intercept": "Sy / n"}),
        ("dragged", {"slope": "1", "boundary": "(a - 1) / 3"}),
        ("dual_by_hand", {"g": "c", "best_alpha": "c", "optimum": "c"}),
        ("price_of_confidence", {"alpha": "1", "lam": "1 - p"}),
    ],
)
def test_nothing_follows_from_what_is_no_attempt(task, entries):
    assert marked(task, entries).score == 0


def test_a_dual_function_follows_from_the_students_own_slacks():
    code = """
def squared_slack_dual(X, y, alpha, C):
    w, xi = (alpha * y) @ X, alpha / C
    return xi, sum(alpha) - w @ w / 2 + {} * xi @ xi - alpha @ xi
"""
    name, task = "06_soft_margin", "squared_slack_dual"
    scores = [verdict(name, task, solved(name, task, code.format(c))).score for c in ("C", "1")]
    assert scores == [3, 0]
