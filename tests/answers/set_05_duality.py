_VIOLATIONS = """
def kkt_violations(X, y, w, t, alpha, tol=1e-6):
    m = y * (X @ w - t)
    holds = dict(
        primal=all(m >= 1 - tol),
        dual=all(alpha >= -tol),
        weights=all(abs(X.T @ (alpha * y) - w) <= tol),
        balance=abs(alpha @ y) <= tol,
        slackness=all(abs(alpha * (m - 1)) <= tol),
    )
    return {name for name in holds if not holds[name]}
"""
_SLACKNESS = "all(abs(alpha * (m - 1)) <= tol)"

RIGHT = {
    "dual_by_hand": """
u, v = sp.symbols("u v")
L = u**2 + 2 * v**2 + alpha * (c - u - v)
g = L.subs(sp.solve([L.diff(u), L.diff(v)], [u, v]))
best = sp.solve(g.diff(alpha), alpha)
dual_by_hand = {"g": g, "best_alpha": best, "optimum": g.subs(alpha, best[0])}
""",
    "dual_objective": """
def dual_objective(X, y, a):
    if not np.isclose(a[y > 0].sum() - a[y < 0].sum(), 0):
        return -float("inf")
    n = range(len(y))
    return sum(a) - sum(a[i] * a[j] * y[i] * y[j] * X[i] @ X[j] for i in n for j in n) / 2
""",
    "recover": "lambda X, y, a: (w := X.T @ (a * y), np.average(X @ w - y, weights=a))",
    "kkt_violations": _VIOLATIONS,
    "two_optima": """
two_optima = (
    np.array([[0, -1], [0, 0], [0, 1], [1, -2], [1, 0], [1, 2]]),
    np.repeat([1, -1], 3),
    [1, 0, 1, 1, 0, 1],
    [0, sp.Integer(2), 0, 0, 2, 0],
)
""",
    "width_bracket": """
def width_bracket(X, y, a):
    means = [np.average(X[y == s], axis=0, weights=a[y == s]) for s in (1, -1)]
    distance = np.linalg.norm(means[0] - means[1])
    u = (means[0] - means[1]) / distance
    return np.array([min(p @ u for p in X[y > 0]) - max(q @ u for q in X[y < 0]), distance])
""",
}

_SQUARE = "([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], [0.5, 0, 0.5, 0], {})"
_LENGTH = "np.linalg.norm((a * y) @ X)"

WRONG = {
    "dual_by_hand": [
        ("constraint-reversed", "{**solution, 'g': -alpha * c - 3 * alpha**2 / 8}"),
        ("objective-only", "{**solution, 'g': 3 * alpha**2 / 8}"),
        ("value-for-multiplier", "{**solution, 'best_alpha': solution['optimum']}"),
        (
            "one-term",
            """
dual_by_hand = {"g": alpha * c - alpha**2 / 4, "best_alpha": 2 * c, "optimum": c**2}
""",
        ),
    ],
    "dual_objective": [
        ("no-half", f"lambda X, y, a: a.sum() - {_LENGTH}**2"),
        ("no-labels", "lambda X, y, a: a.sum() - a @ X @ X.T @ a / 2"),
        ("diagonal-only", "lambda X, y, a: a.sum() - np.sum((a[:, None] * X)**2) / 2"),
        ("ignores-balance", f"lambda X, y, a: a.sum() - {_LENGTH}**2 / 2"),
        ("no-tolerance", "lambda X, y, a: -np.inf if a @ y else solution(X, y, a)"),
        (
            "one-sided",
            """
def dual_objective(X, y, alpha):
    if sum(alpha * y) >= 1e-8:
        return float("-inf")
    n = len(y)
    quad = sum(
        alpha[i] * alpha[j] * y[i] * y[j] * (X[i] @ X[j]) for i in range(n) for j in range(n)
    )
    return sum(alpha) - quad / 2
""",
        ),
        (
            "pairs-once",
            """
def dual_objective(X, y, alpha):
    if abs(sum(alpha * y)) >= 1e-8:
        return float("-inf")
    n = len(y)
    quad = sum(
        alpha[i] * alpha[j] * y[i] * y[j] * (X[i] @ X[j]) for i in range(n) for j in range(i, n)
    )
    return sum(alpha) - quad / 2
""",
        ),
    ],
    "recover": [
        ("no-labels", "lambda X, y, a: (a @ X, 0)"),
        ("not-a-support-vector", "lambda X, y, a: (w := (a * y) @ X, np.mean(X @ w - y))"),
        ("intercept-for-threshold", "lambda *c: (solution(*c)[0], -solution(*c)[1])"),
        ("no-tolerance", "lambda X, y, a: (w := (a * y) @ X, (X @ w - y)[a > 0][0])"),
        ("shortcut", "lambda X, y, a: ((f := ll.svc(X, y, C=np.inf)).w, f.t)"),
        (
            "no-label",
            """
def recover(X, y, alpha):
    w = X.T @ (alpha * y)
    s = X @ w
    return w, s[alpha > 1e-8].mean()
""",
        ),
    ],
    "kkt_violations": [
        (
            "misses-weights",
            "lambda X, y, w, t, a: [n for n in solution(X, y, w, t, a) "
            "if n != 'weights' or (lambda e: e.max())(w - (a * y) @ X) > 1e-6]",
        ),
        (
            "misses-weights",
            "lambda X, y, w, t, a: [n for n in solution(X, y, w, t, a) "
            "if n != 'weights' or (lambda e: abs(e.sum()))(w - (a * y) @ X) > 1e-6]",
        ),
        ("misses-primal", _VIOLATIONS.replace("m >= 1 - tol", "m > 0")),
        ("invents-dual", _VIOLATIONS.replace("alpha >= -tol", "alpha > 0")),
        ("misses-balance", _VIOLATIONS.replace("abs(alpha @ y)", "alpha @ y")),
        ("misses-slackness", _VIOLATIONS.replace(_SLACKNESS, "abs(alpha @ (m - 1)) <= tol")),
        (
            "invents-slackness",
            _VIOLATIONS.replace(_SLACKNESS, "all((abs(alpha) > tol) == (abs(m - 1) < tol))"),
        ),
        ("no-tolerance", _VIOLATIONS.replace("1e-6", "1e-12")),
    ],
    "two_optima": [
        ("same", _SQUARE.format([0.5, 0, 0.5, 0])),
        ("shared", _SQUARE.format([0.25] * 4)),
        ("not-optimal", _SQUARE.format([0.5, 0, 0, 0.5])),
        ("duplicates", "([[0], [0], [2]], [-1, -1, 1], [0.5, 0, 0.5], [0, 0.5, 0.5])"),
        (
            "wrong-size",
            """
two_optima = (
    [(0, 0), (3, 0), (0, 5), (3, 5)],
    [-1, 1, -1, 1],
    [1 / 9, 1 / 9, 0, 0],
    [0, 0, 1 / 9, 1 / 9],
)
""",
        ),
    ],
    "width_bracket": [
        ("sign-lost", "lambda *a: (abs(solution(*a)[0]), solution(*a)[1])"),
        ("as-if-optimal", f"lambda X, y, a: (solution(X, y, a)[0], 2 / {_LENGTH})"),
        ("not-a-distance", f"lambda X, y, a: np.multiply(solution(X, y, a), [{_LENGTH}, 1])"),
        ("half-width", "lambda *case: np.divide(solution(*case), 2)"),
        ("objective-for-width", "lambda *c: (solution(*c)[0], 2 / solution(*c)[1]**2)"),
    ],
}
