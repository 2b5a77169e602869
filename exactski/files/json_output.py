"""Results as JSON, with exact numbers as strings."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from exactski.exact.write import text
from exactski.model.policy import Policy
from exactski.support.errors import within
from exactski.support.progress import progress

MAX_JSON_DIGITS = 500_000_000
_FEW_ENTRIES = 1000  # A longer mapping has its size estimated before its entries are computed.


def plain(value: Any) -> Any:
    """A result as the dicts, lists and text that JSON holds. Policies and private fields are left out."""
    if isinstance(value, Fraction):
        return text(value)
    if is_dataclass(value):
        named = ((field.name, getattr(value, field.name)) for field in fields(value))
        return {name: plain(item) for name, item in named if name[0] != "_" and not isinstance(item, Policy)}
    if isinstance(value, Mapping):
        if value and isinstance(next(iter(value)), tuple):
            return [{"weight": plain(weight), "thresholds": list(key)} for key, weight in value.items()]
        if len(value) > _FEW_ENTRIES:
            size = len(value) * len(text(value[next(iter(value))]))
            within(size, MAX_JSON_DIGITS, "the output's length in digits", "read single entries in Python")
        return {str(plain(key)): plain(item) for key, item in progress(value.items(), "writing", len(value))}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return "inf" if value == math.inf else value


def to_json(value: Any) -> str:
    return dumps(plain(value))


def dumps(data: Any) -> str:
    """For data that is plain already."""
    return json.dumps(data, indent=1, allow_nan=False) + "\n"
