"""Turns a file of any supported kind into the table `cells`: tidy text under a header."""

import gzip
import os
import zlib
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from etl.sources import delimited, limits, parquet, workbook
from etl.sources.cells import Cells
from etl.store.records import digest
from warehouse import sql
from workspace.errors import Refused

SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".psv", ".gz", ".xlsx", ".xlsm", ".xls", ".parquet")
ZIP, OLD_EXCEL, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"


@contextmanager
def open_file(
    path: Path,
    zone: str = "UTC",
    sheet: str | None = None,
    encoding: str | None = None,
    expected: Collection[str] = (),
) -> Iterator[Cells]:
    """`expected` are column names that help to tell the header from titles above it.

    Working copies stay outside the workspace, because unmapped columns may hold personal data.
    """
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    limits.check_bytes(path.stat().st_size, limits.MAX_FILE_BYTES, "The file")
    with sql.workbench(zone) as (connection, folder), ThreadPoolExecutor(1) as aside:
        # Decoding keeps only one core busy.
        sha256 = aside.submit(digest, path)
        unpacked = _gunzip(path, folder) if _start(path).startswith(GZIP) else path
        start = _start(unpacked)
        if start in (ZIP, OLD_EXCEL):
            cells = workbook.read(connection, unpacked, folder, sheet, expected)
        elif start == sql.PARQUET_MARK:
            cells = parquet.read(connection, unpacked, folder)
        else:
            cells = delimited.read(connection, unpacked, folder, encoding, expected)
        limits.check_cells(cells)
        cells.file, cells.sha256 = name_of(path), sha256.result()
        yield cells


def name_of(path: Path) -> str:
    """A file's name as text that can be stored, even if it is not UTF-8."""
    return os.fsencode(path.name).decode(errors="backslashreplace")


def _start(path: Path) -> bytes:
    # By content, because exports are often named .xls when they are text, and the reverse.
    with path.open("rb") as file:
        return file.read(4)


def _gunzip(path: Path, folder: Path) -> Path:
    target = folder / "unpacked"
    try:
        with gzip.open(path) as packed, target.open("wb") as unpacked:
            while chunk := packed.read(1 << 22):
                unpacked.write(chunk)
                limits.check_bytes(unpacked.tell(), limits.MAX_FILE_BYTES, "Unpacked, the file")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Refused("The gzip file is damaged or cut short. Export it again.") from error
    return target
