"""Tells the code page of a file that is not Unicode by the column names that it makes readable."""

import re
from collections.abc import Collection
from pathlib import Path

from etl import column_aliases
from etl.readers.headers import SEARCH_ROWS

WESTERN = "cp1252"
# Those of the languages in which column names are known. Of two that fit, the earlier is taken.
LABELS = {
    WESTERN: "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
HEAD_BYTES = 10_000


def by_column_names(path: Path, expected: Collection[str]) -> str | None:
    """The code page in which most names with special letters are known, if any are."""
    with path.open("rb") as file:
        head = b"\n".join(file.read(HEAD_BYTES).splitlines()[:SEARCH_ROWS])
    names = {page: _with_special_letters(head.decode(page, "replace")) for page in LABELS}
    # What is stored from a file that was read as Western goes by those letters, right or wrong.
    if not names[WESTERN].isdisjoint(expected):
        return WESTERN
    known = {page: sum(map(column_aliases.is_known, names[page])) for page in LABELS}
    best = max(known, key=known.__getitem__)
    return best if known[best] else None


def _with_special_letters(text: str) -> set[str]:
    cells = {cell.strip('" ') for cell in re.split(r"[,;|\t\n]", text)}
    return {cell for cell in cells if not column_aliases.reduce(cell).isascii()}
