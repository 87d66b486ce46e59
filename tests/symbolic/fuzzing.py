"""Generated steps, on which the proof and the witness must never disagree.

For a longer run than the tests make: python -m tests.symbolic.fuzzing STEPS
"""

import collections
import random
import re
import sys

from linlab.symbolic import DerivationError
from linlab.symbolic.errors import FormulaError
from linlab.symbolic.proof import proves
from linlab.symbolic.witness import examine
from tests.symbolic.trial import claim_of, one_step

# S, V and Q stand for a scalar, a vector and a square matrix. A digit makes two of them the same.
LEAVES = {
    "S": [
        "a",
        "b",
        "x",
        "p",
        "s",
        "a",
        "x",
        "0",
        "1",
        "2",
        "0.5",
        "-1",
        "n",
        "z[i]",
        "y[k]",
        "z[k]",
        "G[i,k]",
        "K[k,i]",
        "J[i,k]",
        "h",
        "u[l]",
    ],
    "V": ["w", "v", "w", "X[i]", "X[k]"],
    "Q": ["A", "B", "I", "A.T", "(X.T@X)"],
}
BRANCHES = {
    "S": [
        *("S + S", "S - S", "S * S", "S / S", "-S", "S**2", "S**3", "S**-1", "S**0.5", "p**S"),
        *("abs(S)", "sqrt(S)", "exp(S)", "log(S)", "max(S, S)", "min(S, 0)", "E(S)", "V @ V"),
        *("norm(V)", "norm1(V)", "sum(S for i in n)", "sum(z[k] * S for k in n)", "diff(S, a)"),
        *("diff(S, s)", "diff(S, z[k])", "1 + S**2", "log(1 + exp(S))"),
    ],
    "V": ["V + V", "S * V", "Q @ V", "V @ Q", "grad(S, w)", "sum(S * X[i] for i in n)"],
    "Q": ["Q @ Q", "Q + Q", "Q.T", "S * Q", "inv(Q)", "diag(V)", "X.T @ X + S * I"],
}
# Laws, laws that hold only on some domain, and common mistakes.
LAWS = """
S1 * (S2 + S3) ~ S1 * S2 + S3 * S1 | (S1 + S2)**2 ~ S1**2 + 2 * S1 * S2 + S2**2 | S1 ~ S2
S1 / S1 ~ 1 | sqrt(S1**2) ~ S1 | sqrt(S1**2) ~ abs(S1) | sqrt(S1)**2 ~ S1 | abs(S1) ~ S1
abs(S1) ~ -S1 | sqrt(S1 * S2) ~ sqrt(S1) * sqrt(S2) | log(S1 * S2) ~ log(S1) + log(S2)
log(S1**2) ~ 2 * log(S1) | log(S1**2) ~ 2 * log(abs(S1)) | exp(log(S1)) ~ S1 | log(exp(S1)) ~ S1
exp(S1 + S2) ~ exp(S1) * exp(S2) | (S1**2)**S2 ~ S1**(2 * S2) | max(S1, S2) ~ S1 | S1 ~ 0
max(S1, S2) + min(S1, S2) ~ S1 + S2 | S1 * max(S2, 0) ~ max(S1 * S2, 0) | 0 * S1 ~ 0
sum(S1 * S2 for i in n) ~ S1 * sum(S2 for i in n) | sum(S1 for i in n) ~ sum(S1 for k in n)
sum(S1 + S2 for i in n) ~ sum(S1 for i in n) + sum(S2 for i in n) | E(S1 * S2) ~ S1 * E(S2)
E(S1 + S2) ~ E(S1) + E(S2) | diff(S1, a) ~ 0 | diff(E(S1), a) ~ E(diff(S1, a)) | E(S1) ~ S1
diff(S1 * S2, a) ~ S1 * diff(S2, a) + S2 * diff(S1, a) | diff(abs(S1), s) ~ diff(S1, s)
diff(sum(S1 for i in n), z[k]) ~ sum(diff(S1, z[k]) for i in n) | grad(V1 @ w, w) ~ V1
norm(S1 * V1) ~ S1 * norm(V1) | norm(V1 + V2)**2 ~ V1 @ V1 + 2 * V1 @ V2 + V2 @ V2
V1 @ Q1 @ V2 ~ V2 @ Q1 @ V1 | (Q1 @ Q2).T ~ Q2.T @ Q1.T | Q1 @ Q2 ~ Q2 @ Q1 | inv(Q1).T ~ inv(Q1)
inv(Q1 @ Q2) ~ inv(Q2) @ inv(Q1) | inv(Q1) @ Q2 @ Q1 ~ Q2 | inv(Q1) @ (Q1 @ V1) ~ V1
V1 @ inv(Q1) @ Q1 ~ V1 | inv(S1 * Q1) ~ inv(Q1) / S1 | inv(Q1 + Q2) ~ inv(Q1) + inv(Q2)
S1 == S2 ~ S3 * S1 == S3 * S2 | S1 <= S2 ~ S3 * S1 <= S3 * S2 | S1 < S2 ~ S1 / S3 > S2 / S3
S1 + S2 >= S3 ~ S3 - S2 <= S1 | Q1 @ V1 == V2 ~ V1 == inv(Q1) @ V2 | V1 <= V2 ~ S1 * V1 <= S1 * V2
S1 + S2 ~ S1 ~ S2 | S1 ~ 0 ~ S1 | S1 + S2 * S3 ~ S1 ~ S2 * S3 | S1 - S2 ~ 0 ~ S1 - S2
"""
ASSUMPTIONS = [
    *("a > 0", "a < 0", "x >= 0", "x >= 1", "b != 0", "a > b", "a * b > 0", "z[i] > 0", "y <= 0"),
    *("w != 0", "invertible(A)", "invertible(B)", "invertible(A @ B)", "h > 0", "z[i] >= y[k]"),
    *("a == b", "y[k]**2 == 1", "z[k] == 0", "w == v", "G[i, k] == z[i]", "E(h) == 0", "A == A.T"),
    *("w @ X[i] == y[i]", "norm(w) == 1", "a * x == 1", "a**2 == b", "w == X.T @ z", "z @ y == 0"),
]
TOKENS = "( ) [ ] , . + - * ** / @ == < != 0 1 99 0.5 a w A i n T if for in sum E inv not : = #"


