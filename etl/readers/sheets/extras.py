"""Finds a workbook's `Extras`, which each format keeps in its own way."""

import sys
import zipfile
from pathlib import Path
from typing import IO

from etl.readers import archives
from etl.readers.sheets import ods, xlsx
from etl.readers.sheets.facts import Extras

# In [MS-XLSB] this record is BrtWbProp, and its first bit is f1904.
XLSB_PROPERTIES = 153


def read(path: Path) -> Extras:
    # The binary formats have no way to leave out a formula's result.
    if not archives.is_zip(path):
        return Extras(counts_days_from_1904=_xls_counts_from_1904(path))
    with zipfile.ZipFile(path) as archive:
        parts = archive.namelist()
        if "content.xml" in parts:
            return ods.read(archive)
        if "xl/workbook.bin" in parts:
            with archive.open("xl/workbook.bin") as records:
                return Extras(counts_days_from_1904=_xlsb_counts_from_1904(records))
        return xlsx.read(archive)


def _xls_counts_from_1904(path: Path) -> bool:
    import xlrd

    try:
        with xlrd.open_workbook(
            str(path), logfile=sys.stderr, on_demand=True, ignore_workbook_corruption=True
        ) as book:
            return bool(book.datemode)
    # It fails in many ways on files that the main library reads, or refuses in better words.
    except Exception:
        return False


def _xlsb_counts_from_1904(records: IO[bytes]) -> bool:
    while (kind := _next_number(records)) is not None:
        content = records.read(_next_number(records) or 0)
        if kind == XLSB_PROPERTIES:
            return bool(content[0] & 1)
    return False


def _next_number(records: IO[bytes]) -> int | None:
    """A record's kind or size: seven bits a byte, and the eighth says that another byte follows."""
    number = 0
    for shift in (0, 7, 14, 21):
        if not (byte := records.read(1)):
            return None
        number |= (byte[0] & 0x7F) << shift
        if not byte[0] & 0x80:
            break
    return number
