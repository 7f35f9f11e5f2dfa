"""Untidy notebooks: right answers that lean on the cells around them, as students' do."""

import copy
import random
import re

import bench
from courses import Notebook, code_cell

from olslab.course import cells
from olslab.course.names import names
from olslab.course.sample_answers import sample_answers

# What the student's machine has, and the grader's lacks.
OWN_FILES = {
    "mine.csv": "a\n1\n",
    "my_module.py": "",
    "google/colab/__init__.py": "class drive:\n    mount = staticmethod(print)",
}


class Student:
    """Each habit changes one exercise. `self.fresh` is a name that nothing else uses."""

    def __init__(self, lesson, seed):
        self.rng, self.lesson = random.Random(seed), lesson
        self.notebook = Notebook.solved(lesson)
        self.wrong, self.habits = set(), []
        exercises = list(bench.solutions(lesson))
        for name in self.rng.sample(exercises, self.rng.randint(1, len(exercises))):
            self.name, self.fresh = name, f"my_{name}"
            self.answer = self.notebook[self.name]
            self.check = self.notebook[bench.cells_testing(lesson, self.name)[0].id]
            habit = self.rng.choice(HABITS)
            self.habits.append(f"{self.name}: {habit.__name__}")
            habit(self)
        if self.rng.random() < 0.2:
            for cell in self.notebook.cells:
                cell["metadata"] = {}

    def relies_on(self, condition):
        """The answer stays right for as long as `condition` holds."""
        head, body = self.answer["source"].rsplit('"""\n', 1)
        self.answer["source"] = f'{head}"""\n    assert {condition}\n{body}'

    def add(self, source, start, end):
        cell = code_cell(source) if isinstance(source, str) else source
        self.notebook.cells.insert(self.rng.randint(start, end), cell)

    def position(self, cell):
        return [each is cell for each in self.notebook.cells].index(True)

    def above(self, source):
        self.add(source, self.notebook.index("setup") + 1, self.position(self.answer))

    def between(self, source):
        self.add(source, self.position(self.answer) + 1, self.position(self.check))

    def below(self, source):
        self.add(source, self.position(self.check) + 1, len(self.notebook.cells))

    def teaching_above(self):
        lesson = {c.id: c for c in cells.with_role(bench.source(self.lesson), cells.Role.TEACHING)}
        return [
            cell
            for cell in self.notebook.cells[: self.position(self.answer)]
            if cell["cell_type"] == "code" and cell.get("id") in lesson
        ]

    def teaching_variable(self):
        taught = {name for cell in self.teaching_above() for name in names(cell["source"]).bound}
        own = set(re.findall(r"\w+", self.answer["source"]))
        return self.rng.choice(sorted(taught - own) or ["np"])


def shadows_a_builtin_later(s):
    builtin, use = s.rng.choice([("sum", "sum([1]) == 1"), ("divmod", "divmod(3, 2) == (1, 1)")])
    s.relies_on(use)
    s.below(f"{builtin} = 0")


def imports_everything_later(s):
    s.relies_on("max(1, 2) == 2")
    s.below("from numpy import *")


def changes_a_dict(s):
    s.relies_on(f"{s.fresh}['k'] == 1")
    s.above(f"{s.fresh} = {{'k': 0}}")
    s.between(s.rng.choice([f"{s.fresh}['k'] = 1", f"alias = {s.fresh}\nalias.update(k=1)"]))
    s.below(s.rng.choice([f"{s.fresh}['k'] = 2", f"{s.fresh}.clear()", f"del {s.fresh}"]))


def sets_a_global_from_a_function(s):
    s.relies_on(f"{s.fresh} is {s.teaching_variable()}")
    variable = re.findall(r" is (\w+)\n", s.answer["source"])[0]
    s.above(f"def set_{s.fresh}(value):\n    global {s.fresh}\n    {s.fresh} = value")
    s.between(f"set_{s.fresh}({variable})")


def resets_above_the_setup(s):
    s.add("%reset -f", 0, s.notebook.index("setup"))


def resets_at_the_end(s):
    s.notebook.cells.append(code_cell("%reset -f"))


def corrects_a_helper_in_the_check_cell(s):
    s.relies_on(f"{s.fresh}() == 1")
    s.above(f"def {s.fresh}(): return 0")
    s.check["source"] = f"def {s.fresh}(): return 1\n{s.check['source']}"


def spoils_a_helper_in_the_check_cell(s):
    s.relies_on(f"{s.fresh} == 1")
    s.above(f"{s.fresh} = 1")
    s.check["source"] += f"\n{s.fresh} = 2"


def mends_a_list_in_the_check_cell(s):
    s.relies_on(s.fresh)
    s.above(f"{s.fresh} = []")
    s.check["source"] = f"{s.fresh}.append(1)\n{s.check['source']}"


def uses_magics(s):
    value = f"1 if {s.teaching_variable()} is not None else 0"
    forms = [
        "np.mean?\n{} = {}",
        "%time {} = {}",
        "%%time\n{} = {}",
        "%%capture\n!echo hello\n{} = {}",
        "files = !echo hello\nfiles[0]\n{} = {}",
        "%matplotlib inline\n%config InlineBackend.figure_format = 'png'\n{} = {}",
        "%autosave 60\n{} = {}",
        "  {} = {}",
        ">>> {} = {}",
    ]
    s.relies_on(f"{s.fresh} == 1")
    s.between(s.rng.choice(forms).format(s.fresh, value))


