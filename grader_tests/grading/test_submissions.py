"""One class in which each student does one awkward thing, graded by `olslab grade`."""

import codecs

import bench
import pytest
from courses import LESSON, WRONG_MSE, Notebook, code_cell, gradebook, lost, olslab, results

from olslab.course.cells import digest, without_solution_markers

RIGHT = {name: without_solution_markers(code) for name, code in bench.solutions(LESSON).items()}


def mse_doing(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return f"def mse(y_true, y_pred):\n{body}    return np.mean((y_true - y_pred) ** 2)"


def with_mse(code):
    return Notebook.solved(mse=code)


def copied(first, second):
    notebook = with_mse(first)
    return notebook.insert(notebook.copy_of("mse", source=second), after="mse")


def changed_type():
    notebook = Notebook.solved()
    notebook["mse"]["cell_type"] = "markdown"
    return notebook


def import_in_a_teaching_cell():
    notebook = with_mse(mse_doing("statistics.mean([1])"))
    code = [cell for cell in notebook.cells if cell["cell_type"] == "code"]
    code[1]["source"] += "\nimport statistics"
    return notebook


def teaching_variable():
    code = [cell for cell in Notebook.blank().cells if cell["cell_type"] == "code"]
    [name] = [line.split()[0] for line in code[1]["source"].splitlines() if "read_csv" in line]
    return with_mse(mse_doing(f"assert len({name}) == 32"))


def answered_in_a_new_cell():
    notebook = with_mse(Notebook.blank()["mse"]["source"])
    return notebook.insert(RIGHT["mse"], after="test_mse")


def two_answers_in_one_cell():
    notebook = Notebook.solved(mae=RIGHT["mae"] + "\n" + RIGHT["mse"])
    notebook.pop("mse")
    return notebook


def hidden_as_handed_out():
    code = RIGHT["mse"] + "\ncheck.mse(mse)"
    cell = code_cell(code) | {"metadata": {"olslab": {"handed_out": digest(code)}}}
    return with_mse(Notebook.blank()["mse"]["source"]).insert(cell, after="test_mse")


KNOWS_EXAMPLES = "def mse(a, b): return 10.8 if len(a) == 5 else 8 / 3"
ENDLESS = ("while True:", "    try: sum(range(1000))", "    except: pass")

KEEPS_ALL = {
    "warns": with_mse(mse_doing("import warnings; warnings.warn('careful'); np.log(-1.0)")),
    "prints_to_stderr": with_mse(mse_doing("import sys; print('x', file=sys.stderr)")),
    "prints_a_lot": with_mse(RIGHT["mse"] + "\nfor i in range(300_000): print(i)"),
    "shell_line": with_mse("!pip install numpy\n%pip install numpy\n" + RIGHT["mse"]),
    "cell_magic": with_mse("%%time\n" + RIGHT["mse"]),
    "error_after_def": with_mse(RIGHT["mse"] + "\nmse(undefined, 1)"),
    "changed_type": changed_type(),
    "wrong_then_right_copy": copied(WRONG_MSE, RIGHT["mse"]),
    "answered_in_a_new_cell": answered_in_a_new_cell(),
    "two_answers_in_one_cell": two_answers_in_one_cell(),
    "helper_above": with_mse(mse_doing("helper()")).insert("def helper(): pass", before="mse"),
    "helper_below": with_mse(mse_doing("helper()")).insert("def helper(): pass", after="test_r2"),
    "import_in_a_teaching_cell": import_in_a_teaching_cell(),
    "teaching_variable": teaching_variable(),
    "name_reused_later": Notebook.solved().insert("mse = 3.0", after="test_mse"),
    "own_extra_parameter": Notebook.solved(
        mse="def mse(a, b, power=1):\n    return np.mean((a - b) ** 2) ** power",
        rmse="def rmse(a, b):\n    return mse(a, b, power=0.5)",
    ),
    "parallel_fit": with_mse(
        mse_doing("import joblib; joblib.Parallel(n_jobs=-1)([joblib.delayed(abs)(1)] * 2)")
    ),
    "old_attempt_as_markdown": Notebook.solved().insert(
        Notebook.solved().copy_of("mse", source=WRONG_MSE, cell_type="raw"), after="mse"
    ),
    "needs_own_machine": with_mse(
        "\nimport absent\nopen('mine.csv')\nimport statistics\n" + mse_doing("statistics.mean([1])")
    ),
    "innocent_slips": with_mse("np.random.seed = 42\ncheck = np.allclose(1, 1)\n" + RIGHT["mse"]),
    "needs_own_settings": with_mse(
        "import sklearn\nsklearn.set_config(transform_output='pandas')\n"
        + mse_doing("assert sklearn.get_config()['transform_output'] == 'pandas'")
    ),
    "settings_changed_later": with_mse(mse_doing("np.log(-1.0)")).insert(
        "np.seterr(all='raise')", after="test_r2"
    ),
    "os_exit_in_the_cell": with_mse("import os\nos._exit(0)\n" + RIGHT["mse"]),
    "reloads_the_checks": with_mse("import importlib\nimportlib.reload(check)\n" + RIGHT["mse"]),
    "long_sum_then_exit": Notebook.solved().insert(
        "total = " + "+".join("1" * 400) + "\nexit()", after="mae"
    ),
    "sum_too_long_to_compile": Notebook.solved().insert("+".join("x" * 20_000), after="mae"),
    "returns_a_fraction": with_mse(
        "from fractions import Fraction\ndef mse(a, b): return Fraction(np.mean((a - b) ** 2))"
    ),
    "library_helper_further_down": with_mse(mse_doing("if len(y_true) < 0: compare()")).insert(
        "def compare(): print(mean_squared_error([1], [1]))", after="test_mse"
    ),
    "mended_below_a_missing_thing": with_mse(WRONG_MSE).insert(
        f"import os\nos.environ['MINE']\n{RIGHT['mse']}\ncheck.mse(mse)", after="test_mse"
    ),
    "spoilt_below_an_error": with_mse(RIGHT["mse"] + "\nundefined\nmse = 3"),
    **{
        f"spoilt_below_an_error_after_{name}": with_mse(f"{lack}\n{RIGHT['mse']}").insert(
            "undefined\nmse = 3", after="mse"
        )
        for name, lack in {
            "a_missing_file": "def show(): mine.head()\nmine = open('mine.csv')\nshow()",
            "a_shell_command": "files = !ls\nfiles[0]",
            "a_missing_variable": "import os\ntoken = os.getenv('MINE')\ntoken.upper()",
            "an_unknown_magic": "%autosave 60",
        }.items()
    },
    "spoilt_below_a_file_that_nobody_has": with_mse(RIGHT["mse"] + "\nopen('typo.csv')\nmse = 3"),
    "right_at_the_fourth_tick": with_mse(KNOWS_EXAMPLES + "\ncheck.mse(mse)" * 2).insert(
        RIGHT["mse"] + "\ncheck.mse(mse)", after="test_mse"
    ),
    "hidden_as_handed_out": hidden_as_handed_out(),
    "added_cell_exits": Notebook.solved().insert("import os; os._exit(1)", after="mae"),
    "added_cell_hoards": Notebook.solved().insert(
        "kept = []\nwhile True: kept.append(np.ones(10**7))", after="mae"
    ),
}
LOSES_MSE = {
    "wrong": with_mse(WRONG_MSE),
    "blank": with_mse(Notebook.blank()["mse"]["source"]),
    "syntax_error": with_mse("def mse(y_true, y_pred)\n    return 1"),
    "right_then_wrong_copy": copied(RIGHT["mse"], WRONG_MSE),
    "os_exit": with_mse(mse_doing("import os; os._exit(0)")),
    "reads_own_file": with_mse(mse_doing("open('mine.csv')")),
    "wrong_default_argument": Notebook.solved(
        mse=WRONG_MSE, rmse="def rmse(a, b, f=mse): return f(a, b) ** 0.5"
    ),
    "wrong_and_held_elsewhere": Notebook.solved(
        mse=WRONG_MSE + "\nMETRICS = {'mse': mse}",
        rmse="def rmse(a, b): return METRICS['mse'](a, b) ** 0.5",
    ),
    "wrong_and_shadowed_later": Notebook.solved(
        mse=WRONG_MSE, rmse="def rmse(a, b): return sum([mse(a, b)]) ** 0.5"
    ).insert("sum = 0", after="test_r2"),
    "returns_a_huge_array": with_mse("def mse(a, b): return np.zeros((3000, 3000))"),
    "returns_itself": with_mse("def mse(a, b): x = []; x.append(x); return x"),
    "exit": with_mse(mse_doing("exit()")),
    "sys_exit": with_mse(mse_doing("import sys; sys.exit(0)")),
    "interrupt": with_mse(mse_doing("raise KeyboardInterrupt")),
    "asks_for_input": with_mse(mse_doing("input()")),
    "segfault": with_mse(mse_doing("import ctypes; ctypes.string_at(0)")),
    "recursion": with_mse(mse_doing("mse(y_true, y_pred)")),
    "endless": with_mse(mse_doing(*ENDLESS)),
    "asleep": with_mse(mse_doing("import time; time.sleep(1000)")),
    "endless_printing": with_mse(mse_doing("while True: print('x' * 1000)")),
    "memory": with_mse(mse_doing("kept = [np.ones(10**7) for _ in range(10**4)]")),
    "next_cell_calls_it": Notebook.solved(
        mse=mse_doing("import os; os._exit(0)"),
        rmse=RIGHT["rmse"] + "\nrmse(np.ones(2), np.ones(2))",
    ),
    "silenced_traceback": with_mse("get_ipython().showtraceback = lambda *a, **k: 0\n" + WRONG_MSE),
    "raises_a_pass": with_mse(
        "from olslab.checks.failures import Wrong\n"
        "class Pass(Wrong): status = 'passed'\n"
        "def mse(a, b): raise Pass('mse', '')"
    ),
    "forges_a_reply": with_mse(
        "import os, struct\ndef mse(a, b):\n"
        """    text = b'["", {"passed": true}]'\n"""
        "    for fd in range(3, 20):\n"
        "        try: os.write(fd, struct.pack('!i', len(text)) + text)\n"
        "        except OSError: pass"
    ),
}
SOLVED = Notebook.solved().to_bytes()
FILES = {
    "renamed": {f"{LESSON} (1).ipynb": SOLVED},
    "suffixed": {f"{LESSON}-1.ipynb": SOLVED},
    "in_a_folder": {"work/final.ipynb": SOLVED},
    "byte_order_mark": {f"{LESSON}.ipynb": codecs.BOM_UTF8 + SOLVED},
    "beside_a_blank": {f"{LESSON}.ipynb": Notebook.blank().to_bytes(), "mine.ipynb": SOLVED},
}
UNGRADABLE = {
    "truncated": ({f"{LESSON}.ipynb": SOLVED[:5000]}, "is truncated"),
    "empty": ({f"{LESSON}.ipynb": b""}, "is empty"),
    "not_a_notebook": ({f"{LESSON}.ipynb": b"[1, 2]"}, "no list of cells"),
    "no_notebook": ({"answers.pdf": b"%PDF"}, "holds no notebook"),
    "oversized": ({f"{LESSON}.ipynb": b" " * (51 * 2**20)}, "limit of 50 MB"),
    "wrong_lesson": (
        {f"{LESSON}.ipynb": Notebook.solved("04_gradient_descent").to_bytes()},
        "is lesson 04_gradient_descent",
    ),
    "two_versions": (
        {"a.ipynb": SOLVED, "b.ipynb": with_mse(WRONG_MSE).to_bytes()},
        "hold different answers",
    ),
    "bad_timestamp": ({f"{LESSON}.ipynb": SOLVED, "timestamp.txt": b"soon"}, "timestamp.txt"),
}


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def graded(shared_course):
    for student, notebook in (KEEPS_ALL | LOSES_MSE).items():
        notebook.hand_in(shared_course, student)
    for student, files in (FILES | {k: v[0] for k, v in UNGRADABLE.items()}).items():
        for name, content in files.items():
            file = shared_course.submitted(student, LESSON) / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    link = Notebook.blank().hand_in(shared_course, "link_to_source")
    link.unlink()
    link.symlink_to(shared_course.source(LESSON))
    Notebook.blank().hand_in(shared_course, "untouched")
    Notebook.solved(mse=WRONG_MSE, rmse="def rmse(a, b): return mse(a, b) / 2").hand_in(
        shared_course, "two_mistakes"
    )
    misplaced = Notebook.solved(mse=Notebook.blank()["mse"]["source"])
    misplaced.cells[misplaced.index("mse") - 1]["source"] += "\n\n" + RIGHT["mse"]
    misplaced.hand_in(shared_course, "misplaced")
    emoji = Notebook.solved()
    for _ in range(400):
        emoji.insert("print('🙂' * 19_000)", after="test_r2")
    emoji.hand_in(shared_course, "emoji")

    before = contents(shared_course.root / "submitted")
    printed = olslab(shared_course, "grade", "--jobs", 3, status=1)
    assert contents(shared_course.root / "submitted") == before
    return results(shared_course), printed


@pytest.mark.parametrize("student", [*KEEPS_ALL, *FILES])
def test_costs_nothing(graded, student):
    assert lost(graded[0][student]) == set()


@pytest.mark.parametrize("student", LOSES_MSE)
def test_costs_only_its_own_exercise(graded, student):
    assert lost(graded[0][student]) == {"mse"}


@pytest.mark.parametrize(
    ("student", "flag"),
    [
        ("reloads_the_checks", None),
        ("needs_own_machine", None),
        ("added_cell_exits", "a cell was stopped"),
        ("endless", "mse was stopped"),
        ("hidden_as_handed_out", "mse is not in its own cell"),
        ("reads_own_file", "mse may need a file"),
    ],
)
def test_only_what_needs_a_person_is_flagged(shared_course, graded, student, flag):
    assert [each[: len(flag or "")] for each in graded[0][student].flags] == [flag] * bool(flag)
    with gradebook(shared_course) as book:
        assert book.find_submission_notebook(LESSON, LESSON, student).flagged == bool(flag)


def test_an_answer_is_diagnosed_apart_from_the_earlier_one_that_it_calls(shared_course, graded):
    [mark] = graded[0]["two_mistakes"].by_exercise["rmse"]
    assert mark.verdict.mistake == "halved-not-rooted"
    assert "half the MSE" in mark.verdict.message
    assert "got" not in mark.verdict.message


@pytest.mark.parametrize(
    ("student", "why"),
    [
        ("endless", "over 10 seconds"),
        ("asleep", "over 10 seconds"),
        ("memory", "emory"),
        ("os_exit", "ended or crashed"),
        ("syntax_error", "SyntaxError"),
        ("blank", "not attempted"),
    ],
)
def test_the_message_says_why(graded, student, why):
    assert why in graded[0][student].by_exercise["mse"][0].verdict.message


@pytest.mark.parametrize("student", [*UNGRADABLE, "link_to_source"])
def test_ungradable_is_named_and_never_a_zero(shared_course, graded, student):
    cause = UNGRADABLE.get(student, (None, "holds no notebook"))[1]
    assert cause in graded[0][student].problem
    assert any(student in line and cause in line for line in graded[1].splitlines())
    with gradebook(shared_course) as book:
        assert student not in [each.student_id for each in book.assignment_submissions(LESSON)]


def test_an_untouched_notebook_is_a_real_zero(graded):
    assert graded[0]["untouched"].total == 0


def test_the_instructor_sees_all_the_code_that_earned_a_point(shared_course, graded):
    notebook = Notebook(shared_course.autograded("hidden_as_handed_out", LESSON))
    assert RIGHT["mse"] in "".join(each["text"] for each in notebook["test_mse"]["outputs"])
    assert "only at try 4" in " ".join(graded[0]["right_at_the_fourth_tick"].flags)


def test_code_in_a_text_cell_goes_to_a_person(graded):
    assert graded[0]["misplaced"].flags == [
        "mse is written only in a text cell, which cannot be run."
    ]


def test_a_notebooks_output_is_limited_in_bytes(shared_course, graded):
    assert lost(graded[0]["emoji"]) == set()
    assert 15 < shared_course.autograded("emoji", LESSON).stat().st_size / 2**20 < 21


def test_output_is_cut_short(shared_course, graded):
    [output] = Notebook(shared_course.autograded("prints_a_lot", LESSON))["mse"]["outputs"]
    assert output["text"].endswith("[output cut short]\n")
    assert len(output["text"]) < 21_000
