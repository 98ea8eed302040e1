"""What all tests share."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from meeplesim._src.analysis.output.result import Result
from tests.browser import close_browser


def pytest_configure(config):
    """Compile into a fresh folder, or into MEEPLESIM_TEST_CACHE; never into the user's cache."""
    if hasattr(config, "workerinput"):  # an xdist worker, which inherits the environment
        return
    folder = os.environ.get("MEEPLESIM_TEST_CACHE")
    if not folder:
        folder = tempfile.mkdtemp(prefix="meeplesim-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    # Processes that the tests start must import this checkout, whatever else is installed.
    os.environ["PYTHONPATH"] = str(config.rootpath / "package")
    os.environ["MEEPLESIM_CACHE"] = str(Path(folder).resolve())


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="module")
def one_browser_for_each_module():
    yield
    close_browser()


@pytest.fixture(autouse=True, scope="session")
def every_result_declares_its_members():
    compose = Result._document.func

    def checked(result):
        document = compose(result)
        names = [*(table.name for table in document.tables), *result._json_values()]
        undeclared = [name for name in names if not hasattr(type(result), name)]
        assert not undeclared, f"{type(result).__name__} needs a Tabled or Value for {undeclared}"
        return document

    Result._document.func = checked
