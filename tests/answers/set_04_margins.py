RIGHT = {
    "functional_margins": "lambda X, y, w, t: [s * (sum(x * w) - t) for x, s in zip(X, y)]",
    "geometric_margins": "lambda X, y, w, t: y * ((X - t * w / (w @ w)) @ w) / np.sqrt(w @ w)",
    "canonical": "lambda X, y, w, t: [list(w / (m := min(abs(X @ w - t)))), t / m]",
    "perceptron": """
def perceptron(X, y, goal):
    counts = np.zeros(len(y))
    while True:
        w, t = (counts * y) @ X, -counts @ y
        margins = y * (X @ w - t)
        if margins.min() > goal:
            return w, t, counts
        counts[margins.argmin()] += 1
""",
    "corner_band": "{'w1': 2 / a, 'w2': 2 / b, 'width': (a**-2 + b**-2) ** -0.5}",
    "narrow_escape": "(np.array([2, 5, -0.5001]), np.array([-1, -1, 1]))",
    "primal_qp": """
def primal_qp(X, y):
    P, q, G, h = solution(X, y)
    factors = np.arange(1, len(y) + 1)
    return 2 * P, list(q), (G * factors[:, None])[::-1], (h * factors)[::-1]
""",
    "bottleneck": """
def bottleneck(X, y):
    def width(keep):
        return 2 / np.linalg.norm(ll.solve_qp(*primal_qp(X[keep], y[keep])).z[:-1])
    rows = np.arange(len(y))
    return width(rows), np.argmax([width(rows != i) for i in rows])
""",
}

_ONE_PASS = """
def perceptron(X, y, goal):
    w, t, counts = np.zeros(X.shape[1]), 0, np.zeros(len(y))
    for i in range(len(y)):
        if y[i] * (X[i] @ w - t) <= goal:
            w, t, counts[i] = w + y[i] * X[i], t - y[i], 1
    return w, t, counts
"""
_ENDLESS = """
def perceptron(X, y, goal):
    w, t, counts = np.zeros(X.shape[1]), 0, np.zeros(len(y))
    while len(wrong := np.flatnonzero(y * (X @ w - t) <= goal)):
        i = wrong[0]
        w, t, counts[i] = w + y[i] * X[i], t - y[i], counts[i] + 1
    return w, t, counts
"""
_ALTERED = """
def primal_qp(X, y):
    P, q, G, h = solution(X, y)
    return {}
"""
_FARTHEST = """
def bottleneck(X, y):
    z = ll.solve_qp(*primal_qp(X, y)).z
    return solution(X, y)[0], np.argmax(y * (X @ z[:-1] - z[-1]))
"""
_WHOLE_Z = "lambda X, y: (2 / np.linalg.norm(ll.solve_qp(*primal_qp(X, y)).z), 0)"

