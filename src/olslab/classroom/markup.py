"""Turning text, code and mathematics into HTML in which nothing can run or be fetched."""

import functools
import html
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import jinja2
import pygments
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("columnalign", "linethickness", "minsize", "maxsize", "width", "lspace", "rspace"),
}
_CODE_STYLE = HtmlFormatter(cssclass="code", style="friendly")
_PYTHON = PythonLexer()
# Past either, a student's text is shown as typed. A step is a call or a return.
_CHARACTERS_PER_PAGE = 60_000
_STEPS_PER_PAGE = 3_000_000


def mathml(latex: str, options: dict[str, bool]) -> str:
    """Browsers draw MathML themselves, so the page needs no script and no network."""
    try:
        root = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:
        return f"<code>{escape(latex)}</code>"
    for element in root.iter():
        # The converter leaves entities in the text, and would pass on `\href` and raw tags.
        element.text = html.unescape(element.text or "")
        element.attrib = {k: v for k, v in element.attrib.items() if k in _MATHML_ATTRIBUTES}
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


_MARKDOWN = MarkdownIt("js-default").use(
    dollarmath_plugin, renderer=mathml, double_inline=True, allow_blank_lines=False
)


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """An attachment is shown where it is first cited, however often that is."""
    token = tokens[index]
    name = unquote(str(token.attrs["src"])).removeprefix("attachment:")
    for kind, picture in env["unshown"].pop(name, {}).items():
        token.attrs["src"] = f"data:{kind};base64,{''.join(''.join(picture).split())}"
    return str(renderer.image(tokens, index, options, env))


_MARKDOWN.add_render_rule("image", _image)


@functools.lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    return _markdown_with_pictures(text, {})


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
            return _markdown_with_pictures(text, attachments)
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


def _markdown_with_pictures(text: str, attachments: Mapping[str, Any]) -> Markup:
    # Jupyter needs two backslashes before a dollar sign, where plain Markdown needs one.
    text = re.sub(r"\\\\\$", r"\\$", text)
    return Markup(_MARKDOWN.render(text, {"unshown": dict(attachments)}))


def _as_typed(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("olslab.classroom"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters |= {"markdown": markdown, "number": lambda x: f"{round(x, 2):g}"}
_PAGES.globals["code_css"] = Markup(_CODE_STYLE.get_style_defs(".code"))


def page(template: str, **values: object) -> bytes:
    return _PAGES.get_template(template).render(values).encode(errors="replace")
