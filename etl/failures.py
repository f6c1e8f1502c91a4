"""Plain words for what goes wrong below Orderlens: in the disk, the memory or the database."""

import errno
import re

import duckdb

from warehouse.sql import MEMORY_VARIABLE
from workspace.errors import Refused

FULL_DISK = "No space left|not enough space|Disk quota exceeded"


def in_words(error: BaseException) -> str:
    text = str(error)
    if isinstance(error, Refused):
        return text
    if getattr(error, "errno", None) == errno.ENOSPC or re.search(FULL_DISK, text):
        return (
            "The disk is full: there is no space left for the workspace or in the system's "
            "temporary folder. Free some, and try again."
        )
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException):
        return (
            "There is not enough memory, or not enough temporary disk space to work without it. "
            f"Free some, or raise {MEMORY_VARIABLE}."
        )
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'} cannot be used: {error.strerror}."
    if isinstance(error, OverflowError | duckdb.OutOfRangeException | duckdb.ConversionException):
        return "A number or a date is too large to calculate with."
    if isinstance(error, duckdb.IOException):
        return f"A file cannot be read or written ({text.splitlines()[0]})."
    return f"Something went wrong that Orderlens did not expect ({text.partition(chr(10))[0]})."
