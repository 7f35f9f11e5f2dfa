"""The course's data sets, found the same way from every folder."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from olslab.locations import DATA, HELD_BACK


class Certified(NamedTuple):
    """A NIST problem. `x` is 1-D when there is one predictor."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    beta: NDArray[np.float64]


def path(file_name: str) -> Path:
    """The full path of a file in the course's data folder."""
    if not (DATA / file_name).is_file():
        known = ", ".join(sorted(file.name for file in DATA.glob("*.?sv*")))
        raise FileNotFoundError(f"The course has no data file {file_name!r}. It has {known}.")
    return DATA / file_name


def load(file_name: str) -> pd.DataFrame:
    """One of the comma-separated tables, such as "boston.csv"."""
    return _read_table(path(file_name))


def nist(name: str) -> Certified:
    """A NIST reference problem, such as "Filip", with its certified coefficients."""
    file = path(f"nist/{name}.dat")
    table = np.loadtxt(file, skiprows=60)
    beta = re.findall(r"^ +B\d+ +(\S+)", file.read_text(encoding="ascii"), flags=re.MULTILINE)
    return Certified(table[:, 1:].squeeze(), table[:, 0], np.array(beta, dtype=float))


def held_back(file_name: str) -> pd.DataFrame:
    """Rows that only hidden tests see. Student code is contained, and cannot open them."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / HELD_BACK / file_name).is_file():
            return _read_table(folder / HELD_BACK / file_name)
    raise FileNotFoundError("Held-back rows exist only in the instructor's copy of the course.")


def _read_table(file: Path) -> pd.DataFrame:
    return _parsed(file, file.stat().st_mtime_ns).copy()


@functools.lru_cache(maxsize=16)
def _parsed(file: Path, _changed_at: int) -> pd.DataFrame:
    # Ames has a category called "None", which pandas would otherwise read as missing.
    return pd.read_csv(file, keep_default_na=False, na_values=[""])
