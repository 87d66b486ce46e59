"""Seeded problems with offsets and scales up to 1e12, each fitted and then put to the judge."""

import math
from dataclasses import dataclass

import numpy as np

import linlab as ll
from linlab import kernels
from tests.core import judge
from tests.core.judge import exact, mp

EPS = np.finfo(float).eps


@dataclass
class Trial:
    """The true ``excess`` over the optimum, and the ``limit`` that docs/accuracy.md promises."""

    certificate: ll.Certificate
    excess: float
    limit: float


def plain(seed):
    return seed // len(SOLVERS) % 5 == 4


def run(seed):
    return SOLVERS[seed % len(SOLVERS)](Draw(seed))


class Draw:
    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        self.plain = plain(seed)
        self.n, self.d = int(rng.integers(3, 9)), int(rng.integers(1, 4))
        self.intercept = bool(rng.random() < 0.75)
        Z = rng.normal(size=(self.n, self.d))
        if self.d > 1 and self.odd(0.2):
            Z[:, 1] = Z[:, 0] + self.power(-11, -3) * Z[:, 1]
        scales = np.array([self.scale(0.5, -6) for _ in range(self.d)])
        offsets = np.array([self.scale(0.35, 0) - 1 for _ in range(self.d)])
        self.X = Z * scales + offsets
        if self.d > 1 and self.odd(0.1):
            self.X[:, -1] = self.X[:, 0]
        if self.odd(0.1):
            self.X[-1] = self.X[0]
        signal = Z @ rng.normal(size=self.d) + self.power(-3, 0.5) * rng.normal(size=self.n)
        self.y = signal * self.scale(0.25, -9) + self.scale(0.15, 0) - 1
        self.signs = np.where(signal > np.median(signal), 1.0, -1.0)
        self.strength = self.power(-2, 2) if self.plain else self.power(-6, 4)

    def power(self, low, high):
        return float(10 ** self.rng.uniform(low, high))

    def odd(self, chance):
        return not self.plain and self.rng.random() < chance

    def scale(self, chance, least):
        return self.power(least, 12) if self.odd(chance) else 1.0

    def penalty(self):
        return 0.0 if self.odd(0.1) else self.strength

    def kernel(self):
        """A kernel, its examples, and its true Gram matrix."""
        rng, X = self.rng, self.X
        dots = exact(X) @ exact(X).T
        sigma = (float(X.std(axis=0).max()) or 1.0) * self.power(-0.5, 0.5 if self.plain else 4)
        degree = int(rng.integers(1, 4))
        words = ["".join(rng.choice(list("ab"), 6)) for _ in X]
        match rng.integers(14):
            case 0 | 1:
                return kernels.Polynomial(degree), X, (dots + 1) ** degree
            case 2 | 3:
                return kernels.Gaussian(sigma), X, judge.gaussian(exact(X), sigma)
            case 4:
                kernel = kernels.Gaussian(sigma) + 3 * kernels.Linear()
                return kernel, X, judge.gaussian(exact(X), sigma) + 3 * dots
            case 5:
                kernel = kernels.Gaussian(sigma) * kernels.Polynomial(2).normalised()
                return (
                    kernel,
                    X,
                    judge.gaussian(exact(X), sigma) * judge.normalised((dots + 1) ** 2),
                )
            case 6:
                kernel = kernels.Spectrum(2) + kernels.Subsequence(3, 0.7)
                counts = judge.subsequences(words, 2, 1, gaps=False)
                return kernel, words, counts + judge.subsequences(words, 3, 0.7)
            case 7:
                trees = [("S", ("N", w[0]), ("V", ("N", w[1]), ("N", w[2]))) for w in words]
                return kernels.Tree(0.3), trees, judge.fragments(trees, 0.3)
            case 8:
                x = np.abs(X[:, 0])
                K = np.minimum.outer(x, x)
                if rng.random() < 0.5:
                    return kernels.Precomputed(K), np.arange(len(x)), exact(K)
                kernel = kernels.Custom(min) + kernels.RankOne(float)
                return kernel, x, exact(K) + np.outer(exact(x), exact(x))
        return kernels.Linear(), X, dots


def values_and_square(fit, X, K, coefficients):
    """The true h at the examples, and ‖h‖², of the model as it is stored."""
    if isinstance(fit.h.kernel, kernels.Linear):
        w = exact(fit.h.w)
        return exact(X) @ w, w @ w
    values = K @ exact(coefficients)
    return values, exact(coefficients) @ values


def squares_limit(draw, optimum, share=1e-12):
    y = draw.y
    spread = y - y.mean() if draw.intercept else y
    return 1.01e-6 * optimum + 1.02 * share * (spread @ spread) + (17 * EPS) ** 2 * (y @ y)


def _squares(draw, fit, values, square, K, lam):
    e = exact(draw.y) - values - fit.b
    optimum = judge.squares(K, exact(draw.y), mp.mpf(lam), draw.intercept)
    return Trial(fit.certificate, e @ e + lam * square - optimum, squares_limit(draw, optimum))


def _linear_squares(draw, fit, lam):
    X, w = exact(draw.X), exact(fit.w)
    return _squares(draw, fit, X @ w, w @ w, X @ X.T, lam)


def least_squares(draw):
    return _linear_squares(draw, ll.least_squares(draw.X, draw.y, draw.intercept), 0)


def ridge(draw):
    lam = draw.penalty()
    return _linear_squares(draw, ll.ridge(draw.X, draw.y, lam, draw.intercept), lam)


