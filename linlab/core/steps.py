"""A count that an iterative method keeps for its caller."""

from dataclasses import dataclass


@dataclass
class Steps:
    taken: int = 0
