import os
import shutil

import pytest

from tests.browser.lab import start_lab


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    if not shutil.which("chromium"):
        refuse = pytest.fail if os.environ.get("CI") else pytest.skip
        refuse("the browser tests need a `chromium` command on PATH")
    with start_lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab
