import pytest

from opslib import commands
from opslib.cli import main
from tests.commands.notebooks import save


@pytest.fixture
def opslib(capsys):
    """Run a command line. Returns its exit status, and all that it printed."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """Two small lessons in place of the real ones."""
    folder = tmp_path / "shipped"
    save(folder / "00_start_here.ipynb", "1")
    save(folder / "02_reshape.ipynb", "2")
    monkeypatch.setattr(commands, "LESSONS", folder)
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")  # the commands set it, and this restores it
    return folder
