"""Checks of the numbers that callers pass."""

from numbers import Real
from typing import Any

from explorer.algorithms.messages import DataError


def whole_number(name: str, value: Any) -> int:
    """`value` as a Python int: 5, 5.0 and numpy's 5 are all the same setting."""
    if not isinstance(value, Real) or not float(value).is_integer():
        raise DataError("{setting} must be a whole number, not {value}.", setting=name, value=value)
    return int(value)  # type: ignore[call-overload]
