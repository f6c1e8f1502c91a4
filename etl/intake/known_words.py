"""What a file's words mean by its known system, or by the name of their column."""

from etl import column_aliases
from etl.intake.stock import status_words as stock_words
from etl.intake.suggest.suggestion import Mapping
from etl.intake.words import Words
from etl.readers.cells import Cells
from etl.store import status_words
from etl.systems import System
from warehouse import sql
from workspace.settings import Settings

# For a field: the name of a column of yes and no that can fill it, and what these then mean.
FLAG_COLUMNS = [
    ("order_status", "{cancelled_flag}", "cancelled", status_words.NO_MEANING),
    ("row_type", "{return_flag}", "return", "sale"),
    *(("stock_status", alias, *meanings) for alias, meanings in stock_words.FLAGS.items()),
    ("is_on_time", "{late_flag}", "no", "yes"),
]


def of_flag_columns(cells: Cells, mapping: Mapping) -> Words:
    """Returns what yes and no mean in the columns that fill another kind of field.

    A yes under `Cancelled` is a status, and one under `Late` is a no to on time.
    """
    found = {}
    for field, alias, if_yes, if_no in FLAG_COLUMNS:
        if mapping.get(field) and column_aliases.fits_alias(mapping[field][0], alias):
            cell = cells.column(mapping[field][0])
            query = (
                f"select distinct {cell}, flag({cell}) from cells where flag({cell}) is not null"
            )
            flags = cells.connection.execute(query).fetchall()
            found[field] = {word: if_yes if is_yes else if_no for word, is_yes in flags}
    return found


def usual(system: System, mapping: Mapping) -> Words:
    return {field: system.meanings for field in _field(mapping) if system.meanings}


def stand_ins(
    system: System, cells: Cells, mapping: Mapping, config: Settings, earlier: Words
) -> Words:
    """Returns what a known system's stand-in words mean in this file.

    Once a file has had a word of its own for the stage, the stand-in means what it says.
    """
    found: Words = {}
    for field in _field(mapping) if system.stand_in_meanings else []:
        rows = f"select distinct {cells.column(mapping[field][0])} as {field} from cells"
        rows += "".join(f" union select {sql.literal(word)}" for word in system.stand_in_meanings)
        with_meanings = status_words.with_meanings(rows, field, "null", config)
        query = f"select lower({field}), meaning from ({with_meanings})"
        meanings = dict(cells.connection.execute(query).fetchall())
        for word, meaning in system.stand_in_meanings.items():
            by_settings = meanings[word.lower()] or status_words.NO_MEANING
            if meaning in meanings.values():
                found.setdefault(field, {})[word] = by_settings
            elif word.lower() not in map(str.lower, earlier.get(field, {})):
                found.setdefault(field, {})[word] = meaning
    return found


def _field(mapping: Mapping) -> list[str]:
    return [name for name in ("state", "order_status") if mapping.get(name)][:1]
