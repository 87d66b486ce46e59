RIGHT = {
    "signed_targets": "lambda labels, positive: [1 if x == positive else -1 for x in labels]",
    "split_weights": "lambda v: [v[:-1], -v[-1]]",
    "fit_classifier": """
def fit_classifier(X, y):
    Q, R = np.linalg.qr(X - X.mean(axis=0))
    w = np.linalg.solve(R, Q.T @ y)
    return w, X.mean(axis=0) @ w - np.mean(y)
""",
    "classify": "lambda X, w, t: [int(x @ w > t) - int(x @ w < t) for x in X]",
    "dragged": """
A = sp.Matrix([[-1, 1], [1, 1], [a, 1]])
w, b = (A.T * A).inv() * A.T * sp.Matrix([-1, 1, 1])
dragged = {"slope": w, "boundary": -b / w}
""",
    "separable_trap": "(np.array([-900, *range(9)]), np.repeat([1, -1], 5))",
    "balanced_classifier": """
def balanced_classifier(X, y):
    copies = np.where(y > 0, np.sum(y < 0), np.sum(y > 0))
    return fit_classifier(np.repeat(X, copies, axis=0), np.repeat(y, copies))
""",
    "screening": """
def screening(A, a, B, b):
    w, t = fit_classifier(A, signed_targets(a, "benign"))
    wrong = list(b[classify(B, w, t) != signed_targets(b, "benign")])
    return np.array([wrong.count("malignant"), wrong.count("benign")])
""",
}

_SCALED_ROWS = """
def balanced_classifier(X, y):
    size = np.where(y > 0, np.sum(y > 0), np.sum(y < 0))
    A, target = np.c_[X, np.ones(len(X))] * ({0})[:, None], y * ({0})
    return split_weights(np.linalg.solve(A.T @ A, A.T @ target))
"""

WRONG = {
    "signed_targets": [
        ("zero-one", "lambda labels, positive: labels == positive"),
        ("ignores-positive", "lambda labels, positive: np.where(labels == max(labels), 1, -1)"),
        ("sign", "lambda labels, positive: np.where(labels == positive, -1, 1)"),
    ],
    "split_weights": [
        ("intercept-for-threshold", "lambda v: (v[:-1], v[-1])"),
        ("ones-first", "lambda v: (v[1:], -v[0])"),
    ],
    "fit_classifier": [
        ("intercept-for-threshold", "lambda X, y: (solution(X, y)[0], -solution(X, y)[1])"),
        ("no-intercept", "lambda X, y: (np.linalg.solve(X.T @ X, X.T @ y), 0)"),
        ("shortcut", "lambda X, y: ((f := ll.least_squares_classifier(X, y)).w, f.t)"),
    ],
    "classify": [
        ("adds-threshold", "lambda X, w, t: np.sign(X @ w + t)"),
        ("scores", "lambda X, w, t: X @ w - t"),
        ("two-valued", "lambda X, w, t: np.where(X @ w > t, 1, -1)"),
        ("two-valued", "lambda X, w, t: np.where(X @ w >= t, 1, -1)"),
        (
            "band",
            """
def classify(X, w, t):
    s = (X * w).sum(axis=1)
    return (s > t).astype(int) - (s < -t).astype(int)
""",
        ),
    ],
    "dragged": [
        ("no-intercept", "{**solution, 'slope': (a + 2) / (a**2 + 2)}"),
        ("threshold-for-boundary", "{**solution, 'boundary': (a - 1) / (a**2 + 3)}"),
        ("sign", "{**solution, 'boundary': (1 - a) / (a + 3)}"),
    ],
    "separable_trap": [
        ("no-mistake", "([-1, 1, 1000], [-1, 1, 1])"),
        ("not-separable", "([0, 1, 2, 3], [1, -1, 1, -1])"),
        ("too-few", "([-2, -1, 1, 1000], [-1, -1, 1, 1])"),
        ("labels", "([0, 1, 100], [0, 1, 1])"),
    ],
    "balanced_classifier": [
        ("unweighted", "fit_classifier"),
        ("weights-squared", _SCALED_ROWS.format("1 / size")),
        ("weights-inverted", _SCALED_ROWS.format("size**0.5")),
    ],
    "screening": [
        ("swapped", "lambda *parts: solution(*parts)[::-1]"),
        ("training-error", "lambda A, a, B, b: solution(A, a, A, a)"),
        ("rates", "lambda A, a, B, b: np.divide(solution(A, a, B, b), len(b))"),
    ],
}
