"""`opslib doctor`: check what `opslib lab` will need, and say how to mend each failure."""

import importlib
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


def run_line(arguments: str) -> str:
    return f"Run: {python_m(arguments)}"


def check_package(requirement: Requirement) -> str:
    found = installed_version(requirement.name)
    if found is None:
        raise CommandError("it is not installed")
    if not requirement.specifier.contains(found, prereleases=True):
        raise CommandError(f"it is {found}, but {requirement.specifier} is needed")
    importlib.import_module(MODULES.get(requirement.name, requirement.name.replace("-", "_")))
    return found


def check_own_installation() -> str:
    return f"{metadata.version(DISTRIBUTION)}, with {len(shipped_lessons())} lessons"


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
        raise CommandError("it is disabled", run_line(f"jupyter labextension enable {name}"))
    return "JupyterLab will load it"


def passes(subject: str, examine: Callable[[], str], remedy: str) -> bool:
    """`examine` says what it found. Or it raises the cause, perhaps with a better remedy."""
    try:
        say(f"ok      {subject}: {examine()}")
        return True
    except CommandError as error:
        cause, *better = error.args
        remedy = better[0] if better else remedy
    except Exception as error:  # a broken package can raise anything, and the rest must go on
        cause = f"{type(error).__name__}: {error}"
    say(f"FAILED  {subject}: {cause}")
    say(f"        {remedy}")
    return False


def examine_all() -> Iterator[bool]:
    remedy = "In a clone of the project, run: " + python_m("pip install .")
    is_installed = passes("opslib", check_own_installation, remedy)
    yield is_installed
    lines = metadata.requires(DISTRIBUTION) if is_installed else None
    for requirement in map(Requirement, lines or []):
        if requirement.marker is None:  # the others are for the extras
            remedy = run_line(f'pip install --force-reinstall "{requirement}"')
            yield passes(requirement.name, partial(check_package, requirement), remedy)
    yield passes("kernel", check_kernel, run_line("ipykernel install --sys-prefix"))
    for name, package in EXTENSIONS.items():
        remedy = run_line(f"pip install --force-reinstall --no-deps {package}")
        yield passes(f"extension {name}", partial(check_extension, name), remedy)


def run() -> int:
    prefer_this_environment()
    say(f"ok      Python: {platform.python_version()} at {sys.executable}")  # pip saw to that
    if failures := list(examine_all()).count(False):
        print(f"\n{failures} to mend. Start with the first: it may be the cause of the others.")
        return 1
    print("\nAll is well. Open the course with: opslib lab")
    return 0
