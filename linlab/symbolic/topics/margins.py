"""The perceptron's update, rescaling, and the geometry that leads to the margin 2/‖w‖."""

from linlab.symbolic import Derivation, Step, defined, scalar, vector

_CLASSIFIER = {"w": vector("d"), "t": scalar()}
_EXAMPLE = {
    **_CLASSIFIER,
    "x": vector("d"),
    "y": scalar(),
    "mu": defined("y * (dot(w, x) - t)", r"\mu"),
}
_HAS_A_DIRECTION = ("norm(w) != 0",)

update = Derivation(
    "An example's margin after its own update",
    _EXAMPLE,
    "y * (dot(w + y * x, x) - (t - y))",
    [
        Step("y * (dot(w, x) - t) + y**2 * (norm(x)**2 + 1)", "expand"),
        Step("mu + norm(x)**2 + 1", "$y^2 = 1$", using="y**2 == 1"),
    ],
)

rescaling = Derivation(
    "The margin after rescaling",
    {**_EXAMPLE, "c": scalar()},
    "y * (dot(c * w, x) - c * t)",
    [
        Step("c * y * (dot(w, x) - t)", "take out $c$"),
        Step("c * mu", "the definition of the margin"),
    ],
)

orthogonal = Derivation(
    "The weights are orthogonal to the boundary",
    {**_CLASSIFIER, "r1": vector("d", r"\mathbf{r}_1"), "r2": vector("d", r"\mathbf{r}_2")},
    "dot(w, r2) - t == dot(w, r1) - t",
    [
        Step("dot(w, r2) - dot(w, r1) == 0", "$t$ cancels"),
        Step("dot(w, r2 - r1) == 0", "the dot product is linear"),
    ],
)

orthogonal_in_the_plane = Derivation(
    "The second term of the dot product",
    {
        **{name: scalar(f"{name[0]}_{name[1]}") for name in ("w0", "w1", "x1", "x2")},
        "d": scalar(),
        "y1": defined("-(w0 * x1 + d) / w1", "y_1"),
        "y2": defined("-(w0 * x2 + d) / w1", "y_2"),
    },
    "w1 * (y2 - y1)",
    [
        Step("-w1 * ((w0 * x2 - w0 * x1) / w1)", "substitute; $d$ cancels"),
        Step("-w0 * (x2 - x1)", "cancel $w_1$"),
    ],
    assuming=("w1 != 0",),
)

distance = Derivation(
    "The score after a walk towards the boundary",
    {**_CLASSIFIER, "x": vector("d"), "s": scalar()},
    "dot(w, x - s * (w / norm(w))) - t",
    [
        Step("dot(w, x) - t - s * (dot(w, w) / norm(w))", "expand"),
        Step(
            "dot(w, x) - t - s * norm(w)",
            r"$\mathbf{w}\cdot\mathbf{w} = \lVert\mathbf{w}\rVert^2$",
        ),
    ],
    assuming=_HAS_A_DIRECTION,
)

width = Derivation(
    "The width of the margin",
    {**_CLASSIFIER, "xp": vector("d", r"\mathbf{x}_+"), "xm": vector("d", r"\mathbf{x}_-")},
    "dot(xp - xm, w / norm(w))",
    [
        Step("dot(w, xp) / norm(w) - dot(w, xm) / norm(w)", "the dot product is linear"),
        Step(
            "(t + 1) / norm(w) - (t - 1) / norm(w)",
            "each point is on its edge",
            using=("dot(w, xp) == t + 1", "dot(w, xm) == t - 1"),
        ),
        Step("2 / norm(w)", "$t$ cancels"),
    ],
    assuming=_HAS_A_DIRECTION,
)

midpoint = Derivation(
    "The average of two weight vectors",
    {"u": vector("d"), "v": vector("d")},
    "norm((u + v) / 2)**2",
    [
        Step("(norm(u)**2 + 2 * dot(u, v) + norm(v)**2) / 4", "expand"),
        Step("(norm(u)**2 + norm(v)**2) / 2 - norm(u - v)**2 / 4", "complete the square"),
    ],
)
