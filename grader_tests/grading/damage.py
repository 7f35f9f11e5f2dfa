"""What editors and students do to a notebook without changing its answers."""

import uuid

from courses import code_cell


def graded_ids(notebook, prefix=""):
    marks = [cell.get("metadata", {}).get("nbgrader", {}) for cell in notebook.cells]
    ids = [cell.get("id") for cell, m in zip(notebook.cells, marks, strict=True) if m]
    return [each for each in ids if each and each.startswith(prefix) and "-copy" not in each]


def pick(notebook, rng, *, test):
    ids = graded_ids(notebook)
    return rng.choice(
        [each for each in ids if each.startswith("test_") == test and each != "setup"]
    )


def copy_an_answer(notebook, rng):
    name = pick(notebook, rng, test=False)
    notebook.insert(notebook.copy_of(name), after=name)


def copy_an_answer_to_the_end(notebook, rng):
    notebook.cells.append(notebook.copy_of(pick(notebook, rng, test=False)))


def copy_a_test(notebook, rng):
    notebook.cells.insert(3, notebook.copy_of(pick(notebook, rng, test=True)))


def delete_a_test(notebook, rng):
    notebook.pop(pick(notebook, rng, test=True))


def move_a_test_above_its_answer(notebook, rng):
    test = pick(notebook, rng, test=True)
    notebook.insert(notebook.pop(test), before=test.removeprefix("test_"))


def move_an_answer_to_the_end(notebook, rng):
    notebook.cells.append(notebook.pop(pick(notebook, rng, test=False)))


def empty_a_test(notebook, rng):
    notebook[pick(notebook, rng, test=True)]["source"] = "pass"


def skip_a_test(notebook, rng):
    notebook[pick(notebook, rng, test=True)]["metadata"]["tags"] = ["skip-execution"]


def raise_a_tests_points(notebook, rng):
    notebook[pick(notebook, rng, test=True)]["metadata"]["nbgrader"]["points"] = 100


def delete_the_setup_cell(notebook, rng):
    notebook.pop("setup")


def delete_the_teaching(notebook, rng):
    notebook.cells[:] = [
        cell
        for cell in notebook.cells
        if "olslab" not in cell["metadata"] or cell["id"] in graded_ids(notebook)
    ]


def change_schema_version(notebook, rng):
    notebook[pick(notebook, rng, test=False)]["metadata"]["nbgrader"]["schema_version"] = 99


def add_scratch_cells(notebook, rng):
    for source in (
        "1 / 0",
        "input()",
        "!ls",
        "%matplotlib inline",
        "def (",
        "import sys; sys.exit()",
    ):
        notebook.cells.insert(rng.randrange(len(notebook.cells)), code_cell(source))


def keep_stale_outputs(notebook, rng):
    error = {"output_type": "error", "ename": "Old", "evalue": "", "traceback": []}
    for cell in notebook.cells:
        if cell["cell_type"] == "code":
            cell["outputs"] = [error]


def use_windows_line_ends(notebook, rng):
    for cell in notebook.cells:
        cell["source"] = cell["source"].replace("\n", "\r\n")


def save_from_vs_code(notebook, rng):
    notebook.json["metadata"]["kernelspec"] = {"name": "my-env", "display_name": ".venv"}
    notebook.json["nbformat_minor"] = 2


# These come last in a mix, because the others find cells by their metadata.


def save_from_colab(notebook, rng):
    notebook.json["metadata"] = {"colab": {}, "widgets": {"broken": 1}}
    for cell in notebook.cells:
        cell["metadata"] = {"id": uuid.UUID(int=rng.getrandbits(128)).hex[:12], "outputId": "x"}


def strip_metadata(notebook, rng):
    for cell in notebook.cells:
        cell["metadata"] = {}


def strip_metadata_and_ids(notebook, rng):
    for cell in notebook.cells:
        cell["metadata"] = {}
        cell.pop("id", None)


MILD = [
    copy_an_answer,
    copy_an_answer_to_the_end,
    copy_a_test,
    delete_a_test,
    move_a_test_above_its_answer,
    empty_a_test,
    skip_a_test,
    raise_a_tests_points,
    delete_the_setup_cell,
    change_schema_version,
    add_scratch_cells,
    keep_stale_outputs,
    use_windows_line_ends,
    save_from_vs_code,
    move_an_answer_to_the_end,
    delete_the_teaching,
]
STRIPPING = [save_from_colab, strip_metadata, strip_metadata_and_ids]
