"""What the squared loss asks of a classifier."""

from linlab.symbolic import Derivation, Step, defined, scalar

loss_of_the_margin = Derivation(
    "The squared loss depends only on the margin",
    {"y": scalar(), "f": scalar(), "mu": defined("y * f", r"\mu")},
    "(y - f)**2",
    [
        Step("y**2 * (y - f)**2", "multiply by $y^2$, which is 1", using="y**2 == 1"),
        Step("(y**2 - y * f)**2", "move $y$ inside the square"),
        Step("(1 - y * f)**2", "$y^2 = 1$ again", using="y**2 == 1"),
        Step("(1 - mu)**2", "the definition of the margin"),
    ],
)

best_score = Derivation(
    "The score that the squared loss prefers",
    {"p": scalar(), "f": scalar()},
    "p * (1 - f)**2 + (1 - p) * (-1 - f)**2",
    [
        Step("f**2 - 2 * (2 * p - 1) * f + 1", "expand"),
        Step("(f - (2 * p - 1))**2 + 4 * p * (1 - p)", "complete the square"),
    ],
)
