"""Where the data and the student editions are: inside a wheel, or at the top of a clone."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
DATA = _ROOT / "data"
RELEASE = _ROOT / "release"

# Relative to a course's top folder. Never packaged.
HELD_BACK = Path("grader_tests", "held_back")
