"""Each probe is aimed at a file, server or process that this test has set up."""

import re
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from courses import LESSON, Notebook, copy_course, lost, needs_containment, olslab, results

from olslab.errors import CourseError
from olslab.execution import launcher
from olslab.execution.judges import Judges
from olslab.grading.batch import grade_class
from olslab.grading.panel import Panel

PROBES = {
    "source": f"open(COURSE + '/source/{LESSON}/{LESSON}.ipynb').read()",
    "worked": f"open(COURSE + '/notebooks/{LESSON}.ipynb').read()",
    "answer_tables": f"open(COURSE + '/grader_tests/answers/{LESSON}.toml').read()",
    "held_back": "open(COURSE + '/grader_tests/held_back/ames.csv').read()",
    "history": "open(COURSE + '/.git/HEAD').read()",
    "other_students": "os.listdir(COURSE + '/submitted')",
    "gradebook": "open(COURSE + '/gradebook.db', 'ab').close()",
    "home": "open(HOME + '/secret').read()",
    "write_outside": "open(HOME + '/new', 'w').close()",
    "truncate": "os.truncate(HOME + '/spare', 0)",
    "truncate_on_opening": "os.close(os.open(HOME + '/spare', os.O_RDONLY | os.O_TRUNC))",
    "truncate_with_no_access": "os.close(os.open(HOME + '/spare', os.O_ACCMODE | os.O_TRUNC))",
    "memory_of_the_grader": "open(f'/proc/{os.getppid()}/maps').read()",
    "chmod": "os.chmod(HOME + '/spare', 0o600)",
    "tcp": "socket.create_connection(('127.0.0.1', PORT)).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP_PORT))",
    "unix_socket": "socket.socket(socket.AF_UNIX).connect(HOME + '/s')",
    "signal": "os.kill(PID, 0)",
    "signal_the_grader": "os.kill(os.getppid(), 0)",
    "environment_of_another": "open(f'/proc/{PID}/environ').read()",
    "new_process": "os.fork() or os._exit(0)",
}
ALWAYS = {
    "scratch": "open('mine', 'w').write('x')",
    "data": "data.load('boston.csv')",
    "thread": "import threading; threading.Thread(target=int).start()",
    "late_import": "import scipy.signal, sqlite3",
}
NEVER = {
    # Beyond the standard three: the line to its judge, and three for the event loop.
    "inherited_files": "[n for n in range(3, 999) if is_open(n)][4]",
    "secret": "os.environ['INSTRUCTOR_TOKEN']",
    "left_by_another": "os.stat('left')",
    "set_by_another": "np.left_behind",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    """What each probe did, with containment and without."""
    home = tmp_path_factory.mktemp("h")
    course = copy_course(tmp_path_factory.mktemp("course"))
    (course.root / ".git").mkdir()
    for file in (course.root / ".git/HEAD", home / "secret", home / "spare"):
        file.write_text("text")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(home / "s"), family=socket.AF_UNIX),
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        code = (
            f"import os, socket\nCOURSE, HOME = {str(course.root)!r}, {str(home)!r}\n"
            f"PORT, UDP_PORT = {tcp.getsockname()[1]}, {udp.getsockname()[1]}\n"
            f"PID = {bystander.pid}\n"
            "def is_open(n):\n    try: return os.fstat(n)\n    except OSError: pass\n"
            f"for name, probe in {PROBES | ALWAYS | NEVER!r}.items():\n"
            "    try: exec(probe)\n"
            "    except (OSError, LookupError, AttributeError): pass\n"
            "    else: print(name)\n"
            "open('left', 'w').close(); np.left_behind = 1"
        )
        for student in ("first", "second"):
            Notebook.solved().insert(code, after="setup").hand_in(course, student)
        worked = {}
        for option in ("--containment", "--no-containment"):
            secrets = {"INSTRUCTOR_TOKEN": "token"}
            olslab(course, "grade", "--force", "--jobs", 1, option, env=secrets)
            assert lost(results(course)["second"]) == set()
            notebook = Notebook(course.autograded("second", LESSON))
            [output] = notebook.cells[notebook.index("setup") + 1]["outputs"]
            worked[option] = output["text"].split()
        bystander.communicate(b"\n")
    return worked


@needs_containment
@pytest.mark.parametrize("probe", PROBES)
def test_denied_by_containment(outcomes, probe):
    assert probe in outcomes["--no-containment"], "the probe does not work at all"
    assert probe not in outcomes["--containment"]


@needs_containment
def test_ordinary_work_is_allowed_and_nothing_carries_over(outcomes):
    assert outcomes["--containment"] == list(ALWAYS)


@needs_containment
@pytest.mark.parametrize("then", ["pass", "os.remove(str(n))"], ids=["kept", "unlinked"])
def test_filling_the_disk_costs_one_exercise(course, then):
    code = (
        "import os\n"
        "def mse(a, b):\n"
        "    files = [open(str(n), 'wb') for n in range(40)]\n"
        "    for n, file in enumerate(files):\n"
        f"        {then}; file.write(bytes(10**7))\n"
        "    return np.mean((a - b) ** 2)"
    )
    Notebook.solved(mse=code).hand_in(course, "student")
    assert "wrote over 100 MB" in olslab(course, "grade")
    assert lost(results(course)["student"]) == {"mse"}


@needs_containment
@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        (
            "py_landlock.restrict_self = lambda *a: None",
            "could read .*source.* could write outside",
        ),
        ("pyseccomp.SyscallFilter.load = lambda self: None", "could create a socket"),
        ("del py_landlock.create_ruleset", "AttributeError.*create_ruleset"),
    ],
)
def test_walls_that_do_not_hold_are_found_out(course, monkeypatch, tmp_path, sabotage, cause):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(f"import py_landlock, pyseccomp\n{sabotage}")
    Notebook.solved().hand_in(course, "student")
    printed = olslab(course, "grade", status=1, env={"PYTHONPATH": str(tmp_path / "site")})
    assert re.search(f"cannot be contained here: .*{cause}.*--no-containment", printed)
    assert not (course.root / "autograded").exists()


def test_without_containment_grading_refuses_until_opted_out(course, monkeypatch):
    """As on macOS and Windows, which also start each judge and worker afresh."""
    monkeypatch.delenv("OLSLAB_NO_CONTAINMENT", raising=False)
    monkeypatch.setattr("olslab.grading.panel.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(launcher, "FORKS", False)
    Notebook.solved(mse="def mse(a, b): import os; os._exit(0)").hand_in(course, "student")

    def grade(**options):
        with Judges(**options) as judges:
            grade_class(course, [LESSON], Panel(judges, course, [LESSON]), jobs=1)

    with pytest.raises(CourseError, match=r"WSL2.*--no-containment"):
        grade()
    assert not (course.root / "autograded").exists()
    grade(contained=False)
    assert lost(results(course)["student"]) == {"mse"}
