"""A driver's values as text, exactly: no decimal is rounded and no offset is lost."""

import json
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from types import NoneType

import pyarrow

NUMBERS = {float, Decimal}


def of_column(values: Sequence[object], is_in_utc: bool) -> tuple[pyarrow.Array, bool]:
    """Turns a column into text, and says whether any value is a number with decimals."""
    kinds = set(map(type, values)) - {NoneType}
    if is_in_utc:
        values = [f"{each}Z" if isinstance(each, datetime) else each for each in values]
    elif kinds - {str}:
        values = list(map(of, values))
    return pyarrow.array(values, pyarrow.string()), not kinds.isdisjoint(NUMBERS)


def of(value: object) -> str | None:
    match value:
        case Decimal():
            return _of_number(value)
        case None | str():
            return value
        case float():
            return _of_number(Decimal(str(value)))
        case bool():
            return str(value).lower()
        case bytes():
            return _of_bytes(value)
        case list():
            return ",".join(filter(None, map(of, value)))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _of_number(number: Decimal) -> str | None:
    text = f"{number:f}"
    whole, _, decimals = text.partition(".")
    if text == "NaN":
        return None
    # An id may be of a decimal type, and must match the same id in a file.
    return text if decimals.strip("0") else whole


def _of_bytes(value: bytes) -> str:
    """Writes bytes as a flag, as text, or else in hex, as for a UUID."""
    if value in (b"\x00", b"\x01"):
        return str(value[0])
    text = value.decode(errors="replace")
    return text if text.isprintable() and "\ufffd" not in text else value.hex()
