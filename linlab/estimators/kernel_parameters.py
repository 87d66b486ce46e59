"""Read and replace the parameters inside a kernel, by names such as ``kernel__left__sigma``."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from linlab.core.inputs import positive
from linlab.kernels import Kernel


def nested(kernel: Any, prefix: str = "kernel") -> dict[str, Any]:
    """Every parameter of the kernel and of its parts."""
    if not isinstance(kernel, Kernel) or not dataclasses.is_dataclass(kernel):
        return {}
    found = {}
    for field in dataclasses.fields(kernel):
        if field.init:
            name = f"{prefix}__{field.name}"
            value = getattr(kernel, field.name)
            found |= {name: value, **nested(value, name)}
    return found


def replaced(kernel: Any, changes: Mapping[str, Any]) -> Any:
    """A kernel like this one, but for the changes."""
    # A whole part is replaced before anything that might lie inside it.
    for name in sorted(
        changes, key=lambda name: (not isinstance(changes[name], Kernel), len(name))
    ):
        kernel = _with(kernel, _full_name(kernel, name).split("__")[1:], changes[name])
    return kernel


def _full_name(kernel: Any, name: str) -> str:
    known = list(nested(kernel))
    ending = name.removeprefix("kernel")
    matches = [name] if name in known else [full for full in known if full.endswith(ending)]
    if len(matches) > 1:
        raise ValueError(f"in the kernel {kernel!r}, {name} could be {' or '.join(matches)}")
    if not matches:
        advice = (
            f"it has {', '.join(known)}"
            if known
            else "give one that has, such as kernel=ll.kernels.Gaussian(1.0)"
        )
        raise ValueError(f"the kernel {kernel!r} has no parameter {name}; {advice}")
    return matches[0]


def _with(kernel: Any, path: list[str], value: Any) -> Any:
    first, *rest = path
    if rest:
        value = _with(getattr(kernel, first), rest, value)
    elif first == "factor":  # Multiplication checks it, and the constructor does not.
        value = positive(value, "a kernel's factor")
    return dataclasses.replace(kernel, **{first: value})
