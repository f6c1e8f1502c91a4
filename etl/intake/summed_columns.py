"""Which of a file's columns are the user's own amounts, under which names, and which could be."""

import re

from etl import column_aliases, systems
from etl.intake import custom_columns, scales
from etl.intake.suggest.profile import samples_of
from etl.readers import cell_kinds
from etl.readers.cells import Cells
from etl.store.records import Import, ImportConfig, Per, Summed
from warehouse.catalogue import kept
from workspace.errors import Refused

# These patterns are for a header in snake case.
NAMES_OF_AMOUNTS = (
    r"freight|fracht|frete|flete|surcharge|insurance|postage|kosten|gebühr|betrag|frais|montant"
    r"|(^|_)(costs?|fees?|charges?|amount|amt|tax|duty|duties|commission|margin|profit|importe)(_|$)"
)
NO_AMOUNTS = r"(^|_)(id|no|number|code|class|terms?|type|date|rate|pct|percent|ratio|per|unit)(_|$)"
WITH_A_SIGN = r".*\d.*[$€£¥].*|.*[$€£¥].*\d.*"


def decide(
    cells: Cells,
    so_far: ImportConfig,
    asked: ImportConfig,
    layout: list[Import],
    imports: list[Import],
) -> dict[str, Summed | None]:
    """Returns the columns to add up: those of this layout's imports, changed by what is asked for.

    `so_far` has the file's dataset, mapping, scales and columns of text.
    """
    if not (asked.summed or any(record.reading.summed for record in layout)):
        return {}
    # For each column, the latest import that had it decides.
    remembered = {
        column: record.reading.summed.get(header)
        for record in layout
        for header in record.header
        if (column := systems.column_in(cells.header, header))
    }
    wanted = {column: each for column, each in remembered.items() if each}
    for given, change in asked.summed.items():
        _change(cells, wanted, given, change)
    if wanted and so_far.dataset not in kept.WITH_AMOUNTS:
        datasets = ", ".join(kept.WITH_AMOUNTS)
        raise Refused(f"Columns can be added up in these datasets only: {datasets}.")
    names = {column: each.name for column, each in wanted.items()}
    named = custom_columns.with_names(names, kept.AMOUNT, imports, so_far.kept_names)
    return {
        column: Summed(
            name=name,
            per=wanted[column].per or (Per.ROW if so_far.is_invoice else None),
            factor=asked.scales.get(name, wanted[column].factor)
            or _usual_factor(cells, so_far, column),
        )
        for column, name in named.items()
    }


def _change(cells: Cells, wanted: dict[str, Summed], given: str, change: Summed | None) -> None:
    """Applies one request, which gives a column, COLUMN=NAME or the name of an amount."""
    if change is None:
        wanted.pop(given, None)
        return
    if given not in cells.header:
        names = {each.name or kept.snake_case(column): column for column, each in wanted.items()}
        given = names.get(given, given)
    column, name = custom_columns.column_and_name(cells, given, change.name)
    before = wanted.pop(column, Summed()) if name is None else wanted.get(column, Summed())
    if name is not None:
        wanted[column] = Summed(
            name=name or before.name,
            per=change.per or before.per,
            factor=change.factor or before.factor,
        )


def with_chosen_reading(cells: Cells, decided: ImportConfig, asked: ImportConfig) -> set[str]:
    """Returns the names of the amounts of which the request says how they count."""
    given = [key for key, each in asked.amounts.items() if each.per]
    columns = [systems.column_in(cells.header, key) for key in given]
    return {
        name for column, name in decided.amount_names.items() if column in columns or name in given
    }


def _usual_factor(cells: Cells, so_far: ImportConfig, column: str) -> float:
    """The scale of a field that the column fills too, or else the one that its header names."""
    of_fields = (
        so_far.scales.get(name) for name in so_far.mapping if so_far.mapping[name] == [column]
    )
    return next(filter(None, of_fields), None) or scales.of_amounts(cells, column)


def asked_for(cells: Cells, asked: ImportConfig) -> set[str | None]:
    """Returns the columns that a request adds up, which it gives as COLUMN or COLUMN=NAME."""
    spelled = [part for given in asked.amounts for part in (given, given.rpartition("=")[0])]
    return {systems.column_in(cells.header, each) for each in spelled}


def suggested(cells: Cells, import_config: ImportConfig) -> list[str]:
    """The unused columns that look like amounts of money."""
    used = import_config.columns | {*import_config.custom_names, *import_config.read_in_place}
    unused = [name for name in cells.header if name not in used]
    if not unused or import_config.dataset not in kept.WITH_AMOUNTS:
        return []
    samples = samples_of(cells, "cells")
    return [name for name in unused if _holds_amounts(name, samples[name])]


def _holds_amounts(column: str, texts: list[str]) -> bool:
    numbers = [text for text in texts if cell_kinds.kind_of(text) == cell_kinds.NUMBER]
    name = kept.snake_case(column)
    if not numbers or re.search(NO_AMOUNTS, name):
        return False
    is_named = re.search(NAMES_OF_AMOUNTS, name) or column_aliases.currency_in(column)
    return bool(is_named) or all(re.fullmatch(WITH_A_SIGN, text) for text in numbers)
