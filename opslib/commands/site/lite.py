"""Has JupyterLite build the part of the site in which notebooks run."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from jupyter_core.paths import jupyter_path

from opslib.commands import CommandError
from opslib.commands.doctor import EXTENSIONS
from opslib.commands.lab import prefer_this_environment
from opslib.commands.site.drive import keep_bytes
from opslib.commands.site.pyodide import NEEDED, copy_distribution
from opslib.commands.site.wheels import pack_wheels

KERNEL = "@jupyterlite/pyodide-kernel-extension"
# One notebook a page, the list of files, and an editor for the modules.
APPS = ["notebooks", "tree", "edit"]
AUTOSAVE_SECONDS = 2
TAB_ICON = "@jupyter-notebook/notebook-extension:tab-icon"  # it asks for files outside the site
# Pyodide reads a wheel's address from where the kernel's script is: extensions/KERNEL/static/.
FROM_THE_KERNEL = "../../../../"
ERROR_LINES = 20
NOTEBOOK_TYPE = {"extensions": [".ipynb"], "mimeTypes": ["application/x-ipynb+json"]}
KEEP_WORK = Path(__file__).with_name("keep_work.js")


def address_of(name: str) -> str:
    """Where a lesson opens, from run/. Instructors have sent these addresses, so they stay."""
    return f"notebooks/index.html?path={quote(name)}"


def find_extension(name: str) -> Path:
    prefer_this_environment()
    for place in jupyter_path("labextensions", name):
        if Path(place, "package.json").is_file():
            return Path(place)
    raise CommandError(f"the JupyterLab extension {name} is missing. Run `opslib doctor`.")


def packages_to_load(wheels: list[Path]) -> list[str]:
    """All that Python needs, so that it is fetched at once while Python itself starts."""
    addresses = [f"{FROM_THE_KERNEL}wheels/{wheel.name}" for wheel in wheels]
    return [*addresses, *NEEDED, "pillow"]  # in_browser.py asks for matplotlib


def page_settings(title: str, wheels: list[Path], has_own_pyodide: bool) -> dict[str, object]:
    kernel: dict[str, object] = {"loadPyodideOptions": {"packages": packages_to_load(wheels)}}
    if has_own_pyodide:
        kernel["pyodideUrl"] = "./pyodide/pyodide.module.js"
        kernel["disablePyPIFallback"] = True
    return {
        "appName": title,
        "appUrl": "./tree",
        "faviconUrl": "./tree/favicon.ico",
        "exposeAppInBrowser": True,  # as `jupyterapp`, through which tests work the page
        "disabledExtensions": [TAB_ICON],
        "federated_extensions": [{"name": "opslib", "load": KEEP_WORK.name, "extension": "."}],
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": {
            "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": AUTOSAVE_SECONDS}
        },
    }


def build_settings(files: Path, output: Path) -> dict[str, object]:
    return {
        "apps": APPS,
        "contents": [str(files)],
        "output_dir": str(output),
        "federated_extensions": [str(find_extension(name)) for name in [KERNEL, *EXTENSIONS]],
        "ignore_sys_prefix": True,  # any other extension would only slow the start
        "ignore_contents": [],  # the files have been chosen
        "file_types": {"ipynb": NOTEBOOK_TYPE},  # for the other files, see `keep_bytes`
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }


def stamp(lesson: Path) -> None:
    """Note which edition this is, so that a student's copy can tell when there is a newer one."""
    notebook = json.loads(lesson.read_bytes())
    written = [(cell["source"], cell.get("attachments")) for cell in notebook["cells"]]
    edition = hashlib.sha256(json.dumps(written).encode()).hexdigest()
    notebook["metadata"]["opslib_site"] = {"name": lesson.name, "edition": edition}
    lesson.write_text(json.dumps(notebook))


def build_lite(output: Path, title: str, files: Path, pyodide: Path | None, scratch: Path) -> None:
    for lesson in files.glob("*.ipynb"):
        stamp(lesson)
    wheels = pack_wheels(scratch / "wheels")
    page = {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": page_settings(title, wheels, pyodide is not None),
    }
    build = {"LiteBuildConfig": build_settings(files, output)}
    project = scratch / "project"
    project.mkdir()
    (project / "jupyter-lite.json").write_text(json.dumps(page))
    (project / "jupyter_lite_config.json").write_text(json.dumps(build))

    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    built = subprocess.run(command, cwd=project, capture_output=True, text=True, errors="replace")
    if built.returncode != 0:
        last_lines = (built.stdout + built.stderr).splitlines()[-ERROR_LINES:]
        raise CommandError("\n".join(["JupyterLite could not build the site:", *last_lines]))

    keep_bytes(output)
    (output / "extensions/opslib").mkdir()
    shutil.copyfile(KEEP_WORK, output / "extensions/opslib" / KEEP_WORK.name)
    (scratch / "wheels").rename(output / "wheels")
    if pyodide is not None:
        copy_distribution(pyodide, output / "pyodide")
