"""Notebook outputs, made from what a worker says that a cell showed."""

import json
import re

from nbformat import NotebookNode, from_dict

from olslab.execution import limits

_BASE64 = re.compile(r"[A-Za-z0-9+/=]*")


class Allowance:
    """Keeps one notebook's outputs within their limit."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}

    def store(self, cell: NotebookNode, outputs: list[NotebookNode]) -> None:
        self._sizes[cell.id] = len(json.dumps(outputs, ensure_ascii=False).encode())
        if outputs and sum(self._sizes.values()) > limits.NOTEBOOK_OUTPUT_BYTES:
            outputs = [text_output("[output left out: the notebook has too much]\n")]
            self._sizes[cell.id] = 0
        cell.outputs = outputs


def outputs_in(reported: object) -> list[NotebookNode]:
    outputs = []
    for item in reported[:40] if isinstance(reported, list) else ():
        match item:
            case ["png", str(png)] if _BASE64.fullmatch(png):
                picture = {
                    "output_type": "display_data",
                    "metadata": {},
                    "data": {"image/png": png},
                }
                outputs.append(from_dict(picture))
            case ["error", str(content)]:
                outputs.append(error_output("Error", content))
            case [_, str(content)]:
                outputs.append(text_output(content))
    return outputs


def text_output(content: str) -> NotebookNode:
    return from_dict({"output_type": "stream", "name": "stdout", "text": storable(content)})


def error_output(name: str, content: str) -> NotebookNode:
    lines = storable(content).splitlines() or [""]
    return from_dict({"output_type": "error", "ename": name, "evalue": "", "traceback": lines})


def first_error(outputs: list[NotebookNode]) -> str | None:
    errors = [output for output in outputs if output.output_type == "error"]
    return str(errors[0].traceback[-1]) if errors else None


def storable(text: str) -> str:
    """Of bounded length, and without the halves of surrogate pairs that JSON can carry."""
    return text[: 2 * limits.CELL_OUTPUT_CHARACTERS].encode(errors="replace").decode()
