_NEWTON = """
def counted_newton(K, y, c, lam, alpha):
    p = (1 + np.tanh(K @ alpha / 2)) / 2
    s = p * (1 - p)
    return np.linalg.solve({} + lam * np.eye(len(y)), c * (y - p) - lam * alpha)
"""

_GRADIENT = """
def counted_gradient(K, y, c, lam, alpha):
    p = 1 / (1 + np.exp(-K @ alpha))
    return {}
"""

_FULL_STEPS = """
def counted_fit(K, y, c, lam):
    alpha = np.zeros(len(y))
    for _ in range({}):
        alpha = alpha + counted_newton(K, y, c, lam, alpha)
    return alpha
"""

RIGHT = {
    "cross_entropies": """
def cross_entropies(f, y):
    z = np.where(y == 1, -f, f)
    return list(np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))))
""",
    "counted_gradient": """
def counted_gradient(K, y, c, lam, alpha):
    terms = [ci * (1 / (1 + np.exp(-row @ alpha)) - yi) * row for row, yi, ci in zip(K, y, c)]
    return sum(terms) + lam * alpha @ K
""",
    "price_of_confidence": """
coefficient = (sp.log(1 - p) - sp.log(p)) / (k - 1)
price_of_confidence = {"alpha": coefficient, "lam": (1 - p) / coefficient}
""",
    "newton_overshoot": "[np.array([-500, 400, 300]), np.array([1, 1, 0]), -0.05]",
    "counted_newton": """
def counted_newton(K, y, c, lam, alpha):
    values, vectors = np.linalg.eigh(K)
    basis = vectors[:, values > 1e-9]
    p = 1 / (1 + np.exp(-K @ alpha))
    H = K @ np.diag(c * p * (1 - p)) @ K + lam * K
    g = counted_gradient(K, y, c, lam, alpha)
    return -basis @ np.linalg.solve(basis.T @ H @ basis, basis.T @ g)
""",
    "counted_fit": """
def counted_fit(K, y, c, lam):
    alpha = np.zeros(len(y))
    for _ in range(80):
        step = counted_newton(K, y, c, lam, alpha)
        alpha = alpha + step / max(1, np.abs(K @ step).max())
    return alpha
""",
}

WRONG = {
    "cross_entropies": [
        ("signed-labels", "lambda f, y: np.logaddexp(0, -y * f)"),
        ("total", "lambda f, y: solution(f, y).sum()"),
        ("overflow", "lambda f, y: np.where(f > 709, np.inf, solution(f, y))"),
        ("rounded-away", "lambda f, y: np.logaddexp(0, f) - y * f"),
        ("shortcut", "lambda f, y: solution(f, y) + 0 * ll.least_squares(f, y).b"),
    ],
    "counted_gradient": [
        ("no-gram", "lambda K, *rest: np.linalg.solve(K, solution(K, *rest))"),
        ("penalty-without-gram", _GRADIENT.format("K @ (c * (p - y)) + lam * alpha")),
        ("slope-sign", _GRADIENT.format("K @ (c * (y - p) + lam * alpha)")),
        ("counts-outside", _GRADIENT.format("c * (K @ (p - y)) + lam * K @ alpha")),
        ("penalty-counted", _GRADIENT.format("K @ (c * (p - y + lam * alpha))")),
        ("penalty-doubled", "lambda K, y, c, lam, a: solution(K, y, c, 2 * lam, a)"),
        ("ignores-counts", "lambda K, y, c, lam, a: solution(K, y, 1, lam, a)"),
    ],
    "price_of_confidence": [
        ("same-sign", "{**solution, 'alpha': sp.log(p / (1 - p)) / (1 + k)}"),
        ("probability-for-error", "{**solution, 'lam': p / solution['alpha']}"),
    ],
    "newton_overshoot": [
        ("no-overshoot", "([1, -1], [1, 0], 0)"),
        ("too-mild", "([10, 10], [0, 1], 1)"),
        ("labels", "([100, 100], [-1, 1], 0.1)"),
        ("too-large", "([1e4, 1e4], [0, 1], 0.1)"),
    ],
    "counted_newton": [
        ("new-point", "lambda *given: given[-1] + solution(*given)"),
        ("scales-columns", _NEWTON.format("c * s * K")),
        ("entrywise", _NEWTON.format("np.diag(c * s) * K")),
        ("uncounted-hessian", _NEWTON.format("np.diag(s) @ K")),
        ("ignores-counts", "lambda K, y, c, lam, a: solution(K, y, 1, lam, a)"),
    ],
    "counted_fit": [
        ("one-step", _FULL_STEPS.format(1)),
        ("no-progress", _FULL_STEPS.format(50)),
        ("ignores-counts", "lambda K, y, c, lam: solution(K, y, np.ones(len(y)), lam)"),
        (
            "no-progress",
            """
def counted_fit(K, y, c, lam):
    def J(a):
        f = K @ a
        return c @ cross_entropies(f, y) + lam / 2 * a @ f

    alpha = np.zeros(len(y))
    for _ in range(500):
        if np.abs(counted_gradient(K, y, c, lam, alpha)).max() < 1e-7:
            break
        step = counted_newton(K, y, c, lam, alpha)
        now = J(alpha)
        for s in 0.5 ** np.arange(40):
            if J(alpha - s * step) <= now + 1e-10 * abs(now):
                break
        alpha = alpha - s * step
    return alpha
""",
        ),
        (
            "stops-early",
            """
def counted_fit(K, y, c, lam):
    def J(a):
        f = K @ a
        return c @ cross_entropies(f, y) + lam / 2 * a @ f

    alpha = np.zeros(len(y))
    for _ in range(500):
        if np.abs(counted_gradient(K, y, c, lam, alpha)).max() < 1e-2:
            break
        step = counted_newton(K, y, c, lam, alpha)
        now = J(alpha)
        for s in 0.5 ** np.arange(40):
            if J(alpha + s * step) <= now + 1e-10 * abs(now):
                break
        alpha = alpha + s * step
    return alpha
""",
        ),
    ],
}
