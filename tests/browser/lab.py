"""Real JupyterLab, or Notebook 7, in real Chromium, started as a learner starts it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.refresh_notebooks import METADATA, NOTEBOOKS

LAPTOP = {"width": 1366, "height": 768}
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS / 3)


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chrome", "msedge"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(arguments, port):
    """Run `knn-course` with these arguments and fresh settings, until the block ends."""
    with tempfile.TemporaryDirectory() as home, open(Path(home, "log"), "w+") as log:
        places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        environment = os.environ | {name: str(Path(home, name)) for name in places}
        command = [
            sys.executable,
            "-m",
            "knnlib.course.cli",
            *map(str, arguments),
            "--no-browser",
            f"--port={port}",
        ]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            for _ in range(PATIENCE_MS // 100):
                with socket.socket() as probe:
                    if server.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            assert server.poll() is None, Path(log.name).read_text()
            yield
        finally:
            server.terminate()
            server.wait(30)


@contextmanager
def jupyterlab(browser, folder):
    port, token = free_port(), secrets.token_hex()
    options = [
        f"--IdentityProvider.token={token}",
        "--ip=127.0.0.1",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    with serving([folder, *options], port):
        yield Lab(browser, Path(folder), f"http://127.0.0.1:{port}", token)


@dataclass
class Lab:
    browser: object
    folder: Path
    url: str
    token: str
    front_end: str = "lab/tree"  # or "notebooks", for Notebook 7

    def address(self, name):
        return f"{self.url}/{self.front_end}/{name}?reset&token={self.token}"

    def copy(self, name):
        """The name of a fresh copy of a lesson, for a test that saves it."""
        return Path(shutil.copy(NOTEBOOKS / name, self.folder / f"{secrets.token_hex(4)}_{name}")).name

    @contextmanager
    def open(self, name, run=True, blocked=None, **context):
        """A lesson in a new window, run from top to bottom.

        Addresses that fit the pattern `blocked` do not load. `context` goes to Playwright's `new_page`.
        """
        page = self.browser.new_page(**{"viewport": LAPTOP} | context)
        page.set_default_timeout(PATIENCE_MS)
        if blocked:
            page.route(blocked, lambda route: route.abort())
        try:
            page.goto(self.address(name))
            notebook = Notebook(page)
            if run:
                notebook.command("notebook:run-all-cells")
            yield notebook
        finally:
            page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
            page.close()

    def scratch(self, *sources, **options):
        """Like `open`, on a new notebook with these code cells."""
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), self.folder / name)
        return self.open(name, **options)


PANEL = "window.jupyterapp?.shell.currentWidget"


class Notebook:
    def __init__(self, page):
        self.page = page
        page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def command(self, name, **arguments):
        self.page.evaluate("async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments])

    def reload(self):
        self.page.reload()
        self.__init__(self.page)

    def cell(self, words):
        """The first code cell with these words in it, selected and in view."""
        script = f"""async (words) => {{
            const notebook = {PANEL}.content;
            const fits = ({{model}}) => model.type === "code" && model.sharedModel.source.includes(words);
            const cell = notebook.widgets[notebook.activeCellIndex = notebook.widgets.findIndex(fits)];
            await notebook.scrollToCell(cell, "start");
            return cell.node.dataset.cell = cell.model.id;
        }}"""
        return self.page.locator(f"[data-cell='{self.page.evaluate(script, words)}']")

    def cell_types(self):
        return self.page.evaluate(f"{PANEL}.content.widgets.map((cell) => cell.model.type)")

    def kernel(self, action):
        """Have the kernel "restart" or "shutdown", and wait for it."""
        self.page.evaluate(f"{PANEL}.sessionContext.session.kernel.{action}()")

    def start(self, code):
        """Run `code` in the notebook's kernel, without waiting for it."""
        self.page.evaluate(
            f"(code) => void {PANEL}.sessionContext.session.kernel.requestExecute({{code}})", code
        )

    def evaluate(self, code):
        """What `code` prints, when run in the notebook's kernel."""
        script = f"""async (code) => {{
            let text = "";
            const future = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
            future.onIOPub = (message) => text += message.content.text ?? "";
            const reply = (await future.done).content;
            if (reply.status !== "ok") throw new Error(reply.ename + ": " + reply.evalue);
            return text;
        }}"""
        return self.page.evaluate(script, code).strip()

    def live(self, number=0):
        """The notebook's nth live figure, scrolled into view and at rest."""
        script = f"""async (number) => {{
            const notebook = {PANEL}.content;
            const isLive = (output) => output.data?.["application/vnd.jupyter.widget-view+json"];
            const cells = notebook.widgets.filter((cell) => cell.model.outputs?.toJSON().some(isLive));
            await notebook.scrollToCell(cells[number], "center");
            cells[number].node.dataset.live = number;
        }}"""
        self.page.evaluate(script, number)
        box = self.page.locator(f"[data-live='{number}'] .knn-live").first
        box.evaluate("(node) => node.scrollIntoView({block: 'center'})")
        return LiveFigure(box).settle()


class LiveFigure:
    def __init__(self, box):
        self.box, self.page = box, box.page
        self.canvas, self.caption = box.locator("canvas"), box.locator(".knn-caption")
        self.notice = box.locator(".knn-notice")
        self.slider = box.get_by_role("slider").first

    def settle(self):
        expect(self.canvas).to_have_attribute("data-settled", "true")
        return self

    def pixel(self, notebook, variable, xy, panel=0):
        """Where on the page a place lies. `variable` (the widget) and `xy` are evaluated in the kernel."""
        code = (
            f"_ax = {variable}.axes[{panel}]\n"
            f"print(*(_ax.transData + _ax.figure.transFigure.inverted()).transform(tuple({xy})))"
        )
        across, up = map(float, notebook.evaluate(code).split())
        box = self.canvas.bounding_box()
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]
