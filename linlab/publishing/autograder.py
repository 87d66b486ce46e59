"""Mark one submission inside Gradescope: ``python -m linlab.publishing.autograder ROOT``."""

import json
import sys
from pathlib import Path
from typing import Any

from linlab import tasks
from linlab.classroom import uploads
from linlab.classroom.handins import hand_ins
from linlab.classroom.senders import Sent
from linlab.grading.verdicts import Report, printable
from linlab.runner import submission
from linlab.runner.notebooks import UnreadableError
from linlab.runner.sandbox import Sandbox


def main(root: Path) -> None:
    results: dict[str, Any] = {"output_format": "text", "test_output_format": "text"}
    try:
        results["tests"] = _tests(_report(root))
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else f"the grader failed: {error!r}"
        # No score at all: Gradescope would take a zero for a mark.
        results["output"] = printable(f"This submission needs review, and has no score: {cause}.")
    for weakness in Sandbox.hiding([]).weaknesses:
        print("Isolation is weaker here.", weakness)  # Only the course's staff see this.
    (root / "results").mkdir(exist_ok=True)
    draft = root / "results" / "results.draft"
    draft.write_text(json.dumps(results, indent=2))
    draft.replace(draft.with_suffix(".json"))


def _report(root: Path) -> Report:
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    course = root / "source" / "course" if (root / "source" / "course").is_dir() else None
    sets = tasks.every_set(course)
    with uploads.opened(root / "submission") as files:
        [work] = hand_ins([Sent(file) for file in files], sets, settings["set"])
        if work.problem:
            raise UnreadableError(work.problem)
        notebook = work.notebook()
    private = tasks.private_paths(course)
    return submission.grade_alone(
        notebook, sets[work.set], settings["seed"], settings["timeout"], private
    )


def _tests(report: Report) -> list[dict[str, Any]]:
    return [
        {
            "score": verdict.score,
            "max_score": verdict.max_score,
            "name": verdict.name,
            "number": str(number),
            "status": "passed" if verdict.passed else "failed",
            "output": verdict.message,
            "visibility": "visible",
        }
        for number, verdict in enumerate(report.verdicts, 1)
    ]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
