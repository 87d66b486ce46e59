import gc
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

pytest_plugins = ["tests.web", "tests.jupyterlab"]

# The tests run side by side, so a thread for every core in each would only be in the way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Packages that are slow to import and are never used.
UNWANTED = str(ROOT / "tests" / "unwanted")
sys.path.insert(0, UNWANTED)
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), UNWANTED]))


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=3, help="seeds on which each check is tried")
    parser.addoption(
        "--problems", type=int, default=55, help="problems for the certificates' judge"
    )
    parser.addoption("--thorough", action="store_true", help="add the slow tests of the site")


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would go through all that has been imported.


@pytest.fixture(scope="session")
def seeds(request):
    return range(request.config.getoption("--seeds"))


@pytest.fixture(scope="session")
def thorough(request):
    return request.config.getoption("--thorough")


@pytest.fixture(scope="session")
def reference_data():
    folder = Path(os.environ.get("LINLAB_REFERENCE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no reference data: set LINLAB_REFERENCE_DATA to its folder")
    return folder
