RIGHT = {
    "rkhs_geometry": """
def rkhs_geometry(Z, a, U, c, sigma):
    both = np.vstack([Z, U])
    K = np.exp(-np.sum((both[:, None] - both) ** 2, axis=2) / (2 * sigma**2))
    h, g = np.append(a, 0 * c), np.append(0 * a, c)
    return np.array([h @ K @ g, ((h - g) @ K @ (h - g)) ** 0.5])
""",
    "span_projection": """
def span_projection(Z, a, X, sigma):
    kernel, alpha = ll.kernels.Gaussian(sigma), np.zeros(len(X))
    distinct, first = np.unique(X, axis=0, return_index=True)
    alpha[first] = np.linalg.solve(kernel(distinct), kernel(distinct, Z) @ a)
    return list(alpha)
""",
    "two_bumps": """
K = sp.Matrix([[1, k], [k, 1]])
system = sp.Matrix([[1 + lam, k, 1], [k, 1 + lam, 1], [1, 1, 0]])
alpha = system.LUsolve(sp.Matrix([5, 1, 0]))[:2, :]
two_bumps = {"alpha_1": alpha[0], "squared_norm": (alpha.T * K * alpha)[0]}
""",
    "unseen_function": """
z = np.array([3, 4, 5, 6])
w = np.array([1, -1 / 3**0.5, -2 / 3**0.5, 0])
features = ll.kernels.Polynomial(3).features(z)
unseen_function = (z, np.linalg.solve(features.T, -w / np.linalg.norm(w)))
""",
    "ridge_with_trend": """
def ridge_with_trend(K, F, y, lam):
    root = np.linalg.cholesky(lam * K).T
    A = np.block([[K, F], [root, 0 * F]])
    return np.split(np.linalg.lstsq(A, np.append(y, 0 * y))[0], [len(y)])
""",
    "trend_forecast": """
def trend_forecast(A, y, B, sigma, lam):
    A, B = ((T - A.mean(axis=0)) / A.std(axis=0) for T in (A, B))
    kernel = ll.kernels.Gaussian(sigma)
    alpha, beta = ridge_with_trend(kernel(A), np.c_[np.ones(len(A)), A], y, lam)
    norm = rkhs_geometry(A, alpha, A, 0 * alpha, sigma)[1]
    return list(alpha @ kernel(A, B) + beta[0] + B @ beta[1:]), norm
""",
}

_DISTANCE = """
def rkhs_geometry(Z, a, U, c, sigma):
    K = ll.kernels.Gaussian(sigma)
    hh, hg, gg = a @ K(Z) @ a, a @ K(Z, U) @ c, c @ K(U) @ c
    return hg, {}
"""

_BLOCKS = """
def ridge_with_trend(K, F, y, lam):
    return np.split(np.linalg.solve(np.block({}), np.r_[{}]), [len(y)])
"""

_FORECAST = """
def trend_forecast(A, y, B, sigma, lam):
    Z, new, kernel = ll.standardise(A), ll.standardise(B, like={0}), ll.kernels.Gaussian(sigma)
    alpha, beta = ridge_with_trend(kernel(Z), np.c_[Z, np.ones(len(Z))], y, lam)
    trend, squared = new @ beta[:-1] + beta[-1], alpha @ kernel(Z) @ alpha
    return kernel(new, Z) @ alpha + {1}, {2}
"""

