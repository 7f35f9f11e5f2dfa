"""Opening JupyterLab on the student's folder."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from olslab.course.workspace import WELCOME_PAGE
from olslab.locations import PACKAGE


def open_lab(folder: Path, options: Sequence[str]) -> int:
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{WELCOME_PAGE}",
        # Shows Markdown pages rendered, and asks for no news.
        f"--LabApp.app_settings_dir={PACKAGE / 'course' / 'lab_settings'}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--allow-root",
        *options,
    ]
    # So that `olslab check` works in JupyterLab's terminal without activating anything.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    server = subprocess.Popen(command, cwd=folder, env={**os.environ, "PATH": path})
    while True:
        try:
            return server.wait()
        except KeyboardInterrupt:
            # JupyterLab got the same Ctrl-C, and asks whether to stop.
            continue
