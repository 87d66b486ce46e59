"""A notation with one of everything, and single steps in it."""

from linlab.symbolic import (
    Derivation,
    Step,
    defined,
    identity,
    index,
    matrix,
    scalar,
    symmetric,
    vector,
)
from linlab.symbolic.claim import read_claim
from linlab.symbolic.errors import FormulaError
from linlab.symbolic.proof import proves

NOTATION = {
    "X": matrix("n", "d", row=r"\mathbf{x}"),
    "A": matrix("d", "d"),
    "B": matrix("d", "d"),
    "G": matrix("n", "n"),
    "M": matrix(2, 2),
    "I": identity("d"),
    "J": identity("n"),
    "w": vector("d"),
    "v": vector("d"),
    "z": vector("n"),
    "y": vector("n"),
    "u": vector(3),
    "a": scalar(),
    "b": scalar(),
    "x": scalar(),
    "p": scalar(sign="positive"),
    "s": scalar(sign="nonnegative"),
    "h": scalar(random=True),
    "best": scalar("f^*"),
    "i": index("n"),
    "k": index("n"),
    "l": index(3),
    "K": symmetric("n", entry=r"K(\mathbf{x}_{#1}, \mathbf{x}_{#2})"),
    "f": defined("K @ z"),
    "r": defined("[exp(f[i]) / (1 + exp(f[i])) for i in n]"),
    "half": defined("[1/2, 1/2]"),
    "zi": defined("z[i]"),
    "loop": defined("loop + 1"),
}


def one_step(start, formula, assuming=(), **options):
    return Derivation("Trial", NOTATION, start, [Step(formula, "why", **options)], assuming)


def claim_of(derivation):
    step = derivation.steps[0]
    options = derivation.assuming, step.rules, step.times, step.dropping
    return read_claim(derivation.notation, derivation.start, step.formula, *options)


def is_proved(derivation):
    """The verdict on the first step, with no witness."""
    try:
        return proves(claim_of(derivation))
    except FormulaError:
        return False
