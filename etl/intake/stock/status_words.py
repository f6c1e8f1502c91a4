"""What the usual statuses in a stock count mean. They are listed in the TOML file."""

import re
import tomllib
from pathlib import Path

from etl import column_aliases

FIELD = "stock_status"
AVAILABLE, UNAVAILABLE, COMMITTED = MEANINGS = ("available", "unavailable", "committed")
OF_THE_PRODUCT = "of_the_product"
# As in `02 - Hold` and `Q: Quarantine`.
CODE_BEFORE = r"^(\d+\W*|\w(\s+-|:)\s+)(?=\w)"

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def list_of(word: str) -> str | None:
    """Returns the name of the list that has the word: a meaning, or OF_THE_PRODUCT."""
    bare = re.sub(CODE_BEFORE, "", word)
    return next((name for name in _LISTS if column_aliases.fits_alias(bare, _LISTS[name])), None)


def usual_meaning(word: str) -> str | None:
    found = list_of(word)
    return AVAILABLE if found == OF_THE_PRODUCT else found
