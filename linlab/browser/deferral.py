"""Do without sympy until some work really uses it, since it takes seconds to fetch and import.

Every set imports sympy at the top, and makes symbols further down. Such statements are passed
over, and their names get a stand-in. If anything touches one, the run starts again with sympy.
"""

import ast
from typing import Any, NoReturn

_OPERATIONS = """
    call getattribute setattr getitem setitem iter len contains bool hash repr str format int float
    index eq ne lt le gt ge neg pos abs invert add sub mul matmul truediv floordiv mod pow and or
    xor radd rsub rmul rmatmul rtruediv rfloordiv rmod rpow rand ror rxor
"""
PACKAGES = ("sympy", "mpmath")


class SympyNeeded(BaseException):
    """Not an ``Exception``, so that it ends a check at once and is never taken for a mistake."""


class Deferral:
    """``needed`` records a touch, because the student's code may well catch the exception."""

    def __init__(self) -> None:
        self.needed = False
        methods = {f"__{name}__": self.need for name in _OPERATIONS.split()}
        self._stand_in = type("StandIn", (), methods)()

    def need(self, *_: Any, **__: Any) -> NoReturn:
        self.needed = True
        raise SympyNeeded

    def defer(self, statement: ast.stmt, namespace: dict[str, Any]) -> bool:
        """Pass over the statement if all that it does is bind names to things made by sympy."""
        match statement:
            case ast.Import([ast.alias("sympy", alias)]):
                names = [alias or "sympy"]
            case ast.ImportFrom("sympy", aliases, 0) if aliases[0].name != "*":
                names = [each.asname or each.name for each in aliases]
            case ast.Assign([target], value) if self._is_symbolic(value, namespace):
                targets = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
                names = [each.id for each in targets if isinstance(each, ast.Name)]
                if len(names) < len(targets):
                    return False
            case _:
                return False
        namespace.update(dict.fromkeys(names, self._stand_in))
        return True

    def _is_symbolic(self, value: ast.expr, namespace: dict[str, Any]) -> bool:
        names = [node.id for node in ast.walk(value) if isinstance(node, ast.Name)]
        is_function = isinstance(value, ast.Lambda)  # Its names may be its own parameters.
        return (
            bool(names)
            and not is_function
            and all(namespace.get(name) is self._stand_in for name in names)
        )
