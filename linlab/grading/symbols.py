"""Put numbers into a student's formulas, however they have spelt the symbols."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

_SYNONYMS = {"lambda": "lam", "lamda": "lam", "lmbda": "lam", "lamb": "lam", "eps": "epsilon"}


def meant(name: str, names: Collection[str]) -> str:
    """The one of ``names`` that this is a spelling of, such as α for alpha. Otherwise itself."""
    alike = [other for other in names if _spelt_out(other) == _spelt_out(name)]
    return alike[0] if len(alike) == 1 else name


def _spelt_out(name: str) -> str:
    letters = (
        unicodedata.name(letter).split()[-1].lower() if "α" <= letter <= "ω" else letter
        for letter in unicodedata.normalize("NFKC", name).lower()
    )
    word = re.sub(r"[\\{}_$]|var(?=epsilon)", "", "".join(letters))
    return _SYNONYMS.get(word, word)


class Substitution:
    """Numbers for sympy symbols, by name, so that their assumptions make no difference."""

    def __init__(self, numbers: Mapping[str, Any]) -> None:
        self.numbers = numbers
        self.remarks: list[str] = []

    def into(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self.into(item) for key, item in value.items()}
        if isinstance(value, list | tuple | set) or getattr(value, "is_FiniteSet", False) is True:
            return [self.into(item) for item in value]
        if isinstance(value, type) or not hasattr(value, "free_symbols"):
            return value
        value = self._solved_side(value).doit()
        names = {symbol: meant(str(symbol), self.numbers) for symbol in value.free_symbols}
        self.remarks += sorted(
            f"Your symbol {symbol} was read as {name}."
            for symbol, name in names.items()
            if name != str(symbol)
        )
        return value.subs({s: self.numbers[n] for s, n in names.items() if n in self.numbers})

    def _solved_side(self, value: Any) -> Any:
        """Of ``Eq(unknown, formula)``, either way round, the formula."""
        if not getattr(value, "is_Equality", False):
            return value
        from sympy.core.function import AppliedUndef  # Only a student who uses sympy gets here.

        for unknown, other in (value.args, value.args[::-1]):
            if unknown.is_Symbol or isinstance(unknown, AppliedUndef):
                self.remarks.append(f"Your equation for {unknown} was read as its other side.")
                return other
        return value
