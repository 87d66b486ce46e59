RIGHT = {
    "ridge": "lambda X, y, lam: X.T @ np.linalg.inv(X @ X.T + lam * np.eye(len(X))) @ y",
    "ridge_with_intercept": """
def ridge_with_intercept(X, y, lam):
    A = np.column_stack([X, np.ones(len(X))])
    *w, b = np.linalg.solve(A.T @ A + np.diag([lam] * X.shape[1] + [0]), A.T @ y)
    return [w, b]
""",
    "one_feature": """
a, w, sigma, lam = sp.symbols("a w sigma lam", positive=True)
bias, variance = a * w / (a + lam) - w, a * (sigma / (a + lam)) ** 2
best = sp.solve(sp.diff(bias**2 + variance, lam), lam)[0]
one_feature = {"bias": bias, "variance": variance, "best_lam": best}
""",
    "sign_flip": "(np.array([[1, 1], [1, 1.1], [0, 0]]), np.array([-2, -2.3, 5]))",
    "soft_threshold": "lambda z, tau: z - np.clip(z, -tau, tau)",
    "lambda_max": "lambda X, y: max(abs(2 * column @ y) for column in X.T)",
    "lasso_descent": """
def lasso_descent(X, y, lam):
    G, c, w = X.T @ X, X.T @ y, np.zeros(X.shape[1])
    step = 1 / np.linalg.eigvalsh(G)[-1]
    while True:
        new = soft_threshold(w + step * (c - G @ w), step * lam / 2)
        if abs(new - w).max() < 1e-9:
            return new
        w = new
""",
    "k_fold": "lambda n, k: np.array_split(np.random.default_rng().permutation(n), k)",
    "cv_error": """
def cv_error(X, y, lam, folds):
    total = 0
    for fold in folds:
        keep = [i for i in range(len(y)) if i not in fold]
        w, b = ridge_with_intercept(X[keep], y[keep], lam)
        total += np.sum((X @ w + b - y)[fold] ** 2) / len(fold)
    return total / len(folds)
""",
}

_SWEEPS = """
def lasso_descent(X, y, lam):
    w = np.zeros(X.shape[1])
    for _ in range({sweeps}):
        for j, c in enumerate(X.T):
            rho, a = c @ (y - X @ w + w[j] * c), c @ c
            w[j] = {update}
    return w
"""

WRONG = {
    "ridge": [
        ("every-entry", "lambda X, y, lam: np.linalg.solve(X.T @ X + lam, X.T @ y)"),
        ("no-penalty", "lambda X, y, lam: np.linalg.solve(X.T @ X, X.T @ y)"),
        ("lam-squared", "lambda X, y, lam: solution(X, y, lam**2)"),
        ("lam-times-n", "lambda X, y, lam: solution(X, y, len(y) * lam)"),
        ("shortcut", "ll.ridge_equations"),
    ],
    "ridge_with_intercept": [
        (
            "penalised-intercept",
            "lambda X, y, lam: ((v := ridge(np.c_[X, np.ones(len(X))], y, lam))[:-1], v[-1])",
        ),
        ("mean-of-y", "lambda X, y, lam: (solution(X, y, lam)[0], y.mean())"),
        (
            "changes-its-input",
            """
def ridge_with_intercept(X, y, lam):
    mean = X.mean(axis=0)
    X -= mean
    w = ridge(X, y, lam)
    return w, y.mean() - mean @ w
""",
        ),
        (
            "frees-first-weight",
            """
def ridge_with_intercept(X, y, lam):
    Z = np.c_[X, np.ones(len(X))]
    D = np.eye(Z.shape[1])
    D[0, 0] = 0
    v = np.linalg.inv(Z.T @ Z + lam * D) @ Z.T @ y
    return v[:-1], v[-1]
""",
        ),
    ],
    "one_feature": [
        ("mean", "{**solution, 'bias': a * w / (a + lam)}"),
        ("sign", "{**solution, 'bias': lam * w / (a + lam)}"),
        ("factor-not-squared", "{**solution, 'variance': a * sigma**2 / (a + lam)}"),
        ("symbols", "{**solution, 'best_lam': lam}"),
    ],
    "sign_flip": [
        ("only-shrinks", "(np.eye(2), [1, -5])"),
        ("dependent", "([[1, 2], [2, 4]], [1, -1])"),
        ("not-positive", "([[1, 1], [1, 0]], [-9, 0])"),
        (
            "second-weight",
            """
X = np.array([[1, 1], [1, 1.2], [0.5, 0.4]])
sign_flip = [X, X @ [-3, 0.5]]
""",
        ),
    ],
    "soft_threshold": [
        ("hard-threshold", "lambda z, tau: np.where(abs(z) > tau, z, 0)"),
        ("one-sided", "lambda z, tau: np.maximum(z - tau, 0)"),
        ("sign-lost", "lambda z, tau: np.maximum(abs(z) - tau, 0)"),
        ("overshoots", "lambda z, tau: np.sign(z) * (abs(z) - tau)"),
        ("shortcut", "ll.optim.coordinate_descent.soft_threshold"),
        (
            "negative-side",
            """
def soft_threshold(z, tau):
    return np.where(np.abs(z) > tau, z - tau, 0.0)
""",
        ),
    ],
    "lambda_max": [
        ("factor-of-two", "lambda X, y: abs(X.T @ y).max()"),
        ("no-absolute-value", "lambda X, y: 2 * max(X.T @ y)"),
        (
            "absolute-value-last",
            """
def lambda_max(X, y):
    return 2 * abs(np.max(X.T @ y))
""",
        ),
    ],
    "lasso_descent": [
        ("factor-of-two", "lambda X, y, lam: solution(X, y, 2 * lam)"),
        ("one-sweep", _SWEEPS.format(sweeps=1, update="soft_threshold(rho, lam / 2) / a")),
        ("not-finite", _SWEEPS.format(sweeps=400, update="soft_threshold(rho, lam / 2) / a")),
        ("divides-first", _SWEEPS.format(sweeps=400, update="soft_threshold(rho / a, lam / 2)")),
    ],
    "k_fold": [
        ("leftovers", "lambda n, k: np.arange(n // k * k).reshape(k, -1)"),
        ("unbalanced", "lambda n, k: np.split(np.arange(n), np.arange(1, k) * (n // k))"),
        ("repeats", "lambda n, k: [range(i * n // k, (i + 1) * n // k + 1) for i in range(k)]"),
        ("shortcut", "lambda n, k: [fold for _, fold in ll.k_fold(n, k)]"),
    ],
    "cv_error": [
        (
            "leak",
            """
def cv_error(X, y, lam, folds):
    w, b = ridge_with_intercept(X, y, lam)
    return np.mean([np.mean((y - X @ w - b)[fold] ** 2) for fold in folds])
""",
        ),
        ("sum", "lambda X, y, lam, folds: sum(solution(X, y, lam, [fold]) for fold in folds)"),
        (
            "swapped",
            "lambda X, y, lam, F: solution(X, y, lam, [np.delete(range(len(y)), f) for f in F])",
        ),
        (
            "intercept-sign",
            """
def cv_error(X, y, lam, folds):
    total = 0
    for fold in folds:
        train = [i for i in range(len(y)) if i not in fold]
        w, b = ridge_with_intercept(X[train], y[train], lam)
        total += np.mean((y[fold] - X[fold] @ w + b) ** 2)
    return total / len(folds)
""",
        ),
    ],
}
