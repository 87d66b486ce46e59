"""The optimum of tiny problems, in 250 digits. It shares no code or method with the library."""

from itertools import combinations, product

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 250
TRACE = mp.mpf(10) ** -140  # Added to a diagonal, so that no system is singular.
HUGE = mp.mpf(10) ** 60  # The C of a hard margin.

exact = np.vectorize(lambda value: mp.mpf(float(value)), otypes=[object])
exp = np.vectorize(mp.exp, otypes=[object])


def solve(A, right):
    rows = np.column_stack([A, right]) * mp.one
    for k in range(len(rows)):
        pivot = k + np.argmax(np.abs(rows[k:, k]))
        rows[[k, pivot]] = rows[[pivot, k]]
        rows[k, k:] = rows[k, k:] / rows[k, k]
        others = np.arange(len(rows)) != k
        rows[others, k:] -= np.outer(rows[others, k], rows[k, k:])
    return rows[:, -1]


def identity(n):
    return np.eye(n, dtype=int).astype(object)


def with_intercept(A, column, right, total=0):
    """Solve Ax + b·column = right, with Σx = total."""
    system = np.vstack([np.column_stack([A, column]), [*[1] * len(A), 0]])
    solution = solve(system, np.append(right, total))
    return solution[:-1], solution[-1]


def positive_part(values):
    return sum(max(value, 0) for value in values)


def squares(K, y, lam, intercept):
    """The least ‖y − h − b‖² + lam‖h‖²."""
    lam = lam or TRACE
    system = K + identity(len(y)) * lam
    alpha = with_intercept(system, [1] * len(y), y)[0] if intercept else solve(system, y)
    return lam * (alpha @ y)


def lasso(X, y, lam, intercept):
    """Try every pattern of signs."""
    if intercept:
        X, y = X - X.sum(axis=0) / len(y), y - y.sum() / len(y)
    best = y @ y
    for signs in map(np.array, product([-1, 0, 1], repeat=X.shape[1])):
        if signs.any():
            A = X[:, signs != 0]
            w = solve(A.T @ A + identity(A.shape[1]) * TRACE, y @ A - signs[signs != 0] * lam / 2)
            e = y - A @ w
            best = min(best, e @ e + lam * np.abs(w).sum())
    return best


def box_dual(K, p, low, high):
    """The greatest p·β − ½βᵀKβ with Σβ = 0 and low ≤ β ≤ high, by an active-set method."""
    K = K + identity(len(p)) * TRACE
    beta = p * 0

    def move(direction, most):
        """Whether a bound stopped it."""
        moving = np.flatnonzero(direction)
        ends = np.where(direction > 0, high, low)
        rooms = (ends - beta)[moving] / direction[moving]
        step = min([most, *rooms])
        beta[:] = beta + direction * step
        landed = moving[rooms <= step * (1 + TRACE)]
        beta[landed] = ends[landed]
        return len(landed) > 0

    for _ in range(500):
        g = p - K @ beta
        i = max(np.flatnonzero(beta < high), key=g.__getitem__)
        j = min(np.flatnonzero(beta > low), key=g.__getitem__)
        if g[i] - g[j] < 1e-70:
            return beta @ (p + g) / 2
        pair = identity(len(p))[i] - identity(len(p))[j]
        move(pair, (g[i] - g[j]) / (pair @ K @ pair))
        while len(free := np.flatnonzero((beta > low) & (beta < high))) > 1:
            direction = p * 0
            slopes = (p - K @ beta)[free]
            direction[free] = with_intercept(K[np.ix_(free, free)], [1] * len(free), slopes)[0]
            if not move(direction, 1):
                break
    raise AssertionError("the judge did not finish")


def svc(K, y, C):
    return box_dual(K, y, np.minimum(y * C, 0), np.maximum(y * C, 0))


def svr(K, y, C, epsilon):
    caps, zeros = y * 0 + C, y * 0
    p = np.append(y - epsilon, y + epsilon)
    return box_dual(np.tile(K, (2, 2)), p, np.append(zeros, -caps), np.append(caps, zeros))


def log_loss(margins):
    return sum(mp.log1p(mp.exp(-m)) if m > 0 else mp.log1p(mp.exp(m)) - m for m in margins)


def logistic(K, y, lam, intercept):
    """Newton's method, with steps that are halved or doubled while that helps."""

    def objective(z):
        h = K @ z[:-1]
        return log_loss(y * (h + z[-1])) + lam / 2 * (z[:-1] @ h)

    z = np.append(y * 0, mp.zero)
    now = objective(z)
    for _ in range(1000):
        wrong = 1 / (1 + exp(y * (K @ z[:-1] + z[-1])))
        weights = wrong * (1 - wrong)
        system = weights[:, None] * K + identity(len(y)) * lam
        misfit = y * wrong - z[:-1] * lam
        if intercept:
            step = np.append(*with_intercept(system, weights, misfit))
        else:
            step = np.append(solve(system, misfit), 0)
        value = objective(z + step)
        if abs(now - value) < 1e-40 * now:
            return value
        while value > now:
            step = step / 2
            value = objective(z + step)
        while (further := objective(z + 2 * step)) < value:
            step, value = 2 * step, further
        z, now = z + step, value
    raise AssertionError("the judge did not finish")


def quadratic(P, q, G, h):
    """Try every set of active constraints. It is infinite if no point is feasible."""
    best = mp.inf
    for size in range(len(q) + 1):
        for active in map(list, combinations(range(len(h)), size)):
            A = G[active]
            system = np.block([[P + identity(len(q)) * TRACE, A.T], [A, identity(size) * -TRACE]])
            z = solve(system, np.append(-q, h[active]))[: len(q)]
            if np.all(G @ z - h < 1e-60):
                best = min(best, z @ P @ z / 2 + q @ z)
    return best


def gaussian(X, sigma):
    return exp(-((X[:, None] - X) ** 2).sum(axis=2) / (2 * mp.mpf(sigma) ** 2))


def normalised(K):
    roots = np.array([mp.sqrt(value) or mp.inf for value in K.diagonal()])
    return K / np.outer(roots, roots)


def subsequences(words, k, decay, gaps=True):
    """List every subsequence of k letters, each weighted by its span."""
    features = [{} for _ in words]
    for word, weights in zip(words, features, strict=True):
        for places in combinations(range(len(word)), k):
            if (span := places[-1] - places[0] + 1) == k or gaps:
                key = "".join(word[place] for place in places)
                weights[key] = weights.get(key, 0) + mp.mpf(decay) ** span
    return np.array(
        [[mp.fsum(a[key] * b.get(key, 0) for key in a) for b in features] for a in features]
    )


def fragments(trees, decay):
    """Collins and Duffy's recursion."""

    def inner(tree):
        return [] if isinstance(tree, str) else [tree, *(t for c in tree[1:] for t in inner(c))]

    def shared(s, t):
        if isinstance(s, str) or isinstance(t, str):
            return 0
        if [part[0] for part in s] != [part[0] for part in t]:  # Every label is one letter.
            return 0
        return decay * mp.fprod(1 + shared(a, b) for a, b in zip(s[1:], t[1:], strict=True))

    return np.array(
        [[mp.fsum(shared(*p) for p in product(inner(s), inner(t))) for t in trees] for s in trees]
    )
