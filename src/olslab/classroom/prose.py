"""Markdown with mathematics, read as its writer meant it: an amount of money is not a formula."""

import html
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("columnalign", "linethickness", "minsize", "maxsize", "width", "lspace", "rspace"),
}
# As in 200$, A$200 and US$200.
_NOT_AFTER_MONEY = r"(?<!\d)(?<!\b[A-Z])(?<!\b[A-Z][A-Z])"
_BETWEEN_DOLLARS = re.compile(_NOT_AFTER_MONEY + r"\$((?:\\.|[^$\\]){1,2000})\$(?!\d)", re.S)
_PRODUCT = re.compile(r"(?<=[0-9A-Za-z)])\*\*?(?=[0-9A-Za-z(])")


def reader(*, allows_html: bool) -> MarkdownIt:
    """Give `render` the cell's attachments, as `{"unshown": ...}`."""
    markdown = MarkdownIt("js-default", {"html": allows_html, "breaks": not allows_html})
    markdown.use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_blank_lines=False)
    markdown.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, {"display_mode": True}))
    markdown.inline.ruler.before("math_inline", "as_typed", _keep_as_typed)
    markdown.add_render_rule("image", _image)
    return markdown


def _keep_as_typed(state: StateInline, silent: bool) -> bool:
    """The signs in `$200 to $300` and in `5*3*2`."""
    text, at = state.src, state.pos
    if product := _PRODUCT.match(text, at):
        typed = product[0]
    elif text[at] == "$" and not text.startswith("$$", at) and not _starts_formula(text, at):
        typed = "$"
    else:
        return False
    state.pending += "" if silent else typed
    state.pos += len(typed)
    return True


def _starts_formula(text: str, at: int) -> bool:
    if not (found := _BETWEEN_DOLLARS.match(text, at)):
        return False
    inside = found[1]
    is_padded = inside[0].isspace(), inside[-1].isspace()
    has_words = re.search(r"(?<!\S)[^\W\d_]{2,}", re.sub(r"\{[^{}]*\}", "", inside))
    if any(is_padded):
        return all(is_padded) and not has_words and bool(re.search(r"[\\^_=]|^ \w $", inside))
    return not (inside[0].isdigit() and has_words)


def _mathml(latex: str, options: dict[str, bool]) -> str:
    """Browsers draw MathML themselves, so the page needs no script and no network."""
    # The converter knows only one of the ways to line equations up.
    lined_up = re.sub(
        r"\\(begin|end)\{(align|aligned|gather|gathered)\*?\}", r"\\\1{align*}", latex
    )
    lined_up = re.sub(r"\\(begin|end)\{equation\*?\}", "", lined_up)
    try:
        root = convert_to_element(
            lined_up, display="block" if options["display_mode"] else "inline"
        )
    except Exception:
        return f"<code>{escape(latex)}</code>"
    for element in root.iter():
        # The converter leaves entities in the text, and would pass on `\href` and raw tags.
        element.text = html.unescape(element.text or "")
        element.attrib = {k: v for k, v in element.attrib.items() if k in _MATHML_ATTRIBUTES}
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """An attachment is shown where it is first cited, however often that is."""
    token = tokens[index]
    name = unquote(str(token.attrs["src"])).removeprefix("attachment:")
    for kind, picture in env["unshown"].pop(name, {}).items():
        token.attrs["src"] = f"data:{kind};base64,{''.join(''.join(picture).split())}"
    return str(renderer.image(tokens, index, options, env))
