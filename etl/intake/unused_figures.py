"""The columns of dates, quantities and amounts that a file is stored without."""

from etl.intake.suggest import closeness
from etl.readers import cell_kinds
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from warehouse import sql

DATES, NUMBERS = "dates", "numbers"
SAMPLED_ROWS, SAMPLED_VALUES = 500, 9


def of(cells: Cells, import_config: ImportConfig) -> dict[str, str]:
    """Returns each such column with what it holds, which is `dates` or `numbers`."""
    used = import_config.columns | import_config.kept_names.keys()
    unused = [name for name in cells.header if name not in used]
    if not unused:
        return {}
    lists = sql.listed(
        f"(list({cell}) filter (not regexp_full_match({cell}, '[\\W0]*')))[:{SAMPLED_VALUES}]"
        for cell in map(cells.column, unused)
    )
    samples = sql.row(cells.connection, f"select {lists} from cells where rowid < {SAMPLED_ROWS}")
    kinds = {name: _kind(name, texts or []) for name, texts in zip(unused, samples, strict=True)}
    return {name: kind for name, kind in kinds.items() if kind}


def _kind(name: str, texts: list[str]) -> str | None:
    kinds = list(map(cell_kinds.kind_of, texts))
    if kinds.count(cell_kinds.TIME) > len(kinds) / 2:
        return DATES
    if kinds.count(cell_kinds.NUMBER) > len(kinds) / 2 and not closeness.has(name, "{no_figure}"):
        return DATES if closeness.has(name, "date") else NUMBERS
    return None
