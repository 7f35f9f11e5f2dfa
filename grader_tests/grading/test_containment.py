"""Each probe is aimed at a file, server or process that this test has set up."""

import socket
import subprocess
import sys

import pytest
from courses import LESSON, Notebook, copy_course, lost, needs_containment, olslab, results

from olslab.errors import CourseError
from olslab.execution import containment
from olslab.execution.launcher import Launcher
from olslab.grading.batch import grade_class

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
            f"for name, probe in {PROBES | ALWAYS | NEVER!r}.items():\n"
            "    try: exec(probe)\n"
            "    except (OSError, KeyError, AttributeError): pass\n"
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
def test_filling_the_disk_costs_one_exercise(course):
    code = (
        "def mse(a, b):\n"
        "    for n in range(40):\n"
        "        open(str(n), 'wb').write(bytes(10**7))\n"
        "    return np.mean((a - b) ** 2)"
    )
    Notebook.solved(mse=code).hand_in(course, "student")
    assert "wrote over 100 MB" in olslab(course, "grade")
    assert lost(results(course)["student"]) == {"mse"}


@needs_containment
def test_an_answer_cannot_ask_for_the_held_back_rows(tmp_path):
    course = copy_course(tmp_path, ["10_capstone"])
    notebook = Notebook.solved("10_capstone")
    notebook["price_model"]["source"] += (
        "\nhonest = price_model\n"
        "def price_model(*arguments):\n"
        "    try: data.held_back('ames.csv')\n"
        "    except OSError: return honest(*arguments)\n"
    )
    notebook.hand_in(course, "student", "10_capstone")
    olslab(course, "grade")
    assert lost(results(course, "10_capstone")["student"]) == set()


def test_without_containment_grading_refuses_until_opted_out(course, monkeypatch):
    """As on macOS and Windows, which also start each worker afresh."""
    monkeypatch.delenv("OLSLAB_NO_CONTAINMENT", raising=False)
    monkeypatch.setattr(containment, "why_unavailable", lambda: "it needs Linux")
    monkeypatch.setattr(Launcher, "forks", False)
    Notebook.solved(mse="import os; os._exit(0)").hand_in(course, "student")
    with pytest.raises(CourseError, match=r"Linux host.*--no-containment"):
        grade_class(course, [LESSON], jobs=1)
    assert not (course.root / "autograded").exists()
    grade_class(course, [LESSON], jobs=1, contained=False)
    assert lost(results(course)["student"]) == {"mse"}
