"""A real `opslib lab`, and a headless Chromium that can reach nothing else."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

expect.set_options(timeout=60_000)


@dataclass
class Lab:
    page: Page
    url: str
    token: str
    folder: Path

    def command(self, name, **args):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, args],
        )

    def open(self, name, app="lab/tree"):
        """Load the page afresh, with one notebook and its kernel. "notebooks" is Notebook 7."""
        self.page.goto(f"{self.url}/{app}/{name}?token={self.token}&reset")
        self.page.wait_for_function(
            """name => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.context?.path === name
                    && panel.sessionContext.session?.kernel?.status === 'idle';
            }""",
            arg=name,
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cells(self, name, *sources, app="lab/tree"):
        """Write a notebook of these code cells, open it and run it."""
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(source) for source in sources]
        )
        notebook.metadata.kernelspec = {
            "name": "python3",
            "display_name": "Python 3",
            "language": "python",
        }
        nbformat.write(notebook, self.folder / name)
        self.open(name, app)
        self.run_all()

    def cell(self, source):
        """The first code cell that holds `source`. JupyterLab draws it once it is scrolled to."""
        reveal = """async source => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const cell = notebook.widgets.find(
                ({ model }) => model.type === 'code' && model.sharedModel.source.includes(source));
            await notebook.scrollToCell(cell, 'start');
            return notebook.widgets.indexOf(cell);
        }"""
        index = self.page.evaluate(reveal, source)
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']:visible")

    def widget(self, source):
        """The live widget under the first cell whose code holds `source`."""
        widget = self.cell(source).locator(".opslib-live")
        widget.locator(".opslib-controls, summary").first.wait_for()
        widget.scroll_into_view_if_needed()
        return widget

    def run_cell(self, source):
        """Run one cell, and do not wait for it."""
        self.cell(source).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")

    def point(self, widget, x, y):
        """Where a point of the widget's picture is on the page."""
        # In one step, because a redraw can replace the picture between finding and measuring it.
        measure = "frame => frame.firstElementChild.getBoundingClientRect().toJSON()"
        box = widget.locator(".opslib-frame").evaluate(measure)
        return box["x"] + x * box["width"] / 800, box["y"] + y * box["width"] / 800

    def drag(self, widget, start, end):
        self.page.mouse.move(*self.point(widget, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(widget, *end), steps=8)
        self.page.mouse.up()

    def flick(self, widget, start, end, halfway=lambda: None):
        """Drag with a finger, and lift it while it moves. The times given fix its speed."""
        screen, now = self.page.context.new_cdp_session(self.page), time.time()
        path = np.linspace(self.point(widget, *start), self.point(widget, *end), 7).tolist()
        for step, (x, y) in enumerate(path):
            event = {"type": "touchMove" if step else "touchStart", "timestamp": now + step / 200}
            screen.send("Input.dispatchTouchEvent", event | {"touchPoints": [{"x": x, "y": y}]})
            if step == 3:
                halfway()
        screen.send("Input.dispatchTouchEvent", event | {"type": "touchEnd", "touchPoints": []})


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def start_lab(home, theme="JupyterLab Light", height=720):
    with start_server(home, theme) as (url, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield Lab(new_page(browser, url, height), url, token, home / "lessons")
        browser.close()


def new_page(browser, url, height=720):
    page = browser.new_page(viewport={"width": 1280, "height": height}, has_touch=True)
    page.set_default_timeout(90_000)
    page.route(lambda address: not address.startswith((url, "blob:")), lambda route: route.abort())
    page.on("dialog", lambda dialog: dialog.accept())
    return page


@contextmanager
def start_server(home, theme="JupyterLab Light"):
    settings = {
        "apputils-extension/themes": {"theme": theme},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }
    for name, values in settings.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    port = free_port()
    token, url = secrets.token_hex(16), f"http://127.0.0.1:{port}"
    folders = {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces"}
    folders |= {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
    }
    env = (
        os.environ
        | {name: str(home / folder) for name, folder in folders.items()}
        | {"JUPYTER_TOKEN": token}
    )
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--expose-app-in-browser",
        "--JupyterNotebookApp.expose_app_in_browser=True",
    ]
    options += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    log = home / "lab.log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "opslib", "lab", str(home / "lessons"), "--", *options]
        server = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 90
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield url, token
    finally:
        server.terminate()
        server.wait(30)
