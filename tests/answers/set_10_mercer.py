RIGHT = {
    "is_gram": """
def is_gram(K):
    K = K / (np.abs(K).max() or 1)
    try:
        np.linalg.cholesky(K + 1e-9 * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return np.allclose(K, K.T)
""",
    "impostors": """
x = np.linspace(1, 2, 6)
z = np.linalg.eigh(np.exp(-((x[:, None] - x) ** 4)))[1][:, 0]
impostors = {"maximum": ([1e-9, 5e-9], [3e-8, -1e-8]), "flat_top": (x, z)}
""",
    "friend_of_a_friend": """
K, z = sp.Matrix([[1, s, r], [s, 1, s], [r, s, 1]]), sp.Matrix([1, -u, 1])
friend_of_a_friend = {"form": z.T * K * z, "least_r": sp.solve(sp.cancel(K.det() / (1 - r)), r)}
""",
    "gram_features": """
def gram_features(K):
    rest, columns = K.copy(), []
    while rest.diagonal().max() > 1e-9 * K.max():
        i = rest.diagonal().argmax()
        columns.append(rest[i] / rest[i, i] ** 0.5)
        rest -= np.outer(columns[-1], columns[-1])
    return np.transpose(columns)
""",
    "product_features": "lambda A, B: [-np.kron(b, a) for a, b in zip(A, B)]",
    "mend_similarity": """
def mend_similarity(X, radius):
    K = np.array([[max(0, 1 - (a - b) @ (a - b) / radius**2) for a in X] for b in X])
    values, vectors = np.linalg.eigh(K)
    m = sum(is_gram(K[:k, :k]) for k in range(1, len(X) + 1)) + 1
    return m, vectors * np.sqrt(values - values[0])
""",
}

_TEST = "lambda K: np.allclose(K, K.T, atol=0) and np.linalg.eigvalsh(K)[0] >= {}"
_FEATURES = """
def gram_features(K):
    values, vectors = np.linalg.eigh(K)
    return {}
"""
_MENDED = """
def mend_similarity(X, radius):
    K = np.maximum(0, 1 - np.sum((X[:, None] - X) ** 2, axis=2) / radius**2)
    return solution(X, radius)[0], gram_features({})
"""

WRONG = {
    "is_gram": [
        ("entries", "lambda K: np.all(K >= 0)"),
        ("symmetry", "lambda K: np.linalg.eigvalsh(K)[0] >= 0"),
        ("determinant", "lambda K: np.allclose(K, K.T) and np.linalg.det(K) >= 0"),
        ("strict", "lambda K: solution(K) and np.linalg.eigvalsh(K)[0] > -1e-9 * abs(K).max()"),
        ("exact-symmetry", "lambda K: np.array_equal(K, K.T) and solution(K)"),
        ("no-tolerance", _TEST.format("0")),
        ("fixed-tolerance", _TEST.format("-1e-10")),
        ("loose-tolerance", _TEST.format("-1e-3 * np.abs(K).max()")),
        ("fixed-symmetry", "lambda K: np.allclose(K, K.T) and solution(K + K.T)"),
        ("shortcut", "lambda K: ll.kernels.mercer_test(K).passed"),
    ],
    "impostors": [
        ("weights", "{**solution, 'maximum': ([1, 2], [1, 1])}"),
        ("weights", "{**solution, 'maximum': ([1, 2], [0, 0])}"),
        ("not-positive", "{**solution, 'maximum': ([-1], [1])}"),
        ("examples", "{**solution, 'flat_top': ([1, 2, 3], [1, -1, 1])}"),
        (
            "row-for-column",
            """
x = np.linspace(0.5, 2.5, 5)
z = np.linalg.eigh(np.exp(-(np.subtract.outer(x, x) ** 4)))[1][0]
impostors = {"maximum": ([1, 2], [1, -1]), "flat_top": (x, z)}
""",
        ),
    ],
    "friend_of_a_friend": [
        ("counted-once", "{**solution, 'form': 2 + u**2 - 2 * s * u + r}"),
        ("middle-sign", "{**solution, 'form': 2 + u**2 + 4 * s * u + 2 * r}"),
        ("one-witness", "{**solution, 'least_r': (4 * s - 3) / 2}"),
    ],
    "gram_features": [
        ("no-root", _FEATURES.format("vectors * values")),
        ("transposed", "lambda K: np.linalg.cholesky(K).T"),
        ("not-finite", _FEATURES.format("vectors * np.where(values < 0, np.nan, values) ** 0.5")),
        ("complex", "lambda K: solution(K) * (1 + 1e-9j)"),
        ("too-many", _FEATURES.format("vectors * np.abs(values) ** 0.5")),
        ("fixed-tolerance", _FEATURES.format("(vectors * abs(values) ** 0.5)[:, values > 1e-9]")),
        ("shortcut", "lambda K: ll.kernels.features_from_gram(K)"),
        (
            "row-for-column",
            """
def gram_features(K):
    U, S, Vt = np.linalg.svd(K)
    r = int(np.sum(S > 1e-9 * S[0]))
    return Vt[:, :r] @ np.diag(np.sqrt(S[:r]))
""",
        ),
    ],
    "product_features": [
        ("sum", "lambda A, B: np.hstack([A, B])"),
        ("matching-only", "lambda A, B: A * B"),
        ("shape", "lambda A, B: np.kron(A, B)"),
        ("depends-on-sample", "lambda A, B: gram_features((A @ A.T) * (B @ B.T))"),
    ],
    "mend_similarity": [
        ("last-pass", "lambda X, radius: (solution(X, radius)[0] - 1, solution(X, radius)[1])"),
        ("not-a-shift", _MENDED.format("K")),
        ("too-much", _MENDED.format("K + len(K) * np.eye(len(K))")),
    ],
}
