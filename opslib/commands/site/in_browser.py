"""An IPython extension that runs in the student's browser, as each notebook's Python starts.

matplotlib is the largest library, and no explorer needs it. So it is fetched last, while the
student reads on, and only a cell that draws a chart waits for it.
"""

import importlib
import sys
from collections.abc import Awaitable
from pathlib import Path
from typing import Any

from pyodide.ffi import can_run_sync, run_sync
from pyodide_js import loadPackage

NO_FILES = (
    "If that is one of the lesson's files: Python cannot see them, because this page has no "
    "service worker. Open the site at an https:// address, in a window that is not private."
)


class WaitForMatplotlib:
    def __init__(self, arrival: Awaitable[object]) -> None:
        self.arrival = arrival

    def find_spec(self, name: str, *_: object) -> None:
        """Python asks this before each import. None leaves the finding to its usual finders."""
        if name == "matplotlib" and can_run_sync():
            run_sync(self.arrival)

    async def before_cell(self, lines: list[str]) -> list[str]:
        await self.arrival
        return lines


def explain_missing_file(shell: Any, _: type, error: Exception, *__: object, **___: object) -> None:
    error.add_note(NO_FILES)
    shell.showtraceback()


def load_ipython_extension(shell: Any) -> None:  # Pyodide's shell, which has no types
    shell.Completer.use_jedi = False  # the site leaves it out
    if not Path("/drive").exists():  # where JupyterLite puts the files
        shell.set_custom_exc((ModuleNotFoundError, FileNotFoundError), explain_missing_file)
    for module in ("opslib.explore", "opslib.course"):
        importlib.import_module(module)  # now, while the student reads the lesson's first lines

    waiter = WaitForMatplotlib(loadPackage("matplotlib"))
    if can_run_sync():
        sys.meta_path.insert(0, waiter)
    else:  # this browser cannot pause Python in the middle of a cell
        shell.kernel.lite_transform_manager.cleanup_transforms.append(waiter.before_cell)
