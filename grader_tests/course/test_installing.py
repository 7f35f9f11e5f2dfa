"""The handout, unpacked elsewhere and installed as a wheel, is a whole course with no secrets."""

import subprocess
import zipfile
from pathlib import Path

import bench
from courses import LESSON, Notebook, installed, olslab, wheel_of
from leaks import leaks


def contents(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def test_the_wheel_holds_every_lesson_and_no_secret(tmp_path):
    files = contents(wheel_of(bench.ROOT, tmp_path))
    assert sum(name.endswith(".ipynb") for name in files) == len(bench.COURSE.lessons())
    assert leaks(files) == []


def test_the_handout_installs_and_works_outside_the_checkout(tmp_path):
    olslab(bench.COURSE, "handout", "3", "10", "--output", tmp_path / "handout.zip")
    assert leaks(contents(tmp_path / "handout.zip")) == []
    zipfile.ZipFile(tmp_path / "handout.zip").extractall(tmp_path)
    python = installed(tmp_path / "olslab", tmp_path / "env")
    program = python.with_name("olslab")
    home = tmp_path / "home"
    home.mkdir()

    def student(*command):
        done = subprocess.run(command, cwd=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert "Copied 2 lessons" in student(program, "start", "--no-lab")
    for lesson in (LESSON, "10_capstone"):
        Notebook.solved(lesson).save(home / f"work/{lesson}.ipynb")
    assert "Every check passes" in student(program, "check")
    found = student(python, "-c", "from olslab import data; print(data.path('boston.csv'))")
    assert Path(found.strip()).is_relative_to((tmp_path / "env").resolve())


def test_a_stale_release_is_not_handed_out(course):
    course.release(LESSON).write_bytes(course.source(LESSON).read_bytes())
    assert "stale" in olslab(course, "handout", status=1)
