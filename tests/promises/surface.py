"""All that a program can be written against, as the installed linlab has it."""

import ast
import importlib
import inspect
import pkgutil
from pathlib import Path

import typer

import linlab
from linlab import cli, tasks


def modules():
    found = pkgutil.walk_packages(linlab.__path__, "linlab.")
    return [linlab, *(importlib.import_module(module.name) for module in found)]


def defined_in(module):
    """The names without an underscore that the module defines or exports."""
    if module.__name__.startswith("linlab.tasks.set_"):
        return ["SET"]
    names = list(getattr(module, "__all__", []))
    for node in ast.parse(Path(module.__file__).read_bytes()).body:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
                names.append(name)
            case ast.Assign([target]):
                names += [part.id for part in ast.walk(target) if isinstance(part, ast.Name)]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def members(value):
    """A class's own methods, properties and constants."""
    return [name for name in vars(value) if name[0] != "_"] if inspect.isclass(value) else []


def parameters(value):
    """Each as "name" or "name=default", with the stars of a signature. None if there is none."""
    own_class = inspect.isclass(value) and inspect.isfunction(value.__init__)
    if not (own_class or inspect.isfunction(value) or inspect.ismethod(value)):
        return None
    return [_written(parameter) for parameter in inspect.signature(value).parameters.values()]


def _written(parameter):
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return "**" if parameter.kind == parameter.VAR_KEYWORD else "*"
    name = f"*{parameter.name}" if parameter.kind == parameter.KEYWORD_ONLY else parameter.name
    default = parameter.default
    if default is parameter.empty:
        return name
    return f"{name}={default!r}" if isinstance(default, int | float | str | None) else f"{name}=…"


def commands():
    return {
        name: [option for parameter in command.params for option in parameter.opts]
        for name, command in typer.main.get_command(cli.app).commands.items()
    }


def points():
    return {
        name: {task.name: task.points for task in exercises.tasks.values()}
        for name, exercises in tasks.every_set().items()
    }
