"""Keeps or drops rows by what one of their cells says."""

from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.problems import FileWarning, WarningKind
from etl.readers.cells import Cells
from etl.store.records import ImportConfig, RowFilter
from etl.systems import System
from warehouse import sql
from warehouse.catalogue.datasets import CUSTOMER
from workspace.errors import Refused
from workspace.plurals import counted, some

MOST_VALUES_NAMED = 10
# Under dated columns, each product may have a row of units and another of money.
UNIT_ROWS = "(?i)(sales |sold )?(units|qty|quantity)( sold)?"
MONEY_ROWS = "(?i)(net |gross |sales )?(revenue|value|amount|sales|margin|cost|price)"


def passes(cells: Cells, row_filter: RowFilter) -> str:
    """SQL for whether a row of `cells` stays."""
    cell = f"lower(coalesce({cells.column(row_filter.column)}, ''))"
    fits = [
        f"like_escape({cell}, like_pattern(lower(nfc_normalize({sql.literal(value)}))), '!')"
        for value in row_filter.texts
    ]
    customer = f"coalesce(customer_hash({cells.column(row_filter.column)}), '')"
    fits += [
        f"{customer} in ({sql.listed(map(sql.literal, hashes))})"
        for hashes in row_filter.hashes.values()
    ]
    return f"({' or '.join(fits) or 'false'}) = {row_filter.keeps}"


def in_words(row_filter: RowFilter) -> str:
    """Says what is true of the rows that a filter leaves out."""
    customers = ["a customer whom you named"] if row_filter.hashes else []
    values = " or ".join([*(value or "empty" for value in row_filter.texts), *customers])
    return f"{row_filter.column} is {'not ' if row_filter.keeps else ''}{values}"


def apply(cells: Cells, import_config: ImportConfig) -> list[FileWarning]:
    warnings, customers = [], import_config.mapping.get(CUSTOMER, [])
    counting = (
        f"count(distinct {cells.source_row_no('rowid')})" if cells.is_unpivoted else "count(*)"
    )
    for each in import_config.filters or []:
        # The cells of a row that is too long have slipped, so it stays to be listed as bad.
        is_dropped = f"not ({passes(cells, each)} or has_extra_cells)"
        dropped, kept, seen = sql.row(
            cells.connection,
            f"""select {counting} filter ({is_dropped}), count(*) filter (not ({is_dropped})),
                approx_top_k({cells.column(each.column)}, {MOST_VALUES_NAMED}) from {DATA_ROWS}""",
        )
        if dropped and not kept:
            facts = f"No row is left, because in every one {in_words(each)}."
            values = some(sorted(seen or ["nothing"]), MOST_VALUES_NAMED)
            is_personal = each.column in customers or (customers and "@" in values)
            raise Refused(facts if is_personal else f"{facts} That column has: {values}.")
        if dropped:
            cells.connection.execute(
                f"""insert into layout_rows (row_no, what)
                select rowid, 'filtered' from {DATA_ROWS} and {is_dropped}"""
            )
            facts = f"Left out because {in_words(each)}: {counted(dropped, 'row')}."
            warnings.append(FileWarning(WarningKind.ROWS_LEFT_OUT, facts))
    return warnings


def of_system(cells: Cells, system: System) -> list[RowFilter]:
    """Picks one of a known system's filters for each column.

    That is the values to keep if the file has any, else those to leave out.
    """
    chosen: dict[str, RowFilter] = {}
    for each in system.filters(cells.header):
        keeping = chosen.get(each.column)
        if keeping is None or not _passes_any_row(cells, keeping):
            chosen[each.column] = each
    return list(chosen.values())


def _passes_any_row(cells: Cells, row_filter: RowFilter) -> bool:
    query = f"select exists (from cells where {passes(cells, row_filter)})"
    return bool(sql.value(cells.connection, query))


def suggested(cells: Cells) -> list[RowFilter] | None:
    """Suggests a filter for a file of dated columns that has rows of money among those of units."""
    for name in cells.header if cells.is_unpivoted else []:
        units = _values(cells, name, UNIT_ROWS)
        if units and _values(cells, name, MONEY_ROWS):
            return [RowFilter(column=name, values=units, keeps=True)]
    return None


def _values(cells: Cells, name: str, pattern: str) -> list[str]:
    query = f"""select list(cell order by cell)
        from (select distinct {cells.column(name)} as cell from cells)
        where regexp_full_match(cell, ?)"""
    return sql.value(cells.connection, query, [pattern]) or []
