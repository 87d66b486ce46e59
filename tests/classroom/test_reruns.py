"""The same marks every time, and nothing lost when a run is stopped or a check is faulty."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from linlab.classroom import judges
from linlab.grading.answer import SANDBOX_ADVICE
from tests.classroom.handing_in import COURSE, SQUARED, folder, grade, notebook, outcomes, rows


def test_a_rerun_keeps_the_seed_and_grades_only_what_changed(tmp_path):
    source = folder(tmp_path / "in", {"ann.ipynb": notebook(SQUARED), "bob.ipynb": notebook("1")})
    out = source / "results"
    grade(source, out, jobs=2)
    page, record = (out / "feedback" / "ann.html").read_bytes(), (out / "run.json").read_bytes()
    edited = (out / "grades.csv").read_bytes() + b"my own remark"
    folder(source, {"results/grades.csv": edited, "bob.ipynb": notebook("spread = [1]")})
    result = grade(source, out)
    assert "1 unchanged since the last run" in result.stdout
    assert outcomes(out) == {"ann": 2, "bob": 3} and (out / "run.json").read_bytes() == record
    assert (out / "grades.kept-1.csv").read_bytes() == edited and "kept-1" in result.stdout

    # The feedback quotes the inputs, so it shows whether they were the same.
    shutil.move(out, tmp_path / "first")
    seed = json.loads(record)["seed"]
    assert "unchanged" not in grade(source, tmp_path / "again", "--seed", seed, jobs=1).stdout
    assert (tmp_path / "again" / "feedback" / "ann.html").read_bytes() == page
    assert "unchanged" not in grade(source, tmp_path / "again", "--seed", seed + 1).stdout
    assert (tmp_path / "again" / "feedback" / "ann.html").read_bytes() != page


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_leaves_nothing_behind_and_resumes(tmp_path, stop):
    files = {"ann.ipynb": notebook(), "bob.ipynb": notebook("while True: pass")}
    source, out = folder(tmp_path / "in", files), tmp_path / "out"
    options = ["--out", out, "--course", COURSE, "--jobs", 1, "--timeout", 600]
    command = [sys.executable, "-m", "linlab", "grade", source, *options]
    run = psutil.Popen(
        list(map(str, command)),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: any(out.glob(".linlab/outcomes/*")))
    time.sleep(0.5)
    started = run.children(recursive=True)
    run.send_signal(getattr(signal, stop))
    assert (b"resume" in run.communicate()[1]) == (stop == "SIGINT")
    wait_until(lambda: not any(map(is_alive, started)))
    assert len(started) >= 2 and {path.name for path in out.iterdir()} == {"run.json", ".linlab"}
    folder(source, {"bob.ipynb": notebook(SQUARED)})
    assert "1 unchanged" in grade(source, out, "--timeout", 600).stdout
    assert outcomes(out) == {"ann": 5, "bob": 2}


FAULTS = """

@spread.part(1, "a faulty check")
def _(answer, rng):
    import os
    size = len(answer.value())
    1 / (size - 10)
    if size == 11:
        os._exit(1)
    while size == 12:
        pass
"""


def test_a_faulty_check_is_never_a_zero_and_a_mended_one_regrades(tmp_path, monkeypatch):
    monkeypatch.setattr(judges, "MOST_CPU_SECONDS", 5)
    checks = (COURSE / "set_norms.py").read_bytes()
    course = folder(tmp_path / "course", {"set_norms.py": checks + FAULTS.encode()})
    files = {f"s{n}.ipynb": notebook(f"spread = np.ones({n})") for n in (9, 10, 11, 12)}
    source, out = folder(tmp_path / "in", files), tmp_path / "out"
    assert grade(source, out, course=course, jobs=2).exit_code == 3
    assert outcomes(out) == {"s9": 6} | dict.fromkeys(["s10", "s11", "s12"], "needs_review")
    assert sum("the grader failed" in row["note"] for row in rows(out)) == 3
    folder(course, {"set_norms.py": checks})
    assert grade(source, out, course=course).exit_code == 0
    assert set(outcomes(out).values()) == {5}


def test_results_of_a_newer_format_are_left_alone(tmp_path):
    folder(tmp_path, {"in/ann.ipynb": notebook(), "out/run.json": b'{"format": 2}'})
    result = grade(tmp_path / "in", tmp_path / "out")
    assert result.exit_code == 2 and "newer linlab" in result.stderr
    assert os.listdir(tmp_path / "out") == ["run.json"]  # noqa: PTH208


def test_a_stored_run_of_format_1_gives_its_seed(tmp_path):
    record = b'{"format": 1, "seed": 77, "timeout": 10, "linlab": "0.1.0"}'
    folder(tmp_path, {"in/ann.pdf": b"", "out/run.json": record})
    assert "Seed 77." in grade(tmp_path / "in", tmp_path / "out").stdout


def test_what_a_student_writes_is_never_taken_for_a_status(tmp_path):
    words = f"ModuleNotFoundError: No module named 'helper'. {SANDBOX_ADVICE}"
    files = {
        "ann/a.ipynb": notebook(f"def length(v):\n    raise ValueError({words!r})"),
        "ann/helper.py": b"",
        "ann/earlier upload.pdf": b"",
        "bob/a.ipynb": notebook("def length(v):\n    import helper"),
        "bob/helper.py": b"",
        "cat/a.ipynb": notebook("def length(v):\n    import absent"),
        "dan/a.ipynb": notebook("def length(v):\n    open('absent.csv')"),
    }
    said = grade(folder(tmp_path / "in", files), tmp_path / "out").stdout
    assert outcomes(tmp_path / "out") == {"ann": 2, "bob": "needs_review", "cat": 2, "dan": 2}
    assert "cat: length needed a package" in said and "dan: length needed another file" in said
    assert "ann" not in said.replace(str(tmp_path), "") and "more than once" not in said
