_COUNTS = """
import itertools
def kmer_counts(text, k, alphabet):
    words = map("".join, itertools.product(alphabet, repeat=k))
    return [{} for word in words]
"""

_GRAM = """
def spectrum_gram(A, B, k, normalise):
    def words(x):
        return [x[i : i + k] for i in range(len(x) - k + 1)]
    def K(a, b):
        return {}
    def cosine(a, b):
        return {}
    return [[(cosine if normalise else K)(a, b) for b in B] for a in A]
"""
_PAIRS = "sum(u == v for u in words(a) for v in words(b))"
_COSINE = "K(a, b) and K(a, b) / np.sqrt(K(a, a) * K(b, b))"

_EVERY = """
def every_length(s, t, decay):
    E = np.zeros((len(s), len(t)))
    for i, j in np.ndindex(E.shape):
        if s[i] == t[j]:
            rows, columns = decay ** (i - np.arange(i)), decay ** (j - np.arange(j))
            E[i, j] = {}
    return E.sum()
"""

_WINDOWS = """
def window_gram(A, B, k, width):
    return sum(
        spectrum_gram([x[i : i + width] for x in A], [x[i : i + width] for x in B], k, {})
        for i in range(0, 60, width)
    ) * width / 60
"""

RIGHT = {
    "kmer_counts": _COUNTS.format("sum(text.startswith(word, i) for i in range(len(text)))"),
    "spectrum_gram": _GRAM.format(_PAIRS, _COSINE),
    "spectrum_twins": "np.array(['GTACGTCCGT', 'ACGTCCGTAC'])",
    "gapped_formulas": """
d, span = delta, sp.Symbol("span", integer=True)
gapped_formulas = {
    "short": (d**2 + d**4) * d**3 + d**3 * (d**2 + d**4) + d**2 * d**2 + d**2 * d**2,
    "run": d**2 * sp.Sum(d**span, (span, 2, m + 1)),
}
""",
    "every_length": _EVERY.format("decay**2 + rows @ E[:i, :j] @ columns"),
    "window_gram": _WINDOWS.format(True),
}

WRONG = {
    "kmer_counts": [
        ("no-overlaps", _COUNTS.format("text.count(word)")),
        ("misses-last", "lambda text, k, alphabet: solution(text[:-1], k, alphabet)"),
        ("presence", _COUNTS.format("int(word in text)")),
        ("shortcut", _COUNTS.format("ll.kernels.strings.spectrum(text, k)[word]")),
    ],
    "spectrum_gram": [
        ("presence", _GRAM.format("len(set(words(a)) & set(words(b)))", _COSINE)),
        (
            "smaller-count",
            _GRAM.format(
                "sum(min(words(a).count(u), words(b).count(u)) for u in set(words(a)))", _COSINE
            ),
        ),
        ("misses-last", _GRAM.replace("- k + 1", "- k").format(_PAIRS, _COSINE)),
        ("transposed", "lambda A, B, k, normalise: solution(B, A, k, normalise)"),
        ("no-root", _GRAM.format(_PAIRS, "K(a, b) / (K(a, a) * K(b, b))")),
        ("not-normalised", _GRAM.format(_PAIRS, "K(a, b)")),
        ("not-finite", _GRAM.format(_PAIRS, f"({_COSINE}) if words(a) else np.nan")),
        ("shortcut", "lambda A, B, k, normalise: ll.kernels.Spectrum(k)(A, B)"),
    ],
    "spectrum_twins": [
        ("same-string", "('AAAAGTAAAA', 'AAAAGTAAAA')"),
        ("different-spectra", "('AAAAGTAAAA', 'AGTAAAAAAA')"),
        ("middle", "('AAACAAAAAA', 'AAAACAAAAA')"),
        ("shape", "('AAGTAA', 'GTAAGT')"),
    ],
    "gapped_formulas": [
        ("gaps-only", "{**solution, 'short': solution['short'] / delta**4}"),
        ("span-short", "{**solution, 'run': solution['run'] / delta**2}"),
        (
            "m-out-by-one",
            """
gapped_formulas = {
    "short": 2 * delta**4 + 2 * delta**5 + 2 * delta**7,
    "run": delta**4 * (1 - delta ** (m + 1)) / (1 - delta),
}
""",
        ),
        (
            "one-term",
            """
gapped_formulas = {
    "short": 2 * delta**4 + 2 * delta**5 + delta**7,
    "run": delta**4 * (1 - delta**m) / (1 - delta),
}
""",
        ),
    ],
    "every_length": [
        ("empty-word", "lambda s, t, decay: solution(s, t, decay) + 1"),
        ("first-letter", _EVERY.format("decay + rows @ E[:i, :j] @ columns")),
        ("last-cell", RIGHT["every_length"].replace("E.sum()", "E[-1, -1]")),
        ("no-gaps", _EVERY.format("decay**2 * (1 + (E[i - 1, j - 1] if i and j else 0))")),
        ("gaps-only", _EVERY.format("1 + rows @ E[:i, :j] @ columns / decay**2")),
        (
            "letter-reused",
            """
def every_length(s, t, decay):
    ends = {}
    for i in range(len(s)):
        for j in range(len(t)):
            if s[i] == t[j]:
                ends[i, j] = decay**2 + sum(
                    v * decay ** (i - p + j - q) for (p, q), v in ends.items() if p <= i and q <= j
                )
    return sum(ends.values())
""",
        ),
    ],
    "window_gram": [
        ("sum-for-mean", "lambda A, B, k, width: solution(A, B, k, width) * 60 / width"),
        ("not-normalised", _WINDOWS.format(False)),
        ("no-windows", "lambda A, B, k, width: spectrum_gram(A, B, k, True)"),
        (
            "misses-last",
            """
def window_gram(A, B, k, width):
    starts = range(0, max(60 - width, 1), width)
    return np.mean(
        [
            spectrum_gram([s[i : i + width] for s in A], [s[i : i + width] for s in B], k, True)
            for i in starts
        ],
        axis=0,
    )
""",
        ),
    ],
}
