"""Looking for solutions, hidden tests and held-back rows in what students receive."""

import ast
import json

import bench

from olslab.course import cells
from olslab.course.syntax import parse
from olslab.locations import HELD_BACK


def secrets():
    """Each solution's body and each hidden test, and every held-back row."""
    found = {}
    for lesson in bench.COURSE.lessons():
        for name, code in bench.solutions(lesson).items():
            body = parse(code).body[0].body[1:]
            found[f"the solution of {name}"] = "".join(map(ast.unparse, body)).removeprefix(
                "return "
            )
        for cell in cells.with_role(bench.source(lesson), cells.Role.TEST):
            found[f"the hidden {cell.id}"] = ast.unparse(parse(cells.hidden_part(cell.source)))
        for cell in cells.with_role(bench.source(lesson), cells.Role.WRITTEN):
            found[f"the model {cell.id}"] = cell.source[:80]
    for file in (bench.ROOT / HELD_BACK).iterdir():
        found |= {
            f"{file.name} row {n}": row for n, row in enumerate(file.read_text().splitlines()) if n
        }
    return {name: "".join(text.split()) for name, text in found.items()}


def leaks(files):
    """`files` maps names to contents. Code is compared without its layout and comments."""
    texts = []
    for name, content in files.items():
        text = content.decode(errors="replace")
        if name.endswith(".ipynb"):
            sources = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
            texts += [*sources, *(ast.unparse(parse(source)) for source in sources)]
        else:
            texts.append(ast.unparse(parse(text)) if name.endswith(".py") else text)
    everything = "".join("".join(texts).split())
    return [name for name, secret in secrets().items() if secret in everything]
