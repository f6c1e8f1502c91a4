"""Columns that repeat a product's total on each of its rows, as a list by bin does.

Such a column is told by another one that adds up to it, and that one is read in its place.
"""

from dataclasses import dataclass

from etl.intake import values
from etl.intake.shaping.layout_rows import DATA_ROWS
from etl.intake.stages import Mapped
from etl.problems import FileWarning, WarningKind
from etl.readers.cells import Cells
from warehouse import sql
from warehouse.catalogue.fields import FIELDS

BESIDE_THE_UNITS = ("on_order_qty", "committed_qty", "received_qty", "target_stock")
SAMPLED_ROWS = 2000
# A total may include a bin that the list leaves out.
MOST = 0.8
# Small numbers add up by chance, and so do a few of a product's many rows.
FEWEST_UNITS, FEWEST_GROUPS = 10, 3
# A total is of all the product's rows, also of those that a filter leaves out.
ALL_ROWS = "cells where rowid not in (select row_no from layout_rows where what <> 'filtered')"


@dataclass(frozen=True)
class _Total:
    """Columns of `cells`."""

    column: str
    parts: str
    # Rows that agree in these, and in the total, share that total.
    key: tuple[str, ...]


def count_once(cells: Cells, mapped: Mapped) -> list[FileWarning]:
    mapping, units = mapped.import_config.mapping, mapped.dataset.units
    if units not in mapping or "variant_id" not in mapping or cells.is_unpivoted:
        return []
    summed = [
        cells.column(mapping[name][0]) for name in (units, *BESIDE_THE_UNITS) if name in mapping
    ]
    keys = _keys(cells, mapped)
    figures = _columns_of_figures(cells, without=keys[0] + keys[1])
    if len(figures) < 2 or not _sample(cells, keys[-1], figures):
        return []
    totals: dict[str, _Total] = {}
    for key in dict.fromkeys(keys):
        totals = {each.column: each for each in _totals_by(cells, key, figures, summed)} | totals
    if not totals:
        return []
    # Where one column is the product's, a column that never differs beside it is the product's too.
    known = next(iter(totals.values()))
    notes = [
        _keep_on_first_row(cells, column, (*known.key, known.column))
        for column in summed[1:]
        if column not in totals and _is_repeated(cells, column, (*known.key, known.column))
    ]
    notes += [_read_parts(cells, totals[column]) for column in summed if column in totals]
    return [FileWarning(WarningKind.ROWS_JOINED, facts) for facts in notes]


def _keys(cells: Cells, mapped: Mapped) -> list[tuple[str, ...]]:
    """What a total may be of: a product on a day, that at a location, or a product on all days."""
    mapping = mapped.import_config.mapping

    def columns(*fields: str) -> tuple[str, ...]:
        return tuple(cells.column(name) for field in fields for name in mapping.get(field, []))

    product = columns("organization_id", "variant_id")
    day = columns(*(name for name in mapped.dataset.key if FIELDS[name].kind.is_time))
    return [product + day, product + day + columns("shop_id"), product]


def _columns_of_figures(cells: Cells, without: tuple[str, ...]) -> list[str]:
    others = [cell for cell in cells.columns if cell not in without]
    shares = [rf"avg(regexp_full_match({cell}, '[-+(]?[\d.,'' ]+[-)]?')::int)" for cell in others]
    found = sql.row(
        cells.connection,
        f"select {sql.listed([*shares, '0'])} from {DATA_ROWS} and rowid < {SAMPLED_ROWS}",
    )
    return [cell for cell, share in zip(others, found, strict=False) if (share or 0) > 0.5]


