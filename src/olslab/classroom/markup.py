"""Turning text, code and mathematics into HTML in which nothing can run or be fetched."""

import functools
import html
import re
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
    return markdown_with_pictures(text, {})


def markdown_with_pictures(text: str, attachments: Mapping[str, Any]) -> Markup:
    # Jupyter needs two backslashes before a dollar sign, where plain Markdown needs one.
    text = re.sub(r"\\\\\$", r"\\$", text)
    return Markup(_MARKDOWN.render(text, {"unshown": dict(attachments)}))


def code(source: str) -> Markup:
    return Markup(pygments.highlight(source, _PYTHON, _CODE_STYLE))


def as_typed(text: str) -> Markup:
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
