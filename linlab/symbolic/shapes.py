"""Whether a tree makes sense in a notation: its names, its indices and its shapes."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from linlab.symbolic import limits
from linlab.symbolic.errors import FormulaError
from linlab.symbolic.notation import Notation, Size, bundled, sizes_in
from linlab.symbolic.syntax import free_indices, loop_names, parse, subscripts

Shape = tuple[Size, ...]


def shape_of(node: ast.expr, notation: Notation, assumed: bool = False) -> Shape:
    """The shape of an expression, or of a statement's sides. Raises if it has none."""
    if clash := sorted(sizes_in(notation) & notation.keys()):
        raise FormulaError(f"{clash[0]} is both a size and a symbol of the notation")
    # An assumption holds for every value of its indices, so it binds them as a loop does.
    bound = {name: q.shape[0] for name, q in notation.items() if assumed and q.kind == "index"}
    return _Shapes(notation, bound).of(node)


def is_written_zero(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value == 0


@dataclass(frozen=True)
class _Shapes:
    notation: Notation
    bound: Mapping[str, Size]
    derivatives: int = 0
    path: list[ast.expr] = field(default_factory=list)
    seen: list[ast.expr] = field(default_factory=list)

    def of(self, node: ast.expr) -> Shape:
        self.path.append(node)
        self.seen.append(node)
        limits.at_most(limits.DEPTH, len(self.path), "the depth of a formula and its definitions")
        limits.at_most(limits.PARTS, len(self.seen), "the parts of a formula and its definitions")
        shape = self._of(node)
        self.path.pop()
        if len(shape) > 2:
            raise FormulaError(f"{ast.unparse(node)} is not a scalar, a vector or a matrix")
        for size in shape:
            if isinstance(size, int):
                limits.at_most(limits.SIZE, size, "a size that is a number")
        return shape

    def _of(self, node: ast.expr) -> Shape:
        match node:
            case ast.Constant():
                return ()
            case ast.Name(name):
                return self._quantity(name)
            case ast.List(rows):
                shapes = [self.of(row) for row in rows]
                if len(set(shapes)) > 1:
                    raise FormulaError("the rows of a matrix must have one length")
                return (len(rows), *shapes[0])
            case ast.UnaryOp(_, operand):
                return self.of(operand)
            case ast.BinOp(left, ast.Add() | ast.Sub(), right) | ast.Compare(left, _, [right]):
                a, b = self.of(left), self.of(right)
                if a != b and not is_written_zero(left) and not is_written_zero(right):
                    raise FormulaError(f"the shapes {a} and {b} differ in {ast.unparse(node)}")
                return a or b
            case ast.BinOp(left, operator, right):
                return _operation(operator, self.of(left), self.of(right), node)
            case ast.Attribute(operand):
                if len(shape := self.of(operand)) != 2:
                    raise FormulaError("only a matrix has a transpose; write u @ v for uᵀv")
                return shape[::-1]
            case ast.Subscript(operand):
                shape = self.of(operand)
                for name in subscripts(node):
                    if shape[:1] != (size := self._range(name),):
                        raise FormulaError(f"{name} runs to {size}, which does not fit {shape}")
                    shape = shape[1:]
                return shape
            case ast.ListComp(term, [loop]):
                return (loop_names(loop)[1], *self._within([loop]).of(term))
            case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, loops)]):
                return self._within(loops).of(term)
            case ast.Call(ast.Name("grad" | "diff"), [function, variable]):
                return self._derivative(function, variable)
            case ast.Call(ast.Name(name), arguments):
                return _function(name, [self.of(argument) for argument in arguments], node)
        raise FormulaError(f"no meaning is defined for {ast.unparse(node)}")

    def _quantity(self, name: str) -> Shape:
        quantity = self.notation.get(name)
        if name in self.bound or (quantity and quantity.kind == "index"):
            raise FormulaError(f"{name} is an index, and may be used only as a subscript")
        if quantity is None:
            if name in sizes_in(self.notation):
                return ()
            raise FormulaError(f"{name} is not in the notation")
        if quantity.kind != "defined":
            return quantity.shape
        meaning = parse(quantity.means)
        if not is_expression(meaning):
            raise FormulaError(f"{name} must be defined as an expression")
        if hidden := [i for i in free_indices(meaning) if i in self.bound]:
            raise FormulaError(f"{name} hides the index {hidden[0]}, which varies here")
        return self.of(meaning)

    def _range(self, name: str) -> Size:
        if name in self.bound:
            return self.bound[name]
        if name not in self.notation or self.notation[name].kind != "index":
            raise FormulaError(f"{name} is not an index")
        return self.notation[name].shape[0]

    def _within(self, loops: list[ast.comprehension]) -> "_Shapes":
        ranges = dict(map(loop_names, loops))
        if len(ranges) < len(loops):
            raise FormulaError("each loop of a sum needs an index of its own")
        sizes = sizes_in(self.notation)
        for name, size in ranges.items():
            if size not in sizes:
                raise FormulaError(f"{size} is not a size of the notation")
            if name in sizes or (name in self.notation and self.notation[name].kind != "index"):
                raise FormulaError(f"{name} has another meaning, and cannot be an index")
        return replace(self, bound={**self.bound, **ranges})

    def _derivative(self, function: ast.expr, variable: ast.expr) -> Shape:
        shape = self.of(variable)
        name = ast.unparse(variable.value if isinstance(variable, ast.Subscript) else variable)
        quantity = self.notation.get(name)
        free = quantity and quantity.kind == "unknown" and not quantity.symmetric
        if not free and not bundled(ast.unparse(variable), self.notation):
            raise FormulaError(f"cannot differentiate by {name}, which is not free to vary")
        limits.at_most(limits.DERIVATIVES, self.derivatives + 1, "nested derivatives")
        if replace(self, derivatives=self.derivatives + 1).of(function):
            raise FormulaError(f"cannot differentiate {ast.unparse(function)}: it is not a scalar")
        return shape


def is_expression(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.Call(ast.Name("invertible")):
            return False
    return True


def _operation(operator: ast.operator, a: Shape, b: Shape, node: ast.expr) -> Shape:
    match operator:
        case ast.MatMult() if a and b and a[-1] == b[0]:
            return a[:-1] + b[1:]
        case ast.MatMult():
            raise FormulaError(f"cannot multiply the shapes {a} and {b} in {ast.unparse(node)}")
        case ast.Mult() if a and b:
            raise FormulaError(f"* needs a scalar on one side; use @ in {ast.unparse(node)}")
        case ast.Div() | ast.Pow() if b or (a and isinstance(operator, ast.Pow)):
            raise FormulaError(f"expected a scalar, but found {b or a} in {ast.unparse(node)}")
    return a or b


def _function(name: str, shapes: list[Shape], node: ast.expr) -> Shape:
    match name, shapes:
        case ("group", [shape]) | ("inv", [() as shape]):
            return shape
        case "inv" | "invertible", [(rows, columns)] if rows == columns:
            return rows, columns
        case "beside", [(int(rows), int(left)), (same, int(right))] if rows == same:
            return rows, left + right
        case "dot" | "inner", [(size,), (same,)] if size == same:
            return ()
        case "norm" | "norm1", [(_,)]:
            return ()
        case "diag", [(size,)]:
            return size, size
        case "abs" | "sqrt" | "exp" | "log" | "E" | "max" | "min", _ if not any(shapes):
            return ()
    found = " and ".join(map(str, shapes))
    raise FormulaError(f"{name} does not take the shape {found}, in {ast.unparse(node)}")
