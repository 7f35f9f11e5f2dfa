"""Telling a fault of the grading machine from a fault of the student's."""

import shutil
import tempfile
from pathlib import Path

from olslab.execution import limits

# SIGHUP, SIGINT, SIGKILL and SIGTERM. Contained code can send none, even to itself.
OUTSIDE_SIGNALS = (1, 2, 9, 15)


def disk_fault(folder: Path) -> str | None:
    """Why student code may have been unable to write its files in `folder`."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(2**16))
        if shutil.disk_usage(folder).free >= limits.SCRATCH_MB * 2**20:
            return None
        cause = f"it has under {limits.SCRATCH_MB} MB free"
    except OSError as error:
        cause = str(error.strerror)
    return f"The temporary folder {folder.parent} is full or cannot be written: {cause}."