def expression(kind, depth, rng):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(LEAVES[kind])
    form = rng.choice(BRANCHES[kind])
    return re.sub(r"\b[SVQ]\b", lambda hole: f"({expression(hole[0], depth - 1, rng)})", form)


def generated(rng):
    """The two lines of a step, and its options."""
    law = rng.choice(re.split(r"[|\n]", LAWS.strip()))
    depth = rng.choice([0, 1, 1, 2])
    for hole in dict.fromkeys(re.findall(r"[SVQ]\d", law)):
        law = law.replace(hole, f"({expression(hole[0], depth, rng)})")
    start, formula, *dropped = law.split("~")
    names = set(re.findall(r"\w+", law))
    relevant = [each for each in ASSUMPTIONS if names & set(re.findall(r"[abxzywhABG]\b", each))]
    assuming = tuple(rng.sample(relevant, min(len(relevant), rng.randrange(4))))
    return start, formula, {"assuming": assuming, "dropping": "".join(dropped)}


def verdicts(seed):
    """What the proof and the witness each say of one step, neither knowing of the other."""
    start, formula, options = generated(random.Random(seed))
    try:
        claim = claim_of(one_step(start, formula, **options))
        testimonies = [examine(claim, seed) for seed in (0, 1)]
    except FormulaError as error:
        return error.fault, "not tried"
    try:
        proof = "proved" if proves(claim) else "unproved"
    except FormulaError as error:
        proof = error.fault
    if any(testimony.counterexample for testimony in testimonies):
        return proof, "refuted"
    return proof, "agreed" if any(testimony.agreed for testimony in testimonies) else "not tried"


def garbled(seed):
    """The fault of a step with a few tokens changed. Any other exception is the checker's."""
    rng = random.Random(seed)
    start, formula, options = generated(rng)
    tokens = re.findall(r"[\w.]+|\*\*|[<>=]=|\S", formula)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(tokens) + 1)
        tokens[at : at + rng.randrange(2)] = rng.sample(TOKENS.split(), rng.randrange(2))
    try:
        one_step(start, " ".join(tokens), **options).present()
    except DerivationError as error:
        return error.fault
    return "accepted"


if __name__ == "__main__":
    for trial in (verdicts, garbled):
        print(collections.Counter(map(trial, range(int(sys.argv[1])))))
