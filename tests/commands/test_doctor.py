import json
import os
import re
import subprocess
import sys

import pytest

from opslib.commands import CommandError, doctor
from tests.commands.notebooks import register_kernel

pytestmark = pytest.mark.usefixtures("shipped")


def test_passes_here(opslib):
    status, said = opslib("doctor")
    assert status == 0, said
    for subject in ["Python", "numpy", "jupyterlab", "kernel", "extension anywidget"]:
        assert f"ok      {subject}: " in said


def test_each_failure_has_its_remedy(opslib, tmp_path, monkeypatch):
    versions = {"numpy": "1.26.4", "nbval": None}
    monkeypatch.setattr(doctor, "installed_version", lambda name: versions.get(name, "99.0"))
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    elsewhere = "import sys; from ipykernel import kernelapp as k; import IPython; "
    elsewhere += "sys.prefix = '/elsewhere'; k.launch_new_instance()"
    argv = [sys.executable, "-c", elsewhere, "-f", "{connection_file}"]
    monkeypatch.setenv("JUPYTER_PATH", register_kernel(tmp_path / "jupyter", argv))
    (tmp_path / "labconfig").mkdir()
    disabled = {"disabledExtensions": {"anywidget": True}}
    (tmp_path / "labconfig" / "page_config.json").write_text(json.dumps(disabled))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))

    status, said = opslib("doctor")
    failures = dict(re.findall(r"FAILED  (.*)\n((?: +Run: .*\n)+)", said))
    assert status == 1 and len(failures) == 5, said
    assert '"numpy>=2.0"' in failures["numpy: it is 1.26.4, but >=2.0 is needed"]
    assert "pip install" in failures["nbval: it is not installed"]
    assert "FAILED  matplotlib: ModuleNotFoundError" in said
    assert "ipykernel install" in failures["kernel: it runs in another environment, /elsewhere"]
    assert "labextension enable anywidget" in failures["extension anywidget: it is disabled"]


def test_a_missing_extension_is_noticed():
    with pytest.raises(CommandError, match="does not find it"):
        doctor.check_extension("no-such-extension")


@pytest.mark.skipif(os.name != "posix", reason="it makes a link, and runs it in sh")
def test_a_remedy_can_be_pasted_though_pythons_path_has_a_space(tmp_path, monkeypatch):
    python = tmp_path / "Ann's Programs (x86)" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    line = doctor.python_m("calendar 2030")
    assert not line.startswith(("'", '"'))  # PowerShell would take that for text
    assert "January" in subprocess.check_output(line, shell=True, text=True)