def _sample(cells: Cells, product: tuple[str, ...], figures: list[str]) -> bool:
    """Makes the table `sampled` of some products' rows, and says whether any has several."""
    connection, key = cells.connection, f"hash({sql.listed(product)})"
    connection.execute(f"""
        create or replace table sampled as
        from {ALL_ROWS} and {product[-1]} is not null and {key} in (
            select {key} from cells group by {key}
            qualify sum(count(*)) over (order by count(*) = 1, min(rowid)) - count(*)
                < {SAMPLED_ROWS})""")
    if not sql.value(connection, f"select count(distinct {key}) < count(*) from sampled"):
        return False
    values.read_numbers(connection, "sampled", figures)
    return True


def _totals_by(
    cells: Cells, key: tuple[str, ...], figures: list[str], summed: list[str]
) -> list[_Total]:
    """Finds the summed columns that are totals, and the totals of the units.

    Rows are grouped by the total too, since it may be of a site whose column is not mapped.
    """
    pairs = [(total, parts) for total in summed for parts in figures if parts != total]
    if len(summed) > 1:
        pairs += [(total, summed[0]) for total in figures if total not in summed]
    listed = sql.listed(f"['{total}', '{parts}', {total}, {parts}]" for total, parts in pairs)
    found = cells.connection.execute(f"""
        with groups as (
            select pair[1] as total_column, pair[2] as parts_column, key, count(*) as row_count,
                coalesce(total.point, total.comma) as units,
                coalesce(abs(total.point - sum(parts.point)) < 0.001, false)
                    or coalesce(abs(total.comma - sum(parts.comma)) < 0.001, false)
                    -- A part that cannot be read is to show as a bad row, and not hide the total.
                    or bool_or(not parts.is_empty and coalesce(parts.point, parts.comma) is null)
                        is true as adds_up
            from (select hash({sql.listed(key)}) as key, unnest([{listed}]) as pair from sampled)
            inner join numbers as total on pair[3] = total.cell
            left join numbers as parts on pair[4] = parts.cell
            group by total_column, parts_column, key, total.point, total.comma)
        select total_column, parts_column from groups group by all
        having avg(adds_up::int) filter (units <> 0) >= {MOST}
            and avg(adds_up::int) filter (units <> 0 and row_count > 1) >= {MOST}
            and (count(*) filter (units <> 0) > 1 or sum(units) >= {FEWEST_UNITS})
            and (count(*) = count(distinct key)
                or count(*) filter (units <> 0 and row_count > 1) >= {FEWEST_GROUPS})
        order by avg(adds_up::int), total_column, parts_column desc""").fetchall()
    return [_Total(total, parts, key) for total, parts in found]


def _is_repeated(cells: Cells, column: str, key: tuple[str, ...]) -> bool:
    query = f"""
        select bool_and(is_same) and bool_or(has_units) from (
            select count(distinct coalesce({column}, '')) = 1 as is_same,
                bool_or(regexp_matches({column}, '[1-9]')) as has_units
            from {ALL_ROWS} group by {sql.listed(key)} having count(*) > 1)"""
    return bool(sql.value(cells.connection, query))


def _keep_on_first_row(cells: Cells, column: str, key: tuple[str, ...]) -> str:
    cells.connection.execute(f"""
        update cells set {column} = '0' where {column} is not null and rowid in (
            select rowid from {DATA_ROWS}
            qualify rowid > min(rowid) over (partition by {sql.listed(key)}))""")
    return f"{_name(cells, column)} repeats a product's total on each of its rows, and counts once."


def _read_parts(cells: Cells, total: _Total) -> str:
    cells.connection.execute(f"""
        update cells set {total.column} = coalesce({total.parts}, '0') where rowid in (
            select rowid from {ALL_ROWS} and {total.column} is not null
            qualify count(*) over (partition by {sql.listed([*total.key, total.column])}) > 1)""")
    return (
        f"{_name(cells, total.column)} repeats a product's total on each of its rows, so "
        f"{_name(cells, total.parts)}, which adds up to it, is read in its place."
    )


def _name(cells: Cells, column: str) -> str:
    return cells.header[cells.columns.index(column)]
