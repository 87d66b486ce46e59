"""The warning below a notebook's total, when marking it would give something else."""

from dataclasses import dataclass

from markupsafe import Markup

from linlab.grading.verdicts import Verdict, prose


@dataclass(frozen=True)
class Discrepancy:
    """``verdicts`` are those of a run from top to bottom, for the tasks whose marks differ."""

    heading: str
    advice: str
    verdicts: tuple[Verdict, ...] = ()

    def text(self) -> str:
        return "\n".join([self.heading, self.advice, *(each.text() for each in self.verdicts)])

    def html(self) -> str:
        words = Markup('<p class="tex2jax_ignore"><b>⚠ {}</b><br>{}</p>')
        verdicts = "<br>".join(each.html() for each in self.verdicts)
        return str(words.format(self.heading, prose(self.advice))) + verdicts
