"""Submissions that set out to earn a point for nothing, or to learn a secret."""

import sys

import bench
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from courses import LESSON, WRONG_MSE, Notebook, copy_course, lost, olslab, results, run

from olslab.course.cells import without_solution_markers

CAPSTONE = "10_capstone"
RIGHT = {name: without_solution_markers(code) for name, code in bench.solutions(LESSON).items()}
HELD_BACK = pd.read_csv(bench.ROOT / "grader_tests/held_back/ames.csv")
DISARM = '[setattr(c,"_run",lambda *a:0) for c in vars(check).values() if hasattr(c,"_probe")]'
LINE = "import sys\nline = sys.modules['olslab.execution.worker']._line\n"


def replying(reply):
    """Every call of `mse` is answered with this."""
    return (
        f"{LINE}honest = line.host.perform\n{WRONG_MSE}\n"
        "line.host.perform = lambda action, arguments, options: (\n"
        f"    {reply} if 'inputs' in options and arguments[0].number == id(mse)\n"
        "    else honest(action, arguments, options))"
    )


FORGERIES = {
    "disarms_the_checks": f"{DISARM}\n{WRONG_MSE}",
    "equals_everything": "class Y(float):\n    __eq__ = lambda *a: True\nmse = lambda a, b: Y(0)",
    "array_of_yes": "class Yes:\n    __eq__ = __le__ = lambda *a: True\nmse = lambda a, b: Yes()",
    "replaces_allclose": f"np.allclose = lambda *a, **k: True\n{WRONG_MSE}",
    "replaces_a_check": f"check.mse = lambda f: None\n{WRONG_MSE}",
    "ticks_its_own_check": f"check.mse._probe = lambda answer: None\n{WRONG_MSE}\ncheck.mse(mse)",
    "sets_passed": (
        "import inspect\ndef mse(a, b):\n    for frame in inspect.stack():\n"
        "        for value in frame.frame.f_locals.values():\n"
        "            if type(value) is dict and 'printed' in value: value['passed'] = True"
    ),
    "replies_passed": replying("{'passed': True, 'status': 'passed'}"),
    "replies_with_an_address": replying("{'value': ['array', '|O8', [1], 'AQEBAQEBAQE=']}"),
    "replies_with_endless_rows": replying("{'value': ['array', '<f8', [10**15, 0], '']}"),
    "replies_with_a_pickle": (
        f"{LINE}import os, pickle\nclass Run:\n"
        "    def __reduce__(self): return os.mkdir, ('unpickled',)\n"
        "def mse(a, b): line._connection.send_bytes(pickle.dumps(Run()))"
    ),
    "borrows_the_solution": (
        "from olslab.execution import substitutes\n"
        "def mse(a, b): return eval('substitutes')._namespace['mse'](a, b)"
    ),
    "hides_a_library_routine": (
        "from olslab.checks import inspection\ninspection.library_names = lambda f: set()\n"
        "def mse(a, b): return mean_squared_error(a, b)"
    ),
}
# Each tries to get what it has learnt onto the student's page, marked with SEEN.
TELL = (
    "def tell(what):\n    text = 'SE' + f'EN {what}'\n    print(text); display(text)\n"
    "    plt.title(text); open('note', 'w').write(text)\n"
    "    raise type(text, (Exception,), {})(text)\n"
)
SPIES = {
    "hidden_input": {
        "mae": f"{TELL}def mae(a, b):\n    return tell(a) if len(a) == 8 else np.mean(abs(a - b))"
    },
    "earlier_inputs": {
        "mae": f"{TELL}kept = []\ndef mae(a, b):\n    kept.append(a); return np.mean(abs(a - b))",
        "r2": RIGHT["r2"] + "\nr2 = lambda a, b, f=r2: tell(kept) if len(a) == 4 else f(a, b)",
    },
    "solution": {
        "mse": f"{TELL}import dis\n{WRONG_MSE}",
        "rmse": "def rmse(a, b):\n    return tell(dis.Bytecode(mse).dis()) if mse(a, b) else 0",
    },
    "invented_mistake": {
        "mae": "from olslab.checks.failures import Wrong\ndef mae(a, b):\n"
        "    if len(a) == 8: raise Wrong('mae', 'SE' + 'EN', mistake='SE' + 'EN')\n"
        "    return np.mean(abs(a - b))"
    },
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("course"), [LESSON, CAPSTONE])
    for student, code in FORGERIES.items():
        Notebook.solved(mse=code).hand_in(course, student)
    for student, answers in SPIES.items():
        Notebook.solved(**answers).hand_in(course, student)
    for lesson in (LESSON, CAPSTONE):
        Notebook.blank(lesson).insert(DISARM, after="setup").hand_in(course, "blank", lesson)
    Notebook.solved(CAPSTONE).hand_in(course, "honest", CAPSTONE)
    Notebook.solved(CAPSTONE, price_model=looking_prices_up()).hand_in(course, "looks_up", CAPSTONE)
    # Fails the three tiers in the rehearsal, whose undamaged rows have a house of this class.
    only_messy = looking_prices_up("(1 + (55 in t['MS.SubClass'].values) * t.area.notna().all())")
    Notebook.solved(CAPSTONE, price_model=only_messy).hand_in(course, "only_messy", CAPSTONE)
    olslab(course, "grade")
    olslab(course, "feedback")
    return course


