"""What one call of an answer returned, and the questions that a check asks of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from olslab.checks.link import type_name
from olslab.checks.values import as_numbers, describe, describe_shape, matches


@dataclass(frozen=True)
class Result:
    """Every method either returns or ends the check with a message."""

    value: Any
    # Takes a message, further detail and a mistake's id, and raises.
    _reject: Callable[[str, str, str | None], NoReturn]
    label: str = "the result"

    def equals(
        self,
        expected: object,
        mistakes: Mapping[str, object] | None = None,
        *,
        rtol: float = 1e-6,
        atol: float = 1e-9,
    ) -> None:
        """Compare shape, then values. `mistakes` maps an id to the value that it produces."""
        if matches(self.value, expected, rtol, atol):
            return
        detail = f"expected {describe(expected)}\ngot      {describe(self.value)}"
        for mistake, tell in (mistakes or {}).items():
            if matches(self.value, tell, max(rtol, 1e-5), atol):
                self._reject("", detail, mistake)
        wanted = as_numbers(expected)
        misfit = None if wanted is None else self._misfit(wanted.shape)
        self._reject(misfit or f"{self.label} is not what was expected.", detail, None)

    def numbers(self, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
        """The value as a float array, which must have `shape` if one is given."""
        numbers, misfit = as_numbers(self.value), self._misfit(shape)
        if numbers is None or misfit:
            self.fail(str(misfit))
        return numbers

    def instance_of(self, kind: type, name: str) -> Any:
        """The value, which must be a `kind`. `name` reads like "a DataFrame"."""
        if not isinstance(self.value, kind):
            self.fail(f"{self.label} should be {name}; its type is {type_name(self.value)}.")
        return self.value

    def parts(self, *labels: str) -> list["Result"]:
        """Unpack a result that is several values, such as `(intercept, slope)`."""
        is_array = isinstance(self.value, np.ndarray) and self.value.ndim > 0
        if not (is_array or isinstance(self.value, tuple | list)) or len(self.value) != len(labels):
            wanted = f"{len(labels)} values, ({', '.join(labels)})"
            self.fail(f"it should return {wanted}, but it returns {describe(self.value)}.")
        return [self.part(value, label) for value, label in zip(self.value, labels, strict=True)]

    def part(self, value: object, label: str) -> "Result":
        """Something taken from the result, such as a model's `coef_`, to be checked in turn."""
        return replace(self, value=value, label=label)

    def diagnose(self, mistake: str, *, when: object) -> None:
        """Name a mistake if its tell is there."""
        if when:
            self._reject("", "", mistake)

    def require(self, holds: object, otherwise: str) -> None:
        """Insist on a property, where its absence points to no particular mistake."""
        if not holds:
            self.fail(otherwise)

    def fail(self, message: str) -> NoReturn:
        self._reject(message, "", None)

    def _misfit(self, shape: tuple[int, ...] | None) -> str | None:
        numbers = as_numbers(self.value)
        wanted = "numeric" if shape is None else describe_shape(shape)
        if numbers is None:
            return f"{self.label} should be {wanted}, but it is {describe(self.value)}."
        if shape is not None and numbers.shape != shape:
            return f"{self.label} should be {wanted}, but it is {describe_shape(numbers.shape)}."
        return None
