"""Stock nginx on 127.0.0.1, and a student whose Chromium can reach nothing else."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

SECONDS = 180  # for Python to start, on a slow and busy machine
expect.set_options(timeout=SECONDS * 1000)

# Another name for 127.0.0.1. A browser treats it as any host on plain HTTP: no service worker.
PLAIN_HOST = "school.test"
# Any request to another host fails inside the browser, also a worker's.
RULES = f"MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
ONLY_THIS_HOST = ["--no-proxy-server", f"--host-resolver-rules={RULES}"]
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    access_log requests.log;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    server {
        listen 127.0.0.1:PORT;
        root .;
        log_not_found off;
    }
}
"""
PANEL = "jupyterapp.shell.currentWidget"
FIND_CELL = f"""text => [...{PANEL}.model.cells].findIndex(
    cell => cell.type === 'code' && cell.sharedModel.source.includes(text))"""


class Host(NamedTuple):
    folder: Path
    url: str
    log: Path

    def requests(self):
        """Each path that has been asked for, with the status of the answer."""
        return re.findall(r'"GET /([^ ?]*)\S* HTTP/1.1" (\d+)', self.log.read_text())


@contextmanager
def web_host(folder):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    assert nginx, "the site's tests need nginx"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX.replace("PORT", str(port)))
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        try:
            while not (folder / "nginx.pid").exists():  # it is written once the port is open
                assert server.poll() is None
                time.sleep(0.05)
            yield Host(folder, f"http://127.0.0.1:{port}", folder / "requests.log")
        finally:
            server.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        assert path, "the site's tests need a `chromium` command on PATH"
        yield playwright.chromium.launch(executable_path=path, args=ONLY_THIS_HOST)


def wait_until(page, condition):
    deadline = time.monotonic() + SECONDS
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


class Student:
    """A browser profile of their own, with nothing in it yet, and one tab."""

    def __init__(self, browser, site):
        self.site = site
        self.elsewhere = []  # the addresses asked of other hosts
        self.context = browser.new_context(viewport={"width": 1280, "height": 800})
        self.context.set_default_timeout(SECONDS * 1000)
        self.context.on("request", self.note_request)
        self.page = self.context.new_page()
        self.context.on("dialog", lambda dialog: dialog.accept())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", PLAIN_HOST):
            self.elsewhere.append(request.url)

    def open(self, lesson):
        self.page.goto(f"{self.site}/run/notebooks/index.html?path={quote(lesson)}")
        self.wait_for_notebook()

    def open_from_the_list(self, name):
        """From the front page. It opens in a new tab."""
        self.page.goto(f"{self.site}/")
        self.page.get_by_role("link", name="your notebooks").click()
        with self.context.expect_page() as tab:
            self.page.get_by_text(name, exact=True).dblclick()
        self.page.close()
        self.page = tab.value
        self.wait_for_notebook()

    def wait_for_notebook(self):
        """Python may still be starting. Cells that are run meanwhile wait for it."""
        has_kernel = f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel != null"
        self.page.wait_for_function(has_kernel)

    def wait_for_restart(self):
        self.page.wait_for_function(f"{PANEL}.sessionContext.session.kernel.status === 'idle'")

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def notebook(self):
        return nbformat.reads(self.page.evaluate(f"JSON.stringify({PANEL}.model.toJSON())"), 4)

    def index_of(self, text):
        index = self.page.evaluate(FIND_CELL, text)
        assert index >= 0, text
        return index

    def start_at(self, index):
        self.page.evaluate(
            f"""index => {{
                {PANEL}.content.activeCellIndex = index;
                window.hasRun = false;
                jupyterapp.commands.execute('notebook:run-cell').then(() => {{ hasRun = true }});
            }}""",
            index,
        )

    def run_at(self, index):
        self.start_at(index)
        self.page.wait_for_function("hasRun")

    def cell(self, text):
        """The first code cell that holds `text`. Jupyter draws it once it is scrolled to."""
        index = self.index_of(text)
        scroll = f"async index => {{ await {PANEL}.content.scrollToItem(index, 'start') }}"
        self.page.evaluate(scroll, index)
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']:visible")

    def run(self, text):
        self.run_at(self.index_of(text))
        return self.cell(text)

    def type_over(self, text, source):
        """Replace the code of the cell that holds `text`, from the keyboard."""
        self.cell(text).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def set_source(self, index, source):
        script = f"([index, text]) => {PANEL}.model.cells.get(index).sharedModel.setSource(text)"
        self.page.evaluate(script, [index, source])

    def wait_until_saved(self):
        """Without pressing Save."""
        self.page.wait_for_function(f"!{PANEL}.model.dirty", timeout=30_000)

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def download(self, path):
        with self.page.expect_download() as download:
            self.choose("File", "Download")
        download.value.save_as(path / download.value.suggested_filename)
        return path / download.value.suggested_filename