WRONG = {
    "functional_margins": [
        ("scores", "lambda X, y, w, t: X @ w - t"),
        ("adds-threshold", "lambda X, y, w, t: y * (X @ w + t)"),
        ("brackets", "lambda X, y, w, t: y * (X @ w) - t"),
        ("unsigned", "lambda X, y, w, t: abs(X @ w - t)"),
        ("shortcut", "lambda *given: ll.functional_margins(*given)"),
    ],
    "geometric_margins": [
        ("functional", "functional_margins"),
        ("brackets", "lambda X, y, w, t: (y * (X @ w) - t) / np.linalg.norm(w)"),
        ("squared-norm", "lambda X, y, w, t: y * (X @ w - t) / (w @ w)"),
        ("threshold-in-norm", "lambda X, y, w, t: y * (X @ w - t) / np.sqrt(w @ w + t * t)"),
        ("unsigned", "lambda *given: abs(solution(*given))"),
    ],
    "canonical": [
        (
            "geometric-for-functional",
            "lambda X, y, w, t: [v * np.linalg.norm(w) for v in solution(X, y, w, t)]",
        ),
        ("threshold-unscaled", "lambda X, y, w, t: (solution(X, y, w, t)[0], t)"),
        ("unit-length", "lambda X, y, w, t: (w / np.linalg.norm(w), t / np.linalg.norm(w))"),
    ],
    "perceptron": [
        ("not-separated", _ONE_PASS),
        ("threshold-sign", _ENDLESS.replace("t - y[i]", "t + y[i]")),
        ("never-starts", _ENDLESS.replace("<= goal", "< goal")),
        ("counts", "lambda *given: (*solution(*given)[:2], solution(*given)[2] > 0)"),
        ("ignores-goal", "lambda X, y, goal: solution(X, y, 0)"),
        ("shortcut", "lambda X, y, goal: ((f := ll.perceptron(X, y)).w, f.t, y * 0)"),
        (
            "ignores-goal",
            """
def perceptron(X, y, goal):
    w, t, counts = np.zeros(X.shape[1]), 0.0, [0] * len(y)
    while True:
        mu = y * (X @ w - t)
        i = int(np.argmin(mu))
        if mu[i] > 0:
            return w, t, counts
        w = w + y[i] * X[i]
        t -= y[i]
        counts[i] += 1
""",
        ),
    ],
    "corner_band": [
        ("no-threshold", "{**solution, 'w1': 1 / a, 'w2': 1 / b}"),
        ("half-width", "{**solution, 'width': solution['width'] / 2}"),
    ],
    "narrow_escape": [
        ("too-wide", "([1, -3], [1, -1])"),
        ("not-narrow-enough", "([1, -1.01], [1, -1])"),
        ("not-separable", "([0, 1, 2], [1, -1, 1])"),
        ("too-slow", "([100, 100.001], [1, -1])"),
        ("labels", "([1, -2], [1, 0])"),
    ],
    "primal_qp": [
        ("penalises-threshold", _ALTERED.format("np.eye(len(P)), q, G, h")),
        ("objective", _ALTERED.format("-P, q, G, h")),
        ("reversed", _ALTERED.format("P, q, -G, -h")),
        ("intercept-for-threshold", _ALTERED.format("P, q, np.c_[G[:, :-1], -y], h")),
        ("right-side", _ALTERED.format("P, q, G, -h")),
        ("zero-margin", _ALTERED.format("P, q, G, 0 * h")),
        ("shape", _ALTERED.format("P[:-1, :-1], q[:-1], G[:, :-1], h")),
    ],
    "bottleneck": [
        (
            "not-the-best",
            "lambda *a: (solution(*a)[0], np.argmax(ll.solve_qp(*primal_qp(*a)).multipliers))",
        ),
        ("half-width", "lambda X, y: (solution(X, y)[0] / 2, 0)"),
        ("threshold-in-norm", _WHOLE_Z),
        ("no-effect", _FARTHEST),
        ("shortcut", "lambda X, y: (ll.svc(X, y, C=np.inf).margin, 0)"),
        (
            "place-among-support",
            """
def bottleneck(X, y):
    def solve(X, y):
        z = ll.solve_qp(*primal_qp(X, y)).z
        return z, 2 / np.linalg.norm(z[:-1])

    z, width = solve(X, y)
    edge = np.where(y * (X @ z[:-1] - z[-1]) < 1.001)[0]
    widths = [solve(np.delete(X, i, 0), np.delete(y, i))[1] for i in edge]
    return width, np.argmax(widths)
""",
        ),
        (
            "after-removal",
            """
def bottleneck(X, y):
    def solve(X, y):
        z = ll.solve_qp(*primal_qp(X, y)).z
        return z, 2 / np.linalg.norm(z[:-1])

    z, width = solve(X, y)
    edge = np.where(y * (X @ z[:-1] - z[-1]) < 1.001)[0]
    widths = [solve(np.delete(X, i, 0), np.delete(y, i))[1] for i in edge]
    return max(widths), edge[np.argmax(widths)]
""",
        ),
    ],
}
