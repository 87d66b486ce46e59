"""Choosing a model: its features, its error on examples that it has not seen, and its settings."""

from linlab.selection.validation import (
    Predictor,
    cross_validate,
    error_rate,
    k_fold,
    mean_squared_error,
    split,
)

__all__ = ["Predictor", "cross_validate", "error_rate", "k_fold", "mean_squared_error", "split"]
