_ALL_PRODUCTS = "lambda X, c: [np.outer([*x, {0}], [*x, {0}]).ravel() for x in X]"
_MONOMIALS = """
def quadratic_features(X, c):
    i, j = np.triu_indices(X.shape[1], 1)
    return np.c_[X**2, {} * X[:, i] * X[:, j], (2 * c) ** 0.5 * X, np.full(len(X), {})]
"""
_GAUSSIAN = "lambda A, B, s: [[np.exp({}) for r in np.linalg.norm(B - a, axis=1)] for a in A]"
_PASSES = """
def kernel_perceptron(X, y, sigma):
    K, alpha = gaussian_gram(X, X, sigma) + 1, np.zeros(len(y))
    for _ in range({}):
        for i in range(len(y)):
            alpha[i] += y[i] * (K[i] @ (alpha * y)) {} 0
    return alpha, -alpha @ y
"""

RIGHT = {
    "gaussian_gram": """
def gaussian_gram(A, B, sigma):
    squares = (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)
    return np.exp(-squares / (2 * sigma**2))
""",
    "quadratic_features": """
def quadratic_features(X, c):
    return [
        [c, *((2 * c) ** 0.5 * x), *x**2]
        + [2**0.5 * x[i] * x[j] for i in range(len(x)) for j in range(i)]
        for x in X
    ]
""",
    "feature_counts": """{
    "with_first": sp.binomial(d + q, d) * q / (d + q),
    "mixed": sp.factorial(d + q) / sp.factorial(d) / sp.factorial(q) - (1 + q * d),
}""",
    "outvoted": "np.array([[0, 100], [1, 100], [0, 50]])",
    "kernel_decision": """
def kernel_decision(X, y, alpha, t, sigma, X_new):
    def K(a, b):
        return np.exp(-(a - b) @ (a - b) / 2 / sigma**2)
    return [sum(alpha[i] * y[i] * K(X[i], x) for i in range(len(X))) - t for x in X_new]
""",
    "kernel_perceptron": """
def kernel_perceptron(X, y, sigma):
    alpha, t = np.zeros(len(y), int), 0
    while (margins := y * kernel_decision(X, y, alpha, t, sigma, X)).min() <= 0:
        alpha[margins.argmin()] += 1
        t -= y[margins.argmin()]
    return list(alpha), t
""",
}

WRONG = {
    "gaussian_gram": [
        ("no-two", _GAUSSIAN.format("-r**2 / s**2")),
        ("sigma-not-squared", _GAUSSIAN.format("-r**2 / (2 * s)")),
        ("brackets", _GAUSSIAN.format("-r**2 / 2 * s**2")),
        ("distance-not-squared", _GAUSSIAN.format("-r / (2 * s**2)")),
        ("two-squared", _GAUSSIAN.format("-r**2 / (2 * s)**2")),
        ("sigma-as-gamma", _GAUSSIAN.format("-s * r**2")),
        ("no-minus", _GAUSSIAN.format("r**2 / (2 * s**2)")),
        ("transposed", "lambda A, B, s: solution(B, A, s)"),
        ("shortcut", "lambda A, B, s: ll.kernels.Gaussian(s)(A, B)"),
    ],
    "quadratic_features": [
        ("no-linear-terms", "lambda X, c: np.c_[solution(X, 0), np.full(len(X), c)]"),
        ("c-squared", _ALL_PRODUCTS.format("c")),
        ("constant-term", _MONOMIALS.format("2**0.5", "c**0.5")),
        ("cross-terms-once", _MONOMIALS.format("1", "c")),
        ("ignores-c", _ALL_PRODUCTS.format("1")),
        ("repeats", _ALL_PRODUCTS.format("c**0.5")),
        ("shape", "lambda X, c: solution(X, c).T"),
        ("shortcut", "lambda X, c: ll.kernels.Polynomial(2, c).features(X)"),
        (
            "factor-not-shared",
            """
def quadratic_features(X, c):
    Z = np.c_[X, np.full(len(X), np.sqrt(c))]
    i, j = np.triu_indices(Z.shape[1])
    return Z[:, i] * Z[:, j] * np.where(i == j, 1, 2)
""",
        ),
    ],
    "feature_counts": [
        ("complement", "{**solution, 'with_first': sp.binomial(d + q - 1, q)}"),
        ("top-degree-only", "{**solution, 'with_first': sp.binomial(d + q - 2, q - 1)}"),
        ("counts-constant", "{**solution, 'mixed': sp.binomial(d + q, q) - d * q}"),
        ("counts-powers", "{**solution, 'mixed': sp.binomial(d + q, q) - d - 1}"),
    ],
    "outvoted": [
        ("swapped", "[[1, 0], [1, 0], [10, 10]]"),
        ("kernel-prefers-b", "[[1, 0], [0, 1], [1, 0]]"),
        ("normalised-prefers-a", "[[1, 0], [1, 0], [0, 1]]"),
        ("b-is-nearer", "[[1, 0], [10, 10], [1, 0]]"),
        ("shape", "[[1, 0], [10, 10]]"),
        (
            "swapped",
            """
outvoted = np.array([[10, 0], [-10, 0], [12, 8]])
""",
        ),
    ],
    "kernel_decision": [
        ("no-labels", "lambda X, y, *rest: solution(X, y**2, *rest)"),
        ("adds-threshold", "lambda X, y, a, t, s, Z: solution(X, y, a, -t, s, Z)"),
        ("threshold-in-sum", "lambda X, y, a, t, s, Z: solution(X, y, a, len(y) * t, s, Z)"),
        ("sigma-as-gamma", "lambda X, y, a, t, s, Z: solution(X, y, a, t, (2 * s) ** -0.5, Z)"),
        ("classes", "lambda *given: np.sign(solution(*given))"),
        (
            "kernel-of-w",
            "lambda X, y, a, t, s, Z: gaussian_gram(Z, (a * y @ X)[None], s)[:, 0] - t",
        ),
    ],
    "kernel_perceptron": [
        ("not-counts", "lambda X, y, s: (solution(X, y, s)[0] * y, solution(X, y, s)[1])"),
        ("threshold-sign", "lambda X, y, s: (solution(X, y, s)[0], -solution(X, y, s)[1])"),
        ("threshold", "lambda X, y, s: (solution(X, y, s)[0], 0)"),
        ("never-starts", _PASSES.format(30, "<")),
        ("not-separated", _PASSES.format(1, "<=")),
        ("shortcut", "lambda X, y, s: ll.kernel_perceptron(X, y, ll.kernels.Gaussian(s))"),
    ],
}
