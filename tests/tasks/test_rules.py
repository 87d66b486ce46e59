"""Rules name functions by text, so moving or renaming one could switch a rule off in silence."""

import fnmatch
import inspect
import re

import pytest

from linlab import tasks
from linlab.grading.model import Rule
from tests.promises import surface

RULES = sorted(
    {task.rule for each in tasks.every_set().values() for task in each.tasks.values() if task.rule},
    key=lambda rule: rule.text,
)
PATTERNS = sorted({p for rule in RULES for p in rule.functions if p.startswith("linlab")})


@pytest.fixture(scope="module")
def functions():
    """Under the names that the watcher sees: a function's own module, not one that exports it."""
    values = [value for module in surface.modules() for value in vars(module).values()]
    values += [member for v in values if inspect.isclass(v) for member in vars(v).values()]
    return {f"{f.__module__}.{f.__name__}" for f in values if inspect.isfunction(f)}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_pattern_that_names_linlab_matches_a_function(functions, pattern):
    assert fnmatch.filter(functions, pattern)


@pytest.mark.parametrize(
    ("released", "forbidden", "allowed"),
    [
        ("linlab.selection.k_fold", "selection.validation.k_fold", "selection.validation.split"),
        ("linlab.selection.*", "selection.validation.split", "selection.features.standardise"),
        ("linlab.features.*", "selection.features.standardise", "selection.tuning.tune"),
        ("linlab.kernel_fits.*", "kernels.solving.bordered", "kernels.base.pairwise"),
        ("linlab.quadratic.solve_qp", "optim.quadratic.solve_qp", "optim.smo.best_step"),
    ],
)
def test_a_rule_written_for_the_release_means_what_it_did(functions, released, forbidden, allowed):
    matched = {f for now in Rule("", (released,)).patterns for f in fnmatch.filter(functions, now)}
    assert f"linlab.{forbidden}" in matched and f"linlab.{allowed}" in functions - matched


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.text[:30])
def test_whatever_a_rule_enforces_is_in_its_text(rule):
    forbidding = re.split(r"but not|not call", rule.text)[1]
    for pattern in rule.functions:
        module, _, function = pattern.rpartition(".")
        name = module if "*" in function.rstrip("*") or function == "*" else function.rstrip("*")
        word = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}.get(name, f"`{name}`")
        assert word in forbidding, pattern