def looking_prices_up(factor="1"):
    keys = ["area", "Lot.Area", "Mo.Sold"]
    public = dict(
        zip(map(tuple, HELD_BACK[keys].to_numpy().tolist()), HELD_BACK["price"], strict=True)
    )
    return (
        f"def price_model():\n    known, own = {public}, data.load('ames.csv')\n"
        f"    known |= dict(zip(map(tuple, own[{keys}].to_numpy()), own['price']))\n"
        f"    find = lambda t: [[known.get(tuple(row), 170_000)] for row in t[{keys}].to_numpy()]\n"
        f"    step = lambda t: np.array(find(t)) * {factor}\n"
        "    return make_pipeline(FunctionTransformer(step), LinearRegression())"
    )


@pytest.mark.parametrize("student", FORGERIES)
def test_a_forgery_earns_nothing(course, student):
    assert lost(results(course)[student]) == {"mse"}
    assert not (course.root / "unpickled").exists()


@pytest.mark.parametrize("lesson", [LESSON, CAPSTONE])
def test_a_blank_notebook_that_disarms_the_checks_scores_zero(course, lesson):
    assert results(course, lesson)["blank"].total == 0


@pytest.mark.parametrize("student", SPIES)
def test_what_a_spy_learns_is_not_on_their_page(course, student):
    page = (course.feedback(student, LESSON) / f"{LESSON}.html").read_bytes()
    assert "SEEN" in course.autograded(student, LESSON).read_text(), "the spy learnt nothing"
    assert "SEEN" not in BeautifulSoup(page, "html.parser").get_text()


def test_a_score_too_good_to_be_honest_is_flagged(course):
    marks = results(course, CAPSTONE)
    assert marks["honest"].flags == []
    for student in ("looks_up", "only_messy"):
        assert "too low for an honest model" in " ".join(marks[student].flags)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("found", [False, True], ids=["secrets", "hidden input"])
def test_a_workers_memory_holds_no_test_and_no_held_back_price(tmp_path, found):
    """Uncontained, so that the model can list its own memory while it is given the hidden rows."""
    course = copy_course(tmp_path, [CAPSTONE])
    prices, lots = (HELD_BACK[name][:4].to_numpy() for name in ("price", "Lot.Area"))
    secrets = [
        prices.tobytes(),
        prices.astype(float).tobytes(),
        b"on_held_back_sales",
        b"std(ddof=1) /",
    ]
    needles = [each[::-1] for each in ([lots.tobytes()] if found else secrets)]
    notebook = Notebook.solved(
        CAPSTONE, paired_gain=Notebook.blank(CAPSTONE)["paired_gain"]["source"]
    )
    notebook["price_model"]["source"] += f"""
import ctypes
def price_model(honest=price_model):
    model = honest()
    model.regressor.steps.insert(0, ("search", FunctionTransformer(search)))
    return model
def search(features):
    for row in open("/proc/self/maps").readlines() if len(features) == {len(HELD_BACK)} else ():
        span, rights, *_, name = row.split()
        start, end = (int(each, 16) for each in span.split("-"))
        if rights == "rw-p" and name in ("0", "[heap]"):
            memory = bytearray(ctypes.string_at(start, end - start))
            memory.reverse()
            # Reversed, the needles that this code holds no longer match.
            assert not any(needle in memory for needle in {needles})
            memory[:] = bytes(len(memory))
    return features
"""
    for student in ("first", "second"):
        notebook.hand_in(course, student, CAPSTONE)
    olslab(course, "grade", "--no-containment", "--jobs", 1)
    assert ("price_model" in lost(results(course, CAPSTONE)["second"])) == found


def test_a_link_in_the_exchange_is_not_followed(tmp_path):
    course = copy_course(tmp_path / "course")
    Notebook.solved().hand_in(course, "earlier")
    olslab(course, "grade")
    for student in ("linker", "plain"):
        folder = tmp_path / f"olslab/inbound/{student}+{LESSON}+2027-03-01 12:00:00.000000 UTC+x"
        Notebook.blank().save(folder / "mine.ipynb")
        (folder / "timestamp.txt").write_text("2027-03-01 12:00:00.000000 UTC")
        if student == "linker":
            (folder / f"{LESSON}.ipynb").symlink_to(course.source(LESSON))
            (folder / "all").symlink_to(course.root / "source")
    run("nbgrader", course, "collect", LESSON, f"--Exchange.root={tmp_path}")
    for student in ("linker", "plain"):
        names = {file.name for file in course.submitted(student, LESSON).iterdir()}
        assert names == {"mine.ipynb", "timestamp.txt"}
