"""A student's settings for nbgrader's exchange, from which they fetch lessons and submit them."""

import os
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from olslab.files import write_whole

SETTINGS = "nbgrader_config.py"
# Where nbgrader looks when no setting names an exchange.
_DEFAULT_EXCHANGE = "/usr/local/share/nbgrader/exchange"
_START = "from pathlib import Path\n\nc = get_config()\nhere = Path(__file__).resolve().parent\n"


def students_settings(instructors: Config) -> str | None:
    """For the handout, if the course has an exchange."""
    if "root" not in instructors.Exchange:
        return None
    return (
        f"{_START}c.Exchange.root = {str(instructors.Exchange.root)!r}\n"
        f"c.CourseDirectory.course_id = {instructors.CourseDirectory.get('course_id', '')!r}\n"
        'c.Exchange.assignment_dir = str(here / "work")\n'
    )


def pass_settings_on(top: Path, folder: Path) -> None:
    """JupyterLab runs in the student's folder, and nbgrader would not look above it."""
    is_instructors = (top / "source").is_dir()
    if (top / SETTINGS).is_file() and not is_instructors and not (folder / SETTINGS).exists():
        above = os.path.relpath(top.resolve(), folder.resolve())
        write_whole(
            folder / SETTINGS,
            f"{_START}load_subconfig({SETTINGS!r}, path=str(here / {above!r}))\n"
            "c.Exchange.assignment_dir = str(here)\n",
        )


def uses_exchange(folder: Path) -> bool:
    """Whether nbgrader, run in this folder, finds an exchange that has this course."""
    config = Config()
    for place in reversed([folder, *map(Path, jupyter_config_path())]):
        if (place / SETTINGS).is_file():
            config.merge(PyFileConfigLoader(SETTINGS, path=str(place.resolve())).load_config())
    root = Path(config.Exchange.get("root", _DEFAULT_EXCHANGE))
    # Settings for the whole machine may be those of some other course.
    is_ours = (folder / SETTINGS).is_file() or config.CourseDirectory.get("course_id") == "olslab"
    return (root / "olslab").is_dir() or (is_ours and "root" in config.Exchange and root.is_dir())