def kernel_ridge(draw):
    (kernel, X, K), lam = draw.kernel(), draw.penalty()
    fit = ll.kernel_ridge(X, draw.y, lam, kernel, draw.intercept)
    return _squares(draw, fit, *values_and_square(fit, X, K, fit.alpha), K, lam)


def _lasso(draw, lam, w, b):
    X, y, w, lam = exact(draw.X), exact(draw.y), exact(w), mp.mpf(float(lam))
    e = y - X @ w - float(b)
    optimum = judge.lasso(X, y, lam, draw.intercept)
    return e @ e + lam * np.abs(w).sum() - optimum, optimum


def lasso(draw):
    lam = draw.penalty()
    fit = ll.lasso(draw.X, draw.y, lam, draw.intercept, max_iter=300)
    excess, optimum = _lasso(draw, lam, fit.w, fit.b)
    return Trial(fit.certificate, excess, squares_limit(draw, optimum, 1e-10))


def lasso_path(draw):
    path = ll.lasso_path(draw.X, draw.y, draw.intercept)
    excess = max(_lasso(draw, *knot)[0] for knot in zip(path.lams, path.w, path.b, strict=True))
    return Trial(path.certificate, excess, squares_limit(draw, 0, 1e-8))


def kernel_logistic(draw):
    (kernel, X, K), lam, y = draw.kernel(), draw.strength, exact(draw.signs)
    fit = ll.kernel_logistic(X, draw.signs, lam, kernel, draw.intercept)
    values, square = values_and_square(fit, X, K, fit.alpha)
    optimum = judge.logistic(K, y, mp.mpf(lam), draw.intercept)
    objective = judge.log_loss(y * (values + fit.b)) + lam / 2 * square
    return Trial(fit.certificate, objective - optimum, 1e-6 * optimum)


def _svc(draw, fit, X, K):
    C, y = min(mp.mpf(fit.C), judge.HUGE), exact(draw.signs)
    values, square = values_and_square(fit, X, K, fit.alpha * draw.signs)
    margins = y * (values - fit.t)
    # The objective is least at an end of the stretches, where a margin reaches 1, or in between.
    kinks = [1 / m for m in margins if 1 / (1 + 1e-4) < m < 1]
    objective = min(
        s**2 * square / 2 + C * judge.positive_part(1 - margins * s - judge.TRACE)
        for s in [*kinks, *exact(1 + np.append(0, np.logspace(-10, -4, 13)))]
    )
    optimum = judge.svc(K, y, C)
    return Trial(fit.certificate, objective - optimum, 1e-4 * optimum)


def _cost(draw):
    return math.inf if draw.rng.random() < 0.2 else 1 / draw.strength


def svc(draw):
    kernel, X, K = draw.kernel()
    return _svc(draw, ll.svc(X, draw.signs, _cost(draw), kernel, max_iter=2000), X, K)


def svc_primal(draw):
    X = exact(draw.X)
    return _svc(draw, ll.svc_primal(draw.X, draw.signs, _cost(draw)), draw.X, X @ X.T)


def svr(draw):
    (kernel, X, K), C, y = draw.kernel(), 1 / draw.strength, draw.y
    epsilon = float(np.ptp(y)) * draw.rng.choice([0, 0.01, 0.2])
    fit = ll.svr(X, y, C, epsilon, kernel, max_iter=2000)
    values, square = values_and_square(fit, X, K, fit.alpha)
    trace = 2e-6 * (np.ptp(y) or 1) + 16 * EPS * np.abs(y).max()
    beyond = np.abs(exact(y) - values - fit.b) - epsilon - trace
    optimum = judge.svr(K, exact(y), mp.mpf(C), mp.mpf(float(epsilon)))
    objective = square / 2 + C * judge.positive_part(beyond)
    return Trial(fit.certificate, objective - optimum, 1e-4 * optimum)


def perceptrons(draw):
    if draw.rng.random() < 0.4:
        fit = ll.perceptron(draw.X, draw.signs, 100)
        values = exact(draw.X) @ exact(fit.w)
    else:
        kernel, X, K = draw.kernel()
        fit = ll.kernel_perceptron(X, draw.signs, kernel, 100)
        values = values_and_square(fit, X, K, fit.alpha)[0]
    return Trial(fit.certificate, int(np.sum(draw.signs * (values + fit.b) <= 0)), 0)


def solve_qp(draw):
    """Whole numbers times powers of 2, so that a singular P is exactly so."""
    rng, d = draw.rng, draw.d

    def scales(count):
        return 2.0 ** np.round(np.log2([draw.scale(0.4, -12) for _ in range(count)]))

    R = rng.integers(-3, 4, (rng.integers(0, d + 2), d))
    G = np.vstack([rng.normal(size=(2, d)), -np.eye(d), np.ones(d)])
    h = G @ (rng.normal(size=d) * draw.scale(0.3, 0)) + rng.random(len(G))
    units, rows, weight = scales(d), scales(len(G)), scales(1)[0]
    P, q = weight * (R.T @ R) * np.outer(units, units), weight * rng.normal(size=d) * units
    G, h = G * units * rows[:, None], h * rows
    found = ll.solve_qp(P, q, G, h)
    P, q, G, h, z = map(exact, (P, q, G, h, found.z))
    # An infeasible point can fall below the optimum, so either side counts.
    distance = abs(z @ P @ z / 2 + q @ z - judge.quadratic(P, q, G, h))
    return Trial(found.certificate, distance, 1.01e-6 * (z @ P @ z / 2 + np.abs(q) @ np.abs(z)))


SOLVERS = [
    least_squares, ridge, lasso, lasso_path, kernel_ridge, kernel_logistic,
    svc, svc_primal, svr, solve_qp, perceptrons,
]  # fmt: skip
