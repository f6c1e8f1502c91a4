"""Turns a file of any supported kind into the table `cells`: tidy text under a header."""

import os
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from etl.readers import archives, delimited, limits, parquet, pulled_file, workbook, xes
from etl.readers.cells import Cells
from etl.store.records import digest
from warehouse import sql
from workspace.errors import Refused

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".psv"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".parquet", ".xes", ".gz", ".zip"),
)
OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@contextmanager
def open_file(
    path: Path,
    zone: str = "UTC",
    sheet: str | None = None,
    encoding: str | None = None,
    expected: Collection[str] = (),
    has_header: bool | None = None,
) -> Iterator[Cells]:
    """Reads a file into the table `cells`, in a connection that lasts as long as the `with`.

    `expected` are column names that help to tell the header from titles above it. Unless
    `has_header` is given, the rows decide it. Parquet and XES always name their columns. Working
    copies stay outside the workspace, because unmapped columns may hold personal data.
    """
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    limits.check_bytes(path.stat().st_size, limits.MAX_FILE_BYTES, "The file")
    with sql.workbench(zone) as (connection, folder), ThreadPoolExecutor(1) as aside:
        # Decoding keeps only one core busy.
        sha256 = aside.submit(digest, path)
        unpacked = _unpacked(path, folder)
        start = archives.start_of(unpacked)
        if path.suffix == pulled_file.SUFFIX:
            cells = pulled_file.read(connection, path)
        elif start in (archives.ZIP, OLD_EXCEL):
            cells = workbook.read(connection, unpacked, folder, sheet, expected, has_header)
        elif start == sql.PARQUET_MARK:
            cells = parquet.read(connection, unpacked, folder)
        elif xes.is_log(unpacked):
            cells = xes.read(connection, unpacked)
        else:
            cells = delimited.read(connection, unpacked, folder, encoding, expected, has_header)
        limits.check_cells(cells)
        cells.file, cells.sha256 = cells.file or name_of(path), sha256.result()
        yield cells


def name_of(path: Path) -> str:
    """A file's name as text that can be stored, even if it is not UTF-8."""
    return os.fsencode(path.name).decode(errors="backslashreplace")


def _unpacked(path: Path, folder: Path) -> Path:
    if _is_archive(path):
        path = archives.unzip(path, folder / "unzipped", SUFFIXES)
    if archives.is_gzip(path):
        path = archives.gunzip(path, folder / "gunzipped")
    if _is_archive(path) or archives.is_gzip(path):
        raise Refused("The file is packed more than once. Unpack it, and add what is in it.")
    return path


def _is_archive(path: Path) -> bool:
    return archives.is_zip(path) and not archives.is_document(path)
