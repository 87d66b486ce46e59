"""Where the modules of earlier releases are now, so that their paths and pickles keep working."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


def _each(old: str, new: str, names: str) -> dict[str, tuple[str, ...]]:
    return {f"{old}{name}": (f"{new}{name}",) for name in names.split()}


# From a released path to the modules that have its names, both without "linlab.".
MOVED: dict[str, tuple[str, ...]] = {
    **_each("", "core.", "arrays certificates fits inputs medium threads"),
    **_each("", "selection.", "features tuning"),
    "selection": ("selection.validation",),
    "quadratic": ("optim.quadratic",),
    "kernel_fits": ("kernels.fits", "kernels.solving"),
    "kernel_parameters": ("estimators.kernel_parameters",),
    **_each("data.", "tables.", "columns doubts layout numerals table"),
    "data.rows": ("tables.rows", "tables.separators"),
    "sheets": ("tables",),
    "sheets.sheet": ("tables.sheet", "tables.files"),
    "sheets.delimited": ("tables.delimited",),
    "sheets.text": ("core.text",),
    "grading.release": ("publishing.release",),
    **_each("grading.", "runner.", "cells notebooks submission"),
    "grading.isolation": ("runner",),
    **_each("grading.isolation.", "runner.", "child fork_server landlock launchers sandbox"),
    **_each("grading.isolation.", "runner.", "seccomp worker"),
    "grading.classroom": ("classroom",),
    **_each("grading.classroom.", "classroom.", "gradebook handins judges marks matching outputs"),
    **_each("grading.classroom.", "classroom.", "pages results roster run senders statistics"),
    **_each("grading.classroom.", "classroom.", "terminal uploads"),
    **{
        f"{part}.{old}": (f"{part}.{new}",)
        for part in ("figures", "symbolic.topics")
        for old, new in [
            ("classification", "least_squares_classifier"),
            ("representer", "representer_theorem"),
            ("kernel_logistic", "kernel_logistic_regression"),
        ]
    },
}


def current_paths(module: str) -> list[str]:
    """The modules that now hold what this one held. One that has not moved is itself."""
    package, _, path = module.partition(".")
    if package == "linlab" and path in MOVED:
        return [f"linlab.{new}" for new in MOVED[path]]
    return [module]


class OldPaths:
    """Imports a released path. It comes last on ``sys.meta_path``, so real modules come first."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        if current_paths(name) == [name]:
            return None
        is_package = any(f"linlab.{old}".startswith(f"{name}.") for old in MOVED)
        return ModuleSpec(name, cls, is_package=is_package)  # type: ignore[arg-type]

    @staticmethod
    def create_module(_spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(old: ModuleType) -> None:
        modules = [importlib.import_module(new) for new in current_paths(old.__name__)]
        if len(modules) == 1 and not hasattr(old, "__path__"):
            # The module itself and no copy, so that a setting made through either path holds.
            sys.modules[old.__name__] = modules[0]
            return
        for module in modules:
            for name, value in vars(module).items():
                if not name.startswith("__") and not isinstance(value, ModuleType):
                    setattr(old, name, value)
