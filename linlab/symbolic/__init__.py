"""Derivations that sympy checks step by step.

A line of a derivation is written once, as numpy would write it: ``"X.T @ (y - X @ w) == 0"``. It
is parsed into one tree, which ``typeset`` prints in the order written, ``witness`` tries at numbers
and ``proof`` hands to sympy. The derivations themselves are in ``topics``.
"""

from linlab.symbolic.derivation import Derivation, Step, row_operation
from linlab.symbolic.errors import Counterexample, DerivationError
from linlab.symbolic.notation import (
    Notation,
    defined,
    identity,
    index,
    matrix,
    scalar,
    symmetric,
    vector,
)

__all__ = [
    "Counterexample",
    "Derivation",
    "DerivationError",
    "Notation",
    "Step",
    "defined",
    "identity",
    "index",
    "matrix",
    "row_operation",
    "scalar",
    "symmetric",
    "vector",
]
