"""No solver says "converged" of a wrong answer. ``--problems`` sets how many are tried."""

import warnings
from collections import Counter

import numpy as np
import pytest

import linlab as ll
from tests.core import judge, trials
from tests.core.judge import exact

# Here the answer is wrong although the solver's own measure is within its tolerance.
DECEPTIVE = [145, 357, 440, 575]


def test_no_certificate_is_false(request):
    outcomes = Counter()
    for seed in sorted({*range(request.config.getoption("--problems")), *DECEPTIVE}):
        solver = trials.SOLVERS[seed % len(trials.SOLVERS)].__name__
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("error")
            warnings.simplefilter("always", ll.ConvergenceWarning)
            try:
                trial = trials.run(seed)
            except ll.NotSeparableError:
                outcomes[solver, "refused"] += 1
                continue
        found, case = trial.certificate, f"{solver}, seed {seed}: {trial}"
        right = trial.excess <= trial.limit + 1e-100
        assert found.converged == (not caught), case
        assert trial.excess <= 1.001 * found.excess + 1e-9 * trial.limit + 1e-100, case
        if found.converged:
            assert right, case
        else:
            assert solver == "perceptrons" or not trials.plain(seed), case
        outcomes[solver, "converged" if found.converged else "doubted" if right else "wrong"] += 1
    for (solver, outcome), count in sorted(outcomes.items()):
        print(solver, outcome, count)


def test_the_judge_knows_answers_that_were_worked_by_hand():
    x, y = exact([[1], [2], [3]]), exact([1, 2, 2])
    assert judge.squares(x @ x.T, y, 0, True) == pytest.approx(1 / 6)
    assert judge.squares(x @ x.T, y, 2, True) == pytest.approx(5 / 12)
    assert judge.lasso(x, y, 8, False) == pytest.approx(5.5)
    x, y = exact([[-1], [1]]), exact([-1, 1])
    assert judge.svc(x @ x.T, y, judge.HUGE) == pytest.approx(0.5)
    assert judge.svr(x @ x.T, 2 * y, 10, 1) == pytest.approx(0.5)
    lam = 0.5 / np.log(3)  # For which w = log 3.
    least = 2 * np.log(4 / 3) + np.log(3) / 4
    assert judge.logistic(x @ x.T, y, lam, True) == pytest.approx(least)
    assert judge.quadratic(*map(exact, ([[2]], [0], [[-1]], [-3]))) == pytest.approx(9)
