RIGHT = {
    "slacks": "lambda X, y, w, t: [max(0, 1 - s * (x @ w - t)) for x, s in zip(X, y)]",
    "primal_objective": """
def primal_objective(X, y, w, t, C):
    return np.linalg.norm(w) ** 2 / 2 + C * np.clip(1 - y * (X @ w - t), 0, None).sum()
""",
    "cases_from_alpha": """
def cases_from_alpha(alpha, C):
    return [">=" if a / C < 1e-6 else "<=" if a / C > 1 - 1e-6 else "==" for a in alpha]
""",
    "soft_pair": """
w = a * C
soft_pair = {"critical": 2 / a / a, "objective": w**2 / 2 + C * (2 - w * a), "lowest": w * a - 1}
soft_pair["highest"] = 1
""",
    "threshold_from_alpha": """
def threshold_from_alpha(X, y, alpha, C):
    return np.sort(X @ X.T @ (alpha * y) - y)[np.sum(y < 0)]
""",
    "duality_gap": """
def duality_gap(X, y, alpha, t, C):
    short = 1 - y * (X @ X.T @ (alpha * y) - t)
    return np.sum(C * np.maximum(short, 0) - alpha * short)
""",
    "sacrifice": "(np.array([5, 5.001, 5.002, 5.003, 5.004]), [-1, -1, 1, 1, 1])",
    "squared_slack_dual": """
def squared_slack_dual(X, y, alpha, C):
    Q = np.outer(y, y) * (X @ X.T) + np.eye(len(y)) / (2 * C)
    return alpha / C / 2, sum(alpha) - alpha @ Q @ alpha / 2
""",
    "wine_audit": """
def wine_audit(X, y, alpha, C):
    margins = y * (X @ X.T @ (alpha * y) - threshold_from_alpha(X, y, alpha, C))
    return np.array([alpha > 0, margins < 1 - 1e-6, margins < 0]).sum(axis=1)
""",
}

_AVERAGE = "lambda X, y, a, C: np.mean((X @ X.T @ (a * y) - y)[{}])"
_EXACT_BOUNDS = """
def threshold_from_alpha(X, y, a, C):
    free = (a > 0) & (a < C)
    return np.mean((X @ X.T @ (a * y) - y)[free]) if free.any() else solution(X, y, a, C)
"""
_IGNORES_ZEROS = """
def threshold_from_alpha(X, y, a, C):
    return solution(X[a > 1e-6], y[a > 1e-6], a[a > 1e-6], C)
"""
_GAP = """
def duality_gap(X, y, a, t, C):
    w = X.T @ (a * y)
    return {}
"""
_NO_TOLERANCE = """
def wine_audit(X, y, a, C):
    w = X.T @ (a * y)
    xi = slacks(X, y, w, {})
    return np.sum(a > 0), np.sum(xi > 0), np.sum(xi > 1)
"""
_SQUARED = "lambda X, y, a, C: (a / (2 * C), solution(X, y, a, C)[1] + a @ a / ({} * C))"

WRONG = {
    "slacks": [
        ("negative", "lambda X, y, w, t: 1 - y * (X @ w - t)"),
        ("distance", "lambda X, y, w, t: solution(X, y, w, t) / np.linalg.norm(w)"),
        ("mistakes-only", "lambda *c: solution(*c) * (solution(*c) > 1)"),
        ("adds-threshold", "lambda X, y, w, t: solution(X, y, w, -t)"),
        ("brackets", "lambda X, y, w, t: np.maximum(0, 1 - (y * (X @ w) - t))"),
        ("broadcast", "lambda X, y, w, t: np.maximum(0, 1 - y * (X @ w[:, None] - t))"),
        ("shortcut", "lambda *c: ll.slacks(*c)"),
    ],
    "primal_objective": [
        ("brackets", "lambda X, y, w, t, C: w @ w / 2 + C * (1 - y * (X @ w) + t).clip(0).sum()"),
        ("counts-errors", "lambda X, y, w, t, C: w @ w / 2 + C * np.sum(slacks(X, y, w, t) > 0)"),
        ("mean", "lambda X, y, w, t, C: w @ w / 2 + C * slacks(X, y, w, t).mean()"),
        ("no-half", "lambda X, y, w, t, C: w @ w + C * slacks(X, y, w, t).sum()"),
    ],
    "cases_from_alpha": [
        ("strict", "lambda a, C: [s.replace('<=', '<') for s in solution(a, C)]"),
        ("swapped", "lambda a, C: solution(C - a, C)"),
        ("rounding", "lambda a, C: np.where(a == 0, '>=', np.where(a == C, '<=', '=='))"),
    ],
    "soft_pair": [
        ("weight", "{**solution, 'critical': 2 / a}"),
        ("no-slack", "{**solution, 'objective': (a * C) ** 2 / 2}"),
        ("sign", "{**solution, 'lowest': 1 - C * a**2}"),
    ],
    "threshold_from_alpha": [
        ("not-finite", "lambda X, y, alpha, C: float('nan')"),
        ("all-support-vectors", _AVERAGE.format("a > 1e-6")),
        ("all-support-vectors", _IGNORES_ZEROS),
        ("sign", "lambda *c: -solution(*c)"),
        ("rounding", _EXACT_BOUNDS),
    ],
    "duality_gap": [
        ("no-slack", _GAP.format("w @ w - a.sum()")),
        ("dual-sign", _GAP.format("solution(X, y, a, t, C) - w @ w")),
        ("sign", "lambda *c: -solution(*c)"),
    ],
    "sacrifice": [
        ("no-mistake", "([0, 0.001], [-1, 1])"),
        ("no-mistake", "([0, 0, 0.5], [-1, -1, 1])"),
        ("not-separable", "([0, 1, 2], [1, -1, 1])"),
        ("labels", "([0, 1, 2], [0, 0, 1])"),
    ],
    "squared_slack_dual": [
        ("no-two", "lambda X, y, a, C: (a / C, solution(X, y, a, C)[1])"),
        ("unchanged", _SQUARED.format(4)),
        ("one-term", _SQUARED.format(2)),
        (
            "C-inverted",
            """
def squared_slack_dual(X, y, alpha, C):
    w = (alpha * y) @ X
    xi = alpha / 2 * C
    return xi, w @ w / 2 + C * xi @ xi - alpha @ (y * (X @ w) - 1 + xi)
""",
        ),
    ],
    "wine_audit": [
        ("no-tolerance", _NO_TOLERANCE.format("threshold_from_alpha(X, y, a, C)")),
        ("no-tolerance", _NO_TOLERANCE.format("(X @ w - y)[(a > 0) & (a < C)][0]")),
        ("free-only", "lambda X, y, a, C: (np.sum((a > 0) & (a < C)), *solution(X, y, a, C)[1:])"),
        ("on-the-edge", "lambda *c: np.array(solution(*c))[[0, 0, 2]]"),
        ("margin-errors", "lambda *c: np.array(solution(*c))[[0, 1, 1]]"),
    ],
}
