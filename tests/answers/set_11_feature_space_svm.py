RIGHT = {
    "tube_loss": "lambda y, f, e: [max(0, p - q - e, q - p - e) for p, q in zip(y, f)]",
    "image_distances": """
def image_distances(K):
    values, vectors = np.linalg.eigh(K)
    images = vectors * np.sqrt(values.clip(0))
    return np.linalg.norm(images[:, None] - images, axis=2)
""",
    "kernel_width": """
def kernel_width(K, y, alpha):
    n = range(len(y))
    length = sum(alpha[i] * alpha[j] * y[i] * y[j] * K[i, j] for i in n for j in n) ** 0.5
    return np.array([length, 2 / length])
""",
    "tube_for_two": """
beta = sp.symbols("beta")
dual = 2 * (a - epsilon) * beta - (1 - k) * beta**2
(best,) = sp.solve(dual.diff(beta), beta)
tube_for_two = {"beta": best, "objective": dual.subs(beta, best)}
""",
    "five_places": "(np.array([-10, 10, 0, 1, -1]), np.array([6, -6, 0.3, 20, -9]))",
    "tube_violations": """
def tube_violations(K, y, beta, b, C, epsilon):
    found = []
    for r, each in zip(y - K @ beta - b, beta):
        beyond = np.sign(each) * r - epsilon
        if each == 0:
            found.append(max(0, abs(r) - epsilon))
        else:
            found.append(max(0, -beyond) if abs(each) == C else abs(beyond))
    return found
""",
}

WRONG = {
    "tube_loss": [
        ("total", "lambda y, f, e: solution(y, f, e).sum()"),
        ("one-sided", "lambda y, f, e: np.maximum(0, y - f - e)"),
        ("from-the-centre", "lambda y, f, e: np.where(abs(y - f) > e, abs(y - f), 0)"),
        ("negative", "lambda y, f, e: abs(y - f) - e"),
    ],
    "image_distances": [
        ("squared", "lambda K: solution(K) ** 2"),
        ("one-diagonal", "lambda K: np.sqrt(np.maximum(0, np.diag(K) + np.diag(K) - 2 * K))"),
        ("unit-length", "lambda K: np.sqrt(np.maximum(0, 2 - 2 * K))"),
        (
            "rounding",
            """
def image_distances(K):
    with np.errstate(invalid="ignore"):
        return np.sqrt(np.diag(K)[:, None] + np.diag(K) - 2 * K)
""",
        ),
    ],
    "kernel_width": [
        ("squared", "lambda K, y, alpha: (solution(K, y, alpha)[0] ** 2, 1)"),
        ("no-labels", "lambda K, y, alpha: solution(K, y * y, alpha)"),
        ("hard-margin-only", "lambda K, y, alpha: (alpha.sum() ** 0.5, 2 / alpha.sum() ** 0.5)"),
        ("swapped", "lambda K, y, alpha: solution(K, y, alpha)[::-1]"),
        ("half-width", "lambda K, y, alpha: np.array(solution(K, y, alpha)) / [1, 2]"),
    ],
    "tube_for_two": [
        ("no-tube", "{**solution, 'beta': a / (1 - k)}"),
        ("cross-term", "{**solution, 'beta': (a - epsilon) / (1 + k)}"),
        ("no-half", "{**solution, 'objective': 2 * solution['objective']}"),
    ],
    "five_places": [
        ("edges", "([0, 1, 2], [0, 0.5, 0])"),
        ("none-outside", "([0, 4, 2], [0, 4, 2])"),
        ("too-large", "([0, 400, 2], [0, 4, 2])"),
        ("shape", "([0, 4, 2], [0, 4])"),
    ],
    "tube_violations": [
        ("threshold-for-intercept", "lambda K, y, beta, b, C, e: solution(K, y, beta, -b, C, e)"),
        ("edges-swapped", "lambda K, y, beta, b, C, e: solution(-K, y, -beta, b, C, e)"),
        ("loss-for-violation", "lambda K, y, beta, b, C, e: tube_loss(y, K @ beta + b, e)"),
        ("signed", RIGHT["tube_violations"].replace("abs(beyond)", "np.sign(each) * beyond")),
        ("no-bound", "lambda K, y, beta, b, C, e: solution(K, y, beta, b, np.inf, e)"),
        (
            "either-edge",
            """
def tube_violations(K, y, beta, b, C, epsilon):
    out = []
    for r, c in zip(y - (K @ beta + b), beta):
        if c == C:
            out.append(max(0, epsilon - r))
        elif c == -C:
            out.append(max(0, r + epsilon))
        elif c == 0:
            out.append(max(0, abs(r) - epsilon))
        else:
            out.append(abs(abs(r) - epsilon))
    return out
""",
        ),
    ],
}
