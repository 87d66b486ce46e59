"""Find, without running them, what could make a notebook's cells depend on the order of running.

Cells can be run again in any order if each name that passes between them is bound by one cell
only, and no other cell changes its object.
"""

import ast
import dis
import inspect

_COMPREHENSIONS = {"<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"}
_CHANGING = {"append", "extend", "insert", "pop", "remove", "clear", "update", "setdefault", "add"}
_CHANGING |= {"sort", "reverse", "fill", "fit", "set_params"}


def hazards(cells):
    """A line for each name that is bound or changed where it should not be."""
    uses = [list(_uses(compile(cell, "cell", "exec"))) for cell in cells]
    bound = [{name for action, name in cell if action == "bind"} for cell in uses]
    generators = {name for cell in cells for name in _generators(cell)}
    # A module's function, such as np.append, only looks like a method that changes its object.
    imported = {name for cell in cells for name in _imports(cell)}
    found = set()
    for cell, used, own in zip(cells, uses, bound, strict=True):
        taken = _read_before_bound(used)
        # A function looks its globals up when it is called, which may be from any cell.
        shared = taken | {name for action, name in used if action == "read when called"}
        twice = {name for name in shared if sum(name in names for names in bound) > 1}
        found |= {f"{name} is bound by several cells" for name in twice | (taken & own)}
        changed = taken & set(_changed(cell)) - imported
        found |= {f"{name} is changed by another cell" for name in changed}
        found |= {f"{name} is drawn from by another cell" for name in shared & generators}
    return sorted(found)


def _uses(code, reading="read"):
    """Bytecode has the global names in the order of their use, and no local ones."""
    for step in dis.get_instructions(code):
        if step.opname in {"STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"}:
            yield "bind", step.argval
        elif step.opname in {"LOAD_NAME", "LOAD_GLOBAL"}:
            yield reading, step.argval
        elif inspect.iscode(step.argval):
            at_once = step.argval.co_name in _COMPREHENSIONS
            yield from _uses(step.argval, reading if at_once else "read when called")


def _read_before_bound(uses):
    first = {name: action for action, name in reversed(uses) if action != "read when called"}
    return {name for name, action in first.items() if action == "read"}


def _changed(cell):
    for node in ast.walk(ast.parse(cell)):
        match node:
            case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
                yield _owner(node)
            case ast.Call(func=ast.Attribute(attr="shuffle"), args=[shuffled, *_]):
                yield _owner(shuffled)
            case ast.Call(func=ast.Attribute(attr=method), keywords=options):
                if method in _CHANGING or any(option.arg == "inplace" for option in options):
                    yield _owner(node.func)


def _owner(node):
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", None)


def _imports(cell):
    for node in ast.walk(ast.parse(cell)):
        if isinstance(node, ast.Import):
            yield from (alias.asname or alias.name for alias in node.names)


def _generators(cell):
    for node in ast.walk(ast.parse(cell)):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr="default_rng"))):
                yield name
