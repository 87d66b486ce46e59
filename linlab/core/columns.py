"""The names of a table's columns, which a fit remembers so that their order cannot mislead it."""

from collections.abc import Hashable
from typing import Any

import numpy as np

Names = tuple[Hashable, ...] | None


def column_names(X: Any) -> Names:
    """The names in a data frame, and None for anything else."""
    if not hasattr(X, "columns"):
        return None
    names = tuple(X.columns)  # In some libraries these are the columns themselves.
    return None if any(hasattr(name, "__array__") and np.ndim(name) for name in names) else names


def by_name(X: Any, names: Names) -> Any:
    """X with its columns in the order of ``names``. Where either has no names, position decides."""
    given = column_names(X)
    if names is None or given is None or given == names:
        return X
    if set(given) == set(names) and len(given) == len(names) == len(set(names)):
        # pandas would take the names False and True for a mask.
        order = [given.index(name) for name in names]
        return X.iloc[:, order] if hasattr(X, "iloc") else X[list(names)]
    if any(each == tuple(range(len(each))) for each in (given, names)):
        return X  # pandas numbers the columns that nobody has named.
    missing = [name for name in names if name not in given]
    extra = [name for name in given if name not in names]
    faults = [f"{what} {some}" for what, some in [("lacks", missing), ("adds", extra)] if some]
    raise ValueError(
        f"X must have the columns of the training data, but it "
        f"{' and '.join(faults) or 'repeats a name, so they cannot be matched'}"
    )
