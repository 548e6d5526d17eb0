"""The site in real Chromium. These take minutes, so they run only when named: pytest tests/site

OPSLIB_PYODIDE names the folder of a Pyodide distribution. Without it, distribution.py makes one.
"""

import os
from pathlib import Path

import pytest

from opslib.cli import main
from tests.site.distribution import make_distribution
from tests.site.student import Student, chromium, web_host


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory):
    if folder := os.environ.get("OPSLIB_PYODIDE"):
        return Path(folder)
    return make_distribution(tmp_path_factory.mktemp("pyodide"))


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    with web_host(tmp_path_factory.mktemp("host")) as host:
        yield host


@pytest.fixture(scope="session")
def course(host, pyodide):
    """The sub-path at which the host serves the shipped lessons."""
    assert main(["site", str(host.folder / "school/ops"), "--pyodide", str(pyodide)]) == 0
    return "school/ops"


@pytest.fixture(scope="session")
def publish(host, pyodide):
    def publish(lessons, sub_path):
        options = ["--from", str(lessons), "--pyodide", str(pyodide)]
        assert main(["site", str(host.folder / sub_path), *options]) == 0
        return f"{host.url}/{sub_path}"

    return publish


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def student(browser, host, course):
    with Student(browser, f"{host.url}/{course}") as student:
        yield student
    assert student.elsewhere == []
