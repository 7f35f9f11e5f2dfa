"""Checks that name a learner's mistake. Each `lessonNN` module holds one lesson's."""

from olslab.checks.answer import Answer
from olslab.checks.result import Result
from olslab.checks.visible import visible

__all__ = ["Answer", "Result", "visible"]
