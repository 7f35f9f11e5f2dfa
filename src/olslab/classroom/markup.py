"""Turning text, code and mathematics into HTML in which nothing can run or be fetched."""

import functools
import html
import re
from xml.etree import ElementTree

import jinja2
import pygments
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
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


_MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin, renderer=mathml, double_inline=True)


@functools.lru_cache(maxsize=256)
def markdown(text: str) -> Markup:
    # Jupyter needs two backslashes before a dollar sign, where plain Markdown needs one.
    return Markup(_MARKDOWN.render(re.sub(r"\\\\\$", r"\\$", text)))


def code(source: str) -> Markup:
    return Markup(pygments.highlight(source, _PYTHON, _CODE_STYLE))


_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("olslab.classroom"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters |= {"markdown": markdown, "code": code, "number": lambda x: f"{round(x, 2):g}"}
_PAGES.globals["code_css"] = Markup(_CODE_STYLE.get_style_defs(".code"))


def page(template: str, **values: object) -> bytes:
    return _PAGES.get_template(template).render(values).encode(errors="replace")
