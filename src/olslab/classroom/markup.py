"""Turning text, code and mathematics into HTML in which nothing can run or be fetched."""

import functools
import re
import sys
from collections.abc import Mapping
from typing import Any

import jinja2
import pygments
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from olslab.classroom import prose
from olslab.grading.marks import number

_SAFE, _TRUSTING = prose.reader(allows_html=False), prose.reader(allows_html=True)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CODE_STYLE = HtmlFormatter(cssclass="code", style="friendly")
_PYTHON = PythonLexer()
# Past either, a student's text is shown as typed. A step is a call or a return.
_CHARACTERS_PER_PAGE = 60_000
_STEPS_PER_PAGE = 3_000_000


@functools.lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    """Only for a lesson's own text, which may hold HTML."""
    return _rendered(_TRUSTING, text, {})


def lesson_text(text: str, attachments: Mapping[str, Any]) -> Markup:
    return _rendered(_TRUSTING, text, attachments)


def plain(text: str) -> str:
    """Without a terminal's colours."""
    return _COLOUR_CODE.sub("", text)


def message(text: str) -> Markup:
    """A check's message, whose only markup is `code`."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(plain(text)))))


class _TooMuchWork(BaseException):
    """Not an Exception, which the renderer would take for a slip in a formula."""


class Typesetter:
    """For one student's page. A short text can take for ever, as a macro that doubles does."""

    def __init__(self) -> None:
        self._steps_left = _STEPS_PER_PAGE
        self._characters_left = _CHARACTERS_PER_PAGE

    def markdown(self, text: str, attachments: Mapping[str, Any]) -> Markup:
        def count_step(*_event: object) -> None:
            self._steps_left -= 1
            if self._steps_left < 0:
                raise _TooMuchWork

        if not self._has_room_for(text):
            return _as_typed(text)
        profiler = sys.getprofile()
        try:
            sys.setprofile(count_step)
            return _rendered(_SAFE, text, attachments)
        except (_TooMuchWork, RecursionError):
            return _as_typed(text)
        finally:
            sys.setprofile(profiler)

    def code(self, source: str) -> Markup:
        if not self._has_room_for(source):
            return _as_typed(source)
        return Markup(pygments.highlight(source, _PYTHON, _CODE_STYLE))

    def _has_room_for(self, text: str) -> bool:
        fits = len(text) <= self._characters_left
        self._characters_left -= len(text) if fits else 0
        return fits


def _rendered(reader: MarkdownIt, text: str, attachments: Mapping[str, Any]) -> Markup:
    # Jupyter needs two backslashes before a dollar sign, where plain Markdown needs one.
    text = re.sub(r"\\\\\$", r"\\$", text)
    return Markup(reader.render(text, {"unshown": dict(attachments)}))


def _as_typed(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("olslab.classroom"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters |= {"markdown": markdown, "message": message, "number": number, "plain": plain}
_PAGES.globals["code_css"] = Markup(_CODE_STYLE.get_style_defs(".code"))


def page(template: str, **values: object) -> bytes:
    return _PAGES.get_template(template).render(values).encode(errors="replace")
