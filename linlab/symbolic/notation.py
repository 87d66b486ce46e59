"""The symbols that a derivation may use: their shapes, their signs and how they print."""

import ast
import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

Size = int | str  # A string such as "n" stands for every size.
Sign = Literal["positive", "nonnegative", "negative"]
Kind = Literal["unknown", "random", "index", "identity", "defined"]


class FormulaError(ValueError):
    """A formula has no meaning, or relies on something that was not assumed."""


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


@functools.cache
def parse(formula: str) -> ast.expr:
    try:
        return ast.parse(formula.strip(), mode="eval").body
    except SyntaxError as error:
        raise FormulaError(f"cannot read {formula!r}: {error.msg}") from None


def quantities_in(node: ast.AST, notation: Notation) -> Iterator[str]:
    """The declared names that a formula uses, directly or through a definition."""
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and part.id in notation:
            yield part.id
            if notation[part.id].means:
                yield from quantities_in(parse(notation[part.id].means), notation)
