"""The columns of dates, quantities and amounts that a file is stored without."""

from etl.intake.suggest import closeness
from etl.intake.suggest.profile import samples_of
from etl.readers import cell_kinds
from etl.readers.cells import Cells
from etl.store.records import ImportConfig

DATES, NUMBERS = "dates", "numbers"


def of(cells: Cells, import_config: ImportConfig) -> dict[str, str]:
    """Returns each such column with what it holds, which is `dates` or `numbers`."""
    used = import_config.columns | {*import_config.custom_names, *import_config.read_in_place}
    unused = [name for name in cells.header if name not in used]
    if not unused:
        return {}
    samples = samples_of(cells, "cells")
    kinds = {name: _kind(name, samples[name]) for name in unused}
    return {name: kind for name, kind in kinds.items() if kind}


def _kind(name: str, texts: list[str]) -> str | None:
    if cell_kinds.are_mostly(texts, cell_kinds.TIME):
        return DATES
    if cell_kinds.are_mostly(texts, cell_kinds.NUMBER) and not closeness.has(name, "{no_figure}"):
        return DATES if closeness.has(name, "date") else NUMBERS
    return None
