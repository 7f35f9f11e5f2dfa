"""nbgrader's exchange, mended where it would hand a student one of the instructor's files."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect


class CollectWithoutLinks(ExchangeCollect):
    """nbgrader follows a link with the instructor's rights, even one that leads into source/."""

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        def links(folder: str, names: list[str]) -> list[str]:
            paths = [Path(folder, name) for name in names]
            return [p.name for p in paths if p.is_symlink() or not (p.is_file() or p.is_dir())]

        with tempfile.TemporaryDirectory() as temporary:
            copy = Path(temporary, "submission")
            try:
                if Path(src).is_symlink():
                    raise OSError("it is a link")
                # A file that becomes a link meanwhile is copied as one, and removed below.
                shutil.copytree(src, copy, symlinks=True, ignore=links)
                for link in filter(Path.is_symlink, list(copy.rglob("*"))):
                    link.unlink()
                super().do_copy(str(copy), dest, log)
            except (OSError, RuntimeError) as error:
                self.log.error("%s was not collected: %s", src, error)
