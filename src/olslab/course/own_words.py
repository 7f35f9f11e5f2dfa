"""Finding what may be a written answer, wherever in a notebook the student has put it."""

import ast
import re

from olslab.course.names import names
from olslab.course.saved import SavedCell
from olslab.course.syntax import plain_python

# What Colab and Deepnote add to a notebook that they save.
_EDITORS_OWN = re.compile(
    r"<a [^<>]*colab\.research\.google\.com[^<>]*>\s*<img [^<>]*>\s*</a>"
    r"|\[!\[Open In Colab\]\([^()\s]*\)\]\([^()\s]*\)"
    r"|<a [^<>]*deepnote\.com[^<>]*>\s*<img [^<>]*>\s*(</img>)?\s*Created in <span[^<>]*>"
    r"Deepnote</span>\s*</a>",
    re.I,
)
# Chinese, Japanese and Thai put no spaces between words, so there two letters count as one.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\W\d_]{2,}")
_COMMENT = re.compile(r"(?m)^([^#\n]*)#(.*)")
# Up to this many words, what is indented or follows code is taken to be about that code.
_WORDS_OF_A_COMMENT = 25


def is_prose(cell: SavedCell) -> bool:
    """Markdown, or a code cell that has only comments, plain words or printed text."""
    if cell.cell_type != "code":
        return bool(_EDITORS_OWN.sub("", cell.source).strip())
    used = names(cell.source)
    return not (used.bound or used.read - {"print"}) and bool(_WORD.search(cell.source))


def words_added(cell: SavedCell, handed_out: str) -> int:
    """The length of the longest passage in a code cell that is not code and was not handed out."""
    comments = [each for each in _COMMENT.finditer(cell.source) if each[2] not in handed_out]
    passages = [" ".join(each[2] for each in comments if not each[1])]
    within_code = " ".join(each[2] for each in comments if each[1])
    if len(_WORD.findall(within_code)) > _WORDS_OF_A_COMMENT:
        passages.append(within_code)
    if tree := plain_python(cell.source):
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        passages += [text for text in constants if isinstance(text, str)]
    else:
        # Words typed where code belongs, as against a magic or a slip in the code.
        passages += re.findall(r"(?m)^[^\s%!#][^=\n]*$|\"[^\"\n]*\"|'[^'\n]*'", cell.source)
    own = (passage for passage in passages if passage.strip() not in handed_out)
    return max((len(_WORD.findall(passage)) for passage in own), default=0)
