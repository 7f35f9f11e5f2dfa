"""Turning a worker's replies, which student code could have forged, into well-formed values."""

import re
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode, from_dict

from olslab.execution import limits

PASSED = "passed"
STATUSES = (PASSED, "wrong", "crashed", "not attempted")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]*")


@dataclass(frozen=True)
class Verdict:
    """What became of one test cell."""

    status: str
    # Safe to show to the student: it never quotes a hidden test.
    message: str = ""
    mistake: str | None = None


def verdict_in(reply: dict[str, Any]) -> Verdict:
    if reply.get("passed") is True:
        return Verdict(PASSED)
    # An answer can raise a failure of its own making, which calls itself anything.
    status = reply.get("failure") if reply.get("failure") in STATUSES[1:] else "crashed"
    return Verdict(str(status), text(reply.get("message")), text(reply.get("mistake")) or None)


def outputs_in(reply: dict[str, Any]) -> list[NotebookNode]:
    outputs = []
    for item in listed(reply.get("outputs")):
        match item:
            case ["png", str(png)] if _BASE64.fullmatch(png):
                picture = {"image/png": png}
                outputs.append(from_dict({**_DISPLAY, "data": picture}))
            case ["error", content]:
                outputs.append(error_output("Error", text(content)))
            case [_, content]:
                outputs.append(text_output(text(content)))
    return outputs


def text_output(content: str) -> NotebookNode:
    return from_dict({"output_type": "stream", "name": "stdout", "text": content})


def error_output(name: str, content: str) -> NotebookNode:
    lines = content.splitlines() or [""]
    return from_dict({"output_type": "error", "ename": name, "evalue": "", "traceback": lines})


def text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    return value[: 2 * limits.CELL_OUTPUT_CHARACTERS].encode(errors="replace").decode()


def listed(value: object) -> list[Any]:
    return value[:100] if isinstance(value, list) else []


_DISPLAY = {"output_type": "display_data", "metadata": {}}
