"""Every public callable documents its parameters and its result."""

import inspect
import re

import pytest

import linlab as ll
from linlab import estimators, symbolic
from linlab.figures import view
from linlab.grading import compare, model
from linlab.selection.tuning import Standardised
from linlab.symbolic.presentation import Presentation

# The library makes these, so their methods are public and their constructors are not.
RESULTS = {
    *(value for name in ll.__all__ if inspect.isclass(value := getattr(ll, name))),
    ll.data.Dataset,
    ll.kernels.MercerTest,
    Presentation,
    Standardised,
    view.View,
}


def public_objects():
    for package in (ll, ll.kernels, ll.data, estimators, symbolic):
        yield from (getattr(package, name) for name in package.__all__)
    for module in (compare, model, view):
        for name, value in vars(module).items():
            if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__:
                yield value
    yield from RESULTS


def public_callables():
    for value in public_objects():
        if inspect.isfunction(value):
            yield value
        elif inspect.isclass(value):
            if value not in RESULTS:
                yield value
            for name, method in inspect.getmembers(value, inspect.isfunction):
                public = name == "__call__" or not name.startswith("_")
                if public and method.__module__.startswith("linlab."):
                    yield method


CALLABLES = {f"{each.__module__}.{each.__qualname__}": each for each in public_callables()}
every_callable = pytest.mark.parametrize("name", sorted(CALLABLES))


def docstring(name):
    return inspect.getdoc(CALLABLES[name]) or ""


def test_functions_constructors_and_inherited_methods_are_all_found():
    found = {each.__qualname__ for each in CALLABLES.values()}
    assert found >= {"svc", "read_table", "Gaussian", "Kernel.__call__", "Classifier.fit", "Rule"}


@every_callable
def test_the_fields_are_the_parameters_in_order(name):
    parameters = [p for p in inspect.signature(CALLABLES[name]).parameters if p != "self"]
    assert re.findall(r"^:param (\w+): \S", docstring(name), re.M) == parameters


@every_callable
def test_a_result_is_described_if_there_is_one(name):
    value = CALLABLES[name]
    returns = inspect.isfunction(value) and inspect.signature(value).return_annotation is not None
    assert len(re.findall(r"^:returns: \S", docstring(name), re.M)) == int(returns)


@every_callable
def test_a_summary_line_comes_first_and_examples_last(name):
    summary = docstring(name).split("\n\n")[0]
    assert summary and "\n" not in summary and not summary.startswith(":")
    assert not re.search(r"^>>> .*^:\w", docstring(name), re.M | re.S)


@every_callable
def test_there_are_no_other_fields(name):
    # Sphinx makes :type:, :rtype: and :raises: into links, and one that fails stops the build.
    assert set(re.findall(r"^:(\w+)", docstring(name), re.M)) <= {"param", "returns"}
