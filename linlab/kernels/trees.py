"""A kernel on ordered, labelled trees.

It is the tree kernel of Collins and Duffy (2001).
"""

import math
from dataclasses import dataclass
from typing import Any

from linlab.core.arrays import Array
from linlab.core.inputs import as_examples, positive
from linlab.kernels.base import Kernel, pairwise

# A node's rule is its label and its children's labels. Each child is a node's number, or None.
Node = tuple[tuple[Any, ...], tuple[int | None, ...]]


@dataclass(frozen=True)
class Tree(Kernel):
    """Counts the pairs of equal fragments in two trees, each weighted by ``decay ** its rules``.

    A tree is a tuple of a label and its children; a leaf is a string. A fragment starts at any
    node, and each node in it has either all of its children or none.

    :param decay: A positive number. At 1 all fragments count alike; below 1, large ones count less.

    >>> ll.kernels.Tree()([("S", ("N", "cats"), ("V", "purr"))])
    array([[6.]])
    """

    decay: float = 1.0

    def __post_init__(self) -> None:
        positive(self.decay, "decay")

    def examples(self, X: Any, name: str = "X") -> Array:
        trees = as_examples(X, name)
        for row, tree in enumerate(trees):
            try:
                nodes(tree)
            except ValueError as error:
                raise ValueError(f"row {row} of {name} is not a tree: {error}") from None
        return trees

    def _gram(self, A: Array, B: Array) -> Array:
        left = [nodes(tree) for tree in A]
        right = left if B is A else [nodes(tree) for tree in B]
        return pairwise(lambda s, t: shared_fragments(s, t, self.decay), left, right)


def shared_fragments(s: list[Node], t: list[Node], decay: float) -> float:
    """Add up the fragments that start at each pair of nodes, children first."""
    starting_at: dict[tuple[int | None, int | None], float] = {}
    for i, (rule, children) in reversed(list(enumerate(s))):
        for j, (other_rule, others) in enumerate(t):
            if rule == other_rule:
                # At each child, stop, or go on with any fragment shared there.
                below = (starting_at.get(p, 0) for p in zip(children, others, strict=True))
                starting_at[i, j] = decay * math.prod(1 + count for count in below)
    return sum(starting_at.values())


def nodes(tree: Any) -> list[Node]:
    """The nodes that have children, each one before its own children."""
    waiting = [] if isinstance(tree, str) else [tree]
    found = []
    for subtree in waiting:  # The list grows as we go, so depth needs no recursion.
        labels, children = [_label(subtree)], []
        for child in subtree[1:]:
            labels.append(child if isinstance(child, str) else _label(child))
            children.append(None if isinstance(child, str) else len(waiting))
            waiting += [] if isinstance(child, str) else [child]
        found.append((tuple(labels), tuple(children)))
    return found


def _label(subtree: Any) -> str:
    if not isinstance(subtree, tuple | list) or len(subtree) < 2 or not isinstance(subtree[0], str):
        raise ValueError(f"{subtree!r} is neither a string nor a tuple (label, child, …)")
    return subtree[0]
