"""`opslib doctor`: check what `opslib lab` will need, and say how to fix each failure."""

import importlib
import os
import platform
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

from opslib.commands import DISTRIBUTION, CommandError, installed_version, say, shipped_lessons
from opslib.commands.lab import prefer_this_environment

KERNEL_SECONDS = 60
# Each JupyterLab extension, with the package that brings it.
EXTENSIONS = {"@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets", "anywidget": "anywidget"}
# The packages whose module is not named after them.
MODULES = {"beautifulsoup4": "bs4", "ipython": "IPython", "pillow": "PIL"}


def pasteable(path: str) -> str:
    r"""A program's path for bash, cmd and PowerShell, which takes a quote at the start for text.

    >>> print(pasteable(r"C:\Program Files (x86)\Python\python.exe"))
    C:\Program" Files (x86)"\Python\python.exe
    """
    return re.sub(r"[ ()&;'][^/\\]*", r'"\g<0>"', path)


def python_m(arguments: str) -> str:
    return f"{pasteable(sys.executable)} -m {arguments}"


def check_own_installation() -> str:
    return f"{metadata.version(DISTRIBUTION)}, with {len(shipped_lessons())} lessons"


def check_package(requirement: Requirement) -> str:
    found = installed_version(requirement.name)
    if found is None:
        raise CommandError("it is not installed")
    if not requirement.specifier.contains(found, prereleases=True):
        raise CommandError(f"it is {found}, but {requirement.specifier} is needed")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads it as it is imported
    importlib.import_module(MODULES.get(requirement.name, requirement.name.replace("-", "_")))
    return found


def check_kernel() -> str:
    from opslib.commands.kernel import kernel_in

    # An empty folder, because in a checkout any Python could import opslib.
    with TemporaryDirectory() as folder, kernel_in(Path(folder), "python3") as kernel:
        outputs = kernel.run("import sys; print(sys.prefix); import opslib", KERNEL_SECONDS)
    prefix = "".join(output.text for output in outputs if output.get("name") == "stdout").strip()
    if Path(prefix).resolve() != Path(sys.prefix).resolve():
        raise CommandError(f"it runs in another environment, {prefix}")
    for output in outputs:
        if output.output_type == "error":
            raise CommandError(f"it cannot import opslib ({output.evalue})")
    return "python3 starts in this environment and imports opslib"


def check_extension(name: str) -> str:
    from jupyter_core.paths import jupyter_path
    from jupyterlab.commands import get_app_dir
    from jupyterlab_server.config import get_page_config

    page = get_page_config(jupyter_path("labextensions"), str(Path(get_app_dir(), "settings")))
    if name not in [extension["name"] for extension in page["federated_extensions"]]:
        raise CommandError("JupyterLab does not find it")
    if name in page["disabledExtensions"]:
        raise CommandError("it is disabled")
    return "JupyterLab will load it"


def checks() -> Iterator[tuple[str, Callable[[], str], list[str]]]:
    """Each subject, with its check, which says what it found or raises, and the remedy's steps."""
    yield "opslib", check_own_installation, ["pip install PATH_OF_YOUR_CLONE"]
    required = metadata.requires(DISTRIBUTION) if installed_version(DISTRIBUTION) else None
    for requirement in map(Requirement, required or []):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):  # no extras
            remedy = [f'pip install --force-reinstall "{requirement}"']
            yield requirement.name, partial(check_package, requirement), remedy
    yield "kernel", check_kernel, ["ipykernel install --sys-prefix"]
    for name, package in EXTENSIONS.items():
        install = f"pip install --force-reinstall --no-deps {package}"
        enable = f"jupyter labextension enable {name}"
        yield f"extension {name}", partial(check_extension, name), [install, enable]


def run() -> int:
    prefer_this_environment()
    # pip and run.py refuse a Python that is too old.
    say(f"ok      Python: {platform.python_version()} at {sys.executable}")
    failures = 0
    for subject, check, remedy in checks():
        try:
            say(f"ok      {subject}: {check()}")
        except Exception as error:  # a broken package can raise anything, and the rest must go on
            failures += 1
            cause = str(error) if isinstance(error, CommandError) else repr(error)
            say(f"FAILED  {subject}: {cause}")
            for step in remedy:
                say(f"        Run: {python_m(step)}")
    if failures:
        print(f"\n{failures} to fix. Start with the first: it may be the cause of the others.")
        return 1
    print("\nAll is well. Open the course with: opslib lab")
    return 0
