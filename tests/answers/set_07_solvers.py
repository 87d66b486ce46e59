RIGHT = {
    "clipping_bounds": """
def clipping_bounds(a, b, y_a, y_b, C):
    shifts = np.sort([y_a * y_b * a, y_a * y_b * (a - C)])
    return list(np.clip(b + shifts, 0, C))
""",
    "two_examples": """
x = sp.Symbol("x")
dual = 2 * x - (x * r) ** 2 / 2
two_examples = {"alpha": sp.solve(dual.diff(x), x), "clipped_value": dual.subs(x, C)}
""",
    "pair_update": """
def pair_update(K, y, alpha, C, i, j):
    beta, g = alpha * y, y - K @ (alpha * y)
    if g[i] < g[j]:
        i, j = j, i
    room = min(max(C * y[i], 0) - beta[i], beta[j] - min(C * y[j], 0))
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    beta[[i, j]] += np.array([1, -1]) * (min((g[i] - g[j]) / eta, room) if eta else room)
    return list(beta * y)
""",
    "steepest_pair": """
def steepest_pair(K, y, alpha, C):
    g, n = y - K @ (alpha * y), range(len(y))
    rising = [i for i in n if alpha[i] != (C if y[i] > 0 else 0)]
    falling = [j for j in n if alpha[j] != (0 if y[j] > 0 else C)]
    return max((g[i] - g[j], i, j) for i in rising for j in falling)[1:]
""",
    "change_of_units": "(np.array([[1, -5], [-1, 5], [-2, 9]]), [-1, 1, 1], np.array([0.5, 4]))",
    # Pairs in a random order, with no rule for choosing them at all.
    "smo": """
def smo(K, y, C):
    alpha, rng = np.zeros(len(y)), np.random.default_rng(0)
    while True:
        g, beta = y - K @ (alpha * y), alpha * y
        rising = np.flatnonzero(beta < np.maximum(C * y, 0) - 1e-9)
        falling = np.flatnonzero(beta > np.minimum(C * y, 0) + 1e-9)
        pairs = np.argwhere(g[rising, None] - g[falling] > 1e-3)
        if len(pairs) == 0:
            return alpha
        a, b = pairs[rng.integers(len(pairs))]
        alpha = pair_update(K, y, alpha, C, rising[a], falling[b])
""",
    "diagnose": """
def diagnose(A, y, B, C):
    A, B = ((M - A.mean(0)) / A.std(0, ddof=1) for M in (A, B))
    beta = smo(A @ A.T, y, C) * y
    k = np.argmin(abs(abs(beta) - C / 2))
    return list(np.sign((B - A[k]) @ A.T @ beta + y[k]))
""",
}

_UNCLIPPED = """
def pair_update(K, y, alpha, C, i, j):
    g, new = y - K @ (alpha * y), alpha.copy()
    step = (g[i] - g[j]) / (K[i, i] + K[j, j] - 2 * K[i, j])
    new[j] -= y[j] * step
    new[i] += {}
    return {}
"""

WRONG = {
    "clipping_bounds": [
        ("own-box-only", "lambda a, b, y_a, y_b, C: (0, C)"),
        ("labels-swapped", "lambda a, b, y_a, y_b, C: solution(a, b, y_a, -y_b, C)"),
        ("wrong-variable", "lambda a, b, y_a, y_b, C: solution(b, a, y_a, y_b, C)"),
    ],
    "two_examples": [
        ("one-multiplier", "{**solution, 'alpha': 1 / r**2}"),
        ("unclipped", "{**solution, 'clipped_value': 2 / r**2}"),
    ],
    "pair_update": [
        ("one-variable", _UNCLIPPED.format("0", "new")),
        ("unclipped", _UNCLIPPED.format("y[i] * step", "new")),
        (
            "curvature",
            """
def pair_update(K, y, alpha, C, i, j):
    E = K @ (alpha * y) - y
    eta = max(K[i, i] + K[j, j] - K[i, j], 1e-12)
    L, H = clipping_bounds(alpha[i], alpha[j], y[i], y[j], C)
    new = np.array(alpha, dtype=float)
    new[j] = min(H, max(L, alpha[j] + y[j] * (E[i] - E[j]) / eta))
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])
    return new
""",
        ),
        (
            "step-without-label",
            """
def pair_update(K, y, alpha, C, i, j):
    E = K @ (alpha * y) - y
    eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
    L, H = clipping_bounds(alpha[i], alpha[j], y[i], y[j], C)
    new = np.array(alpha, dtype=float)
    new[j] = min(H, max(L, alpha[j] + (E[i] - E[j]) / eta))
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])
    return new
""",
        ),
    ],
    "steepest_pair": [
        ("swapped", "lambda *state: solution(*state)[::-1]"),
        ("no-room", "lambda K, y, a, C: ((g := y - K @ (a * y)).argmax(), g.argmin())"),
        ("not-steepest", "lambda K, y, a, C: solution(0 * K, y, a, C)"),
    ],
    "change_of_units": [
        ("no-change", "([[0, 0], [1, 1]], [-1, 1], [2, 2])"),
        ("not-separable", "([[0, 0], [0, 0]], [-1, 1], [2, 2])"),
        (
            "reversed",
            """
change_of_units = (((1, 1), (-1, -1)), (1, -1), (1, -2))
""",
        ),
    ],
    "smo": [
        ("signed", "lambda K, y, C: y * solution(K, y, C)"),
        ("stops-early", "lambda K, y, C: pair_update(K, y, 0 * y, C, len(y) - 1, 0)"),
        ("shortcut", "lambda K, y, C: ll.svc(np.linalg.eigh(K)[1], y, C).alpha"),
    ],
    "diagnose": [
        ("sign", "lambda *given: -solution(*given)"),
        (
            "no-threshold",
            """
def diagnose(A, y, B, C):
    Z = ll.standardise(A)
    return np.sign(ll.standardise(B, like=A) @ Z.T @ (y * smo(Z @ Z.T, y, C)))
""",
        ),
        (
            "own-scaling",
            "lambda A, y, B, C: solution(ll.standardise(A), y, ll.standardise(B), C)",
        ),
    ],
}
