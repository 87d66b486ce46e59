"""A table of examples, with the names of its columns and where it comes from."""

from collections.abc import Iterator
from dataclasses import dataclass

from linlab.core.arrays import Array


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Examples ``X`` and targets ``y``, with the names of the ``features`` and their ``source``."""

    X: Array
    y: Array
    features: tuple[str, ...]
    source: str

    def __iter__(self) -> Iterator[Array]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        return f"{len(self.y)} examples of {len(self.features)} feature(s). {self.source}"
