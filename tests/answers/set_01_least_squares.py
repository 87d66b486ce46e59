RIGHT = {
    "design_matrix": "lambda X: [[*np.atleast_1d(row), 1] for row in X]",
    "least_squares": "lambda X, y: list(np.linalg.inv(X.T @ X) @ X.T @ y)",
    "by_hand": """
A, target = sp.Matrix([[0, 1], [1, 1], [2, 1], [3, 1]]), sp.Matrix([1, 3, 2, 4])
best = A.solve_least_squares(target)
by_hand = {"XtX": A.T * A, "Xty": A.T * target, "w": best, "e": target - A * best}
""",
    "line_formula": """
C, D, n = sp.symbols("C D n", positive=True)
solved = sp.solve([Sxx * C + Sx * D - Sxy, Sx * C + n * D - Sy], [C, D])
line_formula = {"slope": sp.expand(solved[C]), "intercept": (Sy - solved[C] * Sx) / n}
""",
    "projector": "lambda X: X @ np.linalg.solve(X.T @ X, X.T)",
    "hidden_outlier": "np.array([-500.0, 4.0])",
    "polynomial_fit": """
def polynomial_fit(x, y, degree):
    U, s, Vt = np.linalg.svd(np.vander(x, degree + 1), full_matrices=False)
    return Vt.T @ (U.T @ y / s)
""",
    "held_out_error": """
def held_out_error(A, a, B, b):
    centred = A - A.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred, centred.T @ a)
    return ll.mean_squared_error(b, a.mean() + (B - A.mean(axis=0)) @ w)
""",
}

WRONG = {
    "design_matrix": [
        ("ones-first", "lambda X: np.column_stack([np.ones(len(X)), X])"),
        ("zeros", "lambda X: np.column_stack([X, np.zeros(len(X))])"),
        ("transposed", "lambda X: np.vstack([X.T, np.ones(len(X))])"),
        ("hard-coded", "lambda X: [[5, 1], [7, 1]]"),
        (
            "ones-misplaced",
            """
def design_matrix(X):
    X = X.reshape(len(X), -1)
    return np.insert(X, -1, 1, axis=1)
""",
        ),
    ],
    "least_squares": [
        ("entrywise-inverse", "lambda X, y: (X.T @ X) ** -1 @ X.T @ y"),
        ("no-inverse", "lambda X, y: (X.T @ X) @ (X.T @ y)"),
        ("predictions", "lambda X, y: X @ solution(X, y)"),
        ("columns-separately", "lambda X, y: [c @ y / (c @ c) for c in X.T]"),
        ("shape", "lambda X, y: np.diag(solution(X, y))"),
        ("no-return", "lambda X, y: None"),
        ("hard-coded", "lambda X, y: np.array([1 / 2, 2 / 3])"),
        ("shortcut", "lambda X, y: np.linalg.lstsq(X, y)[0]"),
        ("shortcut", "lambda X, y: getattr(np.linalg, 'pi' + 'nv')(X) @ y"),
        ("shortcut", "ll.normal_equations"),
        ("shortcut", "lambda X, y: ll.ridge(X, y, 0, False).w"),
        ("shortcut", "lambda X, y: __import__('scipy').linalg.lstsq(X, y)[0]"),
        (
            "shortcut",
            """
from sklearn.linear_model import LinearRegression as L
least_squares = lambda X, y: L(fit_intercept=False).fit(X, y).coef_
""",
        ),
    ],
    "by_hand": [
        ("order", "{**solution, 'XtX': [[4, 6], [6, 14]]}"),
        ("sign", "{**solution, 'e': [-e for e in solution['e']]}"),
    ],
    "line_formula": [
        ("through-origin", "{**solution, 'slope': Sxy / Sxx}"),
        ("mean-of-y", "{**solution, 'intercept': Sy / n}"),
        ("symbols", "{**solution, 'intercept': (Sy - sp.Symbol('C') * Sx) / n}"),
        (
            "sum-for-mean",
            """
xbar, ybar = Sx / n, Sy / n
m = (Sxy / n - xbar * ybar) / (Sxx / n - xbar**2)
line_formula = {"slope": m, "intercept": ybar - m * Sx}
""",
        ),
    ],
    "projector": [
        ("orthonormal-only", "lambda X: X @ X.T"),
        ("stops-at-weights", "lambda X: np.linalg.inv(X.T @ X) @ X.T"),
        ("complement", "lambda X: np.eye(len(X)) - solution(X)"),
        (
            "columns-separately",
            """
def projector(X):
    return sum(np.outer(c, c) / (c @ c) for c in X.T)
""",
        ),
    ],
    "hidden_outlier": [
        ("too-weak", "(1, -5)"),
        ("conspicuous", "(5, -5)"),
        ("out-of-range", "(1, -100)"),
    ],
    "polynomial_fit": [
        ("lowest-first", "lambda x, y, k: solution(x, y, k)[::-1]"),
        ("degree-too-low", "lambda x, y, k: least_squares(np.vander(x, k), y)"),
        (
            "normal-equations",
            "lambda x, y, k: np.linalg.solve((V := np.vander(x, k + 1)).T @ V, V.T @ y)",
        ),
        ("shortcut", "np.polyfit"),
        ("shortcut", "lambda x, y, k: np.polynomial.polynomial.polyfit(x, y, k)[::-1]"),
    ],
    "held_out_error": [
        (
            "broadcast",
            """
def held_out_error(A, a, B, b):
    w = least_squares(design_matrix(A), a).reshape(-1, 1)
    return np.mean((design_matrix(B) @ w - b) ** 2)
""",
        ),
        ("training-error", "lambda A, a, B, b: solution(A, a, A, a)"),
        ("fits-the-test-set", "lambda A, a, B, b: solution(B, b, B, b)"),
        ("no-intercept", "lambda A, a, B, b: np.mean((b - B @ least_squares(A, a)) ** 2)"),
        ("root", "lambda *parts: np.sqrt(solution(*parts))"),
        (
            "own-mean",
            """
def held_out_error(X_train, y_train, X_test, y_test):
    mx, my = X_train.mean(axis=0), y_train.mean()
    w = least_squares(X_train - mx, y_train - my)
    e = y_test - ((X_test - X_test.mean(axis=0)) @ w + my)
    return e @ e / len(y_test)
""",
        ),
        (
            "training-count",
            """
def held_out_error(X_train, y_train, X_test, y_test):
    mx, my = X_train.mean(axis=0), y_train.mean()
    w = least_squares(X_train - mx, y_train - my)
    e = y_test - ((X_test - mx) @ w + my)
    return e @ e / len(y_train)
""",
        ),
    ],
}
