"""Every derivation in the book holds, and stops holding when any line of it is corrupted."""

import ast
import copy
import importlib
import pkgutil
from dataclasses import replace

import pytest

from linlab.symbolic import Derivation, DerivationError, topics
from linlab.symbolic.topics import mercer
from tests.symbolic.trial import is_proved

DERIVATIONS = {
    f"{module.name}.{name}": value
    for module in pkgutil.iter_modules(topics.__path__)
    for name, value in vars(importlib.import_module(f"{topics.__name__}.{module.name}")).items()
    if isinstance(value, Derivation)
}
every_derivation = pytest.mark.parametrize("derivation", DERIVATIONS.values(), ids=DERIVATIONS)


def is_zero(node):
    return isinstance(node, ast.Constant) and node.value == 0


def terms(node):
    """Each side of a line, each term of those, and each entry of a matrix written out."""
    match node:
        case ast.Compare(left, _, [right]):
            yield from (*terms(left), *terms(right))
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            yield from (node, *terms(left), *terms(right))
        case ast.List(entries) | ast.Call(ast.Name("beside"), entries):
            yield from (term for entry in entries for term in terms(entry))
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(summand)]):
            yield from terms(summand)
        case _ if not is_zero(node):
            yield node


def scale_of(line):
    """The parts of "… == 0" that can change and leave the same equation."""
    match line:
        case ast.Compare(side, [ast.Eq()], [right]) if is_zero(right):
            parts = [side]
            while isinstance(side, ast.BinOp) and isinstance(side.op, ast.Mult | ast.MatMult):
                side = side.left
            if isinstance(side, ast.UnaryOp):
                parts.append(side.operand)
            if isinstance(parts[0], ast.Call) and parts[0].func.id == "sum":
                parts.append(parts[0].args[0].elt)
            return parts
    return []


def corruptions(formula):
    """The formula with one term's sign flipped, one term doubled, or one number changed."""
    tree = ast.parse(formula, mode="eval").body
    numbers = [n for n in ast.walk(tree) if isinstance(n, ast.Constant) and not is_zero(n)]
    changes = [(term, form) for term in terms(tree) for form in ("-({})", "2 * ({})")]
    changes += [(number, "{} + 1") for number in numbers]
    changes += [(tree, form) for form in ("1", "-1") if is_zero(tree)]
    for target, form in changes:
        if target in scale_of(tree):
            continue
        wrong = ast.parse(form.format(ast.unparse(target)), mode="eval").body
        yield ast.unparse(copy.deepcopy(tree, {id(target): wrong}))


@every_derivation
def test_it_holds_and_can_be_shown(derivation):
    shown = derivation.present()
    assert len(shown.rows) == len(derivation.steps) + 1
    assert shown.scope.startswith("Machine-checked")


@every_derivation
def test_every_corruption_of_every_line_is_rejected(derivation):
    lines = [derivation.start, *(step.formula for step in derivation.steps)]
    for number, line in enumerate(lines):
        wrong_lines = list(corruptions(line))
        assert len(wrong_lines) >= 2 or line.endswith("== 0")
        for wrong in wrong_lines:
            steps = [
                replace(step, formula=wrong) if i == number else step
                for i, step in enumerate(derivation.steps, 1)
            ]
            broken = replace(derivation, start=derivation.start if number else wrong, steps=steps)
            # A change to a term that an assumption makes zero shows only in the next step.
            with pytest.raises(DerivationError) as caught:
                print(wrong)
                for step in range(max(number, 1), min(number + 2, len(lines))):
                    broken.check_step(step)
            assert f"step {caught.value.step} " in str(caught.value)


@every_derivation
def test_the_proof_alone_refuses_a_corrupted_last_line(derivation):
    *_, before, last = [derivation.start, *(step.formula for step in derivation.steps)]
    step = derivation.steps[-1]
    wrong = next(corruptions(last), last.replace("==", "<="))
    broken = replace(derivation, start=before, steps=[replace(step, formula=wrong)])
    assert not is_proved(broken)


def test_mercers_inequality_is_a_checked_line():
    assert mercer.never_negative.present().rows[-1][:2] == (r"\ge", "0")


def test_features_from_eigenvectors_need_eigenvalues_that_are_not_negative():
    derivation = mercer.features_from_eigenvectors
    assert r"$\lambda_{k} \ge 0$ for every $k$" in derivation.present().scope
    with pytest.raises(DerivationError) as caught:
        replace(derivation, assuming=()).check()
    assert min(caught.value.counterexample.values["lam"]) < 0
