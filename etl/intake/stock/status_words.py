"""What the usual statuses in a stock count mean. They are listed in the TOML file."""

import re
import tomllib
from pathlib import Path

from etl import column_aliases
from etl.readers.cells import Cells

FIELD = "stock_status"
AVAILABLE, UNAVAILABLE, COMMITTED = MEANINGS = ("available", "unavailable", "committed")
OF_THE_PRODUCT = "of_the_product"
# As in `02 - Hold` and `Q: Quarantine`.
CODE_BEFORE = r"^(\d+\W*|\w(\s+-|:)\s+)(?=\w)"
# The names of columns of yes and no, each with what these mean.
FLAGS = {"{held_flag}": (UNAVAILABLE, AVAILABLE), "{sellable_flag}": (AVAILABLE, UNAVAILABLE)}
BETWEEN_COLUMNS = " + "

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def list_of(word: str) -> str | None:
    """Returns the name of the list that has the word: a meaning, or OF_THE_PRODUCT."""
    bare = re.sub(CODE_BEFORE, "", word)
    return next((name for name in _LISTS if column_aliases.fits_alias(bare, _LISTS[name])), None)


def usual_meaning(word: str) -> str | None:
    found = list_of(word)
    return AVAILABLE if found == OF_THE_PRODUCT else found


def joined(cells: Cells, columns: list[str]) -> str:
    """Returns SQL that makes one status of several columns, such as `Available + Quarantine`."""
    parts = []
    for column in columns:
        part = cells.column(column)
        for alias, (if_yes, if_no) in FLAGS.items():
            if column_aliases.fits_alias(column, alias):
                meaning = (
                    f"case flag({part}) when true then '{if_yes}' when false then '{if_no}' end"
                )
                part = f"coalesce({meaning}, {part})"
        parts.append(part)
    return f"nullif(concat_ws('{BETWEEN_COLUMNS}', {', '.join(parts)}), '')"


def worst(meanings: list[str | None]) -> str | None:
    """Returns what several statuses of one row mean together. One that is unknown may block it."""
    return next(each for each in (UNAVAILABLE, None, COMMITTED, AVAILABLE) if each in meanings)
