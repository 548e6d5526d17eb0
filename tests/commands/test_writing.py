import os
import stat

import pytest

from opslib.commands import CommandError
from opslib.commands.writing import write_whole

pytestmark = pytest.mark.skipif(os.name != "posix", reason="they make pipes and links")


def test_a_read_only_file_is_refused(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_text("final")
    path.chmod(0o444)
    with pytest.raises(CommandError, match="read-only"):
        write_whole(path, b"new")
    assert path.read_text() == "final"


def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(CommandError, match="a pipe"):
        write_whole(tmp_path / "pipe", b"new")
    assert (tmp_path / "pipe").is_fifo()


def test_a_link_is_written_through_and_the_mode_stays(tmp_path):
    path, link = tmp_path / "marks.csv", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_whole(link, b"new", is_ours=True)
    assert link.is_symlink() and path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
