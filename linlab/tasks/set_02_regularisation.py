"""Checks for set 2."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

import linlab as ll
from linlab.core.arrays import Array
from linlab.grading.answer import Answer
from linlab.grading.compare import (
    Mistake,
    as_numbers,
    compare,
    compare_shapes,
    finite_array,
    formula,
    pair,
    show,
)
from linlab.grading.follow_through import Route, compare_formula, vertex
from linlab.grading.model import ExerciseSet, Wrong
from linlab.optim import coordinate_descent
from linlab.tasks.common import (
    NO_SOLVERS,
    Arguments,
    diabetes,
    regression_cases,
    require_untouched,
    weights,
    with_ones,
)

SET = ExerciseSet("02_regularisation")


def _penalised(rng: Generator, *sizes: tuple[int, int]) -> list[Arguments]:
    return [{**case, "lam": float(rng.integers(3, 9))} for case in regression_cases(rng, *sizes)]


def _ridge(X: Array, y: Array, lam: float) -> Array:
    return ll.ridge(X, y, lam, intercept=False).w


ridge = SET.task(
    "ridge",
    rule=NO_SOLVERS,
    hints=[
        "Ridge changes one thing in the normal equations. Section 2.2 shows what.",
        "λ is added to the diagonal of XᵀX and nowhere else. `np.eye(d)` is the d × d identity.",
    ],
)
_RIDGE_MISTAKES = [
    Mistake(
        "no-penalty",
        "That is plain least squares: lam has no effect.",
        lambda X, y, lam: weights(X, y),
    ),
    Mistake(
        "every-entry",
        "You added lam to every entry of XᵀX. It belongs on the diagonal only.",
        lambda X, y, lam: np.linalg.solve(X.T @ X + lam, X.T @ y),
    ),
    Mistake("lam-squared", "Your penalty is lam² ‖w‖².", lambda X, y, lam: _ridge(X, y, lam**2)),
    Mistake(
        "lam-times-n",
        "Your penalty is n times too strong. Our objective sums the squared errors; it does not "
        "average them.",
        lambda X, y, lam: _ridge(X, y, lam * len(X)),
    ),
    Mistake(
        "factor-of-two",
        "Your penalty is twice too strong. Both terms of the gradient have a factor 2, and it "
        "cancels.",
        lambda X, y, lam: _ridge(X, y, 2 * lam),
    ),
]


@ridge.part(1, "one weight for each column")
def _(answer: Answer, rng: Generator) -> None:
    compare_shapes(answer, _penalised(rng), lambda X, y, lam: X.shape[1:])


@ridge.part(2, "they minimise the ridge objective, even with more columns than rows")
def _(answer: Answer, rng: Generator) -> None:
    compare(answer, _penalised(rng, (3, 2), (7, 1), (30, 6)), _ridge, _RIDGE_MISTAKES)
    compare(answer, _penalised(rng, (2, 3), (6, 15)), _ridge)


ridge_with_intercept = SET.task(
    "ridge_with_intercept",
    rule=NO_SOLVERS,
    hints=[
        "A column of ones will not do, because your `ridge` would penalise its weight. Section 2.3 "
        "removes b from the problem instead.",
        "Subtract from each column of X its own mean (`axis=0`), and from y its mean. Your `ridge` "
        "then gives w, and b makes the fit pass through the means.",
    ],
)


def _free(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    fit = ll.ridge(X, y, lam)
    return fit.w, fit.b


def _through_means(X: Array, y: Array, w: Array) -> tuple[Array, float]:
    return w, float(y.mean() - X.mean(axis=0) @ w)


def _first_weight_free(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    A = with_ones(X)
    v = np.linalg.solve(A.T @ A + lam * np.diag(np.arange(A.shape[1]) > 0), A.T @ y)
    return v[:-1], v[-1]


def _penalised_intercept(X: Array, y: Array, lam: float) -> tuple[Array, float]:
    *w, b = _ridge(with_ones(X), y, lam)
    return np.array(w), b


@ridge_with_intercept.part(1, "a pair: an array w and a number b")
def _(answer: Answer, rng: Generator) -> None:
    compare_shapes(answer, _penalised(rng), lambda X, y, lam: [X.shape[1:], ()])


@ridge_with_intercept.part(2, "they minimise the objective, and X and y are left as they were")
def _(answer: Answer, rng: Generator) -> None:
    mistakes = [
        Mistake(
            "penalised-intercept",
            "You penalised b along with w, as a column of ones does.",
            _penalised_intercept,
        ),
        Mistake(
            "frees-first-weight",
            "You leave the first weight unpenalised, and penalise b. The column of ones is the "
            "last.",
            _first_weight_free,
        ),
        Mistake(
            "mean-of-y",
            "Your w is right, but the mean of y is the intercept only for the centred X.",
            lambda X, y, lam: (_free(X, y, lam)[0], y.mean()),
        ),
        Mistake(
            "adds-means",
            "Your w is right, but b adds w·x̄ to the mean of y. The fit passes through the means.",
            lambda X, y, lam: (_free(X, y, lam)[0], 2 * y.mean() - _free(X, y, lam)[1]),
        ),
        Mistake(
            "not-centred",
            "Your w is that of a fit with no intercept. Centre X as well as y before you fit.",
            lambda X, y, lam: _through_means(X, y, _ridge(X, y, lam)),
        ),
        Mistake(
            "not-centred",
            "You centre y, but not the columns of X.",
            lambda X, y, lam: _through_means(X, y, _ridge(X, y - y.mean(), lam)),
        ),
        Mistake(
            "one-mean",
            "You subtract one mean from the whole of X. Each column has its own: see `axis`.",
            lambda X, y, lam: _through_means(
                X * 0 + X.mean(), y, _ridge(X - X.mean(), y - y.mean(), lam)
            ),
        ),
    ]
    advice = "The residuals of your fit should add up to zero."
    compare(answer, _penalised(rng), _free, mistakes, otherwise=advice)
    require_untouched(answer)


one_feature = SET.task(
    "one_feature",
    independent=True,
    hints=[
        "Put y = wx + ε into ŵ. It splits into a fixed part and the random part x·ε / (a + λ).",
        "x·ε is a sum of independent terms xᵢεᵢ, so its mean is 0 and its variance is Σxᵢ²σ².",
        "Add the squared bias to the variance, and differentiate by λ. The numerator factorises.",
    ],
)


def _models(rng: Generator) -> list[Arguments]:
    draws = (rng.permutation(np.arange(2, 8))[:4].tolist() for _ in range(4))
    return [
        {"a": a, "w": (-1) ** i * w, "sigma": sigma, "lam": Fraction(lam, 1 + i)}
        for i, (a, w, sigma, lam) in enumerate(draws)
    ]


def _estimate(a: float, target: float, lam: Any) -> float:
    """ŵ is linear in y, so one example with x² = a gives both its mean and its spread."""
    return float(ll.ridge_equations(np.array([[a**0.5]]), np.array([target]), float(lam))[0])


def _bias(a: float, w: float, sigma: float, lam: Any) -> float:
    return _estimate(a, w * a**0.5, lam) - w


def _variance(a: float, w: float, sigma: float, lam: Any) -> float:
    return _estimate(a, sigma, lam) ** 2


def _best_lam(**model: Any) -> float:
    low, high = 0.0, 100.0
    for _ in range(50):
        thirds = [{**model, "lam": low + k * (high - low) / 3} for k in (1, 2)]
        left, right = (_bias(**trial) ** 2 + _variance(**trial) for trial in thirds)
        low, high = (low, thirds[1]["lam"]) if left < right else (thirds[0]["lam"], high)
    return low


@one_feature.part(1, "the bias")
def _(answer: Answer, rng: Generator) -> None:
    mistakes = [
        Mistake(
            "mean",
            "That is the mean of ŵ. The bias is how far it lies from w.",
            lambda **m: _bias(**m) + m["w"],
        ),
        Mistake("squared", "That is the squared bias.", lambda **m: _bias(**m) ** 2),
    ]
    compare(formula(answer, "bias"), _models(rng), _bias, mistakes)


@one_feature.part(1, "the variance")
def _(answer: Answer, rng: Generator) -> None:
    mistakes = [
        Mistake(
            "factor-not-squared",
            "Dividing a random quantity by c divides its variance by c².",
            lambda **m: _variance(**m) * (m["a"] + float(m["lam"])),
        ),
        Mistake(
            "no-a",
            "The variance of x·ε is not σ²: it depends on x.",
            lambda **m: _variance(**m) / m["a"],
        ),
        Mistake(
            "deviation-for-variance",
            "`sigma` is σ, and the variance of the noise is σ².",
            lambda **m: _variance(**m) / m["sigma"],
        ),
    ]
    compare(formula(answer, "variance"), _models(rng), _variance, mistakes)


@one_feature.part(2, "the best λ")
def _(answer: Answer, rng: Generator) -> None:
    models = [{k: v for k, v in model.items() if k != "lam"} for model in _models(rng)]
    advice = "Minimise the squared bias plus the variance."

    def least_error(bias: Any, variance: Any, **model: Any) -> float:
        def error(lam: float) -> Any:
            return bias(**model, lam=lam) ** 2 + variance(**model, lam=lam)

        theirs = float(finite_array(formula(answer, "best_lam")(**model), "best_lam", 0))
        return vertex(error, theirs, 1e-3 * theirs, 1) if theirs > 0 else np.nan

    routes = [Route(["bias", "variance"], least_error)]
    compare_formula(answer, "best_lam", models, _best_lam, [], routes, 1e-4, advice)


sign_flip = SET.task(
    "sign_flip",
    hints=[
        "With orthogonal columns each weight just shrinks. So make the two columns point in "
        "similar directions.",
        "Work backwards: choose X and the least-squares weights, and set y = Xw. For a large λ, "
        "ridge is nearly Xᵀy / λ, so you want the first column's dot product with y to be "
        "negative.",
    ],
)


def _weight(answer: Answer, lam: float, which: int = 0) -> float:
    X, y = pair(answer.value(), "(X, y)")
    X, y = finite_array(X, "X", 2), finite_array(y, "y", 1)
    if X.shape != (len(y), 2):
        raise Wrong(
            f"X needs two columns and a row for each y, but its shape is {X.shape}.", "shape"
        )
    if np.linalg.matrix_rank(X, tol=1e-8 * np.abs(X).max() + 1e-50) < 2:
        raise Wrong(
            "The columns are dependent, so least squares has no single answer.", "dependent"
        )
    w = np.linalg.solve(X.T @ X + lam * np.eye(2), X.T @ y) if lam else np.linalg.pinv(X) @ y
    return float(w[which]) if abs(w[which]) > 1e-9 * np.abs(w).max() else 0.0


def _require_first(answer: Answer, found: str) -> None:
    if _weight(answer, 0, 1) * _weight(answer, 1, 1) < 0:
        raise Wrong(f"{found} It is your second weight that changes sign.", "second-weight")


@sign_flip.part(1, "least squares gives a positive first weight")
def _(answer: Answer, rng: Generator) -> None:
    if (first := _weight(answer, 0)) <= 0:
        found = f"At lam = 0 the first weight is {first:.3g}."
        _require_first(answer, found)
        raise Wrong(found, "not-positive")


@sign_flip.part(2, "ridge with lam = 1 gives a negative one")
def _(answer: Answer, rng: Generator) -> None:
    if (first := _weight(answer, 1)) >= 0:
        _require_first(answer, f"At lam = 1 the first weight is still {first:.3g}.")
        raise Wrong(
            f"At lam = 1 the first weight is still {first:.3g}. When the penalty shrinks the "
            "second "
            "weight, what could make the first one take over its work?",
            "only-shrinks",
        )


soft_threshold = SET.task(
    "soft_threshold",
    rule=NO_SOLVERS,
    hints=[
        "Deal with the size of z and its sign separately. The size goes down by tau, but not "
        "below zero.",
        "`np.sign`, `np.abs` and `np.maximum` all work entry by entry, and on single numbers too.",
    ],
)
_shrunk = np.vectorize(coordinate_descent.soft_threshold)
_THRESHOLD_MISTAKES = [
    Mistake(
        "hard-threshold",
        "You set small values to zero but leave the large ones alone. They should move too.",
        lambda z, tau: z * (np.abs(z) > tau),
    ),
    Mistake(
        "one-sided", "You treat every negative z as zero.", lambda z, tau: np.maximum(z - tau, 0)
    ),
    Mistake(
        "sign-lost",
        "The size is right, but the sign of z is lost.",
        lambda z, tau: np.abs(_shrunk(z, tau)),
    ),
    Mistake(
        "negative-side",
        "You subtract tau from a negative z too, which moves it away from zero.",
        lambda z, tau: (z - tau) * (np.abs(z) > tau),
    ),
    Mistake(
        "overshoots",
        "Small values cross zero. They should stop there.",
        lambda z, tau: z - tau * np.sign(z),
    ),
    Mistake(
        "halved",
        "You move z by tau / 2. Any halving is the caller's job.",
        lambda z, tau: _shrunk(z, tau / 2),
    ),
]


@soft_threshold.part(1, "single numbers")
def _(answer: Answer, rng: Generator) -> None:
    tau = float(rng.integers(2, 6))
    cases = [{"z": z, "tau": tau} for z in (tau + 2, -tau - 3, 1.0, -1.5, tau, 0.0)]
    compare(answer, cases, _shrunk, _THRESHOLD_MISTAKES)


@soft_threshold.part(1, "whole arrays, entry by entry")
def _(answer: Answer, rng: Generator) -> None:
    cases = [
        {"z": rng.normal(0, 2, n).round(1), "tau": tau}
        for n, tau in ((4, 1.0), (30, 0.7), (5, 0.0))
    ]
    cases += [{"z": z, "tau": 0.5} for z in (np.array([0.2, 1.7, -3.1]), np.array([3, 0, -2]))]
    integers = Mistake(
        "integers",
        "The fractions are lost when z holds integers. Make your result an array of floats.",
        lambda z, tau: _shrunk(z * 1.0, tau).astype(z.dtype),
    )
    compare(answer, cases, _shrunk, [*_THRESHOLD_MISTAKES, integers])


lambda_max = SET.task(
    "lambda_max",
    rule=NO_SOLVERS,
    hints=[
        "w = 0 is the solution exactly when no single weight would move away from it. Section 2.5 "
        "says when one weight stays at zero.",
        "When all the weights are zero, the partial residual r is y itself. What is ρ for each "
        "column?",
    ],
)


def _first_knot(X: Array, y: Array) -> float:
    return float(ll.lasso_path(X, y, intercept=False).lams[0])


_KNOT_MISTAKES = [
    Mistake(
        "factor-of-two",
        "Yours is half the right value. Is the threshold λ or λ/2?",
        lambda X, y: _first_knot(X, y) / 2,
    ),
    Mistake(
        "no-absolute-value",
        "A weight can also leave zero downwards.",
        lambda X, y: 2 * (X.T @ y).max(),
    ),
    Mistake(
        "absolute-value-last",
        "You take the absolute value after the maximum, and so miss a large negative entry.",
        lambda X, y: 2 * abs((X.T @ y).max()),
    ),
    Mistake(
        "all-columns",
        "You combine all the columns, but the first weight to leave zero is decided by just one.",
        lambda X, y: 2 * np.linalg.norm(X.T @ y),
    ),
]


@lambda_max.part(1, "when the features rise with y")
def _(answer: Answer, rng: Generator) -> None:
    cases = [{"X": np.abs(case["X"]), "y": np.abs(case["y"])} for case in regression_cases(rng)]
    compare(answer, cases, _first_knot, _KNOT_MISTAKES)


@lambda_max.part(1, "when they may fall with y")
def _(answer: Answer, rng: Generator) -> None:
    cases = [{"X": c["X"], "y": sign * c["y"]} for c in regression_cases(rng) for sign in (-1, 1)]
    compare(answer, cases, _first_knot, _KNOT_MISTAKES)


lasso_descent = SET.task(
    "lasso_descent",
    rule=NO_SOLVERS,
    if_slow="Does the partial residual leave out column j's own share? Is a weight NaN, from 0/0?",
    hints=[
        "Start from w = 0. For column j, the partial residual r is what the other columns leave "
        "unexplained. Section 2.5 gives the best wⱼ from r.",
        "One pass over the columns is not enough, because each change alters what is best for the "
        "others. Keep the largest change of a pass, and stop when it is tiny.",
        "A column of zeros has a = 0. Its weight should stay at zero, with no division.",
    ],
)


def _lasso(X: Array, y: Array, lam: float) -> Array:
    return ll.lasso_path(X, y, intercept=False).at(lam)


def _one_sweep(X: Array, y: Array, lam: float) -> Array:
    w = np.zeros(X.shape[1])
    coordinate_descent.sweep(X.T, lam, w, y.copy())
    return w


_LASSO_MISTAKES = [
    Mistake(
        "factor-of-two",
        "Your weights solve the problem for twice this lam. Is the threshold λ or λ/2?",
        lambda X, y, lam: _lasso(X, y, 2 * lam),
    ),
    Mistake(
        "one-sweep",
        "Those are the weights after a single pass. Keep going until they settle. If you do test "
        "for that, keep a copy of the old weights: `old = w` is only a second name for w.",
        _one_sweep,
    ),
    Mistake(
        "divides-first",
        "You divide ρ by a before the threshold, so each column gets a different penalty.",
        lambda X, y, lam: _lasso(X / np.sum(X**2, axis=0), y, lam) / np.sum(X**2, axis=0),
    ),
]


@lasso_descent.part(1, "one weight for each column")
def _(answer: Answer, rng: Generator) -> None:
    compare_shapes(answer, _penalised(rng), lambda X, y, lam: X.shape[1:])


@lasso_descent.part(2, "they minimise the lasso objective")
def _(answer: Answer, rng: Generator) -> None:
    cases = _penalised(rng)
    cases.append({**cases[-1], "lam": 0.6 * _first_knot(cases[-1]["X"], cases[-1]["y"])})
    X = 1.0 + np.diag(rng.integers(3, 6, 3))
    cases.append({"X": X, "y": -X.sum(axis=1), "lam": 1.0})  # Every weight falls at first.
    advice = (
        "Does your partial residual leave out column j's own contribution? Does your stopping "
        "test notice changes of either sign?"
    )
    compare(answer, cases, _lasso, _LASSO_MISTAKES, tolerance=1e-4, otherwise=advice)


@lasso_descent.part(1, "a column of zeros, and strongly correlated columns")
def _(answer: Answer, rng: Generator) -> None:
    (small,) = _penalised(rng, (3, 2))
    X = rng.normal(size=(20, 1)) + 0.2 * rng.normal(size=(20, 3))
    advice = "A column of zeros cannot lower the error, so its weight should be zero."
    compare(answer, [{**small, "X": small["X"] * [1, 0]}], _lasso, tolerance=1e-4, otherwise=advice)
    cases = [{"X": X, "y": X @ [3, -2, 1], "lam": 0.1}]
    advice = (
        "Correlated columns can need hundreds of passes. Stop by the size of the changes, not by "
        "a count."
    )
    compare(answer, cases, _lasso, tolerance=1e-4, otherwise=advice)


k_fold = SET.task(
    "k_fold",
    rule=NO_SOLVERS,
    hints=[
        "Deal the indices like cards, and it will not matter that k does not divide n.",
        "A slice with a step, `indices[start::step]`, takes every step-th entry. `np.array_split` "
        "is another way.",
    ],
)


def _folds(answer: Answer, rng: Generator) -> list[tuple[str, int, list[Array]]]:
    sizes = [(4, 2), (5, 3), (3, 3), (7 * int(rng.integers(3, 9)) + 4, 7)]
    results = [(n, k, answer(n=n, k=k)) for n, k in sizes]
    dealt = []
    for n, k, result in results:
        found = f"For n = {n}, k = {k} you get {show(result)}."
        folds = (
            [as_numbers(f) for f in result] if isinstance(result, list) or np.ndim(result) else []
        )
        flat = [fold for fold in folds if fold is not None and fold.ndim == 1]
        if len(flat) != k or len(folds) != k:
            raise Wrong(f"{found} Expected {k} folds, each a flat array of indices.", "shape")
        dealt.append((found, n, flat))
    return dealt


@k_fold.part(1, "each index is in exactly one fold")
def _(answer: Answer, rng: Generator) -> None:
    for found, n, folds in _folds(answer, rng):
        used = sorted(np.concatenate(folds))
        if len(set(used)) < len(used):
            raise Wrong(f"{found} Some index appears twice.", "repeats")
        if used != list(range(n)):
            raise Wrong(f"{found} Together the folds should hold 0 to {n - 1}.", "leftovers")


@k_fold.part(1, "their sizes differ by at most one")
def _(answer: Answer, rng: Generator) -> None:
    for found, _n, folds in _folds(answer, rng):
        if np.ptp([len(fold) for fold in folds]) > 1:
            raise Wrong(f"{found} Share the leftovers out, one to a fold.", "unbalanced")


cv_error = SET.task(
    "cv_error",
    rule=NO_SOLVERS,
    hints=[
        "For each fold, fit to all the rows that are not in it, and measure on the rows that are.",
        "`np.delete(X, fold, axis=0)` is X without those rows. Collect one mean squared error a "
        "fold, then average them.",
    ],
)


def _fold_errors(
    X: Array,
    y: Array,
    lam: float,
    folds: list[Array],
    fit_to: str = "rest",
    ones: bool = True,
    b_times: int = 1,
) -> Array:
    errors = []
    for fold in folds:
        rest = np.setdiff1d(np.arange(len(y)), fold)
        train, test = {
            "rest": (rest, fold),
            "all": (np.arange(len(y)), fold),
            "fold": (fold, rest),
        }[fit_to]
        fit = ll.ridge(X[train], y[train], lam, ones)
        errors.append(ll.mean_squared_error(y[test], X[test] @ fit.w + b_times * fit.b))
    return np.array(errors)


def _cv_error(**case: Any) -> float:
    return float(_fold_errors(**case).mean())


_CV_MISTAKES = [
    Mistake(
        "leak",
        "Your fit has seen the fold that it is judged on, so the error is too low.",
        lambda **case: _cv_error(**case, fit_to="all"),
    ),
    Mistake(
        "swapped",
        "You fit to the fold and measure on the rest.",
        lambda **case: _cv_error(**case, fit_to="fold"),
    ),
    Mistake(
        "no-intercept", "Your model has no intercept.", lambda **case: _cv_error(**case, ones=False)
    ),
    Mistake(
        "sum",
        "You add the folds' errors up; average them.",
        lambda **case: _fold_errors(**case).sum(),
    ),
    Mistake(
        "intercept-sign",
        "Your residuals have b with the wrong sign. `y - X @ w + b` is not `y - (X @ w + b)`.",
        lambda **case: _cv_error(**case, b_times=-1),
    ),
    Mistake(
        "intercept-unused",
        "You fit b, but leave it out of the predictions.",
        lambda **case: _cv_error(**case, b_times=0),
    ),
    Mistake(
        "last-fold",
        "That is the error on the last fold alone. Average over all of them.",
        lambda **case: _fold_errors(**case)[-1],
    ),
    Mistake(
        "first-fold",
        "That is the error on the first fold alone. Is your `return` inside the loop?",
        lambda **case: _fold_errors(**case)[0],
    ),
    Mistake(
        "pooled",
        "You average over all the examples at once. The task averages the folds' means, which "
        "differs when their sizes do.",
        lambda **case: np.average(_fold_errors(**case), weights=[*map(len, case["folds"])]),
    ),
]


def _with_folds(case: Arguments, k: int, rng: Generator) -> Arguments:
    return {
        **case,
        "folds": [fold for _, fold in ll.k_fold(len(case["y"]), k, int(rng.integers(2**32)))],
    }


@cv_error.part(2, "small examples")
def _(answer: Answer, rng: Generator) -> None:
    cases = [_with_folds(case, 3, rng) for case in _penalised(rng, (4, 1), (8, 2), (25, 4))]
    advice = "Which rows do you fit to? A fold holds indices, so `~fold` is not the other rows."
    compare(answer, cases, _cv_error, _CV_MISTAKES, otherwise=advice)


@cv_error.part(1, "fresh folds of the diabetes data")
def _(answer: Answer, rng: Generator) -> None:
    X, y = diabetes()
    case = {"X": ll.standardise(X), "y": y, "lam": float(rng.integers(5, 200))}
    compare(answer, [_with_folds(case, 10, rng)], _cv_error, _CV_MISTAKES)
