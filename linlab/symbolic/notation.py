"""The symbols that a derivation may use: their shapes, their signs and how they print."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from linlab.symbolic.errors import FormulaError as FormulaError
from linlab.symbolic.syntax import parse

Size = int | str  # A string such as "n" stands for every size.
Sign = Literal["positive", "nonnegative", "negative"]
Kind = Literal["unknown", "random", "index", "identity", "defined"]


@dataclass(frozen=True)
class Quantity:
    kind: Kind
    shape: tuple[Size, ...] = ()
    tex: str | None = None
    sign: Sign | None = None
    means: str = ""
    # The letter that takes a subscript, as x does for a row of X; or a form with #1 and #2 in it.
    entry_tex: str | None = None
    symmetric: bool = False


Notation = Mapping[str, Quantity]


def scalar(tex: str | None = None, sign: Sign | None = None, random: bool = False) -> Quantity:
    """An unknown real number.

    :param tex: The LaTeX that prints for it. By default it is its name.
    :param sign: ``"positive"``, ``"nonnegative"`` or ``"negative"``, if the check may assume that.
    :param random: ``True`` for a random variable. Any other scalar is a constant to ``E(…)``.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("random" if random else "unknown", (), tex, sign)


def vector(size: Size, tex: str | None = None, entry: str | None = None) -> Quantity:
    """A vector of unknown numbers.

    :param size: Its length: a whole number, or a letter such as ``"n"`` for every size.
    :param tex: The LaTeX that prints for it. By default it is its name, in bold.
    :param entry: The LaTeX for an entry: a letter that takes the subscript, or a form with ``#1``
        where the index goes.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("unknown", (size,), tex, entry_tex=entry)


def matrix(rows: Size, columns: Size, tex: str | None = None, row: str | None = None) -> Quantity:
    """A matrix of unknown numbers.

    :param rows: Its height: a whole number, or a letter such as ``"n"`` for every size.
    :param columns: Its width, in the same form.
    :param tex: The LaTeX that prints for it. By default it is its name, in bold.
    :param row: The LaTeX that takes the subscripts, as x does for a row of X.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("unknown", (rows, columns), tex, entry_tex=row)


def symmetric(size: Size, tex: str | None = None, entry: str | None = None) -> Quantity:
    """A square matrix of unknown numbers that equals its transpose.

    :param size: Its height and width: a whole number, or a letter such as ``"n"`` for every size.
    :param tex: The LaTeX that prints for it. By default it is its name, in bold.
    :param entry: The LaTeX for an entry: a letter that takes the subscripts, or a form with ``#1``
        and ``#2`` where the indices go.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("unknown", (size, size), tex, entry_tex=entry, symmetric=True)


def identity(size: Size) -> Quantity:
    """The identity matrix.

    :param size: Its height and width: a whole number, or a letter such as ``"n"`` for every size.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("identity", (size, size))


def index(size: Size) -> Quantity:
    """An index that no sum binds: the line holds for each of its values.

    :param size: The length of the vectors that it indexes, such as ``"n"``.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("index", (size,))


def defined(means: str, tex: str | None = None, entry: str | None = None) -> Quantity:
    """A name for a formula. It prints as the name and is checked as the formula.

    :param means: The formula, in other names of the same notation, such as ``"y - X @ w"``.
    :param tex: The LaTeX that prints for it. By default it is its name, in bold unless it is a
        scalar.
    :param entry: The LaTeX for an entry: a letter that takes the subscripts, or a form with ``#1``
        and ``#2`` where the indices go.
    :returns: The symbol's entry in a notation.
    """
    return Quantity("defined", (), tex, means=means, entry_tex=entry)


def sizes_in(notation: Notation) -> set[str]:
    """The letters that stand for sizes."""
    return {size for q in notation.values() for size in q.shape if isinstance(size, str)}


def bundled(name: str, notation: Notation) -> list[ast.expr]:
    """The entries of a vector that is defined as a list of different unknowns, or else nothing."""
    quantity = notation.get(name)
    tree = parse(quantity.means) if quantity and quantity.means else None
    entries = tree.elts if isinstance(tree, ast.List) else []
    found = [notation.get(ast.unparse(entry)) for entry in entries]
    plain = all(q and q.kind == "unknown" and not q.shape for q in found)
    return entries if plain and len(set(map(ast.unparse, entries))) == len(entries) else []


def unfolded(trees: Iterable[ast.expr], notation: Notation) -> list[ast.expr]:
    """The trees, and then those of the definitions that they use."""
    trees = list(trees)
    names = dict.fromkeys(name for tree in trees for name in quantities_in(tree, notation))
    return trees + [parse(notation[name].means) for name in names if notation[name].means]


def quantities_in(node: ast.AST, notation: Notation) -> Iterator[str]:
    """The declared names that a formula uses, directly or through a definition."""
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and part.id in notation:
            yield part.id
            if notation[part.id].means:
                yield from quantities_in(parse(notation[part.id].means), notation)