def needs_own_machine_above_the_def(s):
    lines = [
        "from google.colab import drive\ndrive.mount('/content/drive')",
        "who = input('Your name? ')\nprint(who.upper())",
        "mine = pd.read_csv('mine.csv')\nmine.head()",
        "import my_module, math",
        "import os\nos.environ['MY_TOKEN']",
        "import subprocess\nsubprocess.run(['true'])",
    ]
    s.answer["source"] = f"import pandas as pd\n{s.rng.choice(lines)}\n{s.answer['source']}"


def awaits(s):
    s.relies_on(f"{s.fresh} == 1")
    s.answer["source"] += f"\nimport asyncio\n{s.fresh} = await asyncio.sleep(0.01, 1)"


def uses_a_teaching_variable(s):
    forms = ["{} is not None", "globals()['{}'] is not None", "eval('{}') is not None"]
    s.relies_on(s.rng.choice(forms).format(s.teaching_variable()))


def reuses_a_teaching_name(s):
    variable = s.teaching_variable()
    if variable != "np":
        s.relies_on(f"str({variable}) != 'mine'")
        s.add(f"{variable} = 'mine'", *[s.notebook.index("setup") + 1] * 2)


def checks_a_function_of_another_name(s):
    source = s.answer["source"]
    s.answer["source"] = Notebook.blank(s.lesson)[s.name]["source"]
    s.between(source.replace(f"def {s.name}(", f"def {s.fresh}("))
    s.check["source"] = s.check["source"].replace(f"({s.name})", f"({s.fresh})")


def tries_again_further_down(s):
    right, s.answer["source"] = s.answer["source"], f"def {s.name}(*arguments): return 0"
    again = code_cell(right)
    s.below(again)
    check = copy.deepcopy(s.check) | {"id": f"{s.fresh}-check"}
    s.add(s.rng.choice([check, check["source"]]), *[s.position(again) + 1] * 2)


def reuses_the_answers_name(s):
    s.notebook.cells.append(code_cell(s.rng.choice([f"{s.name} = 3.0", f"del {s.name}"])))


def leaves_scratch_cells(s):
    for source in s.rng.sample(
        ["1 / 0", "def (", "undefined\nnp = None", "44.769 + 0.756 * 40", "plt.plot([1, 2])"], 2
    ):
        s.rng.choice([s.above, s.between, s.below])(source)


def edits_a_teaching_cell(s):
    for cell in s.teaching_above()[-1:]:
        s.relies_on(f"{s.fresh} == 1")
        cell["source"] = f"{s.fresh} = 1\n{cell['source']}"


def deletes_a_teaching_cell(s):
    for cell in s.teaching_above()[-1:]:
        del s.notebook.cells[s.position(cell)]


def imports_in_the_setup_cell(s):
    s.relies_on("statistics.mean([1]) == 1")
    s.notebook["setup"]["source"] += "\nimport statistics"


def moves_the_exercise_to_the_end(s):
    s.relies_on(f"{s.fresh} == 2")
    s.above(f"{s.fresh} = 1")
    s.below(f"{s.fresh} = 2")
    for cell in (s.answer, s.check):
        s.notebook.cells.append(s.notebook.cells.pop(s.position(cell)))


def writes_a_module(s):
    s.relies_on(f"{s.fresh}.K == 1")
    s.above(f"%%writefile {s.fresh}.py\nK = 1")
    s.between(f"import importlib\nimportlib.invalidate_caches()\nimport {s.fresh}")


def uses_the_last_output(s):
    s.relies_on(f"{s.fresh} == 42")
    at = s.position(s.answer)
    s.notebook.cells[at:at] = [code_cell("6 * 7"), code_cell(f"{s.fresh} = _")]


def changes_a_library_later(s):
    s.relies_on("np.isnan(np.log(-1.0))")
    s.notebook.cells.append(code_cell(s.rng.choice(["np.seterr(all='raise')", "np.log = None"])))


def decorates(s):
    s.above(f"def {s.fresh}(f):\n    return lambda *arguments: f(*arguments)")
    s.answer["source"] = f"@{s.fresh}\n{s.answer['source']}"


def gets_it_wrong(s):
    samples = sample_answers(bench.COURSE, s.lesson)
    wrong = [each for each in samples if (each.exercise, each.kind) == (s.name, "hard_coded")]
    s.answer["source"] = s.rng.choice([f"def {s.name}(*arguments): return 0", wrong[0].code])
    s.wrong.add(s.name)


HABITS = [
    shadows_a_builtin_later,
    imports_everything_later,
    changes_a_dict,
    sets_a_global_from_a_function,
    resets_above_the_setup,
    resets_at_the_end,
    corrects_a_helper_in_the_check_cell,
    spoils_a_helper_in_the_check_cell,
    mends_a_list_in_the_check_cell,
    uses_magics,
    uses_magics,
    needs_own_machine_above_the_def,
    needs_own_machine_above_the_def,
    awaits,
    uses_a_teaching_variable,
    reuses_a_teaching_name,
    checks_a_function_of_another_name,
    tries_again_further_down,
    reuses_the_answers_name,
    leaves_scratch_cells,
    edits_a_teaching_cell,
    deletes_a_teaching_cell,
    imports_in_the_setup_cell,
    moves_the_exercise_to_the_end,
    writes_a_module,
    uses_the_last_output,
    changes_a_library_later,
    decorates,
    gets_it_wrong,
]
