"""Making a student's markdown fit for Formgrader, which renders it as it is."""

import base64
import re
from urllib.parse import unquote

from nbformat import NotebookNode, from_dict

from olslab.course.saved import BASE64, PICTURE_KINDS

_HTML_PICTURE = re.compile(r"""(?i)<img\s[^<>]{0,500}?src\s*=\s*["']?([^"'<>]+)[^<>]{0,500}>""")
_PICTURE = re.compile(r"""!\[([^\[\]]{0,500})\]\(<?([^()<>"\n]*)>?( *"[^"\n]{0,500}")?\)|!\[""")
_INLINE_DATA = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.S)


def make_showable(cell: NotebookNode) -> None:
    """Each picture is shown once, every other image becomes a link, and tags become text."""
    unshown = dict(cell.pop("attachments", {}))
    shown: dict[str, dict[str, str]] = {}

    def show(description: str, bundle: dict[str, str]) -> str:
        [(kind, content)] = bundle.items()
        if not BASE64.fullmatch(content):  # an SVG may be stored as it is
            content = base64.b64encode(content.encode()).decode()
        shown[name := f"picture-{len(shown) + 1}"] = {kind: "".join(content.split())}
        return f"![{description}](attachment:{name})"

    def replace(image: re.Match[str]) -> str:
        target = (image[2] or "").strip()
        name = target.removeprefix("attachment:")
        if bundle := unshown.pop(name, None) or unshown.pop(unquote(name), None):
            return show(image[1], bundle)
        inline = _INLINE_DATA.fullmatch(target)
        if inline and inline[1] in PICTURE_KINDS and BASE64.fullmatch(inline[2]):
            return show(image[1], {inline[1]: inline[2]})
        # Formgrader refuses a whole page for one image whose attachment is missing.
        return image[0].replace("![", "! [")

    source = _PICTURE.sub(replace, _HTML_PICTURE.sub(r"![](\1)", cell.source))
    for name, bundle in unshown.items():
        if f"attachment:{name}" in source:  # cited in some other way
            source += f"\n\n{show('', bundle)}"
    # A space keeps `a<b` and stops `<script>`.
    cell.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", source)
    if shown:
        cell.attachments = from_dict(shown)
