"""From text to a tree. This is the one list of the syntax that a formula may use."""

import ast
import functools
import re
from collections.abc import Sequence

from linlab.symbolic import limits
from linlab.symbolic.errors import FormulaError, TooLargeError

# How many arguments each takes. sum, grad, diff and invertible have forms of their own.
FUNCTIONS = {
    **dict.fromkeys(["abs", "sqrt", "exp", "log", "norm", "norm1", "inv", "diag", "E", "group"], 1),
    **dict.fromkeys(["dot", "inner", "max", "min", "beside"], 2),
}
_FORMS = {
    "sum": "a sum is written sum(z[i] for i in n)",
    "grad": "a gradient is written grad(f, w)",
    "diff": "a derivative is written diff(f, x) or diff(f, w[i])",
    **{name: f"{name} takes {('one argument', 'two')[k - 1]}" for name, k in FUNCTIONS.items()},
}
FUNCTION_NAMES = frozenset(_FORMS)


@functools.lru_cache(maxsize=1024)
def parse(formula: str) -> ast.expr:
    """The tree of an expression, of one relation between two, or of ``invertible(…)``."""
    limits.at_most(limits.CHARACTERS, len(formula), "the characters in a formula")
    text = " ".join(formula.split())
    # Python would drop a comment, and read some letters as others, without leaving a trace.
    if stray := re.search(r"[^A-Za-z0-9_α-ωΑ-Ω +\-*/@.,()\[\]<>=!]", text):
        advice = "; a power is written x**2" if stray[0] == "^" else ""
        raise FormulaError(f"cannot read {stray[0]!r} in {formula!r}{advice}")
    for number in re.findall(r"(?<!\w)\d[\w.]*", text):
        if not re.fullmatch(r"\d+\.?\d*", number):
            raise FormulaError(f"cannot read {number}; write numbers as 2 or 0.5, products as 2*x")
        limits.at_most(limits.DIGITS, len(number.replace(".", "")), "the digits in a number")
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError as error:
        raise FormulaError(f"cannot read {formula!r}: {error.msg}") from None
    except (RecursionError, MemoryError):
        raise TooLargeError(f"the limit on the depth of a formula is {limits.DEPTH}") from None
    _limit_depth(tree)
    match tree:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Lt() | ast.LtE()], [right]):
            parts = [left, right]
        case ast.Compare(left, [ast.Gt() | ast.GtE()], [right]):
            parts = [left, right]
        case ast.Compare():
            raise FormulaError("a line may have only one relation: ==, <=, >=, < or >")
        case ast.Call(ast.Name("invertible"), [matrix], []):
            parts = [matrix]
        case _:
            parts = [tree]
    while parts:
        parts += _operands(parts.pop())
    return tree


def _limit_depth(tree: ast.AST) -> None:
    level, depth = [tree], 0
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
        limits.at_most(limits.DEPTH, depth, "the depth of a formula")


def _operands(node: ast.expr) -> Sequence[ast.expr]:
    """The expressions directly inside one that is understood. Anything else is refused."""
    match node:
        case ast.Constant(number) if type(number) in (int, float):
            return []
        case ast.Name():
            return []
        case ast.List([_, *_] as rows):
            return rows
        case ast.UnaryOp(ast.USub() | ast.UAdd(), operand) | ast.Attribute(operand, "T"):
            return [operand]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), right):
            return [left, right]
        case ast.BinOp(left, ast.MatMult() | ast.Pow(), right):
            return [left, right]
        case ast.Subscript(operand, ast.Name() | ast.Tuple([ast.Name(), ast.Name()])):
            return [operand]
        case ast.ListComp(term, [loop]) if _is_plain(loop):
            return [term]
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, loops)], []) if all(
            map(_is_plain, loops)
        ):
            return [term]
        case ast.Call(
            ast.Name("grad" | "diff"), [_, ast.Name() | ast.Subscript(ast.Name())] as both, []
        ):
            return both
        case ast.Call(ast.Name(name), arguments, []) if FUNCTIONS.get(name) == len(arguments):
            return arguments
        case ast.Call(ast.Name(name)) if name in _FORMS:
            raise FormulaError(f"cannot read {ast.unparse(node)}: {_FORMS[name]}")
    raise FormulaError(f"no meaning is defined for {ast.unparse(node)}")


def _is_plain(loop: ast.comprehension) -> bool:
    names = isinstance(loop.target, ast.Name) and isinstance(loop.iter, ast.Name)
    return names and not loop.ifs and not loop.is_async


def subscripts(node: ast.Subscript) -> list[str]:
    indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    return [i.id for i in indices if isinstance(i, ast.Name)]


def loop_names(loop: ast.comprehension) -> tuple[str, str]:
    """The index, and the size that it runs to."""
    assert isinstance(loop.target, ast.Name) and isinstance(loop.iter, ast.Name)
    return loop.target.id, loop.iter.id


def free_indices(node: ast.AST) -> list[str]:
    """The subscripts that no loop binds, in the order written."""
    found = [name for child in ast.iter_child_nodes(node) for name in free_indices(child)]
    if isinstance(node, ast.Subscript):
        found += subscripts(node)
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        bound = {loop_names(loop)[0] for loop in node.generators}
        found = [name for name in found if name not in bound]
    return list(dict.fromkeys(found))
