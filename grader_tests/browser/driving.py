"""Real JupyterLab servers on loopback, and headless Chromium that can reach nothing else."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
TOKEN = "test"

needs_browser = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
expect.set_options(timeout=90_000)


@contextlib.contextmanager
def serving(command, folder, settings, python=sys.executable):
    """Run a command that starts JupyterLab, and give its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", f"--IdentityProvider.token={TOKEN}"]
    private = {f"JUPYTER_{part}_DIR": str(settings / part) for part in ("CONFIG", "DATA")}
    with (settings / "server.log").open("w") as log:
        server = subprocess.Popen(
            [python, "-m", *command, *options, "--no-browser", "--allow-root"],
            cwd=folder,
            env=os.environ | private,
            stdout=log,
            stderr=log,
        )
    try:
        while True:
            assert server.poll() is None, (settings / "server.log").read_text()
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        for process in [*psutil.Process(server.pid).children(recursive=True), server]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


@contextlib.contextmanager
def browsing():
    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    flags.append("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        context = browser.new_context(viewport={"width": 1300, "height": 1000})
        context.set_default_timeout(90_000)
        yield context
        browser.close()


def command(page, name, **arguments):
    """Needs a server started with --expose-app-in-browser."""
    page.wait_for_function("window.jupyterapp")
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.restored;"
        " await jupyterapp.commands.execute(name, args); }",
        [name, arguments],
    )


def run_all(page, notebook):
    command(page, "docmanager:open", path=notebook)
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.ready; }")
    command(page, "notebook:run-all-cells")


def show_cell(page, text):
    """Scroll to the first cell whose source has this text: JupyterLab draws only those in view."""
    panel = page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const index = notebook.widgets.findIndex(
                cell => cell.model.sharedModel.getSource().includes(text));
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index, "start");
            return notebook.parent.id;
        }""",
        text,
    )
    return page.locator(f"#{panel} .jp-Cell.jp-mod-active")
