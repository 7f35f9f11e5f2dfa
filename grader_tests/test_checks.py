"""What a visible check says, whatever the exercise."""

import numpy as np
import pytest

from olslab.checks import visible
from olslab.checks.failures import CheckFailed


@visible({"halved": "it is half of what it should be."})
def double(answer):
    answer(x=np.array([1.0, 2.0])).equals([2, 4], {"halved": [1, 2]})


def function(code):
    namespace = {"__name__": "__main__", "np": np, "lesson_x": np.array([5.0, 6.0])}
    exec(code, namespace)
    return namespace["double"]


@pytest.mark.parametrize(
    "body", ["return [2, 4]", "print(x); np.log(-x); return 2 * x", "return (2 + 0j) * x"]
)
def test_a_right_answer_prints_only_its_tick(body, capsys):
    double(function(f"def double(x): {body}"))
    assert capsys.readouterr() == ("✓ double: right on every visible example.\n", "")


@pytest.mark.parametrize(
    ("body", "status", "mistake", "says"),
    [
        ("raise NotImplementedError()", "not attempted", None, "○ double: not attempted"),
        ("return np.linalg.inv(x)", "crashed", None, "in double, line 1"),
        ("return x ^ 2", "crashed", "caret-for-power", "XOR"),
        ("return x", "wrong", "halved", "expected [2, 4]\n    got      [1, 2]"),
        ("return 3 * x", "wrong", None, "x = [1, 2]"),
        ("return 2 * x[:, None]", "wrong", None, "shape (2,), but it is an array of shape (2, 1)"),
        ("return np.array([np.nan, 4])", "wrong", None, "nan"),
        ("return 2 * x + 1j", "wrong", None, "should be an array"),
        ("return 'two'", "wrong", None, "'two'"),
        ("print(2 * x)", "wrong", "print-not-return", "it printed"),
        ("2 * x", "wrong", "no-return", "None"),
        ("x *= 2; return x", "wrong", "mutates-input", "x became [2, 4]"),
        ("return 2 * lesson_x", "wrong", "global-not-argument", "never uses `x`"),
    ],
)
def test_verdicts(body, status, mistake, says):
    with pytest.raises(CheckFailed) as raised:
        double(function(f"def double(x): {body}"))
    assert (raised.value.status, raised.value.mistake) == (status, mistake)
    shown = "\n".join(raised.value._render_traceback_())
    assert says in shown
    assert "olslab" not in shown
    assert "linalg" not in shown


def test_an_unwritten_earlier_exercise_is_named():
    code = "def earlier(): raise NotImplementedError()\ndef double(x): return earlier()"
    with pytest.raises(CheckFailed, match="calls `earlier`"):
        double(function(code))
