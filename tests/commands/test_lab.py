import errno
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from opslib.commands.lab import MANIFEST
from tests.commands.notebooks import save

pytestmark = pytest.mark.usefixtures("shipped")


def notebooks_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != MANIFEST}


def test_copies_to_the_default_folder(opslib, shipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, said = opslib("lab", "--no-launch")
    assert status == 0 and "2 copied" in said
    assert notebooks_in(tmp_path / "opslib-lessons") == notebooks_in(shipped)


def test_keeps_work_and_restores_a_deleted_lesson(opslib, shipped, tmp_path):
    mine = tmp_path / "mes leçons" / "a"
    opslib("lab", mine, "--no-launch")
    (mine / "02_reshape.ipynb").write_bytes(b"my work")
    (mine / "00_start_here.ipynb").unlink()
    _, said = opslib("lab", mine, "--no-launch", "--update")
    assert notebooks_in(mine) == notebooks_in(shipped) | {"02_reshape.ipynb": b"my work"}
    assert "newer" not in said


def test_an_upgrade_is_announced_and_put_beside_the_work(opslib, shipped, tmp_path):
    mine = tmp_path / "mine"
    opslib("lab", mine, "--no-launch")
    (mine / "02_reshape.ipynb").write_bytes(b"my work")
    for beside in ["02_reshape-new.ipynb", "02_reshape-new2.ipynb"]:
        before = notebooks_in(mine)
        newer = save(shipped / "02_reshape.ipynb", beside).read_bytes()
        for _ in range(2):
            assert "02_reshape.ipynb has a newer version" in opslib("lab", mine, "--no-launch")[1]
        assert notebooks_in(mine) == before
        assert beside in opslib("lab", mine, "--no-launch", "--update")[1]
        assert "newer" not in opslib("lab", mine, "--no-launch")[1]
        opslib("lab", mine, "--no-launch", "--update")
        assert notebooks_in(mine) == before | {beside: newer}


@pytest.mark.parametrize("manifest", [b"", b"{", b"7", b"\xff", b"[" * 3000], ids=len)
def test_a_damaged_manifest_loses_nothing(opslib, tmp_path, manifest):
    mine = tmp_path / "mine"
    opslib("lab", mine, "--no-launch")
    (mine / "02_reshape.ipynb").write_bytes(b"my work")
    (mine / MANIFEST).write_bytes(manifest)
    status, said = opslib("lab", mine, "--no-launch")
    assert status == 0 and "02_reshape.ipynb came from elsewhere" in said
    assert (mine / "02_reshape.ipynb").read_bytes() == b"my work"


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (OSError(errno.ENOSPC, "No space left"), "No space left"),
        (KeyboardInterrupt(), "interrupted"),
    ],
)
def test_a_broken_copy_leaves_no_half_file(opslib, tmp_path, monkeypatch, trouble, message):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise trouble

    monkeypatch.setattr(Path, "write_bytes", write_half)
    status, said = opslib("lab", tmp_path / "mine", "--no-launch")
    assert status != 0 and message in said
    assert list((tmp_path / "mine").iterdir()) == []


def test_options_reach_jupyterlab_and_the_token_is_left_alone(opslib, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    opslib("lab", tmp_path / "mine", "--", "--port", "9000")
    opslib("lab", tmp_path / "mine", "--", "--LabApp.default_url=/lab")
    root = f"--ServerApp.root_dir={(tmp_path / 'mine').resolve()}"
    assert calls == [
        [root, "--LabApp.default_url=/lab/tree/00_start_here.ipynb", "--port", "9000"],
        [root, "--LabApp.default_url=/lab"],
    ]


def test_mistakes_are_explained(opslib, shipped):
    status, said = opslib("lab", "--port=9000")
    assert status == 2 and "go after --" in said
    status, said = opslib("lab", shipped / "02_reshape.ipynb", "--no-launch")
    assert status == 1 and "a folder is needed" in said


def test_the_authors_notebook_is_copied_but_is_no_lesson(opslib, shipped, tmp_path):
    save(shipped / "write_your_own.ipynb", "3")
    status, said = opslib("lab", tmp_path / "mine", "--no-launch")
    assert status == 0 and "2 copied, 0 already" in said
    assert notebooks_in(tmp_path / "mine") == notebooks_in(shipped)


def test_one_bad_file_does_not_stop_the_rest(opslib, shipped, tmp_path):
    (shipped / "01_broken.ipynb").mkdir()
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / MANIFEST).mkdir()
    status, said = opslib("lab", mine, "--no-launch")
    assert status == 1 and "01_broken.ipynb: not copied" in said and MANIFEST in said
    assert set(notebooks_in(mine)) == {"00_start_here.ipynb", "02_reshape.ipynb"}
