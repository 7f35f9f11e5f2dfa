"""The files in an LMS download, whether it is zipped or unpacked."""

import contextlib
import functools
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from olslab.course.saved import MAX_NOTEBOOK_MB
from olslab.errors import CourseError, Ungradable

MAX_DOWNLOAD_GB = 2
MAX_FILES = 20_000


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    is_link: bool
    open: Callable[[], IO[Any]]

    def read(self) -> bytes:
        """At most one byte past the limit, whatever size the archive claims."""
        try:
            with self.open() as file:
                return file.read(MAX_NOTEBOOK_MB * 2**20 + 1)
        except Exception as error:  # Each kind of compression has errors of its own.
            raise Ungradable(f"{self.path.name} cannot be read: {error}.") from error


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_symlink() or file.is_file())
        _refuse_if_large(path, [file.lstat().st_size for file in files])
        yield [
            Entry(
                _inside(file.relative_to(path).as_posix()),
                file.is_symlink(),
                functools.partial(file.open, "rb"),
            )
            for file in files
        ]
        return
    with _open_zip(path) as archive:
        members = archive.infolist()
        _refuse_if_large(path, [member.file_size for member in members])
        paths = [_inside(member.filename) for member in members]
        yield [
            Entry(
                inside,
                stat.S_ISLNK(member.external_attr >> 16),
                functools.partial(archive.open, member),
            )
            for inside, member in zip(paths, members, strict=True)
            if not member.is_dir()
        ]


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        # Canvas and macOS write UTF-8 names without saying so; Windows writes zip's default.
        with contextlib.suppress(UnicodeDecodeError):
            return zipfile.ZipFile(path, metadata_encoding="utf-8")
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise CourseError(
            f"{path} is neither a folder nor a complete zip file ({error}). Download it again, or "
            "unpack it with another program and collect the folder."
        ) from error


def _inside(name: str) -> PurePosixPath:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", str(path)):
        raise CourseError(f"The entry {name!r} points outside the download. Nothing was taken.")
    return path


def _refuse_if_large(path: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_DOWNLOAD_GB * 2**30:
        raise CourseError(
            f"{path} holds {len(sizes):,} files and {sum(sizes) / 2**30:.1f} GB unpacked. "
            f"The limits are {MAX_FILES:,} files and {MAX_DOWNLOAD_GB} GB. Nothing was taken."
        )