WRONG = {
    "rkhs_geometry": [
        ("sigma-as-gamma", "lambda Z, a, U, c, s: solution(Z, a, U, c, (2 * s) ** -0.5)"),
        ("no-coefficients", "lambda Z, a, U, c, s: solution(Z, a**0, U, c**0, s)"),
        ("squared", "lambda *given: np.power(solution(*given), [1, 2])"),
        ("cross-term-once", _DISTANCE.format("(hh - hg + gg) ** 0.5")),
        ("difference-of-norms", _DISTANCE.format("abs(hh**0.5 - gg**0.5)")),
        (
            "sum-for-difference",
            "lambda Z, a, U, c, s: (solution(Z, a, U, c, s)[0], solution(Z, a, U, -c, s)[1])",
        ),
        (
            "shortcut",
            "lambda Z, a, U, c, s: (c @ ll.kernels.Expansion(ll.kernels.Gaussian(s), Z, a)(U), 0)",
        ),
    ],
    "span_projection": [
        ("sigma-as-gamma", "lambda Z, a, X, s: solution(Z, a, X, (2 * s) ** -0.5)"),
        ("values-for-coefficients", "lambda Z, a, X, s: ll.kernels.Gaussian(s)(X, Z) @ a"),
        ("not-orthogonal", "lambda Z, a, X, s: solution(Z, a, X, s) + 1"),
        ("sigma-doubled", "lambda Z, a, X, s: solution(Z, a, X, 2 * s)"),
        ("shape", "lambda Z, a, X, s: a"),
    ],
    "two_bumps": [
        ("no-intercept", "{**solution, 'alpha_1': (5 + 5 * lam - k) / ((1 + lam)**2 - k**2)}"),
        ("norm-of-coefficients", "{**solution, 'squared_norm': 8 / (1 + lam - k)**2}"),
    ],
    "unseen_function": [
        ("zero-function", "([1, 1], [1, -1])"),
        ("seen", "([1], [8**-0.5])"),
        ("rounded", "(solution[0], solution[1] + 1e-4)"),
        ("rounded", "(solution[0], solution[1] * 1.001)"),
        ("not-unit", "(solution[0], solution[1] * 2)"),
        ("norm-of-coefficients", "(solution[0], solution[1] / np.linalg.norm(solution[1]))"),
    ],
    "ridge_with_trend": [
        (
            "coefficients-penalised",
            _BLOCKS.format(
                "[[K @ K + lam * np.eye(len(y)), K @ F], [F.T @ K, F.T @ F]]", "K @ y, y @ F"
            ),
        ),
        ("lam-everywhere", _BLOCKS.format("[[K + lam, F], [F.T, 0 * F.T @ F]]", "y, 0 * y @ F")),
        (
            "trend-first",
            """
def ridge_with_trend(K, F, y, lam):
    beta = np.linalg.solve(F.T @ F, F.T @ y)
    return np.linalg.solve(K + lam * np.eye(len(y)), y - F @ beta), beta
""",
        ),
        (
            "trend-penalised",
            """
def ridge_with_trend(K, F, y, lam):
    alpha = np.linalg.solve(K + F @ F.T + lam * np.eye(len(y)), y)
    return alpha, alpha @ F
""",
        ),
    ],
    "trend_forecast": [
        ("sigma-as-gamma", "lambda A, y, B, s, lam: solution(A, y, B, (2 * s) ** -0.5, lam)"),
        ("own-scale", _FORECAST.format("B", "trend", "squared**0.5")),
        ("sample-deviation", RIGHT["trend_forecast"].replace("std(axis=0", "std(axis=0, ddof=1")),
        ("no-trend", _FORECAST.format("A", "0", "squared**0.5")),
        ("squared", _FORECAST.format("A", "trend", "squared")),
        ("norm-of-coefficients", _FORECAST.format("A", "trend", "np.linalg.norm(alpha)")),
        (
            "raw-trend",
            """
def trend_forecast(X_train, y_train, X_test, sigma, lam):
    m, s = X_train.mean(axis=0), X_train.std(axis=0)
    A, B = (X_train - m) / s, (X_test - m) / s
    k = ll.kernels.Gaussian(sigma)
    alpha, beta = ridge_with_trend(k(A, A), np.c_[np.ones(len(A)), A], y_train, lam)
    return k(B, A) @ alpha + beta[0] + X_test @ beta[1:], (alpha @ k(A, A) @ alpha) ** 0.5
""",
        ),
    ],
}
